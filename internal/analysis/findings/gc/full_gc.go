package gc

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func fullGC(p *rule.Probe) rule.Outcome {
	if !p.Records(collectionEvent) {
		return p.Lacks(collectionEvent)
	}
	if p.JVM.Collector == "Shenandoah" && !p.Records("jdk.GCPhasePause") {
		return p.Lacks("jdk.GCPhasePause")
	}
	askedFor := []javaheap.Trigger{javaheap.ByCall, javaheap.ByTool, javaheap.ByLook}
	t := tallyOf(p, func(c *javaheap.Collection) bool { return c.IsFull() && !slices.Contains(askedFor, c.Trigger()) })
	if t.count == 0 {
		return rule.RuledOut("The JVM made none of its own accord.")
	}
	fellBehind := isConcurrent(p.JVM.Collector) && t.trigger() == javaheap.ByHeap
	severity := rule.Grade(fellBehind || t.count >= 3 && t.share >= 0.05, t.count >= 3 && t.share >= 0.25)
	o := t.found(p, severity, "%s stopped the application for %s", units.Plural(t.count, "full collection"), units.Duration(t.paused)).
		Because("The longest took %s.", units.Duration(t.longest.LongestPause)).
		Because("Its cause was %s.", rule.Quoted(t.longest.Cause)).
		See(rule.InSection(rule.MemoryView, "gc"))
	if t.longest.Before.IsNumber() && t.longest.After.IsNumber() {
		o = o.Because("It took the heap from %s to %s.", units.Bytes(t.longest.Before.Int()), units.Bytes(t.longest.After.Int()))
	}
	o, followed := followingCause(o, t.trigger())
	switch {
	case followed:
		return o
	case fellBehind:
		o = o.Because("This collector does that only when its concurrent work falls behind.").Explains("gc-failure")
	}
	if 2*t.longest.After.Int() > p.HeapLimit() {
		return o.Try("Much of the heap stays in use. Raise -Xmx, or find out what it holds.").See(rule.LeaksView)
	}
	return o.Try("Keep less data for long, or raise -Xmx.").Try(startEarlier(p.JVM.Collector)).See(rule.AllocProfile)
}

// isConcurrent leaves out Serial and Parallel, which have only full collections for the old generation.
func isConcurrent(collector string) bool {
	return collector == "G1" || collector == "CMS" || collector == "Shenandoah"
}

func startEarlier(collector string) string {
	switch collector {
	case "G1":
		return "A larger -XX:G1ReservePercent or -XX:ConcGCThreads helps G1 to finish in time."
	case "CMS":
		return "A lower -XX:CMSInitiatingOccupancyFraction starts CMS earlier."
	case "Shenandoah":
		return "A larger -XX:ConcGCThreads helps Shenandoah to finish in time."
	default:
		return "With -Xms as large as -Xmx, none is needed just to grow the heap."
	}
}

// gcFailure finds the young collections that had no room for what survived, and CMS cycles that came too late.
func gcFailure(p *rule.Probe) rule.Outcome {
	events := rule.JDK("EvacuationFailed", "PromotionFailed", "ConcurrentModeFailure")
	if !p.Records(events...) {
		return p.Lacks(events...)
	}
	failed := map[int64]bool{}
	for _, row := range p.Run(rule.Ask{Events: events, GroupBy: rule.By("gcId")}).Rows {
		failed[row.Values[0].Int()] = true
	}
	if len(failed) == 0 {
		return rule.RuledOut("Every collection found room for what survived it.")
	}
	if !p.Records(collectionEvent) {
		return p.Lacks(collectionEvent)
	}
	t := tallyOf(p, func(c *javaheap.Collection) bool { return failed[c.ID] })
	severity := rule.Grade(len(failed) >= 3 && t.share >= 0.01, false)
	o := t.found(p, severity, "%s found no room for the objects that survived", units.Plural(int64(len(failed)), "collection")).
		Because("Such a collection is slow, and a full one often follows.")
	if t.count == 0 {
		o = o.WithChart(nil).CostsAs(0, "")
		o.Range = protocol.Range{}
	} else {
		o = o.Because(t.standstill())
	}
	o = o.Try("Raise -Xmx.")
	if isConcurrent(p.JVM.Collector) {
		o = o.Try(startEarlier(p.JVM.Collector))
	}
	return o.See(rule.InSection(rule.MemoryView, "gc")).PartOf("heap-exhausted")
}
