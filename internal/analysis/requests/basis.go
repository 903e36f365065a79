package requests

import (
	"context"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/rerecord"
	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	// With fewer samples than this, a share is uncertain by ten points or more.
	fewestSamples = 100
	// A wait under this is left to the samples even by the JDK's default settings.
	highestUsualThreshold = protocol.Nanos(20 * time.Millisecond)
)

// unsampledWaits are the waits that HotSpot's samples never see, so that only their events show them.
var unsampledWaits = []string{"jdk.ThreadPark", "jdk.JavaMonitorEnter", "jdk.JavaMonitorWait", "jdk.ThreadSleep"}

var finerSettings = []protocol.Need{
	{Event: "jdk.ExecutionSample", Setting: "period", Value: "10 ms"},
	{Event: "jdk.NativeMethodSample", Setting: "period", Value: "10 ms"},
	{Event: "jdk.SocketRead", Setting: "threshold", Value: "1 ms"},
}

// explain says what the table rests on, and whether that is too little.
func (t *table) explain(ctx context.Context, rec *store.Recording, selection protocol.Selection) error {
	summary, err := threadtime.Summarise(ctx, rec, selection)
	if err != nil {
		return err
	}
	selection = rec.OneJVM(selection)
	settings, err := rec.Settings(ctx, selection)
	if err != nil || len(rec.Info.JVMs) == 0 {
		return err
	}
	t.Filtered = query.Applies(rec, selection, threadtime.EventTypes()...)
	t.Caution = t.caution(&summary, settings, rec.Count(selection.JVM, "datadog.MethodSample") > 0, rec.Info.JVMs[min(int(selection.JVM), len(rec.Info.JVMs))-1])
	if t.Time == 0 {
		return nil
	}
	basis := units.Share(t.Measured, t.Time) + " of the working time is measured by events"
	if t.Measured < t.Time {
		basis += ", the rest is estimated (≈)"
	}
	if t.samples > 0 {
		basis += " with " + units.Plural(t.samples, "sample")
	}
	t.Notes = append(t.Notes, basis)
	if t.Idle > 0 {
		t.Notes = append(t.Notes, units.Duration(t.Idle)+" idle is left out")
	}
	if summary.Unknown > t.Time/100 && selection.Where == "" && !selection.During.IsSet() {
		t.Notes = append(t.Notes, units.Duration(summary.Unknown)+" is unknown: idle or working, it left no trace")
	}
	return nil
}

func (t *table) caution(summary *threadtime.Summary, settings store.Settings, samplesWaits bool, jvm protocol.JVM) string {
	var hidden []string
	var needs []protocol.Need
	for _, name := range unsampledWaits {
		if settings.Get(name, "enabled") == "false" || settings.Span(name, "threshold") > highestUsualThreshold {
			hidden = append(hidden, "`"+name+"`")
			needs = append(needs, protocol.Need{Event: name, Setting: "threshold", Value: "10 ms"})
		}
	}
	mostlySampled := t.sampled > t.Time/2 // a wait that a thread dump shows is an estimate too, but needs no sample
	switch {
	case summary.Sampler == threadtime.NoSampler:
		return "No samples show when threads ran, so only their recorded waits count. " +
			rerecord.Advice(jvm, append(needs, protocol.Need{Event: "jdk.ExecutionSample"}, protocol.Need{Event: "jdk.NativeMethodSample"})...)
	case summary.Sampler == threadtime.ProfilerCPU && !samplesWaits && settings.Get("jdk.SocketRead", "enabled") != "true":
		return "This profiler sampled only running threads, so their waits for I/O, pools and queues are missing. Give async-profiler `--wall 50ms` too."
	case hidden != nil && summary.Sampler != threadtime.WallClock:
		return "Waits may be missing: " + strings.Join(hidden, ", ") + " had a high threshold or none was recorded. " + rerecord.Advice(jvm, needs...)
	case summary.Virtual:
		return "The JVM records no park of a virtual thread, so their waits for locks, pools and futures are missing, " +
			"and these times are lower bounds."
	case mostlySampled && t.samples < fewestSamples && summary.Sampler != threadtime.HotSpot:
		return t.fewSamples() + " Take a longer time."
	case mostlySampled && t.samples < fewestSamples:
		return t.fewSamples() + " Take a longer time, or sample more often. " + rerecord.Advice(jvm, finerSettings...)
	default:
		return ""
	}
}

func (t *table) fewSamples() string {
	return "Most of this rests on only " + units.Plural(t.samples, "sample") + ", so the shares are rough."
}
