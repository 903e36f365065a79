package protocol

// Findings asks what is wrong with one JVM in the selection's range. Threads and
// filters do not apply: a part of the events would mislead the rules.
type Findings struct {
	Expects[FindingList]
	Selection Selection
}

// FindingList has every check in exactly one of its lists.
type FindingList struct {
	JVM            JVMID
	Findings       []Finding // the gravest first
	Passed, NotRun []Check
}

// Faults counts the findings that are more than information.
func (l *FindingList) Faults() (count int) {
	for i := range l.Findings {
		if l.Findings[i].Severity > Info {
			count++
		}
	}
	return count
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

// A Finding says what happened. Its texts quote the recording, and are plain text.
type Finding struct {
	ID       string
	Severity Severity
	Title    string
	Detail   string // the numbers, and who did it
	Advice   string
	Range    Range      // zero if it holds throughout
	Evidence []Evidence // the best first; never empty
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
}

// A Check is a rule that found nothing, or could not run.
type Check struct {
	ID, Title string
	Note      string // what it measured, or what it lacks
}
