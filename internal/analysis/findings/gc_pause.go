package findings

import (
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// longPause is somewhat above G1's default goal of 200 ms.
const longPause = 300 * millisecond

func gcPause(p *probe) outcome {
	all, lacking := p.collections()
	if lacking != "" {
		return notRun(lacking)
	} else if len(all) == 0 {
		return passed("There was no collection.")
	}
	worst := tallyOf(all, func(*vitals.Collection) bool { return true }).longest
	if worst.LongestPause < longPause {
		return passed(say("The longest took %s.", units.Duration(worst.LongestPause)))
	}
	advice := "Pauses grow with the data that lives, and with a lack of CPU; ZGC keeps them short at any size."
	if p.jvm.Collector == "ZGC" {
		advice = "ZGC's pauses do little work, so look for a lack of CPU, or swapping."
	}
	long := tallyOf(all, func(c *vitals.Collection) bool { return c.LongestPause >= longPause })
	return found(grade(true, worst.LongestPause >= 2*second), p.around(protocol.Range{From: worst.Start, To: worst.End}), "A GC pause stopped the application for %s", units.Duration(worst.LongestPause)).
		because("The collection was %s, and its cause was %s.", quoted(worst.Name), quoted(worst.Cause)).
		because("%s of %s had a pause of %s or more.", units.Count(long.count), units.Plural(int64(len(all)), "collection"), units.Duration(longPause)).
		try("See which phase took the time. "+advice).
		see(inSection(memoryView, "gc-pause-phases"), eventsOf("GarbageCollection", "longestPause"))
}
