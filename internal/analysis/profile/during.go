package profile

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

type span struct {
	thread     protocol.ThreadID
	start, end protocol.Nanos
}

// spans has each thread's stretches of time, in order and without overlaps.
type spans map[protocol.ThreadID][]span

// findSpans returns the time that threads spent inside the events of spec.During,
// and how many those are.
func findSpans(ctx context.Context, rec *store.Recording, spec *protocol.ProfileSpec) (spans, int, error) {
	t := rec.Type(spec.During.Event)
	switch {
	case t == nil:
		return nil, 0, fmt.Errorf("%s has no event type %q", rec.Info.Name, spec.During.Event)
	case !t.HasThread || !t.HasDuration:
		return nil, 0, fmt.Errorf("%s events lack a thread or a duration, so nothing happens during them", t.Name)
	}
	scope := store.Scope{Selection: spec.Selection, Types: []string{t.Name}}
	scope.Selection.Where = spec.During.Where
	if spec.Outside {
		scope.Selection.Range = protocol.Range{}
	}
	if where, err := filter.New(rec, spec.During.Where); err != nil {
		return nil, 0, err
	} else if where != nil && t.Count > 0 && !query.Applies(rec, scope.Selection, t.Name) {
		return nil, 0, fmt.Errorf("%s events lack a field that the filter %s names", t.Name, spec.During.Where)
	}
	var all []span
	err := query.Scan(ctx, rec, scope, func(b *store.Batch) error {
		for _, row := range b.Rows {
			if !spec.Outside || spec.Selection.Range.Clip(b.Start[row], b.End(row)) < b.End(row)-b.Start[row] {
				all = append(all, span{thread: b.ThreadAt(row), start: b.Start[row], end: b.End(row)})
			}
		}
		return nil
	})
	if share := spec.During.Slowest; share > 0 && share < 1 {
		slices.SortFunc(all, func(a, b span) int { return cmp.Compare(b.end-b.start, a.end-a.start) })
		all = all[:int(math.Ceil(share*float64(len(all))))]
	}
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	found := spans{}
	for _, next := range all {
		if own := found[next.thread]; len(own) > 0 && next.start <= own[len(own)-1].end {
			own[len(own)-1].end = max(own[len(own)-1].end, next.end)
		} else if next.thread != protocol.NoThread {
			found[next.thread] = append(own, next)
		}
	}
	return found, len(all), err
}

// after returns a thread's spans that end after a moment.
func (s spans) after(thread protocol.ThreadID, at protocol.Nanos) []span {
	own := s[thread]
	return own[sort.Search(len(own), func(i int) bool { return own[i].end > at }):]
}

func (s spans) hold(thread protocol.ThreadID, at protocol.Nanos) bool {
	later := s.after(thread, at)
	return len(later) > 0 && later[0].start <= at
}

// clip returns how much of a thread's time from start to end is in its spans:
// all of it if s is nil.
func (s spans) clip(thread protocol.ThreadID, start, end protocol.Nanos) (inside protocol.Nanos) {
	if s == nil || end <= start {
		return max(end, start) - start
	}
	for _, next := range s.after(thread, start) {
		if next.start >= end {
			break
		}
		inside += min(next.end, end) - max(next.start, start)
	}
	return inside
}
