package protocol

// Contention asks for the class of monitor that threads were blocked on longest.
type Contention struct {
	Expects[Convoy]
	Selection Selection
}

// A Convoy is the waiting for one class of monitor. Blocked is zero if there was none.
type Convoy struct {
	Monitor string
	Blocked Nanos // summed over threads
	Threads int
	Range   Range // holds nearly all of it
	Holder  Holder
}

// A Holder is the thread that held a monitor for the largest part of some waiting, summed over the waiters.
// It is inferred from the previous owners of all who queued there.
type Holder struct {
	Thread ThreadID // NoThread if it is not known
	Name   string
	Share  float64
}

// Mostly reports whether the thread held the monitor for most of the waiting.
// Where threads take turns, one is still first, and it is not to blame.
func (h Holder) Mostly() bool { return h.Share > 0.5 }

// A ThreadEvent is an event in brief or, without a Type, a stretch of a thread's time.
type ThreadEvent struct {
	Ref        EventRef
	Type       string
	State      State // Unexplained if it stands for none
	Start, End Nanos `place:"moment"`
	At         Nanos `place:"moment"` // its place in the order of stepping
	JVM        JVMID
	Thread     ThreadID
	ThreadName string
	Subject    string // the monitor's class, the path, the host, or the first text field

	Basis Basis
	Doing string // as TimePart.Phrase; only of what a lane shows as a state
	Entry string // the entry point that it is a call of, or lies in
	Whole bool   // see Call

	Previous     ThreadID // the monitor's previous owner
	PreviousName string
	Holder       Holder
}

// EventAt asks for an event of one thread's lane.
type EventAt struct {
	Expects[FoundEvent]
	Selection Selection
	Thread    ThreadID
	At, Reach Nanos // the event nearest to At, and no further from it than Reach
	Spans     bool  // look in the band of spans instead of among the states
	// With a Step of 1 or -1: the next or previous event of either band, counted
	// from At, or from After if that is set.
	Step  int
	After *ThreadEvent
}

// EventLike asks for the event of a type that lasts for just about a range.
type EventLike struct {
	Expects[FoundEvent]
	Selection Selection
	Type      string
}

// FoundEvent has a nil Event if there is none.
type FoundEvent struct {
	Event *ThreadEvent
	Stack []Frame // the innermost frames
}

// TimeSplit asks where one thread's time went during a range.
type TimeSplit struct {
	Expects[TimeParts]
	Slot   Slot
	JVM    JVMID
	Thread ThreadID // without one, only pauses are known
	Range  Range
}

// TimeParts divides a range. The causes and what is unexplained add up to its length.
type TimeParts struct {
	Causes      []Cause // the largest first
	Unexplained Nanos
	Notes       []string
}

// A Cause is the time that went to one part, or to one way of being idle.
type Cause struct {
	TimePart
	Spent
	Samples    int64
	Unfinished bool
	Holder     Holder
}

// LongestEvents asks for the longest events of each type, or of one.
type LongestEvents struct {
	Expects[LongestList]
	Selection Selection
	Type      string
	PerType   int
	// Own asks for the events of the selected threads alone, those with no duration too.
	Own bool
}

// LongestList has the application's own types first, then the others by their longest event.
type LongestList struct{ Types []LongestOfType }

// LongestOfType has the longest events first.
type LongestOfType struct {
	Type   string
	Count  int64
	Events []ThreadEvent
}
