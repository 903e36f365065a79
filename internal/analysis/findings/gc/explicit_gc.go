package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/units"
)

func explicitGC(p *rule.Probe) rule.Outcome {
	all := p.Collections()
	if !p.Records("jdk.GarbageCollection") {
		return p.Lacks("jdk.GarbageCollection")
	}
	t := tallyOf(all, func(c *javaheap.Collection) bool { return c.Cause == "System.gc()" })
	if t.count == 0 {
		return rule.RuledOut("None led to a collection.")
	}
	advice := "Remove the call."
	if t.longest.IsFull() && (p.JVM.Collector == "G1" || p.JVM.Collector == "CMS") { // the others ignore the option, or are concurrent anyway
		advice = "Remove the call, or make it cheap with -XX:+ExplicitGCInvokesConcurrent."
	}
	costly := t.count >= 3 && p.ShareOfTime(t.paused) >= 0.01 || t.longest.LongestPause >= rule.LongPause
	return rule.Found(rule.Grade(costly, false), p.Around(t.span), "System.gc() caused %s", units.Plural(t.count, "collection")).
		Because("The application stood still for %s in all, and at most %s at once.", units.Duration(t.paused), units.Duration(t.longest.LongestPause)).
		Because("Most calls came from %s.", rule.Method(p.Most(rule.JDK("SystemGC"), "", "stackTrace.appFrame"))).
		Try(advice + " RMI and direct buffers that run short also call it.").See(rule.InSection(rule.MemoryView, "gc-causes"))
}
