package findings

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// Collections have rules of their own.
const notACollection = `safepoint = true and not (operation ~ Collect or operation ~ GC or operation ~ G1 or operation ~ CMS or operation ~ Shenandoah)`

func longSafepoint(p *probe) outcome {
	if lacking := p.lacks(jdk("SafepointBegin", "ExecuteVMOperation")); lacking != "" {
		return notRun(lacking)
	}
	reaching := p.run(ask{Events: jdk("SafepointBegin"), Each: true, Measures: measures(longestTime), Limit: 1}).top()
	working := p.run(ask{Events: jdk("ExecuteVMOperation"), Where: notACollection, Each: true, GroupBy: by("operation", "caller"), Measures: measures(longestTime), Limit: 1}).top()
	longest := max(reaching.int(0), working.int(0))
	switch {
	case longest < longPause:
		return passed(say("Apart from collections, none took %s.", units.Duration(longPause)))
	case reaching.int(0) == longest:
		return found(grade(true, longest >= 2*second), p.around(reaching.Span), "Threads took %s to stop for a safepoint", units.Duration(longest)).
			because("All other threads stood still until the last one arrived. GC pause times leave this out.").
			try("Look for long loops, huge array copies, or a machine that is short of CPU or swaps."+p.loopAdvice()).see(inSection(vmView, "safepoints"), threadsView)
	}
	o := found(grade(true, longest >= 2*second), p.around(working.Span), "%s stopped the application for %s", cmp.Or(name(working.key(0)), "A VM operation"), units.Duration(longest)).
		because("It is a VM operation that runs at a safepoint.").because("The thread %s asked for it.", name(working.key(1))).see(inSection(vmView, "vm-operations"))
	if working.key(0).Text == "JFROldObject" {
		o.Severity = protocol.Info
		return o.try("This is the recorder's search for paths to GC roots. Leave path-to-gc-roots off unless you hunt a leak.")
	}
	return o.try("Thread dumps, heap inspections and class redefinitions mostly come from monitoring tools and agents. Run them less often.")
}

// loopAdvice is empty where counted loops already poll, as they do under G1 and ZGC.
func (p *probe) loopAdvice() string {
	flag := p.run(ask{Events: jdk("BooleanFlag"), Where: "name = UseCountedLoopSafepoints", Keep: protocol.Latest, Measures: measures(measure(protocol.OpLast, "value"))})
	if flag.total().value(0) == protocol.BoolValue(true) {
		return ""
	}
	return " -XX:+UseCountedLoopSafepoints makes counted loops stop sooner."
}
