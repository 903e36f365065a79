// Package threads answers what threads were doing: their lanes, their totals, and
// where the time of one event went.
//
// Every answer is one scan of the store's columns. Only two things are decoded and
// kept: who held monitors, and when threads began and ended. Time with no event and no
// sample has no state; it is never taken for running.
package threads

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const monitorEnter = "jdk.JavaMonitorEnter"

// A source is an event type whose duration is time in one state.
type source struct {
	name  string
	state protocol.State
}

var waits = []source{
	{monitorEnter, protocol.Blocked},
	{"jdk.ZAllocationStall", protocol.AllocationStall},
	{"jdk.FileRead", protocol.FileIO},
	{"jdk.FileWrite", protocol.FileIO},
	{"jdk.FileForce", protocol.FileIO},
	{"jdk.SocketRead", protocol.SocketIO},
	{"jdk.SocketWrite", protocol.SocketIO},
	{"jdk.ThreadSleep", protocol.Sleeping},
	{"jdk.JavaMonitorWait", protocol.Waiting},
	{"jdk.ThreadPark", protocol.Parked},
}

// isSpan reports whether a type's events are drawn in the band of spans.
func isSpan(t *protocol.EventType) bool {
	return t.Count > 0 && t.HasThread && t.HasDuration && (t.Custom || t.Name == "jdk.MethodTrace" || t.Name == "jdk.VirtualThreadPinned")
}

func spans(rec *store.Recording) (sources []source) {
	for i := range rec.Info.Types {
		t := &rec.Info.Types[i]
		if span := (source{t.Name, protocol.Span}); isSpan(t) && !slices.Contains(sources, span) {
			sources = append(sources, span)
		}
	}
	return sources
}

// An interval is the time that one event accounts for: its duration, or a sample's period.
type interval struct {
	from, to protocol.Nanos
	thread   protocol.ThreadID
	row      int32
	state    protocol.State
}

// A visitor gets some events of one batch. It may not keep the slice.
type visitor func(b *store.Batch, intervals []interval) error

// A reader turns the events of a selection into intervals. Its first error sticks.
type reader struct {
	ctx       context.Context //nolint:containedctx // a reader lives only within one question
	rec       *store.Recording
	selection protocol.Selection
	err       error
	intervals []interval
}

func newReader(ctx context.Context, open store.Slots, selection protocol.Selection) (*reader, error) {
	rec, err := open.Get(selection.Slot)
	return &reader{ctx: ctx, rec: rec, selection: selection}, err
}

// narrow keeps the reader to one JVM and, unless it is NoThread, to one thread.
func (r *reader) narrow(thread protocol.ThreadID) {
	r.selection.Threads, r.selection.ThreadNames = nil, nil
	if thread != protocol.NoThread {
		r.selection.JVM, r.selection.Threads = r.rec.Threads.At(thread).JVM, []protocol.ThreadID{thread}
	}
	r.selection = r.rec.OneJVM(r.selection)
}

func (r *reader) scan(scope store.Scope, visit func(*store.Batch) error) {
	if r.err == nil {
		r.err = query.Scan(r.ctx, r.rec, scope, visit)
	}
}

// events visits the events of sources that have a thread.
func (r *reader) events(sources []source, visit visitor) {
	for _, s := range sources {
		r.scan(store.Scope{Selection: r.selection, Types: []string{s.name}}, func(b *store.Batch) error {
			if b.Thread == nil || b.Duration == nil {
				return nil
			}
			intervals := r.room(b)
			for i, row := range b.Rows {
				intervals[i] = interval{b.Start[row], b.Start[row] + b.Duration[row], b.Thread[row], row, s.state}
			}
			return visit(b, intervals)
		})
	}
}

func (r *reader) room(b *store.Batch) []interval {
	r.intervals = slices.Grow(r.intervals[:0], len(b.Rows))
	return r.intervals[:len(b.Rows)]
}

// all visits what the lanes of threads show: waits, samples and spans.
func (r *reader) all(visit visitor) {
	r.events(waits, visit)
	r.samples(visit)
	r.events(spans(r.rec), visit)
}

const (
	gcPause     = "jdk.GCPhasePause"
	collection  = "jdk.GarbageCollection"
	vmOperation = "jdk.ExecuteVMOperation"
)

var pauseSources = []source{
	{gcPause, protocol.GCPause}, {collection, protocol.GCPause}, {vmOperation, protocol.Safepoint}, {"jdk.SafepointBegin", protocol.Safepoint},
}

// pauseFields are what pauseLength needs.
var pauseFields = []string{"sumOfPauses", "safepoint"}

// pauses visits the times when all of the JVM's threads were stopped.
func (r *reader) pauses(visit visitor) {
	everyone := protocol.Selection{JVM: r.selection.JVM, Range: r.selection.Range}
	for _, s := range pauseSources {
		scope := store.Scope{Selection: everyone, Types: []string{s.name}, Fields: pauseFields}
		scope.Skip = func(c *store.Chunk, name string) bool { return name == collection && c.Count(gcPause) > 0 }
		r.scan(scope, func(b *store.Batch) error {
			intervals := r.room(b)[:0]
			for _, row := range b.Rows {
				if length := pauseLength(b, row); length > 0 {
					intervals = append(intervals, interval{from: b.Start[row], to: b.Start[row] + length, row: row, state: s.state})
				}
			}
			return visit(b, intervals)
		})
	}
}

// pauseLength is zero for a concurrent collection, whose pauses have no known place.
func pauseLength(b *store.Batch, row int32) protocol.Nanos {
	length := b.End(row) - b.Start[row]
	switch b.Type.ModernName {
	case collection:
		if paused := b.Ints("sumOfPauses"); paused != nil && paused[row] >= length-length/10 {
			return min(length, paused[row])
		}
		return 0
	case vmOperation:
		if stopped := b.Ints("safepoint"); stopped == nil || stopped[row] != 1 {
			return 0
		}
	}
	return length
}

// decodeOnce hands over all events of each batch of some types that is not yet in done.
// A question that is cancelled halfway thus leaves its work to the next.
func (r *reader) decodeOnce(done map[protocol.EventRef]bool, types []string, visit func(*store.Batch, store.Events)) {
	r.scan(store.Scope{Types: types}, func(b *store.Batch) error {
		if done[b.Ref(0)] {
			return nil
		}
		events, err := b.Events()
		done[b.Ref(0)] = err == nil
		if err == nil {
			visit(b, events)
		}
		return err
	})
}
