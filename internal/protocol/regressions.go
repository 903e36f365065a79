package protocol

// Regressions asks what got worse, and what got better, against a baseline. Like
// findings it follows the range, the JVM and the threads, but no filter and no During.
type Regressions struct {
	Expects[RegressionList]
	Selection Selection
	Outside   bool // take all but Selection.Range
	// Baseline.By is heeded if it is BySecond or ByEvent. Otherwise requests are counted where they can be.
	Baseline Comparison
}

// A RegressionList is the answer.
type RegressionList struct {
	// What was compared, and how: one JVM on each side, without its warm-up.
	Selection Selection
	Baseline  Comparison

	Changes []Change // in the order of the screen
	Basis   string   // a sentence on what the amounts are divided by
	Notes   []string // what was left out, or cannot be told
	Sparse  bool     // a side has so few samples that only a large change could show
}

// Worst returns the highest severity of a change that is not accepted.
func (l *RegressionList) Worst() (worst Severity) {
	for i := range l.Changes {
		if l.Changes[i].IsFault() {
			worst = max(worst, l.Changes[i].Severity)
		}
	}
	return worst
}

// A Direction says whether a change is for the worse.
type Direction uint8

// The directions, in the order in which they are listed.
const (
	Worse Direction = iota
	Better
	Different // of the configuration, or of the load
)

func (d Direction) String() string {
	return [...]string{"worse", "better", "different"}[min(d, Different)]
}

// A Change is one cause, with all that shows it. Its texts quote the recordings, and are plain text.
type Change struct {
	ID, Subject string // as a Finding's
	Direction   Direction
	Severity    Severity // Info unless it is Worse
	Title       string
	Detail      string
	Advice      string // that of a finding with the same cause, if there is one
	Amounts     []Amount
	Stack       []StackLine // innermost first
	Symptoms    []string    // the titles of findings and changes that follow from it
	Evidence    []Evidence  // the best first; never empty
	Restored    bool        // some of its stacks were truncated, and have been put back

	Accepted       bool // by the project file
	AcceptedReason string
}

// IsFault reports whether c should raise an alarm.
func (c *Change) IsFault() bool { return c.Severity > Info && !c.Accepted }

// An Amount is a quantity on both sides.
type Amount struct {
	Label       string // "CPU time a request"
	Unit        Unit
	Before, Now float64
}
