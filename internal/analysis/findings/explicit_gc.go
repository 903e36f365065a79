package findings

import (
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/units"
)

func explicitGC(p *probe) outcome {
	all, lacking := p.collections()
	if lacking != "" {
		return notRun(lacking)
	}
	t := tallyOf(all, func(c *vitals.Collection) bool { return c.Cause == "System.gc()" })
	if t.count == 0 {
		return passed("None led to a collection.")
	}
	advice := "Remove the call."
	if t.longest.IsFull() && (p.jvm.Collector == "G1" || p.jvm.Collector == "CMS") { // the others ignore the option, or are concurrent anyway
		advice = "Remove the call, or make it cheap with -XX:+ExplicitGCInvokesConcurrent."
	}
	costly := t.count >= 3 && p.shareOfTime(t.paused) >= 0.01 || t.longest.LongestPause >= longPause
	return found(grade(costly, false), p.around(t.span), "System.gc() caused %s", units.Plural(t.count, "collection")).
		because("The application stood still for %s in all, and at most %s at once.", units.Duration(t.paused), units.Duration(t.longest.LongestPause)).
		because("Most calls came from %s.", method(p.most(jdk("SystemGC"), "", "stackTrace.appFrame"))).
		try(advice + " RMI and direct buffers that run short also call it.").see(inSection(memoryView, "gc-causes"))
}
