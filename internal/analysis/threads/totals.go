package threads

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/analysis/timeparts"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// totals has the figures of every thread in a selection. Most threads of a recording
// that has very many are in one or two states, so each has a list of only its own.
type totals struct {
	first   []int32 // by ThreadID: an index into amounts, or zero
	amounts []amount
	spans   []int32 // by ThreadID; nil if there are none
}

type amount struct {
	value     int64
	next      int32
	figure    protocol.Figure
	estimated bool
}

func (t *totals) add(thread protocol.ThreadID, figure protocol.Figure, value int64, estimated bool) {
	for i := t.first[thread]; i != 0; i = t.amounts[i].next {
		if a := &t.amounts[i]; a.figure == figure && a.estimated == estimated {
			a.value += value
			return
		}
	}
	t.amounts = append(t.amounts, amount{value, t.first[thread], figure, estimated})
	t.first[thread] = int32(len(t.amounts) - 1)
}

// addTo adds a thread's figures to those of a row.
func (t *totals) addTo(sum *protocol.Figures, thread protocol.ThreadID) {
	if t.spans != nil {
		sum.Add(protocol.SpansFigure, int64(t.spans[thread]), false)
	}
	for i := t.first[thread]; i != 0; i = t.amounts[i].next {
		a := &t.amounts[i]
		sum.Add(a.figure, a.value, a.estimated)
		if a.figure.IsWork() {
			sum.Add(protocol.WorkingFigure, a.value, a.estimated)
		}
	}
}

// isActive reports whether anything is known of a thread in the selection.
func (t *totals) isActive(thread protocol.ThreadID) bool {
	return t.first[thread] != 0 || t.spans != nil && t.spans[thread] > 0
}

func (t *totals) addSpan(s *span) {
	if t.spans == nil {
		t.spans = make([]int32, len(t.first))
	}
	t.spans[s.thread]++
}

func (r *reader) totals() (*totals, error) {
	type key struct{ selection string }
	return store.Remember(r.ctx, r.rec, key{string(protocol.Marshal(r.selection))}, func(ctx context.Context) (*totals, error) {
		r := &reader{ctx: ctx, rec: r.rec, selection: r.selection}
		t := &totals{first: make([]int32, r.rec.Threads.Len()), amounts: make([]amount, 1)}
		r.walk(func(s *threadtime.Slice) {
			t.add(s.Thread, protocol.FigureOf(timeparts.State(s.Activity)), s.Weight, s.Evidence != threadtime.Measured)
		})
		r.spans(t.addSpan)
		r.holds(func(h hold) { t.add(h.thread, protocol.HeldFigure, r.selection.Range.Clip(h.from, h.to), false) })
		return t, r.err
	})
}
