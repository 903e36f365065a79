package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func gcPause(p *rule.Probe) rule.Outcome {
	all := p.Collections()
	if !p.Records("jdk.GarbageCollection") {
		return p.Lacks("jdk.GarbageCollection")
	} else if len(all) == 0 {
		return rule.RuledOut("There was no collection.")
	}
	worst := tallyOf(all, func(*javaheap.Collection) bool { return true }).longest
	if worst.LongestPause < rule.LongPause {
		return rule.RuledOut("The longest took %s.", units.Duration(worst.LongestPause))
	}
	advice := "Pauses grow with the data that lives, and with a lack of CPU; ZGC keeps them short at any size."
	if p.JVM.Collector == "ZGC" {
		advice = "ZGC's pauses do little work, so look for a lack of CPU, or swapping."
	}
	long := tallyOf(all, func(c *javaheap.Collection) bool { return c.LongestPause >= rule.LongPause })
	return rule.Found(rule.Grade(true, worst.LongestPause >= 2*rule.Second), p.Around(protocol.Range{From: worst.Start, To: worst.End}), "A GC pause stopped the application for %s", units.Duration(worst.LongestPause)).
		Because("The collection was %s, and its cause was %s.", rule.Quoted(worst.Name), rule.Quoted(worst.Cause)).
		Because("%s of %s had a pause of %s or more.", units.Count(long.count), units.Plural(int64(len(all)), "collection"), units.Duration(rule.LongPause)).
		Try("See which phase took the time. "+advice).
		See(rule.InSection(rule.MemoryView, "gc-pause-phases"), rule.EventsOf("GarbageCollection", "longestPause"))
}
