package threads

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/analysis/timeparts"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// sliceReach is how far from a moment slices are read. A walk cuts those that reach further.
const sliceReach = protocol.Nanos(5 * time.Minute)

// A choice keeps what has the lowest rank: a slice, a span, a pause, or else any event.
type choice struct {
	rank  [4]int64
	found bool
	slice threadtime.Slice
	span  span
	pause pause
	ref   protocol.EventRef
}

// beats reports whether a rank is the lowest so far. If so, it forgets what it had.
func (c *choice) beats(rank [4]int64) bool {
	better := !c.found || slices.Compare(rank[:], c.rank[:]) < 0
	if better {
		*c = choice{rank: rank, found: true}
	}
	return better
}

// EventAt finds what a lane shows at a moment, or the next event in either direction.
func EventAt(ctx context.Context, open store.Slots, q protocol.EventAt) (protocol.FoundEvent, error) {
	r, err := newReader(ctx, open, q.Selection)
	if err != nil {
		return protocol.FoundEvent{}, err
	}
	r.narrow(q.Thread)
	if q.Step != 0 {
		return r.found(r.step(q))
	}
	var best choice
	isNearest := func(from, to protocol.Nanos, state protocol.State) bool {
		distance := max(from-q.At, q.At-to, 0)
		if distance > q.Reach {
			return false
		}
		if to-from <= 2*q.Reach && state > protocol.Safepoint {
			distance = 0 // it is drawn wider than it is, and over what lies around it
		}
		return best.beats([4]int64{distance, int64(state), to - from})
	}
	if q.Thread != protocol.NoThread && !q.Spans {
		r.selection.Range = protocol.Range{From: q.At - q.Reach - sliceReach, To: q.At + q.Reach + sliceReach}
		r.walk(func(s *threadtime.Slice) {
			if isNearest(s.From, s.To, timeparts.State(s.Activity)) {
				best.slice = *s
			}
		})
	}
	r.selection.Range = protocol.Range{From: q.At - q.Reach, To: q.At + q.Reach + 1}
	if q.Spans {
		r.spans(func(s *span) {
			if isNearest(s.from, s.to, protocol.Span) {
				best.span, best.ref = *s, s.ref
			}
		})
	} else {
		r.pauses(func(p pause) {
			if isNearest(p.from, p.to, p.state) {
				best.pause, best.ref = p, p.ref
			}
		})
	}
	return r.found(&best)
}

// step orders events by their start, and those that start together by their place in the file.
func (r *reader) step(q protocol.EventAt) *choice {
	place := func(start protocol.Nanos, ref protocol.EventRef) [4]int64 {
		sign := int64(q.Step)
		return [4]int64{sign * start, sign * int64(ref.Chunk), sign * int64(ref.Part), sign * int64(ref.Row)}
	}
	last := [4]int64{int64(q.Step) * q.At, math.MinInt64}
	if q.After != nil {
		last = place(q.After.At, q.After.Ref)
	}
	var best choice
	isNext := func(rank [4]int64) bool { return slices.Compare(rank[:], last[:]) > 0 && best.beats(rank) }
	r.selection.Range = protocol.Range{}
	r.walk(func(s *threadtime.Slice) {
		if s.Evidence <= threadtime.Sampled && isNext(place(s.At, s.Event)) {
			best.slice = *s
		}
	})
	types, _ := SpanTypes(r.rec)
	r.spanEvents(types, func(s *span) {
		if isNext(place(s.from, s.ref)) {
			best.span, best.ref = *s, s.ref
		}
	})
	return &best
}

// EventLike finds the event of a type whose ends are nearest to those of the selected range.
func EventLike(ctx context.Context, open store.Slots, q protocol.EventLike) (protocol.FoundEvent, error) {
	r, err := newReader(ctx, open, q.Selection)
	if err != nil {
		return protocol.FoundEvent{}, err
	}
	want, scope := q.Selection.Range, store.Scope{Selection: q.Selection, Types: []string{q.Type}}
	scope.Selection.Range.To++
	var best choice
	r.scan(scope, func(b *store.Batch) error {
		for _, row := range b.Rows {
			early, late := b.Start[row]-want.From, b.End(row)-want.To
			if best.beats([4]int64{max(early, -early) + max(late, -late)}) {
				best.ref = b.Ref(row)
			}
		}
		return nil
	})
	return r.found(&best)
}
