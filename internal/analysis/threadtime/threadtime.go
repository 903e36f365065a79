// Package threadtime accounts for the time of every thread, as slices that do not overlap.
//
// A wait over its threshold is an event, and exact. The time between waits is shared
// among the thread's samples, and is an estimate. A wait that never ended has no event,
// so it comes from a thread dump. The stack, not the event's type, tells an idle thread
// from a working one. docs/time.md has the method and its measured error.
//
// A recording is worked out one window of chunks at a time, so memory does not grow with it:
//
//  1. read the waits and samples (waits.go, samples.go, hotspot.go);
//  2. name what each stack was doing, and for whom (state.go, dependency.go, idle.go);
//  3. add the waits that have no event (unfinished.go, edges.go);
//  4. fit the samples' weights to the time that is left (calibrate.go), and add the pauses.
package threadtime

import (
	"math/bits"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Evidence says how a slice is known.
type Evidence uint8

const (
	Measured   Evidence = iota // an event recorded its start and end
	Sampled                    // an estimate from a sample
	Unfinished                 // a wait that had not ended, counted from the thread's last sign of life
	Inferred                   // a wait cut off by the recording's start or end, taken to be like the others of its pool
)

// A Slice is a stretch of one thread's time.
type Slice struct {
	*Activity
	Stack    store.StackID
	From, To protocol.Nanos
	// Weight is the thread time that the slice stands for. A sample's can be more than
	// To - From, as it also stands for short work that no sample hit.
	Weight   protocol.Nanos
	At       protocol.Nanos // a sample's own moment, or else From
	Thread   protocol.ThreadID
	Evidence Evidence
	Event    protocol.EventRef // the wait or sample; for other evidence, the thread dump or a like event
	Length   protocol.Nanos    // of the whole wait, before it was cut to the range
	Paused   protocol.Nanos    // the part of a wait in which the whole JVM stood still
}

// An Activity is what the slices of many stacks have in common: what the thread was doing, and for whom.
// Its address is a quick key, but equal activities of a long recording can have several.
type Activity struct {
	State State
	Idle  bool
	// BetweenTasks marks the idle wait of an executor's worker.
	BetweenTasks bool
	Entry        origin.Entry
	// Site is the application's innermost frame, and Call the method that it called there.
	// Without application code, Site is a library's frame and Own is false.
	Site, Call origin.Place
	Own        bool
	Caller     origin.Place // of a wait: the application's method that led to Site, if there is one
	Owner      origin.Owner // whose code was running or waiting; the runtime works for its caller
	Dependency Dependency   // zero unless State is a wait
}

// slice is a Slice as it is kept, without pointers.
type slice struct {
	from, to, at, weight protocol.Nanos
	event                protocol.EventRef
	thread               protocol.ThreadID
	activity             int32 // an index into window.shapes
	evidence             Evidence
}

// cut fills in the part of s that lies in a range, and reports whether there is any.
func (w *window) cut(s *slice, r protocol.Range, part *Slice) bool {
	from, to := r.Bounds()
	weight := s.weight
	switch inside := r.Clip(s.from, s.to); {
	case s.to == s.from && (s.from < from || s.from >= to), s.to > s.from && inside == 0:
		return false
	case inside < s.to-s.from:
		weight = share(weight, inside, s.to-s.from)
	}
	kept := w.shapes[s.activity]
	part.Activity, part.Stack = w.activities[kept.activity], kept.stack
	part.From, part.To, part.Weight = max(s.from, from), min(s.to, to), weight
	part.At, part.Thread, part.Evidence, part.Event = s.at, s.thread, s.evidence, s.event
	part.Length, part.Paused = s.to-s.from, 0
	if s.evidence != Sampled {
		part.Paused = w.pauses.within(part.From, part.To)
	}
	return true
}

// share returns total × part / whole without overflow. No argument is negative, and part is at most whole.
func share(total, part, whole protocol.Nanos) protocol.Nanos {
	high, low := bits.Mul64(uint64(total), uint64(part))
	quotient, _ := bits.Div64(high, low, uint64(whole))
	return protocol.Nanos(quotient)
}
