package protocol

// A State is what a thread was doing, as far as the views tell states apart by colour.
// A lane stacks them in this order.
type State uint8

// The states. All before Idle are work.
const (
	GCPause State = iota
	Safepoint
	AllocationStall
	Blocked  // at a monitor, or any other lock
	PoolWait // for a connection, a permit or the like
	FileIO
	SocketIO
	Sleeping
	Waiting // for anything else
	OtherThreads
	Running
	InNative
	Idle        // waiting for something to do
	Unexplained // no event and no sample
	States      // how many there are

	// Span is no state: it marks requests and the application's own events, which lie over the states.
	Span = States
)

// A TimePart is somewhere that working time can go: own code, a library, a dependency or a pause.
type TimePart struct {
	Name       string // as During.Part spells it
	Phrase     string // "waiting for the database `db1:5432`", with names from the recording in backquotes
	State      State
	Dependency bool
	// Shade tells apart the parts of one state. It is the same in every selection, and own code has the first.
	Shade int
}

// Spent is an amount of working time.
type Spent struct {
	Time     Nanos // summed over threads
	Measured Nanos // by events; the rest is an estimate
	Waits    int64 // that were recorded as events
	WaitTime Nanos // of those waits in whole, also where a selection cuts them
}

// Add adds another amount.
func (s *Spent) Add(other Spent) {
	s.Time += other.Time
	s.Measured += other.Measured
	s.Waits += other.Waits
	s.WaitTime += other.WaitTime
}

// IsEstimate reports whether enough of the time is estimated for a figure to say so.
func (s Spent) IsEstimate() bool { return s.Time-s.Measured > s.Time/20 }

// WorkingTime asks where the time of working threads went.
type WorkingTime struct {
	Expects[TimeBreakdown]
	Selection Selection
}

// TimeBreakdown is working time by entry point and by part. Both lists come largest first,
// but waiting for other threads ranks last, as the time of those threads counts too.
type TimeBreakdown struct {
	Spent
	Span     Range
	Recorded Nanos // of the span; time divided by it is a mean number of threads
	Idle     Nanos
	// WaitsMore says that waiting for dependencies outweighs running.
	WaitsMore bool
	Filtered  bool // Selection.Where applies to some of the events behind it

	Entries []EntryPoint
	Parts   []PartTime
	Cells   []TimeCell // largest first
	// MoreEntries and MoreParts count the small ones that are left out.
	MoreEntries, MoreParts int
	Threads                []float64 // the mean number that were working, in equal buckets of the span

	Notes   []string
	Caution string // why there is too little to go on, and what would help, with backquotes
}

// An EntryPoint is where a framework hands over to the application.
type EntryPoint struct {
	Spent
	Name    string // as During.Entry spells it
	Kind    string // "request", "scheduled job"
	Own     bool   // if not, Name is the library that ran without any of the application's code
	Threads []float64
}

// PartTime is the time of one part. Only the first few have Threads.
type PartTime struct {
	Spent
	TimePart
	Threads []float64
}

// A TimeCell is the time that one entry point spent in one part.
type TimeCell struct {
	Spent
	Entry, Part int    // indexes
	Site        string // where most of it was: "OrderRepository.byCustomer:57"
	SiteTime    Nanos
}

// TimeDetail asks about the time of an entry point, of a part, or of one in the other.
type TimeDetail struct {
	Expects[TimeFacts]
	Selection   Selection
	Entry, Part string // either may be empty
}

// TimeFacts says where in the code some time went, and on which threads.
type TimeFacts struct {
	Sites []SiteTime // the largest
	Stack []Frame    // the heaviest
	// EventType has most of the time's events, and Thread most of the time.
	EventType string
	Thread    ThreadID

	LongestCalls []Call // only of a whole entry point
	LongestWaits []Call // that were recorded
}

// SiteTime is the time at one line of the application.
type SiteTime struct {
	Spent
	Site, Call string // "Cart.add:57", and the method that it called there, if any
	Method     string // the site's, in full
}

// A Call is a time that a thread spent in an entry point, or in one wait.
type Call struct {
	Range
	Thread     ThreadID
	ThreadName string
	Whole      bool   // it is known to be one request or task, and not several in a row
	EventType  string // of a wait
}
