package rule

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// An Outcome is how a rule ends. The methods that build a finding return a changed copy.
type Outcome struct {
	protocol.Finding

	kind   protocol.Outcome
	reason string
	needs  []protocol.Need
	ties   []tie
	others []Outcome // further findings of the same rule
}

// RuledOut says that the fault would have left a trace, and left none. The reason gives what was measured.
func RuledOut(reason string, parts ...string) Outcome {
	return Outcome{kind: protocol.RuledOut, reason: Say(reason, parts...)}
}

// CannotTell says what the recording lacks. The needs are what would tell next time, if anything would.
func CannotTell(reason string, needs ...protocol.Need) Outcome {
	return Outcome{kind: protocol.CannotTell, reason: reason, needs: needs}
}

// Found starts a finding. Unless it says otherwise, it slows the application by an unknown amount.
func Found(severity protocol.Severity, when protocol.Range, title string, parts ...string) Outcome {
	finding := protocol.Finding{Severity: severity, Range: when, Title: Say(title, parts...), Cost: protocol.Cost{Impact: protocol.Slows}}
	return Outcome{kind: protocol.Found, Finding: finding}
}

// All is the outcome of a rule with one finding or more, such as one for each lock. Each needs its own subject.
func All(findings ...Outcome) Outcome {
	first := findings[0]
	first.others = findings[1:]
	return first
}

// Grade picks the severity that the conditions earn.
func Grade(warning, critical bool) protocol.Severity {
	switch {
	case critical:
		return protocol.Critical
	case warning:
		return protocol.Warning
	default:
		return protocol.Info
	}
}

// IsFound reports whether o is a finding.
func (o Outcome) IsFound() bool { return o.kind == protocol.Found }

// About names the method, lock, field or peer that is at fault, in words that are the same in
// every run. Findings are accepted, and compared between recordings, by their id and subject.
func (o Outcome) About(subject string) Outcome {
	o.Subject = subject
	return o
}

// Because adds a sentence to the detail, unless one of its parts is unknown.
func (o Outcome) Because(sentence string, parts ...string) Outcome {
	o.Detail = addSentence(o.Detail, sentence, parts)
	return o
}

// Try adds a sentence to the fix, unless one of its parts is unknown. It must work on this JDK and collector.
func (o Outcome) Try(sentence string, parts ...string) Outcome {
	o.Advice = addSentence(o.Advice, sentence, parts)
	return o
}

func addSentence(text, sentence string, parts []string) string {
	if slices.Contains(parts, "") {
		return text
	}
	return strings.TrimSpace(text + " " + Say(sentence, parts...))
}

// See adds places to look, the best first.
func (o Outcome) See(evidence ...protocol.Evidence) Outcome {
	o.Evidence = slices.Concat(o.Evidence, evidence)
	return o
}

// Needing says what the next recording must have to tell more about a finding.
func (o Outcome) Needing(needs ...protocol.Need) Outcome {
	o.needs = slices.Concat(o.needs, needs)
	return o
}

// MayBe says that a finding is information only because the recording cannot tell it from a fault, such as "a heap leak".
// Its check then cannot tell, and the verdict names the fault.
func (o Outcome) MayBe(fault string) Outcome {
	o.Doubt = fault
	return o
}

// WithStack shows a stack on the card: see [Probe.Stack].
func (o Outcome) WithStack(lines []protocol.StackLine) Outcome {
	o.Stack = lines
	return o
}

// WithChart shows a chart on the card: see [Probe.Level] and [Probe.Bars].
func (o Outcome) WithChart(chart *protocol.Chart) Outcome {
	o.Chart = chart
	return o
}

// A Basis says how a cost is known.
type Basis uint8

// The bases.
const (
	Measured Basis = iota
	Estimated
	AtLeast
)

// Costs gives the share of the working threads' time that is lost, by which findings are ranked.
func (o Outcome) Costs(share float64, basis Basis) Outcome {
	prefix := [...]string{Measured: "", Estimated: "about ", AtLeast: "at least "}[basis]
	return o.CostsAs(share, prefix+units.Percent(min(share, 1))+" of working time")
}

// Stops gives the share of time for which all threads stood still, which is that share of their working time.
func (o Outcome) Stops(share float64) Outcome {
	return o.CostsAs(share, "stopped "+units.Percent(min(share, 1))+" of the time")
}

// CostsAs is Costs with a label of the rule's own, such as "62% of CPU samples". The share is still one of working time.
func (o Outcome) CostsAs(share float64, label string) Outcome {
	o.Cost = protocol.Cost{Impact: protocol.Slows, Label: label}
	if share > 0 {
		o.Cost.Share = min(share, 1)
	}
	return o
}

// Ends ranks a finding above every cost: the process has stopped working, or soon will. The label says so in a few words.
func (o Outcome) Ends(label string, parts ...string) Outcome {
	o.Cost.Impact, o.Cost.Label = protocol.Ends, Say(label, parts...)
	return o
}

// Remark ranks a finding below every cost: it is about the configuration or the recording.
func (o Outcome) Remark() Outcome {
	o.Cost = protocol.Cost{Impact: protocol.Remark}
	return o
}

// A tie joins a finding to those of another rule, if they share half of the shorter one's time.
type tie struct {
	id          string
	toCause     bool
	sameSubject bool
	about       string // the symptom's subject, if only one will do
	excuse      string // replaces the symptom's advice
}

func (o Outcome) tied(how tie, ids []string) Outcome {
	o.ties = slices.Clone(o.ties)
	for _, how.id = range ids {
		o.ties = append(o.ties, how)
	}
	return o
}

// Explains puts other rules' findings of the same time under this one, which takes on their severity and cost.
func (o Outcome) Explains(ids ...string) Outcome { return o.tied(tie{}, ids) }

// ExplainsSame is Explains for only the findings that have this one's subject.
func (o Outcome) ExplainsSame(ids ...string) Outcome { return o.tied(tie{sameSubject: true}, ids) }

// ExplainsAbout is Explains for only the findings that have the given subject. None has the empty one.
func (o Outcome) ExplainsAbout(subject string, ids ...string) Outcome {
	if subject == "" {
		return o
	}
	return o.tied(tie{about: subject}, ids)
}

// Excuses puts other rules' findings under this one, and lowers them to its severity, as
// a warm-up does. Most of their time must lie within this one's. The excuse replaces their advice.
func (o Outcome) Excuses(excuse string, ids ...string) Outcome {
	return o.tied(tie{excuse: excuse}, ids)
}

// PartOf is Explains, said by the symptom. The first of the rules that found something is its cause.
func (o Outcome) PartOf(ids ...string) Outcome { return o.tied(tie{toCause: true}, ids) }

// PartOfSame is PartOf for only the findings that have this one's subject.
func (o Outcome) PartOfSame(ids ...string) Outcome {
	return o.tied(tie{toCause: true, sameSubject: true}, ids)
}
