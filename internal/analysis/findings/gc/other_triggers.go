package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// byTrigger is the rule for collections that something other than the heap sets off. A few cheap ones are normal.
func byTrigger(trigger javaheap.Trigger, explain func(*rule.Probe, rule.Outcome, *tally) rule.Outcome) func(*rule.Probe) rule.Outcome {
	return func(p *rule.Probe) rule.Outcome {
		if !p.Records(collectionEvent) {
			return p.Lacks(collectionEvent)
		}
		t := tallyOf(p, triggered(trigger))
		if t.count == 0 {
			return rule.RuledOut("It set off no collection.")
		}
		collections := units.Plural(t.count, "collection")
		if !t.costly() || t.paused < 200*rule.Millisecond {
			return rule.RuledOut("It set off %s, which paused for only %s.", collections, units.Duration(t.paused))
		}
		o := t.found(p, protocol.Warning, "%s set off %s", otherCauses[trigger].name, collections).
			Because(t.standstill()).See(rule.InSection(rule.MemoryView, "gc-causes"))
		return explain(p, o, &t)
	}
}

func codeCacheGC(p *rule.Probe, o rule.Outcome, _ *tally) rule.Outcome {
	o = o.Because("The JVM frees compiled code by collecting the heap, so a code cache that is too small causes collections that the heap does not need.").
		See(rule.InSection(rule.VMView, "code-cache")).Explains("code-cache-full")
	size := p.Latest("CodeCacheConfiguration", "reservedSize").Int()
	if size <= 0 {
		return o.Try("Raise -XX:ReservedCodeCacheSize.")
	}
	o.Title = rule.Say("The code cache of %s is too small, and so", units.Bytes(size)) + o.Title[len(otherCauses[javaheap.ByCodeCache].name):]
	return o.Try("Start the JVM with -XX:ReservedCodeCacheSize=%s.", rule.LargerCodeCache(size))
}

func metaspaceGC(p *rule.Probe, o rule.Outcome, _ *tally) rule.Outcome {
	o = o.Because("The JVM collects each time that class metadata outgrows a threshold, which starts low.").PartOf("class-leak", "metaspace")
	used := rule.Highest(p.Readings("MetaspaceSummary", "", "metaspace.committed"))
	if used == 0 {
		return o.Try("Raise -XX:MetaspaceSize to what the application's classes need.")
	}
	return o.Try("Start the JVM with -XX:MetaspaceSize=%s, above the %s that its classes take.", rule.SizeOption(used+used/2), units.Bytes(used))
}

func periodicGC(p *rule.Probe, o rule.Outcome, t *tally) rule.Outcome {
	if p.JVM.Collector != "G1" {
		return o.Because("The collector is set to run at an interval.").Try("Raise or remove -XX:ZCollectionInterval.")
	}
	o = o.Because("G1 is set to make periodic collections, to give memory back while the application is idle.").
		Try("Raise -XX:G1PeriodicGCInterval, or set it to 0.")
	if t.longest.IsFull() {
		o = o.Try("With -XX:+G1PeriodicGCInvokesConcurrent they are not full collections.")
	}
	return o
}

func gcLocker(p *rule.Probe) rule.Outcome {
	if !p.Records(collectionEvent) {
		return p.Lacks(collectionEvent)
	}
	all := tallyOf(p, every)
	t := tallyOf(p, func(c *javaheap.Collection) bool { return c.Cause == "GCLocker Initiated GC" })
	if t.count < 10 || 2*t.count < all.count {
		return rule.RuledOut("Native code held up %s of %s.", units.Count(t.count), units.Plural(all.count, "collection"))
	}
	blame := p.Blame(p.SampledIf(p.Through("java.util.zip."), "native"))
	o := rule.Found(protocol.Info, p.Around(t.span), "Native code held up %s of %s", units.Count(t.count), units.Plural(all.count, "collection")).
		Because("While a JNI call holds an array, the heap cannot be collected, and threads that need memory wait. That does not show as a pause.").
		Because("The calls are probably those to zlib in %s.", blame.Site()).
		Try("Pass smaller arrays or direct buffers to the native code. From JDK 22 on, G1 does not wait for it.").
		See(rule.InSection(rule.MemoryView, "gc-causes"), rule.FlameGraph("native"))
	return p.Blaming(o, blame)
}
