package regressions

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const knownMistake, competingProcesses = "known-mistake", "competing-processes"

// These are about the machine or the course of one recording, and say nothing of the program.
var unrelatedFindings = []string{competingProcesses, "sudden-change", "start-up", "late-start-recompilation"}

// These are about the threads on which a wait happens. A wait that moved there is a regression, though it is no longer than before.
var misplacedWaits = []string{"blocked-event-loop", "blocked-common-pool", "virtual-thread-pinning"}

// addFindings adds the faults that only one side has, or has far more of. One
// that names a method of the list explains that entry, and gives it its advice.
func (c *comparison) addFindings(ctx context.Context) error {
	var lists [2]protocol.FindingList
	for which, s := range c.sides {
		selection := s.Selection
		selection.Range = s.stretches()[0]
		var err error
		lists[which], err = findings.Find(ctx, s.Rec, selection)
		if err != nil {
			return err
		}
	}
	var stalled [2]bool
	for which := range c.sides {
		for _, card := range lists[which].Cards() {
			f, other := card.Cause, &lists[1-which]
			if f.ID == competingProcesses {
				c.note("Other processes competed for the processors in " + sideNames[which] + ", which makes all take longer.")
			}
			if !slices.Contains(unrelatedFindings, f.ID) && !isAsBadIn(other, f) {
				c.addFinding(which, card, other)
			}
			stalled[which] = stalled[which] || isStall(f)
		}
	}
	for which := range c.sides {
		if stalled[which] && !stalled[1-which] {
			c.discountStall(which)
		}
	}
	return nil
}

// isAsBadIn reports whether a list has the same finding at much the same cost. A
// cost near a rule's threshold gives another severity from run to run.
func isAsBadIn(list *protocol.FindingList, f *protocol.Finding) bool {
	const factor = 1.5
	return slices.ContainsFunc(list.Findings, func(other protocol.Finding) bool {
		// What a finding on the whole JVM names depends on what else was recorded.
		if other.ID != f.ID || other.Subject != f.Subject && f.Scope == protocol.ThreadScope {
			return false
		}
		return other.Severity >= f.Severity || f.Cost.Share > 0 && f.Cost.Share < factor*other.Cost.Share ||
			f.Cost.Share == 0 && rateOf(f.Chart) < factor*rateOf(other.Chart)
	})
}

// rateOf returns how fast a finding's chart adds up or, if it shows a level, rises. It is NaN without one.
func rateOf(chart *protocol.Chart) float64 {
	if chart == nil {
		return math.NaN()
	}
	values := slices.DeleteFunc(slices.Clone(chart.Values), math.IsNaN)
	amount := 0.0
	for _, value := range values {
		amount += value
	}
	if !chart.Bars && len(values) > 0 {
		amount = slices.Max(values) - slices.Min(values)
	}
	return amount / float64(chart.Span.Length())
}

func (c *comparison) addFinding(which int, card protocol.Card, other *protocol.FindingList) {
	// A profile's entry names the code, so at an equal cost it comes first.
	const discount = 0.5
	f := card.Cause
	if f.Severity == protocol.Info && f.ID != knownMistake {
		return
	}
	if e := c.entryNamedBy(f, directions[which]); e != nil {
		c.explain(e, f)
		return
	}
	if f.Severity == protocol.Info || c.isOneRecording() && f.Scope == protocol.RecordingScope {
		return
	}
	e := &entry{impact: f.Cost.Impact, cost: f.Cost.Share * discount, Change: protocol.Change{
		ID: f.ID, Subject: f.Subject, Direction: directions[which], Stack: f.Stack, Accepted: f.Accepted, AcceptedReason: f.AcceptedReason,
	}}
	tells := slices.ContainsFunc(other.Checks, func(check protocol.Check) bool { return check.ID == f.ID && check.Outcome != protocol.CannotTell })
	switch {
	case which == before && !tells:
		c.note("Cannot tell whether this still holds: " + f.Title + ".")
		return
	case which == before:
		e.Title, e.Detail = "No longer, or less so: "+f.Title, "In the baseline: "+f.Detail
		e.Evidence = []protocol.Evidence{{Label: "Overview", View: "overview"}}
	default:
		e.Severity, e.Title, e.Detail, e.Advice, e.Evidence = f.Severity, f.Title, f.Detail, f.Advice, slices.Clone(f.Evidence)
		for _, symptom := range card.Symptoms {
			e.Symptoms = append(e.Symptoms, symptom.Title)
		}
	}
	if !tells {
		e.Detail += " The baseline cannot tell whether it had this too."
	}
	if !tells && f.Cost.Impact != protocol.Ends || c.isUnchanged(f) {
		e.Severity = protocol.Info
	}
	if f.Cost.Impact == protocol.Remark { // on the configuration or the recording, which costs the program nothing by itself
		e.Direction, e.Severity = protocol.Different, protocol.Info
	}
	c.absorb(e, card.Symptoms)
	c.entries = append(c.entries, e)
}

