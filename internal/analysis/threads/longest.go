package threads

import (
	"context"
	"slices"
	"sort"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const maxPerType = 200

type candidate struct {
	ref    protocol.EventRef
	length protocol.Nanos
}

// LongestEvents lists the longest events that overlap a range, by their whole durations.
func LongestEvents(ctx context.Context, open store.Slots, q protocol.LongestEvents) (list protocol.LongestList, err error) {
	r, err := newReader(ctx, open, q.Selection)
	if err != nil {
		return list, err
	}
	var pending []*protocol.ThreadEvent
	custom := map[string]bool{}
	for _, t := range r.rec.Info.Types {
		wanted := t.HasDuration && (t.HasThread || !q.Selection.HasThreads())
		if q.Own {
			wanted = t.HasThread
		}
		if _, seen := custom[t.Name]; seen || !wanted || t.Count == 0 || q.Type != "" && q.Type != t.Name {
			continue
		}
		custom[t.Name] = t.Custom
		count, longest := r.longest(t.Name, min(max(q.PerType, 1), maxPerType))
		if count == 0 || longest == nil && !q.Own {
			continue
		}
		events := make([]protocol.ThreadEvent, len(longest))
		for i, c := range longest {
			events[i].Ref, pending = c.ref, append(pending, &events[i])
		}
		list.Types = append(list.Types, protocol.LongestOfType{Type: t.Name, Count: count, Events: events})
	}
	// In this order, no chunk is read twice.
	sort.SliceStable(pending, func(i, j int) bool { return pending[i].Ref.Chunk < pending[j].Ref.Chunk })
	for _, event := range pending {
		*event, _ = r.describe(event.Ref)
	}
	sort.SliceStable(list.Types, func(i, j int) bool {
		a, b := &list.Types[i], &list.Types[j]
		if custom[a.Type] != custom[b.Type] {
			return custom[a.Type]
		}
		return longestOf(a) > longestOf(b)
	})
	return list, r.err
}

func longestOf(t *protocol.LongestOfType) protocol.Nanos {
	if len(t.Events) == 0 {
		return 0
	}
	return t.Events[0].End - t.Events[0].Start
}

// longest counts the events of a type, and returns the longest of those that took any time.
func (r *reader) longest(eventType string, limit int) (count int64, longest []candidate) {
	floor := protocol.Nanos(0)
	r.scan(store.Scope{Selection: r.selection, Types: []string{eventType}}, func(b *store.Batch) error {
		count += int64(len(b.Rows))
		if b.Duration == nil {
			return nil
		}
		for _, row := range b.Rows {
			length := b.Duration[row]
			if length <= floor {
				continue
			}
			place := sort.Search(len(longest), func(i int) bool { return longest[i].length < length })
			longest = slices.Insert(longest, place, candidate{b.Ref(row), length})
			if len(longest) >= limit {
				longest, floor = longest[:limit], longest[limit-1].length
			}
		}
		return nil
	})
	return count, longest
}
