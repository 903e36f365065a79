package protocol

// Pools asks how busy the thread pools of one JVM were. Only the selection's range applies.
type Pools struct {
	Expects[PoolList]
	Selection Selection
}

// PoolList has the pools that did any work, the busiest first.
type PoolList struct {
	Span     Range
	Recorded Nanos // of the span
	Pools    []PoolUse
	More     int // that are left out
}

// PoolUse is the working time of one pool. Its series are mean numbers of threads, in equal buckets of the span.
type PoolUse struct {
	Spent
	Name    string
	Threads int  // that existed at some time; virtual ones are not counted
	Virtual bool // they are made as needed, and so are never all busy

	Working, Idle, Alive []float64  // the last two may be nil
	Parts                []PartTime // the largest

	SpareTime Nanos // in which one of its threads was known to be idle

	// When all its threads were busy:
	Full        []Range
	FullTime    Nanos
	FullThreads int      // the most that it had then
	FullWork    Nanos    // their working time
	FullPart    PartTime // the largest part of that
	FullSite    string   // that has most of the part, if one does
}

// StuckThreads asks for the working threads of one JVM whose waits never ended. Only the selection's range applies.
type StuckThreads struct {
	Expects[StuckList]
	Selection Selection
}

// StuckList has the groups that are Still first, and among those the one with most waiting.
type StuckList struct {
	Groups []StuckGroup
	More   int    // that are left out
	Dumps  int64  // in the recording
	Advice string // how to get more, if there are too few; with backquotes
}

// A StuckGroup is the threads that wait with one stack, and for one holder.
type StuckGroup struct {
	Threads []NamedThread
	Part    TimePart
	Site    string
	Stack   []Frame

	// Since and Latest are the earliest and the latest of their last signs of life.
	Since, Latest, Until Nanos
	Time                 Nanos // summed over the threads
	Dumps                int   // that show all of them
	// Still says that they are known to have used no CPU time for a while. Otherwise they were only waiting at the end.
	Still      bool
	Deadlocked bool // as the JVM reports it

	Holder      NamedThread // of the lock, if it is known
	HeldIn      string
	HolderStack []Frame
}

// A NamedThread is a thread to show and to link to.
type NamedThread struct {
	ID   ThreadID
	Name string
}
