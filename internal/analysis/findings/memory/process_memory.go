package memory

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// containerLimit is zero without one.
func containerLimit(p *rule.Probe) int64 {
	return max(p.Latest("ContainerConfiguration", "memoryLimit").Int(), 0)
}

func containerMemory(p *rule.Probe) rule.Outcome {
	limit := containerLimit(p)
	if !p.Records("jdk.ContainerConfiguration") {
		return p.Lacks("jdk.ContainerConfiguration")
	}
	if limit == 0 {
		return rule.RuledOut("The JVM saw no container with a memory limit.")
	}
	// The container's own figure includes the page cache, which the kernel takes back before it kills anything.
	readings, exact := resident.Of(p), true
	if readings == nil {
		readings, exact = p.Readings("ContainerMemoryUsage", "", "memoryUsage"), false
	}
	if readings == nil {
		return p.Lacks("jdk.ResidentSetSize", "jdk.ContainerMemoryUsage")
	}
	peak := rule.Highest(readings)
	fill := rule.Ratio(peak, limit)
	if fill < 0.9 {
		return rule.RuledOut("At most %s of %s was in use.", units.Bytes(peak), units.Bytes(limit))
	}
	committed := rule.Highest(p.Readings("GCHeapSummary", "", "heapSpace.committedSize"))
	certain := exact || rule.Ratio(committed, limit) >= 0.8
	killed := certain && endsUnfinished(p) && p.Span.To == p.JVM.Span.To && rule.Ratio(readings[len(readings)-1].Value, limit) >= 0.9
	o := rule.Found(rule.Grade(certain, killed || exact && fill >= 0.97), protocol.Range{},
		"Memory reached %s of the container's limit of %s", units.Percent(fill), units.Bytes(limit)).
		Because("At the limit, the kernel kills the JVM, with no OutOfMemoryError and no heap dump.").
		WithChart(p.LevelOf("Memory in use", protocol.Bytes, readings, limit)).
		See(rule.InSection(rule.MemoryView, "process-memory")).PartOf("native-leak", "native-memory-growth", "direct-memory", "class-leak")
	switch {
	case killed:
		o = o.Because("The recording breaks off there, so that probably happened.").Ends("probably killed")
	case certain:
		o = o.Ends("%s left", units.Bytes(max(limit-peak, 0)))
	}
	if !exact {
		o = o.Because("The figure includes cached files, which the kernel can drop.")
	}
	if p.HeapLimit() > 0 {
		o = o.Because("The heap may take %s.", units.Bytes(p.HeapLimit()))
	}
	return o.Try("Raise the container's limit, or lower -Xmx or -XX:MaxRAMPercentage: threads, classes, code and buffers need room too.")
}

func swapping(p *rule.Probe) rule.Outcome {
	free := p.Readings("SwapSpace", "", "freeSize")
	if p.Has("jdk.SwapSpace") && p.Latest("SwapSpace", "totalSize").Int() == 0 {
		return rule.RuledOut("The machine has no swap space.")
	}
	if len(free) < 2 {
		return rule.CannotTell("It takes two readings of jdk.SwapSpace.", protocol.Need{Event: "jdk.SwapSpace"})
	}
	swapped := free[0].Value - rule.Lowest(free).Value
	if swapped < 64*rule.MiB {
		return rule.RuledOut("The swap space in use grew by %s.", units.Bytes(swapped))
	}
	return rule.Found(rule.Grade(swapped >= 512*rule.MiB, false), protocol.Range{}, "The machine moved %s to swap space", units.Bytes(swapped)).
		Because("The recording does not say whose memory that was. A heap that is swapped out makes collections take seconds.").
		Try("Give the machine more memory, or make the heaps on it smaller.").See(rule.EventsOf("SwapSpace", ""))
}
