package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// gcStarved finds long pauses in which the collector itself hardly ran, or ran in the kernel.
func gcStarved(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.GCCPUTime") {
		return p.Lacks("jdk.GCCPUTime")
	}
	// CPU times come in steps of 10 ms, so short pauses say nothing.
	q := rule.Ask{Events: rule.JDK("GCCPUTime"), Where: "realTime >= 100ms", Measures: rule.Measures(
		rule.Measure(protocol.OpSum, "realTime"), rule.Measure(protocol.OpSum, "userTime"), rule.Measure(protocol.OpSum, "systemTime"))}
	long := p.Run(q).All()
	paused, user, system := long.Int(0), long.Int(1), long.Int(2)
	if paused < rule.Second {
		return rule.RuledOut("Pauses of 100 ms or more took only %s in all.", units.Duration(paused))
	}
	found := func(lost protocol.Nanos, title string) rule.Outcome {
		return rule.Found(rule.Grade(p.ShareOfTime(lost) >= 0.01, false), p.Around(long.Span), title).
			Because("In %s of 100 ms or more, which took %s, the JVM ran for %s in its own code and %s in the kernel.",
				units.Plural(long.Events, "pause"), units.Duration(paused), units.Duration(user), units.Duration(system)).
			Costs(p.ShareOfTime(lost), rule.Estimated).See(rule.EventsOf("GCCPUTime", "realTime"))
	}
	switch {
	case 3*(user+system) < paused:
		return found(paused-user-system, "GC pauses were long because the collector got little CPU").
			Try("Look for a CPU limit, busy neighbours, swapping, or a GC log on a slow disk.").
			PartOf("container-throttling", "competing-processes", "swapping")
	case system > 2*user:
		return found(min(system, paused), "GC pauses were long because the collector spent them in the kernel").
			Try("Look for swapping or transparent huge pages. -Xms as large as -Xmx, with -XX:+AlwaysPreTouch, maps the heap in advance.").
			PartOf("swapping")
	default:
		return rule.RuledOut("The collector ran for %s in long pauses of %s.", units.Duration(user+system), units.Duration(paused))
	}
}
