package threads

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// briefFrames is how much of a stack comes with an event.
const briefFrames = 32

// A choice keeps the event with the lowest rank.
type choice struct {
	rank  [4]int64
	ref   protocol.EventRef
	found bool
}

func (c *choice) offer(b *store.Batch, row int32, rank [4]int64) {
	if !c.found || slices.Compare(rank[:], c.rank[:]) < 0 {
		*c = choice{rank, b.Ref(row), true}
	}
}

// EventAt finds the event that a lane shows at a moment, or the next one in either direction.
func EventAt(ctx context.Context, open store.Slots, q protocol.EventAt) (protocol.FoundEvent, error) {
	r, err := newReader(ctx, open, q.Selection)
	if err != nil {
		return protocol.FoundEvent{}, err
	}
	r.narrow(q.Thread)
	if q.Step != 0 {
		return r.found(r.step(q))
	}
	r.selection.Range = protocol.Range{From: q.At - q.Reach, To: q.At + q.Reach + 1}
	var best choice
	nearest := func(b *store.Batch, intervals []interval) error {
		for _, p := range intervals {
			distance, length := max(p.from-q.At, q.At-p.to, 0), p.to-p.from
			if p.state.IsSampled() {
				length = max(b.Start[p.row]-q.At, q.At-b.Start[p.row])
			} else if length <= 2*q.Reach && p.state > protocol.Safepoint {
				distance = 0 // it is drawn wider than it is, and over what lies around it
			}
			best.offer(b, p.row, [4]int64{distance, int64(p.state), length})
		}
		return nil
	}
	switch {
	case q.Thread == protocol.NoThread:
		r.pauses(nearest)
	case q.Spans:
		r.events(spans(r.rec), nearest)
	default:
		r.events(waits, nearest)
		r.samples(nearest)
		r.pauses(nearest)
	}
	return r.found(best)
}

// step orders events by their start, and those that start together by their place in the file.
func (r *reader) step(q protocol.EventAt) (best choice) {
	place := func(start protocol.Nanos, ref protocol.EventRef) [4]int64 {
		sign := int64(q.Step)
		return [4]int64{sign * start, sign * int64(ref.Chunk), sign * int64(ref.Part), sign * int64(ref.Row)}
	}
	last := [4]int64{int64(q.Step) * q.At, math.MinInt64}
	if q.After != nil {
		last = place(q.After.Start, q.After.Ref)
	}
	r.selection.Range = protocol.Range{}
	r.all(func(b *store.Batch, intervals []interval) error {
		for _, p := range intervals {
			// A sample in native code mostly repeats the event that it falls in.
			if rank := place(b.Start[p.row], b.Ref(p.row)); p.state != protocol.InNative && slices.Compare(rank[:], last[:]) > 0 {
				best.offer(b, p.row, rank)
			}
		}
		return nil
	})
	return best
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
			best.offer(b, row, [4]int64{max(early, -early) + max(late, -late)})
		}
		return nil
	})
	return r.found(best)
}

func (r *reader) found(best choice) (found protocol.FoundEvent, err error) {
	if r.err != nil || !best.found {
		return found, r.err
	}
	event, b := r.describe(best.ref)
	if r.err != nil {
		return found, r.err
	}
	if err := b.Need(true); err != nil {
		return found, err
	}
	stack := r.rec.Stacks.Frames(b.StackAt(best.ref.Row))
	return protocol.FoundEvent{Event: &event, Stack: stack[:min(len(stack), briefFrames)]}, nil
}

// describe returns an event in brief, and its batch.
func (r *reader) describe(ref protocol.EventRef) (event protocol.ThreadEvent, b *store.Batch) {
	if r.err != nil {
		return event, nil
	}
	b, r.err = r.rec.BatchOf(r.ctx, ref)
	if r.err != nil {
		return event, nil
	}
	event = protocol.ThreadEvent{
		Ref: ref, Type: b.Type.ModernName, Start: b.Start[ref.Row], End: b.End(ref.Row), JVM: b.Chunk.JVM, Thread: b.ThreadAt(ref.Row),
	}
	if event.Thread != protocol.NoThread {
		event.ThreadName = b.ThreadName(event.Thread)
	}
	event.State = r.stateOf(b, ref.Row)
	if event.State.IsSampled() || r.err != nil {
		return event, b
	}
	var events store.Events
	events, r.err = b.Events()
	if r.err == nil {
		event.Subject = subject(events, ref.Row)
	}
	if event.State == protocol.Blocked {
		m := r.monitors()
		if e := m.at(ref); e != nil && e.previous != protocol.NoThread {
			event.Previous, event.PreviousName, event.Holder = e.previous, b.ThreadName(e.previous), m.holder(r.rec, e)
		}
	}
	return event, b
}

func (r *reader) stateOf(b *store.Batch, row int32) protocol.State {
	for _, s := range slices.Concat(waits, pauseSources, samplers, spans(r.rec)) {
		if s.name != b.Type.ModernName {
			continue
		}
		var states []store.LabelID
		switch {
		case s.state <= protocol.Safepoint:
			r.err = b.Need(false, pauseFields...)
			if r.err != nil || pauseLength(b, row) == 0 {
				return protocol.Unexplained
			}
		case s.state.IsSampled():
			states, r.err = sampleStates(b, s)
			if states != nil {
				return r.sampledState(states[row])
			}
		}
		return s.state
	}
	return protocol.Unexplained
}

// subject returns what an event is about.
func subject(events store.Events, row int32) string {
	event := events.At(int(row)).Value()
	if class := cmp.Or(events.Type.Field("monitorClass"), events.Type.Field("parkedClass"), events.Type.Field("loadedClass")); class != nil {
		return javaname.Class(event.Get(class).Field("name").Text())
	}
	if method := event.Field("method"); method.Kind() == parser.Struct {
		return javaname.Method(method.Field("type").Field("name").Text(), method.Field("name").Text())
	}
	if port := events.Type.Field("port"); port != nil && events.Type.Field("host") != nil {
		return cmp.Or(event.Field("host").Text(), event.Field("address").Text()) + ":" + strconv.FormatInt(event.Get(port).Int(), 10)
	}
	for _, value := range event.Fields() {
		if value.Kind() == parser.String && value.Text() != "" {
			return shorten(value.Text())
		}
	}
	return ""
}

func shorten(text string) string {
	const longest = 200
	for at := range text {
		if at > longest {
			return text[:at] + "…"
		}
	}
	return text
}
