package tables

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

var (
	// A collection's duration is not its pause: most of it can be concurrent.
	pauses      = source{events: "GCPhasePause, GarbageCollection"}
	collections = source{events: "GarbageCollection"}
	// async-profiler reads the heap once a second, and calls that "After GC".
	heapSummaries = source{events: "GCHeapSummary", only: "GarbageCollection"}
	heapReadings  = source{events: "GCHeapSummary GCHeapMemoryUsage"}
	heapLimits    = source{events: "GCHeapConfiguration", keep: protocol.Latest}
	metaspace     = source{events: "MetaspaceSummary"}
	residentSize  = source{events: "ResidentSetSize"}
	stalls        = source{events: "ZAllocationStall", threaded: true}
	allocations   = source{events: "ObjectAllocationSample", profile: "alloc", weighed: true, threaded: true}
)

const (
	allocated      = "Allocated: sum([weight]); Share: sum([weight])%; Rate: sum([weight])/s; Samples: count"
	allocationNote = "Estimated from samples as in the flame graph, without any that can hold bytes from before the recording"
	durations      = "Count: count; Total: sum(duration); Mean: mean(duration); P95: p95(duration); Longest: max(duration)"
)

var memory = page{
	id: "memory", note: "A pause is time that all threads stood still: concurrent work is not counted",
	figures: []figure{
		{label: "Total pause", source: pauses, value: "sum(sumOfPauses|duration)", note: "# of the time", detail: "sum(sumOfPauses|duration)/s"},
		{label: "Longest pause", source: pauses, value: "max(longestPause|duration)", note: "median #", detail: "p50(longestPause|duration)"},
		{label: "Collections", source: collections, value: "count", note: "# full", detail: "count if " + javaheap.FullCollections},
		{label: "Allocation stalls", source: stalls, value: "sum(duration)", note: "longest #", detail: "max(duration)"},
		{label: "Allocation", source: allocations, value: "sum([weight])/s", note: "# in all", detail: "sum([weight])"},
		{label: "Heap after GC", source: heapSummaries, value: `last(heapUsed) if when = "After GC"`, note: "peak before GC #", detail: "max(heapUsed)"},
		{label: "Heap limit", source: heapLimits, value: "last(maxSize)", note: "initially #", detail: "last(initialSize)"},
		{label: "Resident", source: residentSize, value: "last(size)", note: "peak #", detail: "max(peak)"},
	},
	charts: []*chart{
		{id: "heap", title: "Heap", series: []series{
			{label: "Used", source: heapReadings, value: "max(heapUsed|used)", low: "min(heapUsed|used)", shape: protocol.AreaSeries, tone: protocol.Teal},
			{label: "After GC", source: heapSummaries, value: `min(heapUsed) if when = "After GC"`, shape: protocol.DotSeries, tone: protocol.Purple},
			{label: "Committed", source: heapReadings, value: "max(heapSpace.committedSize|committed)", low: lastCommitted, tone: protocol.Grey},
		}},
		{id: "pauses", title: "GC pauses", series: []series{
			{label: "Longest pause", source: pauses, value: "max(longestPause|duration)", shape: protocol.BarSeries, tone: protocol.Purple},
			{label: "Allocation stall", source: stalls, value: "max(duration)", shape: protocol.DotSeries, tone: protocol.Orange},
		}},
		{id: "allocation", title: "Allocation", coarse: true, series: []series{
			{label: "Estimated rate", source: allocations, value: "sum([weight])/s", shape: protocol.BarSeries, tone: protocol.Teal},
		}},
		{id: "metaspace", title: "Metaspace", series: []series{
			{label: "Used", source: metaspace, value: "max(metaspace.used)", shape: protocol.AreaSeries, tone: protocol.Green},
			{label: "Committed", source: metaspace, value: "max(metaspace.committed)", tone: protocol.Grey},
		}},
		{id: "process-memory", title: "Process memory", needs: "ResidentSetSize NativeMemoryUsageTotal ContainerMemoryUsage", series: []series{
			{label: "Resident", source: residentSize, value: "max(size)", shape: protocol.AreaSeries},
			{label: "Heap committed", source: heapReadings, value: "max(heapSpace.committedSize|committed)", low: lastCommitted, tone: protocol.Teal},
			{label: "All committed", source: source{events: "NativeMemoryUsageTotal"}, value: "max(committed)", tone: protocol.Orange},
			{label: "Container", source: source{events: "ContainerMemoryUsage"}, value: "max(memoryUsage)", tone: protocol.Pink},
			{label: "Limit", source: containerLimits, value: "last(memoryLimit) if memoryLimit > 0", shape: protocol.LimitSeries, tone: protocol.Grey},
		}},
	},
	blocks: []block{
		{tables: []*table{{
			id: "gc-pauses", title: "Pauses", source: pauses,
			columns: `Count: count; Total: sum(sumOfPauses|duration); Shortest: min(longestPause|duration); Median: p50(longestPause|duration);
				Mean: mean(sumOfPauses|duration); P90: p90(longestPause|duration); P95: p95(longestPause|duration); P99: p99(longestPause|duration);
				P99.9: p99.9(longestPause|duration); Longest: max(longestPause|duration)`,
		}}},
		{title: "Collections", tables: []*table{
			{
				id: "gc-causes", title: "Collections by cause", tab: "By cause", source: collections, sort: "Paused",
				columns: "Cause: cause; Collector: name; Count: count; Paused: sum(sumOfPauses); Longest pause: max(longestPause); Elapsed: sum(duration)",
				note:    "Elapsed time includes work that ran beside the application. A collection that touches the range counts whole",
			},
			{id: "gc", title: "Collections", tab: "All", source: collections, fill: listCollections},
			{
				id: "gc-pause-phases", title: "Pause phases", tab: "Pause phases", sort: "Total",
				source:  source{events: "GCPhasePause GCPhasePauseLevel1 GCPhasePauseLevel2 GCPhasePauseLevel3 GCPhasePauseLevel4"},
				columns: "Phase: name; Level: eventType; " + durations, note: "Each level subdivides the one above it",
			},
			{
				id: "gc-concurrent-phases", title: "Concurrent phases", tab: "Concurrent phases", source: source{events: "GCPhaseConcurrent"}, sort: "Total",
				columns: "Phase: name; " + durations, note: "The application ran during these",
			},
			{id: "allocation-stalls", title: "Allocation stalls", tab: "Stalls", source: stalls, sort: "Total", columns: "Thread: eventThread; " + durations},
		}},
		{title: "Allocation", tables: []*table{
			{id: "allocation-by-site", title: "Allocation by site", tab: "By site", source: allocations, columns: "Method: stackTrace.topFrame; " + allocated, note: allocationNote},
			{
				id: "allocation-by-application-site", title: "Allocation by application method", tab: "By application method", source: allocations,
				columns: "Method: stackTrace.appFrame; " + allocated, note: allocationNote,
			},
			{id: "allocation-by-class", title: "Allocation by class", tab: "By class", source: allocations, columns: "Class: objectClass; " + allocated, note: allocationNote},
			{id: "allocation-by-thread", title: "Allocation by thread", tab: "By thread", source: allocations, columns: "Thread: eventThread; " + allocated, note: allocationNote},
		}},
		{title: "Outside the heap", tables: []*table{
			{
				id: "native-memory-committed", title: "Committed native memory", tab: "Native memory", source: source{events: "NativeMemoryUsage"}, sort: "Peak",
				columns: "Use: type; First: first(committed); Mean: mean(committed); Last: last(committed); Peak: max(committed); Growth: difference(committed)",
			},
			{
				id: "direct-buffers", title: "Direct buffers", tab: "Direct buffers", source: source{events: "DirectBufferStatistics"},
				columns: "Buffers: last(count); In use: last(memoryUsed); Peak: max(memoryUsed); Growth: difference(memoryUsed); Limit: last(maxCapacity)",
			},
		}},
	},
}

