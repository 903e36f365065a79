package rule

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A card is a finding, and its place under a cause.
type card struct {
	Outcome
	cause   *card
	excused bool
}

func (c *card) root() *card {
	for c.cause != nil {
		c = c.cause
	}
	return c
}

// List joins symptoms to their causes, and ranks the causes. Among equals, the order of the results holds.
func (r *Runner) List(results []Result) protocol.FindingList {
	list := protocol.FindingList{Selection: r.selection, OtherJVMs: r.others}
	var cards []*card
	for _, result := range results {
		o := result.outcome
		check := protocol.Check{ID: result.rule.ID, Title: result.rule.Title, Outcome: o.kind, Reason: o.reason, Failed: result.failed}
		for _, found := range slices.Concat([]Outcome{o}, o.others) {
			check.Needs = append(check.Needs, found.needs...)
			if found.IsFound() {
				found.ID, found.Scope = result.rule.ID, result.rule.Scope
				check.Reason = cmp.Or(check.Reason, found.Title+".")
				cards = append(cards, &card{Outcome: found})
			}
		}
		list.Checks = append(list.Checks, check)
	}
	slices.SortStableFunc(cards, byRank)
	r.join(cards)
	for _, c := range cards {
		c.settle()
		entry, accepted := r.rec.Project.Accepts(c.ID, c.Subject)
		c.Accepted, c.AcceptedReason = accepted, entry.Reason
	}
	for _, c := range cards {
		c.settleDoubt(list.Checks)
	}
	slices.SortStableFunc(cards, byRank)
	for _, cause := range cards {
		if cause.cause == nil {
			list.Findings = appendCard(list.Findings, cause, cards)
		}
	}
	return list
}

func appendCard(findings []protocol.Finding, cause *card, cards []*card) []protocol.Finding {
	findings = append(findings, cause.Finding)
	for _, c := range cards {
		if c != cause && c.root() == cause {
			symptom := c.Finding
			symptom.PartOf = cause.ID
			if cause.Accepted {
				symptom.Accepted, symptom.AcceptedReason = true, cause.AcceptedReason
			}
			findings = append(findings, symptom)
		}
	}
	return findings
}

// join gives each symptom one cause. What a symptom says of itself comes first, then what the causes say, by their rank.
func (r *Runner) join(cards []*card) {
	whole := r.selection.Range.Or(r.rec.Info.SpanOf(r.selection.JVM))
	for _, toCause := range []bool{true, false} {
		for _, c := range cards {
			for _, t := range c.ties {
				for _, other := range cards {
					cause, symptom := c, other
					if toCause {
						cause, symptom = other, c
					}
					named := t.toCause == toCause && other.ID == t.id
					if named && symptom.cause == nil && cause.root() != symptom && t.holds(cause, symptom, whole) {
						symptom.cause, symptom.excused = cause, t.excuse != ""
						symptom.Advice = cmp.Or(t.excuse, symptom.Advice)
					}
				}
			}
		}
	}
}

func (t tie) holds(cause, symptom *card, whole protocol.Range) bool {
	if t.sameSubject && cause.Subject != symptom.Subject || t.about != "" && t.about != symptom.Subject {
		return false
	}
	when := symptom.Range.Or(whole)
	during := cause.Range.Or(whole)
	shared := during.Clip(when.From, when.To)
	if t.excuse != "" {
		return 2*shared >= when.Length()
	}
	return 2*shared >= min(when.Length(), during.Length())
}

// settle makes a card as grave as the worst that is under it, so that no fault hides under a remark.
func (c *card) settle() {
	root := c.root()
	for link := c; link.cause != nil; link = link.cause {
		if link.excused {
			c.Severity = min(c.Severity, link.cause.Severity)
			return
		}
	}
	root.Severity = max(root.Severity, c.Severity)
	if c.Cost.Impact > root.Cost.Impact || root.Cost.Label == "" && c.Cost.Share > root.Cost.Share {
		root.Cost.Impact, root.Cost.Label = max(root.Cost.Impact, c.Cost.Impact), c.Cost.Label
	}
	root.Cost.Share = max(root.Cost.Share, c.Cost.Share)
}

// settleDoubt makes the check of a doubtful finding one that cannot tell, unless the finding has become part of a fault.
func (c *card) settleDoubt(checks []protocol.Check) {
	if c.root().Severity > protocol.Info {
		c.Doubt = ""
	}
	if c.Doubt != "" {
		check := &checks[slices.IndexFunc(checks, func(check protocol.Check) bool { return check.ID == c.ID })]
		check.Outcome, check.Reason = protocol.CannotTell, c.Title+", and "+c.Doubt+" cannot be ruled out."
	}
}

func byRank(a, b *card) int {
	return cmp.Or(
		cmp.Compare(b.tier(), a.tier()),
		cmp.Compare(b.endingSeverity(), a.endingSeverity()),
		cmp.Compare(b.Cost.Share, a.Cost.Share),
		cmp.Compare(b.Severity, a.Severity),
	)
}

// tier orders what ends the process, then faults, then possible faults, then costs that may be harmless, then remarks,
// then what is accepted.
func (c *card) tier() int {
	switch {
	case c.Accepted:
		return 0
	case c.Cost.Impact == protocol.Remark:
		return 1
	case c.Severity == protocol.Info && c.Doubt == "":
		return 2
	case c.Severity == protocol.Info:
		return 3
	case c.Cost.Impact == protocol.Slows:
		return 4
	default:
		return 5
	}
}

// endingSeverity puts a process that has stopped working before one that soon will.
func (c *card) endingSeverity() protocol.Severity {
	if c.Cost.Impact == protocol.Ends {
		return c.Severity
	}
	return protocol.Info
}
