package memory

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// An exhaustion is a time in which collections could not make room. Its zero value is none.
type exhaustion struct {
	vain   []javaheap.Collection
	span   protocol.Range
	lowest int64 // that they brought the heap down to
	paused protocol.Nanos
	errors int64 // OutOfMemoryErrors for the heap, which few JVMs record
	exited bool  // the JVM says that it ended for lack of memory
	cutOff bool  // the recording breaks off while the heap is full
}

func (e *exhaustion) happened() bool { return e.vain != nil || e.errors > 0 || e.exited }

var exhausted = rule.Shared(func(p *rule.Probe) (e exhaustion) {
	const ofTheHeap = `thrownClass = java.lang.OutOfMemoryError and (message ~ "Java heap space" or message ~ "GC overhead")`
	errors := p.Run(rule.Ask{Events: rule.JDK("JavaExceptionThrow"), Where: ofTheHeap}).Total
	e.errors, e.span = errors.Events, errors.Span
	e.vain = javaheap.InVain(p.Collections(), p.HeapLimit())
	if e.vain == nil {
		return e
	}
	e.span, e.lowest = protocol.Range{From: e.vain[0].Start, To: e.vain[len(e.vain)-1].End}, e.vain[0].After.Int()
	for _, c := range e.vain {
		e.lowest, e.paused = min(e.lowest, c.After.Int()), e.paused+c.Paused
	}
	e.exited = p.Run(rule.Ask{Events: rule.JDK("DumpReason"), Where: `reason ~ "Out of Memory"`}).Total.Events > 0
	// A JVM writes its chunk out each second, so the last one is lost with it.
	e.cutOff = p.JVM.Span.To-e.span.To < 3*rule.Second && endsUnfinished(p)
	return e
})

func endsUnfinished(p *rule.Probe) bool {
	for _, c := range slices.Backward(p.Rec.Chunks) {
		if c.JVM == p.Selection.JVM && c.Producer == store.JVM {
			return c.Header.Unfinished
		}
	}
	return false
}

// ending says how an exhaustion ended, and ranks the finding by that.
func (e *exhaustion) ending(o rule.Outcome) rule.Outcome {
	switch {
	case e.exited:
		return o.Because("The JVM then ended for lack of memory.").Ends("the JVM died")
	case e.cutOff:
		return o.Because("The recording breaks off there, so the JVM probably died of an OutOfMemoryError.").Ends("the JVM probably died")
	case e.errors > 0:
		return o.Because("The JVM threw an OutOfMemoryError %s.", rule.Times(e.errors)).Ends("out of memory")
	default:
		return o.Because("The JVM may have thrown OutOfMemoryErrors, which it seldom records.").Ends("heap exhausted")
	}
}

func heapAfter(p *rule.Probe) (after []rule.Reading) {
	for _, c := range p.Collections() {
		if c.After.IsNumber() {
			after = append(after, rule.Reading{At: c.End, Value: c.After.Int()})
		}
	}
	return after
}

func heapChart(p *rule.Probe) *protocol.Chart {
	return p.LevelOf("Heap after collections", protocol.Bytes, heapAfter(p), p.HeapLimit())
}

func heapExhausted(p *rule.Probe) rule.Outcome {
	e, limit := exhausted.Of(p), p.HeapLimit()
	switch {
	case e.happened():
	case !p.Records("jdk.GarbageCollection") || !p.Records("jdk.GCHeapSummary"):
		return p.Lacks("jdk.GCHeapSummary")
	case limit == 0 && len(p.Collections()) > 0:
		return p.Lacks("jdk.GCHeapConfiguration")
	default:
		return crowdedHeap(p)
	}
	o := rule.Found(protocol.Critical, p.Around(e.span), "The heap ran out of room")
	if limit > 0 {
		o.Title = rule.Say("The heap of %s ran out of room", units.Bytes(limit))
	}
	if e.vain != nil {
		noun := "full collection"
		switch p.JVM.Collector {
		case "Shenandoah":
			noun = "degenerated or full collection"
		case "ZGC":
			noun = "forced collection"
		}
		o = o.Because("%s could not bring it below %s, and paused for %s in all.",
			units.Plural(int64(len(e.vain)), noun), units.Bytes(e.lowest), units.Duration(e.paused))
	}
	o = e.ending(o).WithChart(heapChart(p)).See(rule.InSection(rule.MemoryView, "gc"), rule.LeaksView).
		Explains("gc-overhead", "full-gc", "gc-pause", "allocation-stall", "allocation-hotspot", "cpu-saturation", "sudden-change")
	if 3*e.paused >= e.span.Length() {
		o = o.Excuses("Every wait is longer while collections stop all threads, so deal with the heap first.", "lock-contention", "slow-socket-io", "slow-file-io")
	}
	return filledBy(p, &e, o)
}

