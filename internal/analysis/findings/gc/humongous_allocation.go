package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func humongousAllocation(p *rule.Probe) rule.Outcome {
	all := p.Collections()
	if !p.Records("jdk.GarbageCollection") {
		return p.Lacks("jdk.GarbageCollection")
	}
	t := tallyOf(all, func(c *javaheap.Collection) bool { return c.Cause == "G1 Humongous Allocation" })
	if t.count == 0 {
		return rule.RuledOut("None set off a collection.")
	}
	// Half of the smallest region.
	large := p.Run(rule.Ask{Events: rule.JDK("AllocationRequiringGC"), Where: "size >= 512KB", GroupBy: rule.By("stackTrace.appFrame"), Measures: rule.Measures(rule.CountOf(""), rule.Measure(protocol.OpMax, "size")), Limit: 1}).Top()
	o := rule.Found(rule.Grade(t.count >= 5 && 4*t.count >= int64(len(all)) && p.ShareOfTime(t.paused) >= 0.01, false), p.Around(t.span), "Huge objects set off %s of %s", units.Count(t.count), units.Plural(int64(len(all)), "collection")).
		Because("G1 gives an object of half a region or more whole regions of its own. These collections paused for %s.", units.Duration(t.paused))
	if large.Events > 0 {
		o = o.Because("%s asked for up to %s at once.", rule.Method(large.Key(0)), units.Bytes(large.Int(1)))
	} else {
		o = o.Because("%s allocates most.", rule.Method(p.Weighed("alloc", rule.Ask{GroupBy: rule.By("stackTrace.appFrame"), Limit: 1}).Top().Key(0)))
	}
	return o.Try("Reuse or split the large arrays, or raise -XX:G1HeapRegionSize.").See(rule.AllocProfile, rule.MemoryView)
}
