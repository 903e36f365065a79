package protocol

import "math"

// Nanos is a span of time, or a moment counted from the recording's start.
// Moments can be negative: an event may begin before its recording does.
type Nanos = int64

// A Slot names one of the two recordings that can be open.
type Slot uint8

// The slots.
const (
	Current Slot = iota
	Baseline
)

// A Range is the half-open interval [From, To). The zero Range is all of time.
type Range struct{ From, To Nanos }

// IsAll reports whether r leaves nothing out.
func (r Range) IsAll() bool { return r == Range{} }

// Bounds returns the ends of r, which for the zero Range are as far as time goes.
func (r Range) Bounds() (from, to Nanos) {
	if r.IsAll() {
		return math.MinInt64, math.MaxInt64
	}
	return r.From, r.To
}

// Or returns r, or whole if r is the zero Range.
func (r Range) Or(whole Range) Range {
	if r.IsAll() {
		return whole
	}
	return r
}

// Length is the time from From to To.
func (r Range) Length() Nanos { return r.To - r.From }

// Overlaps reports whether an event from start to end counts in r.
func (r Range) Overlaps(start, end Nanos) bool {
	return r.IsAll() || end >= r.From && start < r.To
}

// Clip returns how much of the time from start to end lies in r.
func (r Range) Clip(start, end Nanos) Nanos {
	from, to := r.Bounds()
	return max(0, min(end, to)-max(start, from))
}

// A ThreadID identifies a thread within one open recording.
type ThreadID uint32

// NoThread stands for a null or undefined thread.
const NoThread ThreadID = 0

// A JVMID is one more than an index into Recording.JVMs.
type JVMID uint16

// AllJVMs selects every JVM of a recording.
const AllJVMs JVMID = 0

// A Selection is the part of a recording that a question is about. The zero
// Selection is the whole current recording. Threads and During narrow only the event
// types that have a thread, and Where those that have the fields that it names.
type Selection struct {
	Slot        Slot
	Range       Range
	JVM         JVMID
	Threads     []ThreadID // with ThreadNames: an event's thread must be in either
	ThreadNames []string
	Where       string // a filter expression, or plain text
	During      During
}

// HasThreads reports whether s is narrowed to some threads.
func (s Selection) HasThreads() bool { return len(s.Threads)+len(s.ThreadNames) > 0 }
