package findings

import (
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/units"
)

func allocationStall(p *probe) outcome {
	const advice = "The application allocates faster than the collector frees. Raise -Xmx or -XX:ConcGCThreads, or allocate less."
	switch p.jvm.Collector {
	case "":
		return notRun("Needs jdk.GCConfiguration.")
	case "Shenandoah":
		all, _ := p.collections()
		if t := tallyOf(all, func(c *vitals.Collection) bool { return c.Cause == "Allocation Failure" }); t.count > 0 {
			return found(grade(t.paused >= 100*millisecond, false), p.around(t.span), "Shenandoah ran out of room %s", times(t.count)).
				because("It stopped the application for %s to finish those collections.", units.Duration(t.paused)).try(advice).see(memoryView, allocProfile)
		}
		return passed("No collection was forced by a failed allocation.")
	case "ZGC":
	default:
		return passed("Only ZGC and Shenandoah stall allocations.")
	}
	if lacking := p.lacks(jdk("ZAllocationStall")); lacking != "" {
		return notRun(lacking)
	}
	stalls := p.run(ask{Events: jdk("ZAllocationStall"), GroupBy: by("eventThread.pool"), Measures: measures(timeTaken, longestTime), Limit: 1, Buckets: fine})
	all := stalls.total()
	if all.Events == 0 {
		return passed("No thread waited for memory.")
	}
	return found(grade(all.int(0) >= 250*millisecond, all.int(1) >= 2*second), p.burst(all.series(0)), "Threads waited %s for ZGC to free memory", units.Duration(all.int(0))).
		because("There were %s, the longest %s. They do not show as GC pauses.", units.Plural(all.Events, "stall"), units.Duration(all.int(1))).
		because("%s waited most.", name(stalls.top().key(0))).
		try(advice).see(inSection(memoryView, "allocation-stalls"), eventsOf("ZAllocationStall", "duration"), allocProfile)
}
