package protocol

import "slices"

// Findings asks what is wrong with one JVM. Each rule follows as much of the selection
// as has a meaning for it: see Scope. None follows the filter, which would mislead it.
type Findings struct {
	Expects[FindingList]
	Selection Selection
	// Families, if not zero, asks for only so many families of rules. The page
	// counts up, and so shows results as they are ready; no rule runs twice.
	Families int
	// Patience lets further families run until one finds a fault, or so much time has passed.
	Patience Nanos
}

// A FindingList is what the rules say.
type FindingList struct {
	Selection Selection // what was judged: one JVM, and no filter
	Findings  []Finding // in the order of the screen: each cause, followed by its symptoms
	Checks    []Check   // one for each rule that ran
	Families  int       // how many families of rules ran
	Pending   int       // how many rules did not, as only some families were asked for
	OtherJVMs []JVMID   // that the selection holds too, and that were not judged
}

// A Card is a cause with its symptoms.
type Card struct {
	Cause    *Finding
	Symptoms []Finding
}

// Cards groups the findings.
func (l *FindingList) Cards() (cards []Card) {
	for i := range l.Findings {
		if l.Findings[i].PartOf == "" {
			cards = append(cards, Card{Cause: &l.Findings[i]})
		} else {
			last := &cards[len(cards)-1]
			last.Symptoms = append(last.Symptoms, l.Findings[i])
		}
	}
	return cards
}

// Faults counts the causes that are more than information, and are not accepted.
func (l *FindingList) Faults() (count int) {
	for i := range l.Findings {
		if l.Findings[i].IsFault() && l.Findings[i].PartOf == "" {
			count++
		}
	}
	return count
}

// Worst returns the highest severity of a finding that is not accepted.
func (l *FindingList) Worst() (worst Severity) {
	for i := range l.Findings {
		if l.Findings[i].IsFault() {
			worst = max(worst, l.Findings[i].Severity)
		}
	}
	return worst
}

// ChecksWith returns the checks that ended in one way.
func (l *FindingList) ChecksWith(outcome Outcome) (checks []Check) {
	for _, check := range l.Checks {
		if check.Outcome == outcome {
			checks = append(checks, check)
		}
	}
	return checks
}

// Needs returns all that the checks lack, but for what is only on request.
func (l *FindingList) Needs() (needs []Need) {
	for _, check := range l.Checks {
		needs = append(needs, check.Needs...)
	}
	return slices.DeleteFunc(needs, func(need Need) bool { return need.OnRequest })
}

// A Severity tells a mere fact from a fault.
type Severity uint8

// The severities.
const (
	Info Severity = iota
	Warning
	Critical
)

func (s Severity) String() string {
	return [...]string{"info", "warning", "critical"}[min(s, Critical)]
}

// A Scope is the part of the selection that a rule follows.
type Scope uint8

// The scopes.
const (
	RecordingScope Scope = iota + 1 // the JVM alone: its configuration, or the file
	RangeScope                      // also the range: a heap or a pause belongs to no thread
	ThreadScope                     // also the threads
)

// Narrow returns as much of a selection as the scope follows.
func (s Scope) Narrow(selection Selection) Selection {
	narrowed := Selection{Slot: selection.Slot, JVM: selection.JVM}
	if s >= RangeScope {
		narrowed.Range = selection.Range
	}
	if s >= ThreadScope {
		narrowed.Threads, narrowed.ThreadNames = selection.Threads, selection.ThreadNames
	}
	return narrowed
}

// A Finding says what happened. Its texts quote the recording, and are plain text.
type Finding struct {
	ID       string // its rule's
	Subject  string // the method, lock, field or peer that it is about; the same in every run
	Scope    Scope
	Severity Severity
	Title    string
	Detail   string // the numbers, and who did it
	Advice   string
	Range    Range // zero if it holds throughout
	Cost     Cost
	Stack    []StackLine // innermost first
	Chart    *Chart
	Evidence []Evidence // the best first; never empty
	// Doubt is the fault, such as "a heap leak", that this may be and that the recording cannot rule out.
	Doubt string

	PartOf         string // the id of its cause, which is the nearest finding before it that has no PartOf
	Accepted       bool   // by the project file
	AcceptedReason string
}

// IsFault reports whether f should raise an alarm.
func (f *Finding) IsFault() bool { return f.Severity > Info && !f.Accepted }

// A Cost ranks a finding.
type Cost struct {
	Impact Impact
	Share  float64 // of the working threads' time that is lost; zero if unknown
	Label  string  // "about 93% of working time", "Heap full in 40 s"; may be empty
}

// An Impact is a kind of cost. Findings of a higher one come first.
type Impact uint8

// The impacts.
const (
	Remark Impact = iota // on the configuration or the recording
	Slows                // the application loses time
	Ends                 // the process has stopped working, or soon will
)

// A StackLine is a frame in a finding's small picture of a stack, or a gap in it.
type StackLine struct {
	Method  string // "shop.Cart.total"; empty for a gap
	Line    int    // zero if unknown
	Own     bool   // the application's code
	Skipped int    // how many frames a gap stands for
}

// A Chart is a finding's small picture of a quantity over time.
type Chart struct {
	Label  string
	Unit   Unit
	Span   Range
	Values []float64 // one for each equal part of Span; NaN where there is no reading
	Bars   bool      // amounts in each part, and not a level that lasts
	Limit  float64   // zero if there is none
}

// Evidence is a place to look. Exactly one of View, Events and Profile is set.
type Evidence struct {
	Label string

	View, Section string
	Events        string // a type's name
	GroupBy       []string
	SortBy        string
	Profile       string // a kind
	Method        string

	Where string // the filter to set, if any
}

// HasOwnCode reports whether a stack passes through the application.
func HasOwnCode(stack []StackLine) bool {
	return slices.ContainsFunc(stack, func(line StackLine) bool { return line.Own })
}

// An Outcome is how a check ended.
type Outcome uint8

// The outcomes.
const (
	CannotTell Outcome = iota
	RuledOut
	Found
)

func (o Outcome) String() string {
	return [...]string{"cannot-tell", "ruled-out", "found"}[min(o, Found)]
}

// A Check is how one rule ended.
type Check struct {
	ID, Title string
	Outcome   Outcome
	Reason    string // what it found, what it measured, or what it lacks
	Needs     []Need // what the next recording must have to tell, or to tell more
	Failed    bool   // it could not tell because of an error
}

// A Need is something that a recording was made without. Package rerecord words it for a JDK.
type Need struct {
	Event          string // "jdk.ThreadDump"; it is to be enabled
	Setting, Value string // "period", "10 s"; without an Event, an option of the recording: "path-to-gc-roots", "true"
	JVMOption      string // instead of the others: "-XX:NativeMemoryTracking=summary"
	// OnRequest keeps it out of the one command for all checks, as it costs much or is seldom of use.
	OnRequest bool
}