// crowdedHeap finds a heap that is all but full, which a concurrent collector can keep going without a full collection.
func crowdedHeap(p *rule.Probe) rule.Outcome {
	const crowded = 0.9
	late, limit := heapAfter(p.Within(p.Stretch(2, 3, 3))), p.HeapLimit()
	if len(late) < 3 || rule.Ratio(rule.Lowest(late).Value, limit) < crowded {
		return rule.RuledOut("No run of collections left the heap nearly full.")
	}
	lowest := rule.Lowest(late).Value
	return rule.Found(protocol.Warning, protocol.Range{}, "The heap of %s stays %s full", units.Bytes(limit), units.Share(lowest, limit)).
		Because("The last %s could not bring it below %s.", units.Plural(int64(len(late)), "collection"), units.Bytes(lowest)).
		Because("The collector has to run all the time, and a little more data ends in an OutOfMemoryError.").
		Ends("%s left", units.Bytes(max(limit-lowest, 0))).WithChart(heapChart(p)).
		Try("Raise -Xmx, or keep less: Leaks shows what has lived long.").See(rule.InSection(rule.MemoryView, "gc"), rule.LeaksView).
		PartOf("heap-growth")
}

// filledBy says what is known of the data that fills the heap.
func filledBy(p *rule.Probe, e *exhaustion, o rule.Outcome) rule.Outcome {
	surge := lastSurge(p, e)
	if surge.Growth() > 0 && 5*surge.Span().Length() < p.Span.Length() {
		blame := p.Blame(p.Within(surge.Span()).Weights("alloc"))
		o = o.Because("It filled suddenly, from %s within %s.", units.Bytes(surge.From.Value), units.Duration(surge.Span().Length()))
		if blame.Weight > 0 && 5*blame.Weight >= blame.Total {
			o = p.Blaming(o, blame).Because("%s allocated %s of the bytes in that time.", blame.Site(), rule.Roughly(blame.Weight, blame.Total))
		}
		if blame.Weight > 0 && 5*blame.Weight >= 2*blame.Total {
			o.Title += ", probably filled by " + blame.Method()
		}
		o.Range = p.Around(protocol.Range{From: surge.From.At, To: e.span.To})
		return o.Try("Make that work hold less at once: stream it, or limit its size. If it needs that much, raise -Xmx.").See(rule.AllocProfile)
	}
	s := suspectOf(p, protocol.Range{From: p.JVM.Span.From, To: e.span.To})
	if s.count >= 4 && 2*s.count >= s.of {
		o = s.describe(p, o)
		if s.field != "" {
			o.Title += ", probably filled by " + rule.ShortMethod(protocol.TextValue(s.field))
		}
	}
	o = o.Try("The heap is too small for what lives in it: raise -Xmx, or keep less.")
	if s.field == "" {
		o = o.Try("To see what it holds, use -XX:+HeapDumpOnOutOfMemoryError.")
	}
	return o
}

// lastSurge is the rise from the last collection that left the heap under half full to the first that failed.
func lastSurge(p *rule.Probe, e *exhaustion) (surge rule.Rise) {
	if e.vain == nil {
		return surge
	}
	for _, c := range p.Collections() {
		if c.End <= e.vain[0].Start && c.After.IsNumber() && 2*c.After.Int() < e.lowest && p.Age(c.End) > 5*rule.Second {
			surge = rule.Rise{From: rule.Reading{At: c.End, Value: c.After.Int()}, To: rule.Reading{At: e.vain[0].End, Value: e.lowest}}
		}
	}
	return surge
}
