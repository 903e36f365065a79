package tables

import (
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

var (
	// A collection's duration is not its pause: most of it can be concurrent.
	pauses      = source{events: jdk("GCPhasePause"), fallback: jdk("GarbageCollection")}
	collections = source{events: jdk("GarbageCollection")}
	// async-profiler reads the heap once a second, and calls that "After GC".
	heapSummaries = source{events: jdk("GCHeapSummary"), only: jdk("GarbageCollection")}
	heapReadings  = source{events: jdk("GCHeapSummary GCHeapMemoryUsage")}
	heapLimits    = source{events: jdk("GCHeapConfiguration"), keep: protocol.Latest}
	metaspace     = source{events: jdk("MetaspaceSummary")}
	residentSize  = source{events: jdk("ResidentSetSize")}
	stalls        = source{events: jdk("ZAllocationStall"), threaded: true}
	allocations   = source{
		events:  jdk("ObjectAllocationSample ObjectAllocationInNewTLAB ObjectAllocationOutsideTLAB"),
		profile: "alloc", weighed: true, estimated: true, threaded: true,
	}
)

const (
	allocated      = "Allocated: sum([weight]); Share: sum([weight])%; Rate: sum([weight])/s; Samples: count"
	allocationNote = "Estimated from samples as in the flame graph, without any that can hold bytes from before the recording"
	// site names the application's line, and what it called there.
	site      = "Site: " + sitePath + "; Calls into: stackTrace.call"
	durations = "Count: count; Total: sum(duration); Mean: mean(duration); P95: p95(duration); Longest: max(duration)"
)

var memory = page{
	id: "memory", note: "A pause is time that all threads stood still: concurrent work is not counted",
	figures: []figure{
		{
			label: "Total pause", source: pauses, value: measure("sum(sumOfPauses|duration)"), note: "# of the time",
			detail: measure("sum(sumOfPauses|duration)/s"),
		},
		{
			label: "Longest pause", source: pauses, value: measure("max(longestPause|duration)"), note: "median #",
			detail: measure("p50(longestPause|duration)"),
		},
		{
			label: "Collections", source: collections, value: measure("count"), note: "# full",
			detail: measure("count if " + javaheap.FullCollections),
		},
		{label: "Allocation stalls", source: stalls, value: measure("sum(duration)"), note: "longest #", detail: measure("max(duration)")},
		{label: "Allocation", source: allocations, value: measure("sum([weight])/s"), note: "# in all", detail: measure("sum([weight])")},
		{
			label: "Heap after GC", source: heapSummaries, value: measure(`last(heapUsed) if when = "After GC"`), note: "peak before GC #",
			detail: measure("max(heapUsed)"),
		},
		{
			label: "Heap limit", source: heapLimits, value: measure("last(maxSize)"), note: "initially #",
			detail: measure("last(initialSize)"),
		},
		{label: "Resident", source: residentSize, value: measure("last(size)"), note: "peak #", detail: measure("max(peak)")},
	},
	charts: []*chart{
		{id: "heap", title: "Heap", series: []series{
			{
				label: "Used", source: heapReadings, value: measure("max(heapUsed|used)"), low: measure("min(heapUsed|used)"),
				shape: protocol.AreaSeries, tone: protocol.Teal,
			},
			{
				label: "After GC", source: heapSummaries, value: measure(`min(heapUsed) if when = "After GC"`), shape: protocol.DotSeries,
				tone: protocol.Purple,
			},
			{
				label: "Committed", source: heapReadings, value: measure("max(heapSpace.committedSize|committed)"),
				low: measure(lastCommitted), tone: protocol.Grey,
			},
		}},
		{id: "pauses", title: "GC pauses", series: []series{
			{
				label: "Longest pause", source: pauses, value: measure("max(longestPause|duration)"), shape: protocol.BarSeries,
				tone: protocol.Purple,
			},
			{label: "Allocation stall", source: stalls, value: measure("max(duration)"), shape: protocol.DotSeries, tone: protocol.Orange},
		}},
		{id: "allocation", title: "Allocation", coarse: true, series: []series{
			{
				label: "Estimated rate", source: allocations, value: measure("sum([weight])/s"), shape: protocol.BarSeries,
				tone: protocol.Teal,
			},
		}},
		{id: "metaspace", title: "Metaspace", series: []series{
			{label: "Used", source: metaspace, value: measure("max(metaspace.used)"), shape: protocol.AreaSeries, tone: protocol.Green},
			{label: "Committed", source: metaspace, value: measure("max(metaspace.committed)"), tone: protocol.Grey},
		}},
		{id: "process-memory", title: "Process memory", needs: jdk("ResidentSetSize NativeMemoryUsageTotal ContainerMemoryUsage"), series: []series{
			{label: "Resident", source: residentSize, value: measure("max(size)"), shape: protocol.AreaSeries},
			{
				label: "Heap committed", source: heapReadings, value: measure("max(heapSpace.committedSize|committed)"),
				low: measure(lastCommitted), tone: protocol.Teal,
			},
			{
				label: "All committed", source: source{events: jdk("NativeMemoryUsageTotal")}, value: measure("max(committed)"),
				tone: protocol.Orange,
			},
			{
				label: "Container", source: source{events: jdk("ContainerMemoryUsage")}, value: measure("max(memoryUsage)"),
				tone: protocol.Pink,
			},
			{
				label: "Limit", source: containerLimits, value: measure("last(memoryLimit) if memoryLimit > 0"),
				shape: protocol.LimitSeries, tone: protocol.Grey,
			},
		}},
	},
	blocks: []block{
		{tables: []*table{{
			id: "gc-pauses", title: "Pauses", source: pauses,
			columns: columns(
				`Count: count; Total: sum(sumOfPauses|duration); Shortest: min(longestPause|duration)`,
				`Median: p50(longestPause|duration); Mean: mean(sumOfPauses|duration); P90: p90(longestPause|duration)`,
				`P95: p95(longestPause|duration); P99: p99(longestPause|duration); P99.9: p99.9(longestPause|duration)`,
				`Longest: max(longestPause|duration)`,
			),
		}}},
		{title: "Collections", tables: []*table{
			{
				id: "gc-causes", title: "Collections by cause", tab: "By cause", source: collections, sort: "Paused",
				columns: columns(
					"Cause: cause; Collector: name; Count: count; Paused: sum(sumOfPauses); Longest pause: max(longestPause)",
					"Elapsed: sum(duration)",
				),
				note: "Elapsed time includes work that ran beside the application. A collection that touches the range counts whole",
			},
			{id: "gc", title: "Collections", tab: "All", source: collections, fill: listCollections},
			{
				id: "blocked-by-system-gc", title: "Threads blocked by System.gc()", tab: "System.gc()",
				source: source{events: jdk("SystemGC"), where: "invokedConcurrent = false", threaded: true}, each: true, sort: "Duration",
				limit: 200, none: "Every call ran concurrently.",
				columns: columns("Start: startTime", site, "Thread: eventThread; Duration: duration"),
			},
			{
				id: "allocation-stalls", title: "Allocation stalls", tab: "Stalls", source: stalls, sort: "Total",
				columns: columns("Thread: eventThread", durations),
			},
		}},
		{title: "Inside collections", tables: []*table{
			{
				id: "gc-pause-phases", title: "Pause phases", tab: "Pause phases", sort: "Total",
				source:  source{events: jdk("GCPhasePause GCPhasePauseLevel1 GCPhasePauseLevel2 GCPhasePauseLevel3 GCPhasePauseLevel4")},
				columns: columns("Phase: name; Level: eventType", durations), note: "Each level subdivides the one above it",
			},
			{
				id: "gc-concurrent-phases", title: "Concurrent phases", tab: "Concurrent phases",
				source: source{events: jdk("GCPhaseConcurrent GCPhaseConcurrentLevel1")}, sort: "Total",
				columns: columns("Phase: name; Level: eventType", durations), note: "The application ran during these",
			},
			{
				id: "gc-parallel-phases", title: "Parallel phases", tab: "Parallel phases", source: source{events: jdk("GCPhaseParallel")},
				sort:    "Total",
				columns: columns("Phase: name", durations), note: "Each of the collector's workers counts apart",
			},
			{
				id: "gc-references", title: "References found by each collection", tab: "References",
				source: source{events: jdk("GCReferenceStatistics")}, sort: "GC ID", rising: true,
				columns: columns(
					"GC ID: gcId; Time: min(startTime)",
					`Soft: sum(count) if type = "Soft reference"; Weak: sum(count) if type = "Weak reference"`,
					`Phantom: sum(count) if type = "Phantom reference"; Final: sum(count) if type = "Final reference"`, `Total: sum(count)`,
				),
			},
			{
				id: "gc-cpu-time", title: "CPU time of collections", tab: "CPU time", source: source{events: jdk("GCCPUTime")},
				columns: columns(
					"Count: count; User: sum(userTime); System: sum(systemTime); Wall clock: sum(realTime)",
					"First to last: difference(startTime)",
				),
			},
			{
				id: "finalizers", title: "Classes with finalizers", tab: "Finalizers",
				source:  source{events: jdk("FinalizerStatistics"), keep: protocol.LastBatch},
				columns: columns("Class: finalizableClass; Objects alive: last(objects); Finalizers run: last(totalFinalizersRun)"),
			},
		}},
		{title: "Allocation", tables: []*table{
			{
				id: "allocation-by-application-site", title: "Allocation by site", tab: "By site", source: allocations,
				columns: columns(site, allocated), note: allocationNote,
			},
			{
				id: "allocation-by-site", title: "Allocation by top frame", tab: "By top frame", source: allocations,
				columns: columns("Method: stackTrace.topFrame", allocated), mostlyFrom: true, note: allocationNote,
			},
			{
				id: "allocation-by-class", title: "Allocation by class", tab: "By class", source: allocations,
				columns: columns("Class: objectClass", allocated), note: allocationNote,
			},
			{
				id: "allocation-by-thread", title: "Allocation by thread", tab: "By thread", source: allocations,
				columns: columns("Thread: eventThread", allocated), note: allocationNote,
			},
			{
				id: "thread-allocation", title: "Allocation since each thread started", tab: "Thread counters",
				source: source{events: jdk("ThreadAllocationStatistics"), keep: protocol.Latest}, sort: "Allocated",
				columns: columns(
					"Thread: thread; ID: thread.javaThreadId; Allocated: last(allocated); Between readings: difference(allocated)",
				),
				note: "Counted by the JVM, and not estimated. A thread that ended between two readings is missing",
			},
			{
				id: "tlabs", title: "Thread-local allocation buffers", tab: "TLABs",
				source: source{events: jdk("ObjectAllocationInNewTLAB ObjectAllocationOutsideTLAB"), threaded: true}, sort: "Total",
				columns: columns(
					"Kind: eventType; Count: count; Smallest: min(tlabSize|allocationSize); Mean: mean(tlabSize|allocationSize)",
					"Largest: max(tlabSize|allocationSize); Total: sum(tlabSize|allocationSize)",
				),
				note: "Sizes are those of new buffers, and of the objects that fit none",
			},
			{
				id: "gc-allocation-trigger", title: "Allocations that started a collection", tab: "GC triggers",
				source:  source{events: jdk("AllocationRequiringGC"), threaded: true},
				columns: columns(site, "Count: count; Requested: sum(size)"),
			},
		}},
		{title: "Outside the heap", tables: []*table{
			{
				id: "native-memory-committed", title: "Committed native memory", tab: "Native memory",
				source: source{events: jdk("NativeMemoryUsage")}, sort: "Peak",
				columns: columns(
					"Use: type; First: first(committed); Mean: mean(committed); Last: last(committed); Peak: max(committed)",
					"Growth: difference(committed)",
				),
			},
			{
				id: "native-memory-reserved", title: "Reserved native memory", tab: "Reserved",
				source: source{events: jdk("NativeMemoryUsage")}, sort: "Peak",
				columns: columns(
					"Use: type; First: first(reserved); Mean: mean(reserved); Last: last(reserved); Peak: max(reserved)",
					"Growth: difference(reserved)",
				),
				note: "Address space, which takes no memory until it is committed",
			},
			{
				id: "direct-buffers", title: "Direct buffers", tab: "Direct buffers", source: source{events: jdk("DirectBufferStatistics")},
				columns: columns(
					"Buffers: last(count); In use: last(memoryUsed); Peak: max(memoryUsed); Growth: difference(memoryUsed)",
					"Limit: last(maxCapacity)",
				),
			},
		}},
	},
}

// lastCommitted lets a line drop where a collection shrank the heap, and not slope down to the next reading.
const lastCommitted = "last(heapSpace.committedSize|committed)"
