package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/units"
)

func allocationStall(p *rule.Probe) rule.Outcome {
	const advice = "The application allocates faster than the collector frees. Raise -Xmx or -XX:ConcGCThreads, or allocate less."
	switch p.JVM.Collector {
	case "":
		return rule.CannotTell("Needs jdk.GCConfiguration.")
	case "Shenandoah":
		all := p.Collections()
		if t := tallyOf(all, func(c *javaheap.Collection) bool { return c.Cause == "Allocation Failure" }); t.count > 0 {
			return rule.Found(rule.Grade(t.paused >= 100*rule.Millisecond, false), p.Around(t.span), "Shenandoah ran out of room %s", rule.Times(t.count)).
				Because("It stopped the application for %s to finish those collections.", units.Duration(t.paused)).Try(advice).See(rule.MemoryView, rule.AllocProfile)
		}
		return rule.RuledOut("No collection was forced by a failed allocation.")
	case "ZGC":
	default:
		return rule.RuledOut("Only ZGC and Shenandoah stall allocations.")
	}
	if !p.Records("jdk.ZAllocationStall") {
		return p.Lacks("jdk.ZAllocationStall")
	}
	stalls := p.Run(rule.Ask{Events: rule.JDK("ZAllocationStall"), GroupBy: rule.By("eventThread.pool"), Measures: rule.Measures(rule.TimeTaken, rule.LongestTime), Limit: 1, Buckets: rule.Fine})
	all := stalls.All()
	if all.Events == 0 {
		return rule.RuledOut("No thread waited for memory.")
	}
	return rule.Found(rule.Grade(all.Int(0) >= 250*rule.Millisecond, all.Int(1) >= 2*rule.Second), p.Burst(all.Buckets(0)), "Threads waited %s for ZGC to free memory", units.Duration(all.Int(0))).
		Because("There were %s, the longest %s. They do not show as GC pauses.", units.Plural(all.Events, "stall"), units.Duration(all.Int(1))).
		Because("%s waited most.", rule.Name(stalls.Top().Key(0))).
		Try(advice).See(rule.InSection(rule.MemoryView, "allocation-stalls"), rule.EventsOf("ZAllocationStall", "duration"), rule.AllocProfile)
}
