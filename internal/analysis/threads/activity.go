// Package threads answers what threads were doing: their lanes and totals, their
// pools, which of them are stuck, and where the time of one request went.
//
// The states come from package threadtime, as those of every other view do. This package
// adds who held monitors, when threads began and ended, and the pauses of the whole JVM.
package threads

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A reader reads one selection. Its first error sticks.
type reader struct {
	ctx       context.Context //nolint:containedctx // a reader lives only within one question
	rec       *store.Recording
	selection protocol.Selection
	err       error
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
	if r.err == nil && len(scope.Types) > 0 {
		r.err = query.Scan(r.ctx, r.rec, scope, visit)
	}
}

func (r *reader) walk(visit func(*threadtime.Slice)) {
	if r.err == nil {
		r.err = query.WalkTime(r.ctx, r.rec, r.selection, visit)
	}
}

const (
	gcPause     = "jdk.GCPhasePause"
	collection  = "jdk.GarbageCollection"
	vmOperation = "jdk.ExecuteVMOperation"
)

// A pause is a time when all of the JVM's threads were stopped. Pauses nest.
type pause struct {
	from, to protocol.Nanos
	state    protocol.State
	ref      protocol.EventRef
}

func (r *reader) pauses(visit func(pause)) {
	scope := store.Scope{
		Selection: protocol.Selection{JVM: r.selection.JVM, Range: r.selection.Range},
		Types:     []string{gcPause, collection, vmOperation, "jdk.SafepointBegin"}, Fields: []string{"sumOfPauses", "safepoint"},
		Skip: func(c *store.Chunk, name string) bool { return name == collection && c.Count(gcPause) > 0 },
	}
	r.scan(scope, func(b *store.Batch) error {
		state := protocol.Safepoint
		if name := b.Type.ModernName; name == gcPause || name == collection {
			state = protocol.GCPause
		}
		for _, row := range b.Rows {
			if length := pauseLength(b, row); length > 0 {
				visit(pause{b.Start[row], b.Start[row] + length, state, b.Ref(row)})
			}
		}
		return nil
	})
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