// absorb puts under a finding the entries that its symptoms name, such as the waits of deadlocked threads.
func (c *comparison) absorb(e *entry, symptoms []protocol.Finding) {
	for _, symptom := range symptoms {
		symptom.Cost.Impact = min(symptom.Cost.Impact, protocol.Slows)
		named := c.entryNamedBy(&symptom, e.Direction)
		if named == nil || named.Severity > e.Severity || named.causes[0].measure.quantity != waiting {
			continue
		}
		e.Amounts, e.cost = append(e.Amounts, named.Amounts...), e.cost+named.cost
		e.see(named.Evidence[0])
		c.entries = slices.DeleteFunc(c.entries, func(other *entry) bool { return other == named })
	}
}

// blamed returns the application's methods that a finding is about, the innermost first.
func blamed(f *protocol.Finding) (methods []string) {
	for _, evidence := range f.Evidence {
		if evidence.Method != "" {
			methods = append(methods, evidence.Method)
		}
	}
	for _, line := range f.Stack {
		if line.Own {
			return append(methods, line.Method)
		}
	}
	return methods
}

// isAboutItsStack reports whether a finding's cost is spent in its stack, as that of a leak or a pause is not.
func isAboutItsStack(f *protocol.Finding) bool {
	return f.Cost.Impact == protocol.Slows && f.Scope == protocol.ThreadScope
}

// entryNamedBy returns the costliest entry whose stacks mostly pass through a method that a finding blames.
func (c *comparison) entryNamedBy(f *protocol.Finding, direction protocol.Direction) *entry {
	// An entry with less of the finding's cost is not what that is about.
	const leastPart = 0.2
	if !isAboutItsStack(f) {
		return nil
	}
	methods := blamed(f)
	names := func(found *cause) bool {
		return c.partOf(found, func(p *path) bool { return c.holdsAny(p, methods) }) > 0.5
	}
	for _, e := range c.entries {
		if e.Direction == direction && e.cost >= leastPart*f.Cost.Share && slices.ContainsFunc(e.causes, names) {
			return e
		}
	}
	return nil
}

func (c *comparison) holdsAny(p *path, names []string) bool {
	return slices.ContainsFunc(p.methods, func(id methodID) bool { return slices.Contains(names, c.paths.methods[id].Name()) })
}

// isUnchanged reports whether the method that a finding blames costs much the same thread time on both
// sides. The finding then only crossed its threshold, or took the place of another as the largest.
func (c *comparison) isUnchanged(f *protocol.Finding) bool {
	const factor = 1.25
	if !isAboutItsStack(f) || slices.Contains(misplacedWaits, f.ID) {
		return false
	}
	var t tally
	methods := blamed(f)
	for _, m := range c.measures {
		for _, r := range m.rows {
			if m.isThreadTime() && c.holdsAny(&c.paths.list[r.path], methods) {
				t.add(&r.tally)
			}
		}
	}
	return t[before].events >= steadyEvents && t[now].weight < factor*t[before].weight
}

// explain lets a finding speak for an entry.
func (c *comparison) explain(e *entry, f *protocol.Finding) {
	who := short(c.placeOf(e.causes[0]))
	mistake, isMistake := strings.CutPrefix(f.Title, who+" ")
	isMistake = isMistake && f.ID == knownMistake && !e.explained
	switch {
	case e.Direction == protocol.Better:
		e.Symptoms = append(e.Symptoms, "No longer, or less so: "+f.Title)
		return
	case isMistake:
		e.Title = who + " now " + mistake + ": " + c.effect(e)
	default:
		e.Symptoms = append(e.Symptoms, f.Title)
	}
	if !e.explained {
		e.Advice, e.explained = f.Advice, true
		e.Accepted, e.AcceptedReason = f.Accepted, f.AcceptedReason
	}
	e.Severity = max(e.Severity, min(f.Severity, protocol.Warning))
}
