package threadtime

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Call is a time that a thread spent in one entry point. It is one request or task
// if the thread was idle just before and after; otherwise it can be several in a row.
type Call struct {
	// Entry is zero for a turn of a worker that nothing was recorded of but its idle waits before and after.
	Entry    origin.Entry
	Thread   protocol.ThreadID
	From, To protocol.Nanos
	// Whole says that recorded idle waits give both ends. Otherwise they are those of its first and last slice.
	Whole bool
}

// Calls visits the calls in a selection's range, JVM and threads. A thread's come in the order of time.
func Calls(ctx context.Context, rec *store.Recording, selection protocol.Selection, visit func(Call)) error {
	selected := threadFilter(rec, selection)
	visitSelected := func(call Call) {
		if selection.Range.Overlaps(call.From, call.To) && selected(call.Thread, call.From) {
			visit(call)
		}
	}
	var pending []slice // of a thread that may go on in the next block
	return eachWindow(ctx, rec, selection, func(w *window) error {
		for i := range w.blocks {
			pending = w.blocks[i].appendSlices(pending)
			rest := pending
			for len(rest) > 0 && (i == len(w.blocks)-1 || rest[0].thread != rest[len(rest)-1].thread) {
				count := countOfThread(rest)
				w.calls(rest[:count], visitSelected)
				rest = rest[count:]
			}
			if len(rest) < len(pending) {
				pending = append(pending[:0], rest...)
			}
			if err := pace.Step(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

func (w *window) calls(own []slice, visit func(Call)) {
	const longestSilence = 250 * millisecond // between two slices of one call
	var call Call
	open := false
	for i := range own {
		s, activity := &own[i], w.activities[w.shapes[own[i].activity].activity]
		if activity.Idle {
			bounds := s.evidence == Measured && s.from-call.To <= longestSilence
			if open && bounds {
				call.To = s.from
			}
			call.Whole = call.Whole && bounds
			// Background loops wake up too, but only a worker's turn is a task.
			if open && (call.Entry != origin.Entry{} || call.Whole && activity.BetweenTasks) {
				visit(call)
			}
			call, open = Call{Thread: s.thread, From: s.to, To: s.to, Whole: true}, s.evidence == Measured
			continue
		}
		// A server's own work before and after a request belongs to that request.
		differs := !activity.Entry.Place.IsZero() && !call.Entry.Place.IsZero() && activity.Entry.Place != call.Entry.Place
		if !open || differs || s.from-call.To > longestSilence {
			if open && call.Entry != (origin.Entry{}) {
				call.Whole = false
				visit(call)
			}
			call, open = Call{Thread: s.thread, From: s.from}, true
		}
		if call.Entry.Place.IsZero() {
			call.Entry = activity.Entry
		}
		call.To = s.to
	}
	if open && call.Entry != (origin.Entry{}) {
		call.Whole = false
		visit(call)
	}
}
