package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func allocationStall(p *rule.Probe) rule.Outcome {
	var o rule.Outcome
	switch p.JVM.Collector {
	case "":
		return p.Lacks("jdk.GCConfiguration")
	case "Shenandoah":
		o = shenandoahStalls(p)
	case "ZGC":
		o = zgcStalls(p)
	default:
		return rule.RuledOut("Only ZGC and Shenandoah stall allocations.")
	}
	if !o.IsFound() {
		return o
	}
	blame := p.Blame(p.Weights("alloc"))
	o = o.Because("The application allocates faster than the collector frees.")
	if 4*blame.Weight >= blame.Total {
		o = p.Blaming(o, blame).Because("%s allocates %s of the bytes.", blame.Site(), rule.Roughly(blame.Weight, blame.Total))
	}
	o = o.Try("Raise -Xmx or -XX:ConcGCThreads, or allocate less.")
	if p.JVM.Collector == "ZGC" && p.Flag("ZGenerational") == protocol.BoolValue(false) {
		o = o.Try("With -XX:+ZGenerational, ZGC keeps up with far more.")
	}
	return o.See(rule.AllocProfile).PartOf("heap-exhausted").ExplainsSame("allocation-hotspot")
}

func shenandoahStalls(p *rule.Probe) rule.Outcome {
	if !p.Records(collectionEvent) {
		return p.Lacks(collectionEvent)
	}
	t := tallyOf(p, func(c *javaheap.Collection) bool { return c.IsLastResort() || c.Cause == "Allocation Failure" })
	if t.count == 0 {
		return rule.RuledOut("No collection was forced by a failed allocation.")
	}
	return t.found(p, rule.Grade(t.paused >= 100*rule.Millisecond, false), "Shenandoah ran out of room %s", rule.Times(t.count)).
		Because("It stopped the application for %s to finish those collections, as degenerated or full ones.", units.Duration(t.paused)).
		See(rule.InSection(rule.MemoryView, "gc-pause-phases")).Explains("full-gc", "gc-pause", "gc-overhead")
}

func zgcStalls(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.ZAllocationStall") {
		return p.Lacks("jdk.ZAllocationStall")
	}
	stalls := p.Run(rule.Ask{
		Events: rule.JDK("ZAllocationStall"), GroupBy: rule.By("eventThread.pool"),
		Measures: rule.Measures(rule.TimeTaken, rule.LongestTime), Limit: 1, Buckets: rule.ChartBuckets,
	})
	all := stalls.All()
	if all.Events == 0 {
		return rule.RuledOut("No thread waited for memory.")
	}
	waited, longest := all.Int(0), all.Int(1)
	severity := rule.Grade(waited >= 250*rule.Millisecond, longest >= 2*rule.Second)
	return rule.Found(severity, p.Burst(all.Buckets(0)), "Threads waited %s for ZGC to free memory", units.Duration(waited)).
		Because("There were %s, the longest %s. They do not show as GC pauses.", units.Plural(all.Events, "stall"), units.Duration(longest)).
		Because("%s waited most.", rule.Name(stalls.Top().Key(0))).
		Costs(p.ShareOfWork(waited), rule.Estimated).WithChart(p.Bars("Longest stall", protocol.Duration, all.Buckets(1))).
		See(rule.InSection(rule.MemoryView, "allocation-stalls"), rule.EventsOf("ZAllocationStall", "duration"))
}
