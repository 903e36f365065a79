package protocol

import "slices"

// A Figure is something that is summed for each thread. The first ones are the time in each State, up to Idle.
type Figure uint8

// The other figures.
const (
	IdleFigure    = Figure(Idle)
	WorkingFigure = iota + IdleFigure // the time in all states before Idle
	HeldFigure                        // how long it held a monitor that another thread waited for
	SpansFigure
	FigureCount
)

// FigureOf returns the figure for the time in a state. Native code counts as running.
func FigureOf(state State) Figure {
	if state == InNative {
		return Figure(Running)
	}
	return Figure(state)
}

// IsWork reports whether a figure is a part of WorkingFigure.
func (f Figure) IsWork() bool { return f < IdleFigure }

// Figures are those of a thread or a pool.
type Figures struct{ Values, Estimated [FigureCount]int64 }

// Add adds to one figure.
func (f *Figures) Add(figure Figure, value int64, estimated bool) {
	f.Values[figure] += value
	if estimated {
		f.Estimated[figure] += value
	}
}

// Spent returns a figure that is a time.
func (f *Figures) Spent(figure Figure) Spent {
	return Spent{Time: f.Values[figure], Measured: f.Values[figure] - f.Estimated[figure]}
}

// A Basis says how a stretch of a thread's time is known.
type Basis uint8

// The bases.
const (
	FromEvent  Basis = iota
	FromSample       // it is the time that a sample stands for
	Unfinished       // the recording began or ended during the wait, which a thread dump or samples show
	Inferred         // such a wait is taken to be like the others of its pool
	Calls            // it is time in an entry point, and may be several calls in a row
)

// A ThreadOrder sorts threads. Figures sort largest first.
type ThreadOrder uint8

// The orders. Add a Figure to ByFigure to sort by it.
const (
	Busiest ThreadOrder = iota // by working time
	ByThreadName
	ByThreadStart
	ByFigure
)

// A ThreadList says which rows to list. The threads of a pool stand under a row for
// the pool, which starts open if it is small and did some work, or if there is a search.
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
	Figures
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
	Largest      Figures  // the largest of each figure in the whole list
	Notes        []string // what the lanes rest on
	Filtered     bool     // Selection.Where applies to some of their events

	Range   Range
	Buckets int
	Lanes   []Lane   // by row
	Pauses  []Mark   // of all threads
	Labels  []string // of bars and holds
	Spans   []string // what the band of spans shows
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
	Basis    Basis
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
