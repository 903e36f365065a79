package gc

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/units"
)

// wasAskedFor reports whether a program or a tool, and not the heap, called for a collection.
func wasAskedFor(c *javaheap.Collection) bool {
	return slices.ContainsFunc([]string{"System.gc", "Diagnostic Command", "Heap Dump", "Heap Inspection", "Jvmti", "WhiteBox"}, func(cause string) bool { return strings.HasPrefix(c.Cause, cause) })
}

func fullGC(p *rule.Probe) rule.Outcome {
	all := p.Collections()
	if !p.Records("jdk.GarbageCollection") {
		return p.Lacks("jdk.GarbageCollection")
	}
	t := tallyOf(all, func(c *javaheap.Collection) bool { return c.IsFull() && !wasAskedFor(c) })
	if t.count == 0 {
		return rule.RuledOut("The heap forced none.")
	}
	// Serial and Parallel have no other way to collect the old generation.
	fellBehind := p.JVM.Collector == "G1" || p.JVM.Collector == "CMS" || t.longest.Name == "G1Full"
	share := p.ShareOfTime(t.paused)
	o := rule.Found(rule.Grade(fellBehind || t.count >= 3 && share >= 0.05, t.count >= 3 && share >= 0.25), p.Around(t.span), "%s stopped the application for %s", units.Plural(t.count, "full collection"), units.Duration(t.paused)).
		Because("The longest took %s; its cause was %s.", units.Duration(t.longest.LongestPause), rule.Quoted(t.longest.Cause))
	if t.longest.Before.IsNumber() && t.longest.After.IsNumber() {
		o = o.Because("It took the heap from %s to %s.", units.Bytes(t.longest.Before.Int()), units.Bytes(t.longest.After.Int()))
	}
	if strings.HasPrefix(t.longest.Cause, "Metadata") {
		return o.Try("Metaspace, and not the heap, set it off. Raise -XX:MetaspaceSize.").See(rule.MemoryView)
	} else if fellBehind {
		o = o.Because("This collector does that only when its concurrent work falls behind.")
	}
	return o.Try("If little is freed, the heap is too small or leaks: raise -Xmx. If much is, allocate less that lives long.").See(rule.InSection(rule.MemoryView, "gc"), rule.LeaksView)
}
