package threadtime

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Sources says what a selection's thread time rests on.
type Sources struct {
	Sampler  Sampler
	Samples  int64 // in the windows that the selection touches
	Dumps    int
	LastDump protocol.Nanos
}

// A Summary adds up a selection's thread time.
type Summary struct {
	Sources
	Working protocol.Nanos
	ByState [States]protocol.Nanos // of the working time
	// Measured and Estimated add up to Working. Unfinished waits count as estimated.
	Measured, Estimated protocol.Nanos
	WorkingSamples      int64
	Idle                protocol.Nanos
	// Unknown is the time of working pools that nothing explains: waits under the
	// thresholds, idle or not, waits cut off by the recording's ends, and lost samples.
	Unknown protocol.Nanos
	// Virtual says that virtual threads did some of the work. Their parks are never recorded, so Working is a lower bound.
	Virtual bool
}

// OnCPU returns the working time in Java and busy native code.
func (s *Summary) OnCPU() protocol.Nanos { return s.ByState[Running] + s.ByState[Native] }

// Waiting returns the working time spent waiting for dependencies, but not for other threads, whose own time counts.
func (s *Summary) Waiting() (total protocol.Nanos) {
	for state, time := range s.ByState {
		if State(state).IsWait() && State(state) != OtherThreads {
			total += time
		}
	}
	return total
}

// Summarise adds up what Walk visits.
func Summarise(ctx context.Context, rec *store.Recording, selection protocol.Selection) (Summary, error) {
	type key struct{ selection string }
	return store.Remember(ctx, rec, key{string(protocol.Marshal(selection))}, func(ctx context.Context) (Summary, error) {
		return summarise(ctx, rec, selection)
	})
}

func summarise(ctx context.Context, rec *store.Recording, selection protocol.Selection) (sum Summary, err error) {
	accounted := make([]protocol.Nanos, rec.Threads.Len())
	err = Walk(ctx, rec, selection, func(s *Slice) {
		accounted[s.Thread] += s.Weight
		sum.add(rec, s)
	})
	if err != nil {
		return Summary{}, err
	}
	selected := threadFilter(rec, selection)
	err = eachWindow(ctx, rec, selection, func(w *window) error {
		sum.Sampler, sum.LastDump = max(sum.Sampler, w.sources.Sampler), max(sum.LastDump, w.sources.LastDump)
		sum.Samples, sum.Dumps = sum.Samples+w.sources.Samples, sum.Dumps+w.sources.Dumps
		for _, l := range w.lives {
			if selected(l.thread, l.span.From) && !rec.Threads.IsVirtual(l.thread) {
				sum.Unknown += selection.Range.Clip(l.span.From, l.span.To) - accounted[l.thread]
				accounted[l.thread] = 0
			}
		}
		return nil
	})
	sum.Unknown = max(sum.Unknown, 0)
	return sum, err
}

func (s *Summary) add(rec *store.Recording, slice *Slice) {
	if slice.Idle {
		s.Idle += slice.Weight
		return
	}
	s.Working += slice.Weight
	s.ByState[slice.State] += slice.Weight
	s.Virtual = s.Virtual || rec.Threads.IsVirtual(slice.Thread)
	if slice.Evidence == Measured {
		s.Measured += slice.Weight
	} else {
		s.Estimated += slice.Weight
	}
	if slice.Evidence == Sampled && !slice.State.IsPause() {
		s.WorkingSamples++
	}
}
