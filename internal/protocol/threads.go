package protocol

import "slices"

// A State is what a thread was doing. Where two overlap, the earlier one here counts.
type State uint8

// The states. Those before Running are measured by events; Running, OffCPU and InNative
// are estimated, by letting each sample stand for its period.
const (
	GCPause State = iota
	Safepoint
	AllocationStall
	Blocked
	FileIO
	SocketIO
	Sleeping
	Waiting
	Parked
	Running
	OffCPU
	InNative
	Unexplained // no event and no sample
	States      // how many there are

	// Span is no state: it marks the application's own events, which lie over the states.
	Span = States
)

// IsSampled reports whether time in the state is an estimate.
func (s State) IsSampled() bool { return s >= Running && s < Unexplained }

// A ThreadOrder sorts threads. Figures sort largest first.
type ThreadOrder uint8

// The orders. Add a State to ByStateTime to sort by the time in it.
const (
	ByInterest ThreadOrder = iota // lock contention, then samples, I/O and any other sign of life
	ByThreadName
	ByThreadStart
	BySamples
	ByHeld
	BySpans
	ByStateTime
)

// A ThreadList says which rows to list. The threads of a pool stand under a row for
// the pool, which starts open if it is small or there is a search.
type ThreadList struct {
	Selection  Selection // of one JVM; its Threads do not narrow the list
	OnlyActive bool      // leave out threads with nothing recorded in the range
	Search     string
	Order      ThreadOrder
	Reversed   bool
	Pools      bool
	Toggled    []string // the pools that are not as they start
}

// Toggle opens a closed pool, or closes an open one.
func (l *ThreadList) Toggle(pool string) {
	others := slices.DeleteFunc(slices.Clone(l.Toggled), func(name string) bool { return name == pool })
	if len(others) == len(l.Toggled) {
		others = append(others, pool)
	}
	l.Toggled = others
}

// ThreadRow is a thread or a pool, with its figures in the list's range.
type ThreadRow struct {
	Thread  ThreadID // NoThread for a pool
	Name    string
	Threads int // in a pool
	Open    bool
	InPool  bool
	Life    Range // as far as it is recorded

	Time    [Running]Nanos // the sum of its events of each state, cut to the range
	Samples int64          // that found it running
	Spans   int64
	Held    Nanos // how long it held a monitor that another thread waited for
}

// Lanes asks for a window of a list of threads and, unless Buckets is zero, their pictures.
type Lanes struct {
	Expects[LaneWindow]
	List         ThreadList
	First, Count int
	Range        Range // of the pictures
	Buckets      int
}

// LaneWindow is some rows of a list of threads.
type LaneWindow struct {
	First, Total int // rows
	Threads      int // in the whole list, open or not
	Rows         []ThreadRow
	Largest      ThreadRow // the largest of each figure in the whole list
	Notes        []string  // what the lanes rest on; the first is about samples
	Filtered     bool      // Selection.Where applies to some of their events

	Range   Range
	Buckets int
	Lanes   []Lane   // by row
	Pauses  []Mark   // of all threads
	Labels  []string // of bars and holds
	Spans   []string // the types in the band of spans
}

// LaneLevels is the height of a lane, in the units of a Mark.
const LaneLevels = 16

// A Mark fills some buckets of a lane, from the bottom up to a level. Later marks cover
// the foot of earlier ones, so that the states of a bucket stack up by their share. It
// is one number, since a slice of numbers crosses to the page as a plain copy.
type Mark uint64

// NewMark returns the mark of the buckets [from, to).
func NewMark(from, to int, state State, level int) Mark {
	return Mark(to) | Mark(from)<<16 | Mark(state)<<32 | Mark(level)<<40
}

// Parts returns what NewMark was given.
func (m Mark) Parts() (from, to int, state State, level int) {
	return int(uint16(m >> 16)), int(uint16(m)), State(m >> 32), int(m >> 40)
}

// A Bar is a stretch of time that is wide enough to be drawn exactly.
type Bar struct {
	From, To Nanos
	State    State
	Label    int32 // an index into LaneWindow.Labels; the first is empty
}

// A Lane is the picture of a row. Its bars and its marks are in the order of drawing.
type Lane struct {
	Bars    []Bar
	Marks   []Mark
	Samples []Bar // the moments of samples, once their periods are wide
	Holds   []Bar // when it held a monitor that others waited for; Label is the class
	Peak    int   // a pool's: how many threads the full height stands for
}

// FindLane asks where a thread is in a list. If several have the Name, the list is narrowed to them.
type FindLane struct {
	Expects[LanePlace]
	List   ThreadList
	Thread ThreadID
	Name   string
}

// LanePlace is where a thread stands once List has been changed to show it.
type LanePlace struct {
	Thread ThreadID // NoThread if there is none
	List   ThreadList
	Row    int
}

// PoolThreads asks for the threads of a pool that a list has.
type PoolThreads struct {
	Expects[ThreadSet]
	List ThreadList
	Pool string
}

// ThreadSet is some threads.
type ThreadSet struct{ Threads []ThreadID }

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

// A ThreadEvent is an event, in brief.
type ThreadEvent struct {
	Ref        EventRef
	Type       string
	State      State // Unexplained if it stands for none
	Start, End Nanos
	JVM        JVMID
	Thread     ThreadID
	ThreadName string
	Subject    string // the monitor's class, the path, the host, or the first text field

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

// TimeParts parts a range by state. The parts add up to its length.
type TimeParts struct {
	Parts   [States]Nanos
	Causes  []Cause // the largest, longest first
	Samples int64   // behind Running
	Notes   []string
}

// A Cause is the time in one state that went to one monitor, path, host or operation.
type Cause struct {
	State   State
	Subject string
	Time    Nanos
	Events  int
	Holder  Holder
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
