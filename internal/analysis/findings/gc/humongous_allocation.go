package gc

import (
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func humongousAllocation(p *rule.Probe) rule.Outcome {
	if !p.Records(collectionEvent) {
		return p.Lacks(collectionEvent)
	}
	all := tallyOf(p, every)
	t := tallyOf(p, func(c *javaheap.Collection) bool { return c.Cause == "G1 Humongous Allocation" })
	if t.count == 0 {
		return rule.RuledOut("None set off a collection.")
	}
	region := max(p.Flag("G1HeapRegionSize").Int(), rule.MiB)
	blame, largest := hugeAllocator(p, &t, region/2)
	objects := "Huge objects"
	if blame.Weight > 0 {
		objects += " from " + blame.Method()
	}
	severity := rule.Grade(t.count >= 5 && 4*t.count >= all.count && t.share >= 0.01, false)
	o := t.found(p, severity, "%s set off %s of %s", objects, units.Count(t.count), units.Plural(all.count, "collection")).
		Because("G1 gives an object of half a region or more whole regions of its own. These collections paused for %s, and all for %s.",
			units.Duration(t.paused), units.Duration(all.paused)).
		See(rule.InSection(rule.MemoryView, "gc-causes"), rule.AllocProfile).PartOf("heap-exhausted")
	// The full collections that they lead to are recorded with another cause, so their number counts too.
	if 2*t.paused > all.paused || 2*t.count > all.count && severity == protocol.Warning {
		o = o.Stops(all.share).Explains("gc-overhead", "gc-pause", "full-gc")
	} else if blame.Weight > 0 {
		o = o.PartOfSame("gc-overhead")
	}
	o = p.Blaming(o, blame).ExplainsSame("allocation-hotspot")
	switch {
	case largest > 0:
		o = o.Because("%s asked for up to %s at once.", blame.Site(), units.Bytes(largest))
	case blame.Weight > 0:
		o = o.Because("They probably come from %s, whose arrays were sampled as the collections ended.", blame.Site())
	default:
		o = o.Because("The recording does not show which code allocates them.").Needing(protocol.Need{Event: "jdk.AllocationRequiringGC"})
	}
	const largestRegion = 32 * rule.MiB // that every JDK allows
	if 2*max(largest, region) > largestRegion {
		return o.Try("Reuse or split the large arrays.")
	}
	return o.Try("Reuse or split the large arrays, or raise -XX:G1HeapRegionSize to over twice their size.")
}

// hugeAllocator finds where objects of at least a size were allocated, and the largest of them if sizes were recorded.
func hugeAllocator(p *rule.Probe, t *tally, size int64) (blame rule.Blame, largest int64) {
	bytes := strconv.FormatInt(size, 10)
	for _, exact := range [][2]string{{"AllocationRequiringGC", "size"}, {"ObjectAllocationOutsideTLAB", "allocationSize"}} {
		events, where := rule.JDK(exact[0]), exact[1]+" >= "+bytes
		blame = p.Blame(p.StacksOf(events, where))
		if blame.Weight > 0 {
			through := protocol.Equals(protocol.Column{Name: "stackTrace.anyMethod"}, protocol.TextValue(blame.Place.Name()))
			there := protocol.And(where, through)
			return blame, p.Run(rule.Ask{Events: events, Where: there, Measures: rule.Measures(rule.Measure(protocol.OpMax, exact[1]))}).All().Int(0)
		}
	}
	// A sample has no size. But the allocation that set a collection off is done, and may be sampled, as soon as that ends.
	const soon = 5 * rule.Millisecond
	after := new(rule.Stacks)
	for _, pause := range t.pauses[:min(len(t.pauses), 50)] {
		moment := p.Within(protocol.Range{From: pause.At, To: pause.At + pause.Value + soon})
		after.Join(moment.StacksOf(rule.JDK("ObjectAllocationSample"), `objectClass ~ "[]" and weight >= `+bytes))
	}
	blame = p.Blame(after)
	if blame.Weight < 2 || 2*blame.Weight < blame.Total {
		return rule.Blame{}, 0
	}
	return blame, 0
}
