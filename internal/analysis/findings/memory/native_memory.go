package memory

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

var resident = rule.Shared(func(p *rule.Probe) []rule.Reading { return p.Readings("ResidentSetSize", "", "size") })

var tracking = protocol.Need{JVMOption: "-XX:NativeMemoryTracking=summary"}

func residentGrowth(p *rule.Probe) rule.Outcome {
	all := resident.Of(p)
	if all == nil {
		return p.Lacks("jdk.ResidentSetSize")
	}
	if p.JVM.Collector == "ZGC" && p.Flag("ZGenerational") == protocol.BoolValue(false) {
		return rule.CannotTell("ZGC without generations maps the heap three times, which the resident size counts.")
	}
	// A JVM's memory grows as it starts, and until the first collection as the heap is first touched.
	from := p.Span.From
	collections := p.Collections()
	if len(collections) > 0 && 2*collections[0].End < p.Span.From+p.Span.To {
		from = collections[0].End
	}
	readings := slices.DeleteFunc(slices.Clone(all), func(r rule.Reading) bool {
		return r.At < from || p.JVM.Started != 0 && p.Age(r.At) < 8*rule.Second
	})
	if len(readings) < 8 {
		return rule.CannotTell("There are too few readings after the JVM's start to show a trend. Record for longer.")
	}
	rise := rule.SteadyRise(readings)
	if rise.Growth() < 48*rule.MiB || 7*rise.Growth() < rise.From.Value && rise.Span().Length() < 10*rule.Minute {
		return rule.RuledOut("It went from %s to %s, with no steady rise of 48 MiB and a seventh.",
			units.Bytes(readings[0].Value), units.Bytes(readings[len(readings)-1].Value))
	}
	known := knownGrowth(p, rise.Span())
	if 2*known > rise.Growth() {
		return rule.RuledOut("It rose by %s, which the heap, metaspace and direct buffers can explain.", units.Bytes(rise.Growth()))
	}
	limit, whose := processLimit(p)
	o := rule.Found(protocol.Warning, onward(p, rise), "Native memory grows by %s", rate(rise))
	o = rising(o, "The process's resident memory", rise)
	if known < rule.MiB {
		o = o.Because("The heap, metaspace and direct buffers were level.")
	} else {
		o = o.Because("The heap, metaspace and direct buffers explain at most %s of that.", units.Bytes(known))
	}
	o = headingFor(o, rise, limit, whose).See(rule.InSection(rule.MemoryView, "process-memory")).PartOf("native-leak", "class-leak", "thread-growth")
	if whose == machineMemory {
		limit = 0 // it would flatten the chart
	}
	o = o.WithChart(p.LevelOf("Resident memory", protocol.Bytes, all, limit))
	return nativeCause(p.Within(rise.Span()), o, rise)
}

const machineMemory = "the machine's memory"

func processLimit(p *rule.Probe) (limit int64, whose string) {
	limit = containerLimit(p)
	if limit > 0 {
		return limit, "the container's limit"
	}
	return p.Latest("PhysicalMemory", "totalSize").Int(), machineMemory
}

// knownGrowth is the most that the heap, metaspace and direct buffers can have added to the resident memory.
func knownGrowth(p *rule.Probe, during protocol.Range) int64 {
	until := func(at protocol.Nanos) *rule.Probe {
		return p.Within(protocol.Range{From: p.JVM.Span.From - 1, To: at})
	}
	highest := func(p *rule.Probe, path string) int64 {
		return p.Run(rule.Ask{Events: rule.JDK("GCHeapSummary", "GCHeapMemoryUsage"), Measures: rule.Measures(rule.Measure(protocol.OpMax, path))}).All().Int(0)
	}
	// The heap is resident as far as it was ever used. The concurrent collectors, and a heap that was not looked at, may use all of it.
	touched := highest(p, "heapUsed|used")
	if p.JVM.Collector == "ZGC" || p.JVM.Collector == "Shenandoah" || len(p.Within(during).Collections()) == 0 && endsUnfinished(p) {
		touched = highest(p, "heapSpace.committedSize|committed")
	}
	if len(p.Within(during).Collections()) == 0 {
		touched = max(touched, highest(p.Within(protocol.Range{}), "heapUsed|used"))
	}
	heap := touched - highest(until(during.From), "heapUsed|used")
	growth := func(readings []rule.Reading) int64 {
		if len(readings) < 2 {
			return 0
		}
		return max(int64(rule.Rise{From: readings[0], To: readings[len(readings)-1]}.PerSecond()*float64(during.Length())/1e9), 0)
	}
	within := p.Within(during)
	return max(heap, 0) + growth(within.Readings("MetaspaceSummary", "", "metaspace.committed")) + growth(directBuffers.Of(within))
}

