package tables

import (
	"context"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

var (
	rate         = measure("count/s")
	shareOfTime  = measure("sum(duration)/s")
	medianLength = measure("p50(duration)")
	p99Length    = measure("p99(duration)")
)

var compared = []figure{
	{label: "JVM CPU, of the machine", source: cpuLoad, value: measure("mean(jvmUser+jvmSystem)")},
	{label: "JVM CPU, of the quota", source: cpuLoad, compute: shareOfQuota},
	{label: "Machine CPU", source: cpuLoad, value: measure("mean(machineTotal)")},
	{label: "Allocation", source: allocations, value: measure("sum([weight])/s")},
	{label: "Time in GC pauses", source: pauses, value: measure("sum(sumOfPauses|duration)/s")},
	{label: "Longest GC pause", source: pauses, value: measure("max(longestPause|duration)")},
	{label: "Collections", source: collections, value: rate},
	{label: "Heap after GC", source: heapSummaries, value: measure(`last(heapUsed) if when = "After GC"`)},
	{label: "Metaspace", source: metaspace, value: measure("last(metaspace.used)")},
	{label: "Peak resident size", source: residentSize, value: measure("max(size)")},
	{label: "Most live threads", source: threadCounts, value: measure("max(activeCount)")},
	{label: "Threads started", source: threadStarts, value: rate},
	{label: "Blocked on monitors, of one thread's time", source: monitors, value: shareOfTime},
	{label: "Parked on locks, of one thread's time", source: lockParks, value: shareOfTime},
	{label: "In file calls, of one thread's time", source: files, value: shareOfTime},
	{label: "In socket calls, of one thread's time", source: sockets, value: shareOfTime},
	{label: "Throwables", source: throwableCounts, value: measure("difference(throwables)/s")},
	{label: "Compilations", source: compilerCounts, value: measure("difference(compileCount)/s")},
	{label: "Deoptimisations", source: deoptimizations, value: rate},
}

// shareOfQuota is the Overview's figure in a container, and missing outside one.
func shareOfQuota(ctx context.Context, j *job, f *protocol.KeyFigure) error {
	f.Unit = protocol.Fraction
	if _, scale, err := j.quota(ctx); scale <= 0 {
		return err
	}
	return meanCPU(ctx, j, f)
}

func compareFigures(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	sides, err := j.sides()
	if err != nil {
		return err
	}
	panel.Columns = append(textColumns("Figure", "Baseline", "Now"), heading("Change", protocol.Fraction))
	panel.Columns[1].Varies, panel.Columns[2].Varies, panel.Columns[3].Signed = true, true, true
	before, now := protocol.IntValue(sides[0].span().Length()), protocol.IntValue(sides[1].span().Length())
	addRow(panel, protocol.RowLink{Unit: protocol.Duration}, protocol.TextValue("Length"), before, now, relativeChange(before, now))
	for _, f := range slices.Concat(applicationFigures(sides), compared) {
		if err := compareFigure(ctx, sides, &f, panel); err != nil {
			return err
		}
	}
	return nil
}

func relativeChange(before, now protocol.Value) protocol.Value {
	change := now.Float()/before.Float() - 1
	if math.IsInf(change, 0) {
		return protocol.Value{}
	}
	return protocol.FloatValue(change)
}

func compareFigure(ctx context.Context, sides [2]*job, f *figure, panel *protocol.Panel) error {
	if len(sides[0].types(&f.source))+len(sides[1].types(&f.source)) == 0 {
		return nil
	}
	link := protocol.RowLink{Types: sides[1].types(&f.source), Where: f.where}
	if len(link.Types) > 0 {
		link.Profile = f.profile
	}
	var values [2]protocol.Value
	var limits [2][]limit
	for i, side := range sides {
		shown, err := side.comparable(ctx, f)
		if err == nil && f.losesToLimits() {
			limits[i], err = side.limitsOf(ctx, f.events) // of all the types, whichever of them happened
		}
		if err != nil {
			return err
		}
		values[i], link.Unit = shown.Value, max(link.Unit, shown.Unit)
	}
	label, change := f.label, relativeChange(values[0], values[1])
	if values[0].IsNumber() && values[1].IsNumber() && !slices.Equal(limits[0], limits[1]) {
		label, change = label+" (thresholds or throttles differ)", protocol.Value{}
	}
	if values != [2]protocol.Value{} {
		addRow(panel, link, protocol.TextValue(label), values[0], values[1], change)
	}
	return nil
}

// comparable returns a figure also for a side without events. If their type was being recorded, its totals are zero.
func (j *job) comparable(ctx context.Context, f *figure) (shown protocol.KeyFigure, err error) {
	if len(j.types(&f.source)) > 0 {
		return j.figure(ctx, f)
	}
	settings, err := j.rec.Settings(ctx, j.selection)
	enabled := slices.ContainsFunc(f.events, func(name string) bool { return settings.Get(name, "enabled") == "true" })
	if enabled && f.value != nil && f.value.Op.IsTotal() && !f.estimated {
		shown.Value = protocol.IntValue(0)
	}
	return shown, err
}

// applicationFigures are the rate and latency of the application's own event types, if both sides have them.
func applicationFigures(sides [2]*job) (figures []figure) {
	const most = 12
	for i := range sides[1].rec.Info.Types {
		t := &sides[1].rec.Info.Types[i]
		s := source{events: []string{t.Name}}
		if !t.Custom || len(figures) >= most || sides[0].rec.Type(t.Name) == nil {
			continue
		}
		figures = append(figures, figure{label: t.Name, source: s, value: rate})
		if t.HasDuration {
			figures = append(figures,
				figure{label: t.Name + ", median", source: s, value: medianLength}, figure{label: t.Name + ", P99", source: s, value: p99Length})
		}
	}
	return figures
}
