package threadtime

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threaddump"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Only the first and the last few dumps of a window can show a wait that has no event.
const lastDumps = 3

// A dumpReader turns the text of dumps into the recording's threads and stacks.
type dumpReader struct {
	*builder
	byJavaID map[int64]protocol.ThreadID
	byName   map[string]protocol.ThreadID
	// methods has those of the window's stacks. Dumps give no descriptors, and a method should not show twice.
	methods map[origin.Place]store.MethodID
}

// readDumps returns each thread's sightings, in the order of time.
func (b *builder) readDumps() map[protocol.ThreadID][]sighting {
	type dump struct {
		at  protocol.Nanos
		ref protocol.EventRef
	}
	var dumps []dump
	b.scan(store.Scope{Types: []string{"jdk.ThreadDump"}}, func(batch *store.Batch) error {
		for _, row := range batch.Rows {
			dumps = append(dumps, dump{min(max(batch.Start[row], b.span.From), b.span.To), batch.Ref(row)})
		}
		return nil
	})
	sightings := map[protocol.ThreadID][]sighting{}
	if len(dumps) == 0 {
		return sightings
	}
	slices.SortStableFunc(dumps, func(x, y dump) int { return cmp.Compare(x.at, y.at) })
	b.sources.Dumps, b.sources.LastDump = len(dumps), dumps[len(dumps)-1].at
	r := b.newDumpReader()
	for i, d := range dumps {
		if i == 0 || i >= len(dumps)-lastDumps {
			r.add(sightings, d.at, d.ref)
		}
	}
	return sightings
}

func (b *builder) newDumpReader() *dumpReader {
	r := &dumpReader{b, map[int64]protocol.ThreadID{}, map[string]protocol.ThreadID{}, map[origin.Place]store.MethodID{}}
	for i := 1; i < b.rec.Threads.Len(); i++ {
		id := protocol.ThreadID(i)
		if thread := b.rec.Threads.At(id); thread.JVM == b.jvm && !thread.Virtual && thread.JavaID > 0 {
			r.byJavaID[thread.JavaID], r.byName[thread.Name] = id, id
		}
	}
	for i := range b.shapes {
		if !b.shapes[i].State.IsWait() && i%(1+len(b.shapes)/2000) != 0 {
			continue
		}
		for id := b.shapes[i].key.stack; id != store.NoStack; id = b.rec.Stacks.Node(id).Parent {
			place, method := b.code.Place(id), b.rec.Stacks.Node(id).Method
			r.methods[place], r.methods[place.AnyLine()] = method, method
		}
	}
	return r
}

func (r *dumpReader) add(sightings map[protocol.ThreadID][]sighting, moment protocol.Nanos, ref protocol.EventRef) {
	text, err := r.textOf(ref)
	r.err = cmp.Or(r.err, err)
	threads := threaddump.Parse(text)
	holders := map[uint64]sighting{}
	stacks := make([]store.StackID, len(threads))
	for i, t := range threads {
		stacks[i] = r.stackOf(t.Frames)
		for _, lock := range t.Holds {
			holders[lock.Address] = sighting{holder: r.idOf(t), holding: stacks[i], heldIn: r.code.Place(r.stackOf(t.Frames[min(lock.Frame, len(t.Frames)):]))}
		}
	}
	for i, t := range threads {
		id := r.idOf(t)
		if id == protocol.NoThread || len(t.Frames) == 0 || t.Status == threaddump.Carrying {
			continue
		}
		var seen sighting
		if t.Status == threaddump.Blocked {
			seen = holders[t.Awaits.Address]
		}
		seen.at, seen.dump, seen.cpu, seen.lock = moment, ref, t.CPU, t.Awaits
		seen.shape = r.shapeFor(shapeKey{stack: stacks[i], recorded: dumpedState(t), target: t.Awaits.Class})
		sightings[id] = append(sightings[id], seen)
	}
}

func (r *dumpReader) textOf(ref protocol.EventRef) (string, error) {
	batch, err := r.rec.BatchOf(r.ctx, ref)
	if err != nil {
		return "", err
	}
	events, err := batch.Events()
	if err != nil {
		return "", err
	}
	return events.At(int(ref.Row)).Field("result").Text(), nil
}

func (r *dumpReader) idOf(t threaddump.Thread) protocol.ThreadID {
	if t.JavaID == 0 {
		return r.byName[t.Name]
	}
	return r.byJavaID[t.JavaID]
}

func dumpedState(t threaddump.Thread) State {
	switch {
	case t.Status == threaddump.Blocked:
		return Monitor
	case t.Status == threaddump.Sleeping:
		return Sleep
	case t.Status == threaddump.Waiting && t.Awaits.Address == 0 && t.Awaits.Class != "":
		return ClassLoading
	case t.Status != threaddump.Runnable:
		return Wait
	case t.Frames[0].Native:
		return Native
	default:
		return Running
	}
}

func (r *dumpReader) stackOf(frames []threaddump.Frame) (stack store.StackID) {
	for _, f := range slices.Backward(frames) {
		// The address of a generated class follows a slash, as it does in the recording's own stacks.
		class, address, generated := strings.Cut(f.Class, "/")
		method, known := r.methods[origin.Place{Class: class, Method: f.Method, Line: f.Line}]
		if !known {
			method, known = r.methods[origin.Place{Class: class, Method: f.Method}]
		}
		if !known {
			recorded := strings.ReplaceAll(class, ".", "/")
			if generated {
				recorded += "/" + address
			}
			method = r.rec.Stacks.AddMethod(store.Method{Class: strings.Clone(recorded), Name: strings.Clone(f.Method), Hidden: generated})
		}
		kind := protocol.UnknownFrame
		if f.Native {
			kind = protocol.Native
		}
		stack = r.rec.Stacks.AddFrame(stack, method, f.Line, kind)
	}
	return stack
}