// nativeOwners are the JDK's and common libraries' ways to take native memory, which the program must give back.
var nativeOwners = []struct {
	methods      []string
	what, advice string
}{
	{
		[]string{"java.util.zip.Deflater.<init>", "java.util.zip.Inflater.<init>"}, "creates zlib streams",
		"Call end() on each Deflater and Inflater, and close each GZIP and ZIP stream.",
	},
	{[]string{"sun.misc.Unsafe.allocateMemory", "sun.misc.Unsafe.reallocateMemory"}, "calls Unsafe.allocateMemory", "Free or release each block."},
	{[]string{"jdk.internal.foreign.ArenaImpl.allocate", "java.lang.foreign.Arena.allocate"}, "allocates from an Arena", "Close each Arena."},
	{[]string{"com.sun.jna.Memory.<init>"}, "allocates through JNA", "Close each Memory."},
	{[]string{"sun.nio.ch.FileChannelImpl.map"}, "maps files", "Let go of mapped buffers. The kernel can take their pages back."},
	{
		[]string{"java.util.zip.Deflater.", "java.util.zip.Inflater.inflate"}, "uses zlib",
		"Call end() on each Deflater and Inflater, and close each GZIP and ZIP stream.",
	},
}

func nativeCause(p *rule.Probe, o rule.Outcome, rise rule.Rise) rule.Outcome {
	const toBeSure = "To be sure of the place, record with async-profiler's --nativemem."
	area := p.Run(rule.Ask{
		Events: rule.JDK("NativeMemoryUsage"), Where: `type != "Java Heap"`, GroupBy: rule.By("type"), Limit: 1,
		Measures: rule.Measures(rule.Measure(protocol.OpDifference, "committed")),
	}).Top()
	tracked := 2*area.Int(0) >= rise.Growth()
	switch {
	case tracked:
		o = o.Because("Native memory tracking has %s of it under %s.", units.Bytes(area.Int(0)), rule.Name(area.Key(0)))
	case area.Events > 0:
		o = o.Because("Native memory tracking does not see it, so it comes from a native library.")
	default:
		o = o.Needing(tracking)
	}
	// Unsafe and arenas count as Other. Any other area is the JVM's own.
	if tracked && area.Key(0).Text != "Other" {
		return o.Try("Start the JVM with -XX:NativeMemoryTracking=detail, and compare with jcmd VM.native_memory detail.diff.").
			See(rule.InSection(rule.MemoryView, "native-memory-committed"))
	}
	classLoading := p.Through("java.lang.ClassLoader.loadClass")
	samples := p.Sampled(traces...).Only(func(stack store.StackID) bool { return !classLoading(stack) })
	for _, owner := range nativeOwners {
		blame := p.Blame(samples.Only(p.Through(owner.methods...)))
		if blame.Weight > 0 {
			o.Title += ", probably in " + blame.Method()
			return p.Blaming(o, blame).Because("A sample from that time shows that %s %s.", blame.Site(), owner.what).Try(owner.advice).Try(toBeSure)
		}
	}
	blame := p.Blame(p.Sampled("native").Only(func(stack store.StackID) bool {
		return p.Origin().Owner(p.Rec.Stacks.Node(stack).Method).Kind != origin.Runtime
	}))
	return p.Blaming(o, blame).Because("%s calls a native library meanwhile, and may be the place.", blame.Site()).
		Try("Look for objects with native memory that are never closed.").Try(toBeSure)
}

// nativeLeak reads async-profiler's record of malloc and free.
func nativeLeak(p *rule.Probe) rule.Outcome {
	if !p.Has("profiler.Malloc") || !p.Has("profiler.Free") {
		return rule.CannotTell("Only async-profiler's --nativemem, without --nofree, records what native memory is freed.")
	}
	// What was allocated just before the end had no time to be freed, and what was allocated once is no leak.
	const parts = 5
	var sum rule.Stacks
	var byPart [parts - 1]*rule.Stacks
	for i := range byPart {
		byPart[i] = p.Within(p.Stretch(i, i+1, parts)).Weights("unfreed")
		sum.Join(byPart[i])
	}
	blame := p.Blame(&sum)
	steady := blame.Weight >= 8*rule.MiB
	for _, part := range byPart {
		steady = steady && p.Under(part, blame).Total() >= blame.Weight/(3*(parts-1))
	}
	if !steady {
		return rule.RuledOut("%s of what was sampled stayed unfreed, and no method added to that steadily.", units.Bytes(sum.Total()))
	}
	seen := p.Stretch(0, parts-1, parts).Length()
	o := rule.Found(protocol.Warning, protocol.Range{}, "%s leaks native memory", blame.Method()).
		Because("At least %s that %s allocated with malloc, evenly over %s, was never freed.", units.Bytes(blame.Weight), blame.Site(), units.Duration(seen)).
		CostsAs(0, "at least "+rate(rule.Rise{To: rule.Reading{At: seen, Value: blame.Weight}})).
		Try("Close or end the objects that own that memory. The flame graph shows the native functions.").See(blame.In("unfreed", "Flame graph"))
	return p.Blaming(o, blame)
}
