package findings

import (
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func humongousAllocation(p *probe) outcome {
	all, lacking := p.collections()
	if lacking != "" {
		return notRun(lacking)
	}
	t := tallyOf(all, func(c *vitals.Collection) bool { return c.Cause == "G1 Humongous Allocation" })
	if t.count == 0 {
		return passed("None set off a collection.")
	}
	// Half of the smallest region.
	large := p.run(ask{Events: jdk("AllocationRequiringGC"), Where: "size >= 512KB", GroupBy: by("stackTrace.appFrame"), Measures: measures(countOf(""), measure(protocol.OpMax, "size")), Limit: 1}).top()
	o := found(grade(t.count >= 5 && 4*t.count >= int64(len(all)) && p.shareOfTime(t.paused) >= 0.01, false), p.around(t.span), "Huge objects set off %s of %s", units.Count(t.count), units.Plural(int64(len(all)), "collection")).
		because("G1 gives an object of half a region or more whole regions of its own. These collections paused for %s.", units.Duration(t.paused))
	if large.Events > 0 {
		o = o.because("%s asked for up to %s at once.", method(large.key(0)), units.Bytes(large.int(1)))
	} else {
		o = o.because("%s allocates most.", method(p.weighed("alloc", ask{GroupBy: by("stackTrace.appFrame"), Limit: 1}).top().key(0)))
	}
	return o.try("Reuse or split the large arrays, or raise -XX:G1HeapRegionSize.").see(allocProfile, memoryView)
}
