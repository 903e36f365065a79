package threads

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A span lies over a thread's states: one of the application's events or, in
// a recording that has none, a call of an entry point.
type span struct {
	from, to protocol.Nanos
	thread   protocol.ThreadID

	eventType string
	ref       protocol.EventRef

	entry origin.Place // of a call
	whole bool
}

func (s *span) label() string {
	if s.eventType != "" {
		return s.eventType
	}
	return s.entry.Short()
}

func (s *span) basis() protocol.Basis {
	if s.eventType != "" {
		return protocol.FromEvent
	}
	return protocol.Calls
}

// SpanTypes returns the types whose events are spans, and whether the application has any of its own among them.
func SpanTypes(rec *store.Recording) (names []string, own bool) {
	for i := range rec.Info.Types {
		t := &rec.Info.Types[i]
		wanted := t.Custom || t.Name == "jdk.MethodTrace" || t.Name == "jdk.VirtualThreadPinned"
		if wanted && t.Count > 0 && t.HasThread && t.HasDuration && !slices.Contains(names, t.Name) {
			names, own = append(names, t.Name), own || t.Custom
		}
	}
	return names, own
}

// spans visits those of the selection. The visitor may not keep one.
func (r *reader) spans(visit func(*span)) {
	types, own := SpanTypes(r.rec)
	r.spanEvents(types, visit)
	if own || r.err != nil {
		return
	}
	var during *query.Spans
	during, r.err = query.FindSpans(r.ctx, r.rec, r.selection, false)
	if r.err != nil {
		return
	}
	var s span
	r.err = threadtime.Calls(r.ctx, r.rec, r.selection, func(c threadtime.Call) {
		// A thread of the application's own is in its entry point for all its life.
		isTask := c.Entry.Kind >= origin.Task && c.Entry.Kind != origin.Main
		if isTask && !c.Entry.Place.IsZero() && during.Overlaps(c.Thread, c.From, c.To) {
			s = span{from: c.From, to: c.To, thread: c.Thread, entry: c.Entry.Place, whole: c.Whole}
			visit(&s)
		}
	})
}

func (r *reader) spanEvents(types []string, visit func(*span)) {
	var s span
	r.scan(store.Scope{Selection: r.selection, Types: types}, func(b *store.Batch) error {
		for _, row := range b.Rows {
			s = span{from: b.Start[row], to: b.End(row), thread: b.ThreadAt(row), eventType: b.Type.ModernName, ref: b.Ref(row)}
			visit(&s)
		}
		return nil
	})
}
