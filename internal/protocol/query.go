package protocol

// Aggregate asks for events grouped and summed. Fields are named by the paths of
// the filter language; "bytesRead|bytesWritten" takes the first that a type has.
type Aggregate struct {
	Expects[Groups]
	Selection Selection
	Events    []string // modern type names
	Profile   string   // in place of Events: a kind of profile, whose events have a weight
	Where     string   // beside the selection's; a field that a type lacks is missing
	Keep      Keep

	GroupBy  []string // with none, the answer has exactly one row, even of no events
	Each     bool     // every event is a row of its own, and GroupBy only names its columns
	Measures []Measure

	// Rows come largest first, by the column that SortBy counts to from one. Zero
	// means the first measure. Missing values come last.
	SortBy    int
	Ascending bool
	Limit     int // zero means MaxRows

	Histogram string // a path, such as "duration", whose values to put in Groups.Bins
	Buckets   int    // if not zero, the first MaxSeriesRows rows have Series
	Span      Range  // that the buckets divide; by default the selection's range, or the recording's
}

// MaxRows is how many rows an answer can have. They are the first of all, in its order.
const MaxRows = 200_000

// MaxSeriesRows is how many rows of an answer can have series.
const MaxSeriesRows = 64

// Keep says which events in time an Aggregate is about.
type Keep uint8

// The ways to keep events.
const (
	InRange Keep = iota
	// Latest is for configuration: all events up to the range's end, so that Last
	// gives the value in force. If there are none yet, Last gives the first that follows.
	Latest
	// LastBatch is the events that share the latest start up to the range's end,
	// or else the earliest after it.
	LastBatch
)

// An Op is a way to make one value of many. All leave out missing values.
type Op uint8

// The ops. Sum cuts the path "duration" to the range, and spreads it over buckets.
const (
	OpCount Op = iota // of events, or with a path of those that have a value
	OpSum
	OpMin
	OpMax
	OpMean
	OpPercentile // by nearest rank: the smallest value that the percentage of all are at or below
	OpFirst      // by start time
	OpLast
	OpDifference // last minus first, for counters, and missing with one reading; a bucket counts on from the reading before it
	OpDistinct   // how many different values there are
)

// IsTotal reports whether the op adds events up, so that it is zero without any.
func (op Op) IsTotal() bool { return op == OpCount || op == OpSum }

// PicksAValue reports whether the op's result is one of the field's own values.
func (op Op) PicksAValue() bool { return op == OpMin || op == OpMax || op == OpFirst || op == OpLast }

// A Measure is a column that sums up the events of each group.
type Measure struct {
	Op         Op
	Path       string  // "jvmUser+jvmSystem" adds up fields
	Percentile float64 // 0 to 100
	PerSecond  bool    // of the range or bucket; for a difference, of the time between the readings
	Share      bool    // of the total, for a count or a sum
	Where      string  // only these events: `when = "After GC"`
	Label      string  // instead of one made from the op and the field's label
}

// Groups answers an Aggregate.
type Groups struct {
	Columns []Column // those of GroupBy, then those of Measures
	Rows    []Group
	Total   Group // the measures over all events, those of rows beyond the limit included
	Count   int   // of rows before the limit
	Bins    []Bin
	Span    Range    // that the series cover
	Notes   []string // what a missing key can stand for

	Filtered    bool // Selection.Where applies to these events
	HasThreads  bool // and so would a selection of threads
	Approximate bool // there were too many values to keep: percentiles are within 0.4 %
}

// A Group is one row.
type Group struct {
	Values  []Value // by column
	Events  int64
	Span    Range    // from its first event's start to just past its last one's end
	Longest EventRef // or any of its events, if they have no duration
	Types   []string // that its events have
	Thread  ThreadID // if all its events are of one thread
	Where   string   // with the selection's own, the filter that keeps its events

	// By measure, then by bucket. A bucket without events is zero for counts and
	// sums, and otherwise NaN. OpMin and OpMax keep extremes at any resolution.
	Series [][]float64
}

// A Bin counts the values from From up to, but without, To. Bins are adjacent, and grow in size.
type Bin struct {
	From, To int64
	Count    int64
	Where    string
}
