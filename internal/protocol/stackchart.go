package protocol

// StackChart asks for one thread's stacks in the order of time.
type StackChart struct {
	Expects[StackBars]
	Selection Selection // its Range is the time on show
	Thread    ThreadID  // NoThread stands for the busiest of the selection
	Columns   int       // what is narrower than one of these is summed up with its neighbours
	MyCode    bool
	Restore   bool // see ProfileSpec
	Search    string
}

// StackBars is a stack chart. It reaches a little beyond the range, for panning.
type StackBars struct {
	Thread     ThreadID // NoThread if no thread has a stack
	ThreadName string
	Symbols    []ChartSymbol
	Frames     ChartRows // the root first
	Events     ChartRows // the application's events, the outermost first
	States     []Bar
	Samples    []Nanos // their moments, once they are far enough apart to be drawn
	Matches    []Range // where a stack holds a match, drawn or not
	Restored   []Range // where stacks were put back under their callers

	// In the range:
	Covered, Matched, Truncated Nanos // Truncated leaves out what was put back
	Slices                      int64
	Filtered                    bool
}

// A ChartSymbol names the bars of a stack chart.
type ChartSymbol struct {
	Symbol
	State   State // of a wait's marker or an event; otherwise Unexplained
	Mixed   bool  // it stands for several callees, none of which has most of a column
	Matches bool
}

// ChartRows holds bars as columns, row by row, and within a row in the order of time.
type ChartRows struct {
	Ends     []int32 // by row: the index after its last bar
	From, To []Nanos
	Symbol   []int32
}

// Row returns the indexes [first, end) of a row's bars.
func (r *ChartRows) Row(row int) (first, end int) {
	if row < 0 || row >= len(r.Ends) {
		return 0, 0
	}
	if row > 0 {
		first = int(r.Ends[row-1])
	}
	return first, int(r.Ends[row])
}

// StartUp asks where the start of a JVM went.
type StartUp struct {
	Expects[StartUpTime]
	Selection Selection // if its Range has an end, that is taken for the end of start-up
}

// StartUpTime divides the main thread's time, from the start of the JVM until the thread went idle or ended.
type StartUpTime struct {
	Thread ThreadID // NoThread if the recording does not hold the start
	Range  Range    // it begins before the recording does
	Parts  [StartUpParts]Spent

	// By the end of the range. They are missing if they were not recorded.
	Classes, Compiling Value // the time of the JIT's own threads
}

// A StartUpPart is something that start-up spends time on.
type StartUpPart uint8

// The parts, which add up to the range.
const (
	BeforeRecording StartUpPart = iota
	LoadingClasses
	StaticInitialisers
	Interpreting // other code that the JIT had not compiled yet
	CompiledCode
	StartUpWaits
	StartUpPauses
	StartUpUnknown
	StartUpParts // how many there are
)
