// Package rule is what the rules of findings are written with, and what runs them.
//
// A rule looks at one JVM through a [Probe], and ends in one of three ways: [Found],
// [RuledOut] or [CannotTell]. It may rule a fault out only if that fault would have
// left a trace in this recording. A false alarm costs more than a miss: a rule that
// is unsure reports information.
package rule

import (
	"context"
	"fmt"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// The scopes of a rule.
const (
	Recording = protocol.RecordingScope
	Range     = protocol.RangeScope
	Threads   = protocol.ThreadScope
)

// A Rule checks for one kind of fault.
type Rule struct {
	ID, Title string
	Scope     protocol.Scope
	Check     func(*Probe) Outcome
}

// A Result is a rule's outcome, before findings are joined and ranked.
type Result struct {
	rule    Rule
	outcome Outcome
	failed  bool
}

// IsFault reports whether the rule found more than something to know of.
func (r Result) IsFault() bool { return r.outcome.IsFound() && r.outcome.IsFault() }

// A Runner runs rules on one selection, and keeps the facts that they share.
type Runner struct {
	// OnAsk, if set, is shown each aggregate. Tests hold them against the JDK's event types.
	OnAsk func(protocol.Aggregate)

	rec       *store.Recording
	code      *origin.Code // nil until a rule asks for it
	selection protocol.Selection
	others    []protocol.JVMID
	facts     map[factKey]knownFact
}

// NewRunner picks the JVM to judge: the selected one, or else the one with most events of those that ran in the range.
func NewRunner(rec *store.Recording, selection protocol.Selection) *Runner {
	r := &Runner{rec: rec, selection: Threads.Narrow(selection), facts: map[factKey]knownFact{}}
	if selection.JVM != protocol.AllJVMs && int(selection.JVM) <= len(rec.Info.JVMs) {
		return r
	}
	r.selection.JVM = rec.Info.MainJVM()
	most := int64(-1)
	for i, jvm := range rec.Info.JVMs {
		id := protocol.JVMID(i + 1)
		if rec.Recorded(id, selection.Range) == 0 {
			continue
		}
		r.others = append(r.others, id)
		if jvm.Events > most {
			r.selection.JVM, most = id, jvm.Events
		}
	}
	r.others = slices.DeleteFunc(r.others, func(id protocol.JVMID) bool { return id == r.selection.JVM })
	return r
}

// Run runs rules in turn. One that fails cannot tell, and the others go on: the only error is the context's.
func (r *Runner) Run(ctx context.Context, rules []Rule) ([]Result, error) {
	results := make([]Result, len(rules))
	for i, rule := range rules {
		outcome, failure := r.check(ctx, rule)
		if err := pace.Step(ctx); err != nil {
			return nil, err
		}
		if failure != nil {
			outcome = CannotTell(Say("The check failed: %s.", Quoted(failure.Error())))
		}
		results[i] = Result{rule: rule, outcome: outcome, failed: failure != nil}
	}
	return results, nil
}

func (r *Runner) check(ctx context.Context, rule Rule) (outcome Outcome, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	selection := rule.Scope.Narrow(r.selection)
	if !selection.Range.IsAll() && r.rec.Recorded(selection.JVM, selection.Range) == 0 {
		return CannotTell("This JVM was not recorded in the selected range."), nil
	}
	p := r.newProbe(ctx, selection)
	outcome = rule.Check(p)
	return outcome, *p.err
}

// Selection returns what the runner judges.
func (r *Runner) Selection() protocol.Selection { return r.selection }
