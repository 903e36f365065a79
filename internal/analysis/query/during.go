package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Spans is the time that a selection's During keeps, by thread. The nil Spans keeps all time.
type Spans struct {
	Events   int                                    // how many events the time lies in
	byThread map[protocol.ThreadID][]protocol.Range // in order, and without overlaps
}

type threadSpan struct {
	thread protocol.ThreadID
	protocol.Range
}

// FindSpans returns the time that threads spent inside the events of selection.During, or nil if there is
// no During. The events are those that touch the selected range or, if outside is set, reach beyond it.
func FindSpans(ctx context.Context, rec *store.Recording, selection protocol.Selection, outside bool) (*Spans, error) {
	during := selection.During
	if !during.IsSet() {
		return nil, nil
	}
	if !(during.Slowest >= 0 && during.Slowest <= 1) {
		return nil, errors.New("the slowest events are a share between 0 and 1, such as 0.1")
	}
	selection.During, selection.Where = protocol.During{}, during.Where
	if during.Event == "" {
		return timeIn(ctx, rec, selection, during, outside)
	}
	if during.Entry != "" || during.Part != "" {
		return nil, errors.New("during takes an event type or an entry point, and not both")
	}
	all, err := matchingEvents(ctx, rec, selection, during.Event, outside)
	if err != nil {
		return nil, err
	}
	return merge(slowest(all, during.Slowest)), nil
}

// slowest keeps a share of the spans, or all if the share is zero.
func slowest(all []threadSpan, share float64) []threadSpan {
	if share == 0 {
		return all
	}
	slices.SortFunc(all, func(a, b threadSpan) int {
		return cmp.Or(cmp.Compare(b.Length(), a.Length()), cmp.Compare(a.From, b.From), cmp.Compare(a.thread, b.thread))
	})
	return all[:int(math.Ceil(share*float64(len(all))))]
}

func matchingEvents(ctx context.Context, rec *store.Recording, selection protocol.Selection, name string, outside bool) ([]threadSpan, error) {
	t := filter.FindType(rec, name)
	switch {
	case t == nil:
		return nil, fmt.Errorf("%s has no event type %q", rec.Info.Name, name)
	case !t.HasThread || !t.HasDuration:
		return nil, fmt.Errorf("%s events lack a thread or a duration, so nothing happens during them", t.Name)
	}
	where, err := filter.New(rec, selection.Where)
	if err != nil {
		return nil, err
	}
	if where != nil && t.Count > 0 && !Applies(rec, selection, t.Name) {
		return nil, fmt.Errorf("%s events lack a field that the filter %s names", t.Name, selection.Where)
	}
	scope := store.Scope{Selection: selection, Types: []string{t.Name}}
	if outside {
		scope.Selection.Range = protocol.Range{}
	}
	var all []threadSpan
	err = Scan(ctx, rec, scope, func(b *store.Batch) error {
		for _, row := range b.Rows {
			span := protocol.Range{From: b.Start[row], To: b.End(row)}
			if !outside || selection.Range.Clip(span.From, span.To) < span.Length() {
				all = append(all, threadSpan{b.ThreadAt(row), span})
			}
		}
		return nil
	})
	return all, err
}

func merge(all []threadSpan) *Spans {
	slices.SortFunc(all, func(a, b threadSpan) int { return cmp.Compare(a.From, b.From) })
	spans := &Spans{Events: len(all), byThread: map[protocol.ThreadID][]protocol.Range{}}
	for _, next := range all {
		own := spans.byThread[next.thread]
		if last := len(own) - 1; last >= 0 && next.From <= own[last].To {
			own[last].To = max(own[last].To, next.To)
		} else if next.thread != protocol.NoThread {
			spans.byThread[next.thread] = append(own, next.Range)
		}
	}
	return spans
}

// After returns a thread's spans that end after a moment. s must not be nil.
func (s *Spans) After(thread protocol.ThreadID, at protocol.Nanos) []protocol.Range {
	own := s.byThread[thread]
	return own[sort.Search(len(own), func(i int) bool { return own[i].To > at }):]
}

// Hold reports whether a moment of a thread is kept.
func (s *Spans) Hold(thread protocol.ThreadID, at protocol.Nanos) bool {
	return s.Overlaps(thread, at, at)
}

// Overlaps reports whether a thread's event from start to end begins in a span, or lasts into one.
func (s *Spans) Overlaps(thread protocol.ThreadID, start, end protocol.Nanos) bool {
	if s == nil {
		return true
	}
	later := s.After(thread, start)
	return len(later) > 0 && (later[0].From <= start || later[0].From < end)
}

// Clip returns how much of a thread's time from start to end is kept.
func (s *Spans) Clip(thread protocol.ThreadID, start, end protocol.Nanos) (inside protocol.Nanos) {
	if s == nil || end <= start {
		return max(end, start) - start
	}
	for _, next := range s.After(thread, start) {
		if next.From >= end {
			break
		}
		inside += next.Clip(start, end)
	}
	return inside
}

// narrow shortens b.Rows to the events that overlap the spans, if their type has a thread.
func (s *Spans) narrow(b *store.Batch) {
	if s != nil && b.Thread != nil {
		b.Rows = slices.DeleteFunc(b.Rows, func(row int32) bool { return !s.Overlaps(b.Thread[row], b.Start[row], b.End(row)) })
	}
}
