package threadtime

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Walk visits the slices in a selection's range, JVM and threads, idle ones too, cut to
// the range. A thread's slices come in the order of time. The visitor may not keep one.
// Where and During are not applied.
func Walk(ctx context.Context, rec *store.Recording, selection protocol.Selection, visit func(*Slice)) error {
	return Only{}.Walk(ctx, rec, selection, visit)
}

// Only narrows a walk, which then need not unpack the other slices. Each test may be nil, and is asked far less often than a visitor.
type Only struct {
	Activity func(*Activity) bool
	Thread   func(protocol.ThreadID) bool
}

// Working leaves out idle time.
var Working = Only{Activity: func(a *Activity) bool { return !a.Idle }}

// Walk is the function of that name, for the slices that pass the tests.
func (o Only) Walk(ctx context.Context, rec *store.Recording, selection protocol.Selection, visit func(*Slice)) error {
	walk := walker{Only: o, within: selection.Range, visit: visit}
	if selection.HasThreads() {
		walk.selected = threadFilter(rec, selection)
	}
	return eachWindow(ctx, rec, selection, func(w *window) error {
		if !walk.enter(w) {
			return nil
		}
		for i := range w.blocks {
			if !selection.Range.Overlaps(w.blocks[i].first, w.blocks[i].last) {
				continue
			}
			walk.through(&w.blocks[i])
			if err := pace.Step(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

type walker struct {
	Only
	within   protocol.Range
	selected func(protocol.ThreadID, protocol.Nanos) bool // nil for all threads
	visit    func(*Slice)

	window  *window
	wanted  []bool // by the window's activities
	visited Slice
}

// enter reports whether a window has any activity that is wanted.
func (k *walker) enter(w *window) bool {
	k.window, k.wanted = w, k.wanted[:0]
	for _, a := range w.activities {
		k.wanted = append(k.wanted, k.Activity == nil || k.Activity(a))
	}
	return slices.Contains(k.wanted, true)
}

func (k *walker) through(b *block) {
	var s slice
	for row := 0; row < b.from.Len(); {
		thread, end := b.threadFrom(row)
		if k.Thread != nil && !k.Thread(thread) {
			row = end
		}
		for ; row < end; row++ {
			if !k.wanted[k.window.shapes[b.activity.At(row)].activity] {
				continue
			}
			b.unpack(row, &s)
			if (k.selected == nil || k.selected(thread, s.at)) && k.window.cut(&s, k.within, &k.visited) {
				k.visit(&k.visited)
			}
		}
	}
}

// threadFilter selects a thread by the name that it had at a moment.
func threadFilter(rec *store.Recording, selection protocol.Selection) func(protocol.ThreadID, protocol.Nanos) bool {
	if !selection.HasThreads() {
		return func(protocol.ThreadID, protocol.Nanos) bool { return true }
	}
	ids, names := slices.Sorted(slices.Values(selection.Threads)), slices.Sorted(slices.Values(selection.ThreadNames))
	return func(thread protocol.ThreadID, moment protocol.Nanos) bool {
		_, byID := slices.BinarySearch(ids, thread)
		_, byName := slices.BinarySearch(names, rec.ThreadNameAt(thread, moment))
		return byID || byName
	}
}
