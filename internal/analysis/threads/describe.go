package threads

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/analysis/timeparts"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// briefFrames is how much of a stack comes with an event.
const briefFrames = 32

func (r *reader) found(best *choice) (protocol.FoundEvent, error) {
	var event protocol.ThreadEvent
	var stack store.StackID
	switch {
	case r.err != nil || !best.found:
		return protocol.FoundEvent{}, r.err
	case best.slice.Activity != nil:
		event, stack = r.describeSlice(&best.slice), best.slice.Stack
	case !best.span.entry.IsZero():
		event = r.stretch(best.span.thread, best.span.from, best.span.to)
		event.State, event.Entry, event.Whole = protocol.Span, best.span.entry.Name(), best.span.whole
	default:
		var b *store.Batch
		event, b = r.describe(best.ref)
		if r.err == nil {
			r.err = b.Need(true)
			stack = b.StackAt(best.ref.Row)
		}
		if best.pause.to > best.pause.from {
			event.State = best.pause.state
		}
	}
	if r.err != nil {
		return protocol.FoundEvent{}, r.err
	}
	frames := r.rec.Stacks.Frames(stack)
	return protocol.FoundEvent{Event: &event, Stack: frames[:min(len(frames), briefFrames)]}, nil
}

// stretch describes some time of a thread that has no event.
func (r *reader) stretch(thread protocol.ThreadID, from, to protocol.Nanos) protocol.ThreadEvent {
	return protocol.ThreadEvent{Start: from, End: to, At: from, JVM: r.selection.JVM, Thread: thread, ThreadName: r.rec.ThreadNameAt(thread, from)}
}

func (r *reader) describeSlice(s *threadtime.Slice) protocol.ThreadEvent {
	event := r.stretch(s.Thread, s.From, s.To)
	if s.Evidence <= threadtime.Sampled {
		event, _ = r.describe(s.Event)
	} else {
		event.Holder = r.holders().of(s)
	}
	event.At, event.State, event.Basis, event.Doing = s.At, timeparts.State(s.Activity), basisOf(s), timeparts.Describe(s.Activity).Phrase
	if !s.Entry.Place.IsZero() {
		event.Entry = s.Entry.Name()
	}
	return event
}

// describe returns an event in brief, and its batch.
func (r *reader) describe(ref protocol.EventRef) (event protocol.ThreadEvent, b *store.Batch) {
	if r.err == nil {
		b, r.err = r.rec.BatchOf(r.ctx, ref)
	}
	if r.err != nil {
		return event, nil
	}
	event = protocol.ThreadEvent{
		Ref: ref, Type: b.Type.ModernName, State: protocol.Unexplained,
		Start: b.Start[ref.Row], At: b.Start[ref.Row], End: b.End(ref.Row), JVM: b.Chunk.JVM, Thread: b.ThreadAt(ref.Row),
	}
	if event.Thread != protocol.NoThread {
		event.ThreadName = b.ThreadName(event.Thread)
	}
	if types, _ := SpanTypes(r.rec); slices.Contains(types, event.Type) {
		event.State = protocol.Span
	}
	if b.Duration == nil { // a sample has no subject, and its chunk would have to be read again
		return event, b
	}
	var events store.Events
	events, r.err = b.Events()
	if r.err == nil {
		event.Subject = Subject(events, ref.Row)
	}
	if event.Type == monitorEnter {
		m := r.monitors()
		if e := m.at(ref); e != nil && e.previous != protocol.NoThread {
			event.Previous, event.PreviousName, event.Holder = e.previous, b.ThreadName(e.previous), m.holder(r.rec, e)
		}
	}
	return event, b
}

// Subject returns what an event is about.
func Subject(events store.Events, row int32) string {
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
