package vm

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// Collections have rules of their own.
const notACollection = `safepoint = true and not (operation ~ Collect or operation ~ GC or operation ~ G1 or operation ~ CMS or operation ~ Shenandoah)`

func longSafepoint(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.SafepointBegin", "jdk.ExecuteVMOperation") {
		return p.Lacks("jdk.SafepointBegin", "jdk.ExecuteVMOperation")
	}
	reaching := p.Run(rule.Ask{Events: rule.JDK("SafepointBegin"), Each: true, Measures: rule.Measures(rule.LongestTime), Limit: 1}).Top()
	working := p.Run(rule.Ask{Events: rule.JDK("ExecuteVMOperation"), Where: notACollection, Each: true, GroupBy: rule.By("operation", "caller"), Measures: rule.Measures(rule.LongestTime), Limit: 1}).Top()
	longest := max(reaching.Int(0), working.Int(0))
	switch {
	case longest < rule.LongPause:
		return rule.RuledOut("Apart from collections, none took %s.", units.Duration(rule.LongPause))
	case reaching.Int(0) == longest:
		return rule.Found(rule.Grade(true, longest >= 2*rule.Second), p.Around(reaching.Span), "Threads took %s to stop for a safepoint", units.Duration(longest)).
			Because("All other threads stood still until the last one arrived. GC pause times leave this out.").
			Try("Look for long loops, huge array copies, or a machine that is short of CPU or swaps."+loopAdvice(p)).See(rule.InSection(rule.VMView, "safepoints"), rule.ThreadsView)
	}
	o := rule.Found(rule.Grade(true, longest >= 2*rule.Second), p.Around(working.Span), "%s stopped the application for %s", cmp.Or(rule.Name(working.Key(0)), "A VM operation"), units.Duration(longest)).
		Because("It is a VM operation that runs at a safepoint.").Because("The thread %s asked for it.", rule.Name(working.Key(1))).See(rule.InSection(rule.VMView, "vm-operations"))
	if working.Key(0).Text == "JFROldObject" {
		o.Severity = protocol.Info
		return o.Try("This is the recorder's search for paths to GC roots. Leave path-to-gc-roots off unless you hunt a leak.")
	}
	return o.Try("Thread dumps, heap inspections and class redefinitions mostly come from monitoring tools and agents. Run them less often.")
}

// loopAdvice is empty where counted loops already poll, as they do under G1 and ZGC.
func loopAdvice(p *rule.Probe) string {
	flag := p.Run(rule.Ask{Events: rule.JDK("BooleanFlag"), Where: "name = UseCountedLoopSafepoints", Keep: protocol.Latest, Measures: rule.Measures(rule.Measure(protocol.OpLast, "value"))})
	if flag.All().Value(0) == protocol.BoolValue(true) {
		return ""
	}
	return " -XX:+UseCountedLoopSafepoints makes counted loops stop sooner."
}
