package tables

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/rerecord"
)

// A precondition is what an event type takes beyond being enabled.
type precondition struct {
	need protocol.Need // how to meet it, if an option can
	text string        // what else can keep the type from having events
}

const inContainer = "The JVM records it only inside a Linux container."

var preconditions = map[string]precondition{
	"jdk.NativeMemoryUsage":      {need: protocol.Need{JVMOption: "-XX:NativeMemoryTracking=summary"}},
	"jdk.MethodTiming":           {need: protocol.Need{Setting: "method-timing", Value: "com.example.Class::method"}},
	"jdk.MethodTrace":            {need: protocol.Need{Setting: "method-trace", Value: "com.example.Class::method"}},
	"jdk.ContainerConfiguration": {text: inContainer},
	"jdk.ContainerCPUUsage":      {text: inContainer},
	"jdk.ContainerCPUThrottling": {text: inContainer},
	"jdk.ContainerMemoryUsage":   {text: inContainer},
	"jdk.ContainerIOUsage":       {text: inContainer},
	"jdk.GCHeapSummary":          {text: "The heap is measured at collections, and none was recorded."},
	"jdk.CPUTimeSample":          {text: "The JVM takes these samples only on Linux."},
	"jdk.OldObjectSample":        {text: "The JVM writes them when a recording is dumped or stopped. ZGC and Shenandoah may write none."},
	"jdk.ZAllocationStall":       {text: "Only ZGC stalls allocations, and `jdk.ZAllocationStall` has no events."},
}

// olderTypes has what to record in place of a type on a JDK that lacks it.
var olderTypes = map[string]string{"jdk.ObjectAllocationSample": "jdk.ObjectAllocationInNewTLAB"}

// howToRecord words needs for the job's JDK.
func (j *job) howToRecord(needs ...protocol.Need) string {
	return rerecord.Advice(j.rec.Info.JVMs[j.rec.OneJVM(j.selection).JVM-1], needs...)
}

// advice says why there are no events of some types, by the first of them.
func (j *job) advice(ctx context.Context, events []string) string {
	name, jvm := events[0], j.rec.OneJVM(j.selection).JVM
	if !slices.ContainsFunc(j.rec.Chunks, func(c *store.Chunk) bool { return c.JVM == jvm && c.Producer == store.JVM }) {
		return "The profiler did not write these. To add the JVM's own events to async-profiler's, use `--jfrsync profile`."
	}
	if j.rec.Type(name) == nil && olderTypes[name] != "" {
		name = olderTypes[name]
	}
	// Without settings, the advice is only less exact.
	settings, _ := j.rec.Settings(ctx, protocol.Selection{JVM: jvm})
	limits, before := query.LimitsOf(settings, name), preconditions[name]
	switch major := j.rec.Info.JVMs[jvm-1].Major; {
	case j.rec.Type(name) == nil && major > 0 && rerecord.Since(name) > max(major, 8):
		return j.howToRecord(protocol.Need{Event: name})
	case j.rec.Type(name) == nil:
		return "This JVM has no such events."
	case before.need != protocol.Need{}:
		return j.howToRecord(before.need)
	case settings.Get(name, "enabled") != "true":
		return j.howToRecord(protocol.Need{Event: name})
	case before.text != "":
		return before.text
	case limits.Threshold > 0:
		return "None took " + roundDuration(limits.Threshold) + " or longer. To see shorter ones, lower `" + name + "#threshold`."
	case limits.Period > 0:
		return "The recording ended before `" + name + "` was due. To see it sooner, shorten its `period`."
	default:
		return "Enabled, and there were none."
	}
}