func listCollections(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	all, err := javaheap.Collections(ctx, j.rec, j.selection)
	if j.maxRows > 0 && len(all) > j.maxRows {
		panel.Notes = []string{"those with the longest pauses, of " + units.Count(int64(len(all)))}
		slices.SortFunc(all, func(a, b javaheap.Collection) int { return cmp.Compare(b.LongestPause, a.LongestPause) })
		all = all[:j.maxRows]
		slices.SortFunc(all, func(a, b javaheap.Collection) int { return cmp.Compare(a.Start, b.Start) })
	}
	panel.Columns = slices.Concat([]protocol.PanelColumn{column("Start", protocol.Instant)}, textColumns("GC ID", "Collector", "Cause"), []protocol.PanelColumn{
		column("Heap before", protocol.Bytes), column("Heap after", protocol.Bytes), column("Elapsed", protocol.Duration),
		column("Paused", protocol.Duration), column("Longest pause", protocol.Duration),
	})
	panel.Columns[len(panel.Columns)-1].Bar = true
	for i := range all {
		c := &all[i]
		id := protocol.IntValue(c.ID)
		lead := protocol.RowLead{Type: "jdk.GarbageCollection", Where: protocol.Equals(protocol.Column{Name: "gcId"}, id), Span: protocol.Range{From: c.Start, To: c.End + 1}}
		addRow(panel, lead, protocol.IntValue(c.Start), id, protocol.TextValue(c.Name), protocol.TextValue(c.Cause), c.Before, c.After,
			protocol.IntValue(c.End-c.Start), protocol.IntValue(c.Paused), protocol.IntValue(c.LongestPause))
	}
	return err
}

// lastCommitted lets a line drop where a collection shrank the heap, and not slope down to the next reading.
const lastCommitted = "last(heapSpace.committedSize|committed)"
