package requests

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/analysis/timeparts"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const mostSites, mostCalls = 5, 5

// weights adds up time by some key. Of two equal keys, the one that was met first leads.
type weights[K comparable] struct {
	byKey    map[K]protocol.Nanos
	heaviest K
}

func (w *weights[K]) add(key K, time protocol.Nanos) {
	if w.byKey == nil {
		w.byKey, w.heaviest = map[K]protocol.Nanos{}, key
	}
	w.byKey[key] += time
	if w.byKey[key] > w.byKey[w.heaviest] {
		w.heaviest = key
	}
}

// Detail returns the sites, the heaviest stack and the longest calls of a row or cell of the breakdown.
func Detail(ctx context.Context, open store.Slots, q protocol.TimeDetail) (facts protocol.TimeFacts, err error) {
	rec, err := open.Get(q.Selection.Slot)
	if err != nil {
		return facts, err
	}
	var (
		stacks  weights[store.StackID]
		threads weights[protocol.ThreadID]
		types   weights[string]
		last    *threadtime.Activity
		wanted  bool
	)
	bySite := map[[2]origin.Place]int{}
	err = query.WalkTime(ctx, rec, q.Selection, func(s *threadtime.Slice) {
		if s.Activity != last {
			last = s.Activity
			wanted = !s.Idle && (q.Entry == "" || s.Entry.Name() == q.Entry) && (q.Part == "" || s.Part() == q.Part)
		}
		if !wanted {
			return
		}
		index, known := bySite[[2]origin.Place{s.Site, s.Call}]
		if !known {
			index = len(facts.Sites)
			bySite[[2]origin.Place{s.Site, s.Call}] = index
			facts.Sites = append(facts.Sites, protocol.SiteTime{Site: s.Site.String(), Call: s.Call.Short(), Method: s.Site.Name()})
		}
		facts.Sites[index].Add(timeparts.Spent(s))
		stacks.add(s.Stack, s.Weight)
		threads.add(s.Thread, s.Weight)
		t, unknown := rec.TypeOf(s.Event)
		if unknown != nil || s.Evidence > threadtime.Sampled {
			return
		}
		types.add(t.ModernName, s.Weight)
		if s.Evidence == threadtime.Measured {
			wait := protocol.Call{Range: protocol.Range{From: s.From, To: s.To}, Thread: s.Thread, Whole: true, EventType: t.ModernName}
			facts.LongestWaits = keepLongest(rec, facts.LongestWaits, wait)
		}
	})
	if err != nil {
		return protocol.TimeFacts{}, err
	}
	slices.SortStableFunc(facts.Sites, func(a, b protocol.SiteTime) int { return cmp.Compare(b.Time, a.Time) })
	facts.Sites = facts.Sites[:min(len(facts.Sites), mostSites)]
	facts.Stack, facts.Thread, facts.EventType = rec.Stacks.Frames(stacks.heaviest), threads.heaviest, types.heaviest
	if q.Part == "" {
		facts.LongestCalls, err = longestCalls(ctx, rec, q.Selection, q.Entry)
	}
	return facts, err
}

func longestCalls(ctx context.Context, rec *store.Recording, selection protocol.Selection, entry string) ([]protocol.Call, error) {
	during, err := query.FindSpans(ctx, rec, selection, false)
	if err != nil {
		return nil, err
	}
	var longest []protocol.Call
	var count, whole int64
	err = threadtime.Calls(ctx, rec, selection, func(c threadtime.Call) {
		if c.Entry.Name() != entry || !during.Overlaps(c.Thread, c.From, c.To) {
			return
		}
		count++
		if c.Whole {
			whole++
		}
		call := protocol.Call{Range: protocol.Range{From: c.From, To: c.To}, Thread: c.Thread, Whole: c.Whole}
		longest = keepLongest(rec, longest, call)
	})
	// Where threads are seldom idle for long enough to be recorded, even idle waits at both ends prove nothing.
	for i := range longest {
		longest[i].Whole = longest[i].Whole && whole >= count*3/4
	}
	return longest, err
}

func keepLongest(rec *store.Recording, longest []protocol.Call, call protocol.Call) []protocol.Call {
	place := len(longest)
	for place > 0 && longest[place-1].Length() < call.Length() {
		place--
	}
	if place == mostCalls {
		return longest
	}
	call.ThreadName = rec.ThreadNameAt(call.Thread, call.From)
	longest = slices.Insert(longest, place, call)
	return longest[:min(len(longest), mostCalls)]
}
