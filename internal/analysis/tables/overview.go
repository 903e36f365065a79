package tables

import (
	"context"
	"math"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// overview has the panels that the Overview view lays out itself.
var overview = page{
	id: "key",
	figures: []figure{
		{label: "JVM CPU", source: cpuLoad, compute: meanCPU},
		{
			label: "Heap after GC", source: heapSummaries, value: measure(`last(heapUsed) if when = "After GC"`), note: "of # committed",
			detail: measure("last(heapSpace.committedSize)"),
		},
		{
			label: "GC pauses", source: pauses, value: measure("sum(sumOfPauses|duration)/s"), note: "longest #",
			detail: measure("max(longestPause|duration)"),
		},
		{label: "Allocation", source: allocations, value: measure("sum([weight])/s"), note: "# in all", detail: measure("sum([weight])")},
		{label: "Threads", source: threadCounts, value: measure("max(activeCount)"), note: "at most"},
		{
			label: "Blocked on monitors", source: monitors, value: measure("sum(duration)"), note: "longest #",
			detail: measure("max(duration)"),
		},
		{label: "Throwables", source: throwableCounts, value: measure("difference(throwables)/s"), note: "by the JVM's counter"},
	},
}

var (
	// The first reading has nothing to compare with, and is all zeros.
	cpuLoad         = source{events: jdk("CPULoad"), where: "machineTotal > 0"}
	containerLimits = source{events: jdk("ContainerConfiguration"), keep: protocol.Latest}

	cpuQuota       = newReading("A container's CPU quota", containerLimits, "last(cpuQuota)", "last(cpuSlicePeriod)")
	processorCount = newReading("The number of processors", source{events: jdk("CPUInformation"), keep: protocol.Latest}, "last(hwThreads)")
	meanLoads      = newReading("The mean CPU load", cpuLoad, "mean(jvmUser+jvmSystem)", "mean(machineTotal)")
)

var cpuChart = chart{
	id: "cpu", title: "CPU", top: 1, adjust: drawAgainstQuota, none: "The recording is too short for a reading.",
	series: []series{
		{label: "JVM", source: cpuLoad, value: measure("max(jvmUser+jvmSystem)"), shape: protocol.AreaSeries},
		{label: "Machine", source: cpuLoad, value: measure("max(machineTotal)"), tone: protocol.Grey},
	},
}

var throttling = series{
	label: "Throttled time", source: source{events: jdk("ContainerCPUThrottling")}, value: measure("difference(cpuThrottledTime)/s"),
	shape: protocol.DotSeries, tone: protocol.Orange,
}

// quota returns a container's share of processors, and what turns a fraction of the
// machine into a fraction of that share. Both are zero without a quota.
func (j *job) quota(ctx context.Context) (processors, scale float64, err error) {
	limits, err := j.read(ctx, cpuQuota)
	if err != nil {
		return 0, 0, err
	}
	machine, err := j.read(ctx, processorCount)
	if err != nil {
		return 0, 0, err
	}
	quota, period, all := limits[0].Float(), limits[1].Float(), machine[0].Float()
	if quota > 0 && period > 0 && quota/period < all {
		return quota / period, all * period / quota, nil
	}
	return 0, 0, nil
}

func quotaName(processors float64) string {
	return "a quota of " + strconv.FormatFloat(math.Round(processors*100)/100, 'f', -1, 64) + " CPU"
}

// drawAgainstQuota rescales the JVM's load, by which a JVM at its container's limit can look idle.
func drawAgainstQuota(ctx context.Context, j *job, panel *protocol.Panel) error {
	processors, scale, err := j.quota(ctx)
	if scale == 0 || len(panel.Series) == 0 {
		return err
	}
	for i := range panel.Series[0].Values {
		panel.Series[0].Values[i] *= scale
	}
	panel.Title = "CPU, of " + quotaName(processors)
	panel.Series = append(panel.Series[:1], protocol.PanelSeries{Label: "Quota", Shape: protocol.LimitSeries, Tone: protocol.Grey, Values: []float64{1}})
	return j.addSeries(ctx, &throttling, panel)
}

func meanCPU(ctx context.Context, j *job, f *protocol.KeyFigure) error {
	load, err := j.read(ctx, meanLoads)
	if err != nil {
		return err
	}
	f.Value, f.Unit, f.Note = load[0], protocol.Fraction, "machine "+units.Format(load[1], protocol.Fraction)
	processors, scale, err := j.quota(ctx)
	if scale > 0 {
		f.Value, f.Note = protocol.FloatValue(f.Value.Float()*scale), "of "+quotaName(processors)
	}
	return err
}
