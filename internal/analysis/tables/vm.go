package tables

import "github.com/jfrscope/jfrscope/internal/protocol"

var (
	compilerCounts   = source{events: "CompilerStatistics"}
	compilations     = source{events: "Compilation"}
	deoptimizations  = source{events: "Deoptimization", threaded: true}
	classCounts      = source{events: "ClassLoadingStatistics"}
	operations       = source{events: "ExecuteVMOperation"}
	stoppingOps      = source{events: "ExecuteVMOperation", where: "safepoint = true"}
	safepoints       = source{events: "SafepointBegin"}
	safepointLatency = source{events: "SafepointLatency", profile: "safepoint", threaded: true}
)

var vm = page{
	id: "vm", note: "VM operations include the pauses of the collector",
	figures: []figure{
		{label: "Compilations", source: compilerCounts, value: "difference(compileCount)", note: "taking #", detail: "difference(totalTimeSpent)"},
		{label: "Deoptimisations", source: deoptimizations, value: "count", note: "#", detail: "count/s"},
		{label: "Classes loaded", source: classCounts, value: "difference(loadedClassCount)", note: "# since the JVM started", detail: "last(loadedClassCount)"},
		{label: "Stopped for VM operations", source: stoppingOps, value: "sum(duration)", note: "longest #", detail: "max(duration)"},
		{label: "Reaching safepoints", source: safepoints, value: "sum(duration)", note: "longest #", detail: "max(duration)"},
		{label: "Safepoint latency, P99", source: safepointLatency, value: "p99(duration)", note: "longest #", detail: "max(duration)"},
	},
	charts: []*chart{
		{id: "compilation", title: "Compilation", series: []series{
			{label: "Methods compiled", source: compilerCounts, value: "difference(compileCount)/s", shape: protocol.AreaSeries},
		}},
		{id: "deoptimization", title: "Deoptimisations", series: []series{
			{label: "Count", source: deoptimizations, value: "count", shape: protocol.BarSeries, tone: protocol.Orange},
		}},
		{id: "classes", title: "Classes", series: []series{
			{label: "Loaded", source: classCounts, value: "max(loadedClassCount)", shape: protocol.AreaSeries, tone: protocol.Green},
			{label: "Unloaded", source: classCounts, value: "max(unloadedClassCount)", tone: protocol.Grey},
		}},
		{id: "safepoint-pauses", title: "Safepoints", needs: "ExecuteVMOperation SafepointBegin", series: []series{
			{label: "Longest operation", source: stoppingOps, value: "max(duration)", shape: protocol.BarSeries, tone: protocol.Purple},
			{label: "Reaching it", source: safepoints, value: "max(duration)", shape: protocol.DotSeries, tone: protocol.Orange},
		}},
	},
	blocks: []block{
		{title: "Safepoints", tables: []*table{
			{id: "vm-operations", title: "VM operations", tab: "VM operations", source: operations, sort: "Total", columns: "Operation: operation; Stops threads: safepoint; " + durations},
			{
				id: "safepoints", title: "Slowest safepoints to reach", tab: "Slowest to reach", source: safepoints, each: true, sort: "Time to reach", limit: 200,
				columns: "Start: startTime; Safepoint ID: safepointId; Threads: totalThreadCount; Time to reach: duration",
			},
			{
				id: "safepoint-latency", title: "Safepoint latency", tab: "Latency", source: safepointLatency, sort: "Total",
				columns: "Method: stackTrace.topFrame; " + durations, note: "How long a sampled thread took to reach its next poll. It is not a pause",
			},
		}},
		{title: "Compiler", tables: []*table{
			{id: "deoptimizations-by-reason", title: "Deoptimisations by reason", tab: "Deoptimisations", source: deoptimizations, columns: "Reason: reason; Count: count; Share: count%"},
			{
				id: "deoptimizations-by-site", title: "Deoptimisations by site", tab: "By site", source: deoptimizations,
				columns: "Method: method; Line: lineNumber; Reason: reason; Action: action; Count: count",
			},
			{
				id: "longest-compilations", title: "Longest compilations", tab: "Longest compilations", source: compilations, each: true, sort: "Duration", limit: 200,
				columns: "Start: startTime; Method: method; Tier: compileLevel; On stack: isOsr; Code: codeSize; Duration: duration",
			},
			{id: "compilation-failures", title: "Compilation failures", tab: "Failures", source: source{events: "CompilationFailure"}, columns: "Message: failureMessage; Count: count"},
			{
				id: "code-cache", title: "Code cache", tab: "Code cache", source: source{events: "CodeCacheStatistics", keep: protocol.Latest},
				columns: "Part: codeBlobType; Methods: last(methodCount); Entries: last(entryCount); Free: last(unallocatedCapacity); Least free: min(unallocatedCapacity); Times full: last(fullCount)",
			},
		}},
		{title: "Classes", tables: []*table{
			{
				id: "class-loaders", title: "Class loaders", tab: "Loaders", source: source{events: "ClassLoaderStatistics", keep: protocol.Latest},
				columns: "Loader: classLoader; Address: classLoaderData; Classes: last(classCount); Metaspace: last(chunkSize); Last seen: max(startTime)",
				note:    "Those without a name are the bootstrap loader and its hidden classes",
			},
			{
				id: "longest-class-loading", title: "Slowest class loads", tab: "Slowest loads", source: source{events: "ClassLoad", threaded: true}, each: true, sort: "Duration", limit: 200,
				columns: "Start: startTime; Class: loadedClass; Loader: definingClassLoader; Duration: duration",
			},
			{
				id: "class-modifications", title: "Retransformations and redefinitions", tab: "Retransformations", source: source{events: "RetransformClasses RedefineClasses"},
				each: true, sort: "Duration", columns: "Start: startTime; Operation: eventType; Requested by: stackTrace.appFrame; Classes: classCount; Duration: duration",
			},
			{id: "redefined-classes", title: "Redefined classes", tab: "Redefined classes", source: source{events: "ClassRedefinition"}, columns: "Class: redefinedClass; Times: count; Last: max(startTime)"},
		}},
		{title: "Methods", tables: []*table{
			{
				id: "hot-methods", title: "Hot methods", tab: "Hot", source: source{events: "ExecutionSample", profile: "cpu", weighed: true, threaded: true},
				columns: "Method: stackTrace.topFrame; Samples: sum([weight]); Share: sum([weight])%", none: "The recording has no CPU samples.",
			},
			{
				id: "cpu-time-hot-methods", title: "Hot methods by CPU time", tab: "By CPU time", source: source{events: "CPUTimeSample", profile: "cputime", weighed: true, threaded: true},
				columns: "Method: stackTrace.topFrame; CPU time: sum([weight]); Share: sum([weight])%; Samples: count",
			},
			{
				id: "method-timing", title: "Method timing", tab: "Timing", source: source{events: "MethodTiming", keep: protocol.Latest}, note: "Since timing began",
				columns: "Method: method; Calls: last(invocations); Shortest: last(minimum); Mean: last(average); Longest: last(maximum)",
			},
			{id: "method-traces", title: "Method traces", tab: "Traces", source: source{events: "MethodTrace", profile: "trace", threaded: true}, sort: "Total", columns: "Method: method; " + durations},
		}},
		{tables: []*table{{
			id: "sampling-quality", title: "Sampling quality", source: source{events: "ExecutionSample NativeMethodSample CPUTimeSample CPUTimeSamplesLost", threaded: true},
			columns: `Sampler: eventType; Samples: count if lostSamples = missing; Truncated: count if stackTrace.truncated = true;
				Interpreted: count if stackTrace.topFrameType = "Interpreted"; Failed: count if failed = true; Biased: count if biased = true; Lost: sum(lostSamples)`,
		}}},
	},
}
