package tables

import "github.com/jfrscope/jfrscope/internal/protocol"

var (
	compilerCounts   = source{events: jdk("CompilerStatistics")}
	compilations     = source{events: jdk("Compilation")}
	deoptimizations  = source{events: jdk("Deoptimization"), threaded: true}
	classCounts      = source{events: jdk("ClassLoadingStatistics")}
	operations       = source{events: jdk("ExecuteVMOperation")}
	stoppingOps      = source{events: jdk("ExecuteVMOperation"), where: "safepoint = true"}
	safepoints       = source{events: jdk("SafepointBegin")}
	safepointLatency = source{events: jdk("SafepointLatency"), profile: "safepoint", threaded: true}
)

var vm = page{
	id: "vm", note: "VM operations include the pauses of the collector",
	figures: []figure{
		{
			label: "Compilations", source: compilerCounts, value: measure("difference(compileCount)"), note: "taking #",
			detail: measure("difference(totalTimeSpent)"),
		},
		{label: "Deoptimisations", source: deoptimizations, value: measure("count"), note: "#", detail: measure("count/s")},
		{
			label: "Classes loaded", source: classCounts, value: measure("difference(loadedClassCount)"), note: "# since the JVM started",
			detail: measure("last(loadedClassCount)"),
		},
		{
			label: "Stopped for VM operations", source: stoppingOps, value: measure("sum(duration)"), note: "longest #",
			detail: measure("max(duration)"),
		},
		{
			label: "Reaching safepoints", source: safepoints, value: measure("sum(duration)"), note: "longest #",
			detail: measure("max(duration)"),
		},
		{
			label: "Safepoint latency, P99", source: safepointLatency, value: measure("p99(duration)"), note: "longest #",
			detail: measure("max(duration)"),
		},
	},
	charts: []*chart{
		{id: "compilation", title: "Compilation", series: []series{
			{label: "Methods compiled", source: compilerCounts, value: measure("difference(compileCount)/s"), shape: protocol.AreaSeries},
		}},
		{id: "deoptimization", title: "Deoptimisations", series: []series{
			{label: "Count", source: deoptimizations, value: measure("count"), shape: protocol.BarSeries, tone: protocol.Orange},
		}},
		{id: "classes", title: "Classes", series: []series{
			{
				label: "Loaded", source: classCounts, value: measure("max(loadedClassCount)"), shape: protocol.AreaSeries,
				tone: protocol.Green,
			},
			{label: "Unloaded", source: classCounts, value: measure("max(unloadedClassCount)"), tone: protocol.Grey},
		}},
		{id: "safepoint-pauses", title: "Safepoints", needs: jdk("ExecuteVMOperation SafepointBegin"), series: []series{
			{
				label: "Longest operation", source: stoppingOps, value: measure("max(duration)"), shape: protocol.BarSeries,
				tone: protocol.Purple,
			},
			{label: "Reaching it", source: safepoints, value: measure("max(duration)"), shape: protocol.DotSeries, tone: protocol.Orange},
		}},
	},
	blocks: []block{
		{title: "Safepoints", tables: []*table{
			{
				id: "vm-operations", title: "VM operations", tab: "VM operations", source: operations, sort: "Total",
				columns: columns("Operation: operation; Stops threads: safepoint", durations),
			},
			{
				id: "safepoints", title: "Slowest safepoints to reach", tab: "Slowest to reach", source: safepoints, each: true,
				sort: "Time to reach", limit: 200,
				columns: columns(
					"Start: startTime; Safepoint ID: safepointId; Threads: totalThreadCount; In JNI critical: jniCriticalThreadCount",
					"Time to reach: duration",
				),
			},
			{
				id: "safepoint-latency", title: "Safepoint latency", tab: "Latency", source: safepointLatency, sort: "Total",
				columns: columns("Method: stackTrace.topFrame", durations),
				note:    "How long a sampled thread took to reach its next poll. It is not a pause",
			},
		}},
		{title: "Compiler", tables: []*table{
			{
				id: "deoptimizations-by-reason", title: "Deoptimisations by reason", tab: "Deoptimisations", source: deoptimizations,
				columns: columns("Reason: reason; Count: count; Share: count%"),
			},
			{
				id: "deoptimizations-by-site", title: "Deoptimisations by site", tab: "By site", source: deoptimizations,
				columns: columns("Method: method; Line: lineNumber; Reason: reason; Action: action; Count: count"),
			},
			{
				id: "longest-compilations", title: "Longest compilations", tab: "Longest compilations", source: compilations, each: true,
				sort: "Duration", limit: 200,
				columns: columns(
					"Start: startTime; Method: method; Tier: compileLevel; On stack: isOsr; Code: codeSize; Duration: duration",
				),
			},
			{
				id: "compiler-statistics", title: "Compiler statistics", tab: "Statistics",
				source: source{events: jdk("CompilerStatistics"), keep: protocol.Latest}, fill: listFields, note: "Since the JVM started",
			},
			{
				id: "compiler-phases", title: "Compiler phases", tab: "Phases", source: source{events: jdk("CompilerPhase")}, sort: "Total",
				columns: columns("Phase: phase; Level: first(phaseLevel)", durations),
			},
			{
				id: "compilation-failures", title: "Compilation failures", tab: "Failures",
				source:  source{events: jdk("CompilationFailure")},
				columns: columns("Message: failureMessage; Count: count"),
			},
			{
				id: "code-cache", title: "Code cache", tab: "Code cache",
				source: source{events: jdk("CodeCacheStatistics"), keep: protocol.Latest},
				columns: columns(
					"Part: codeBlobType; Methods: last(methodCount); Entries: last(entryCount); Free: last(unallocatedCapacity)",
					"Least free: min(unallocatedCapacity); Times full: last(fullCount)",
				),
			},
		}},
		{title: "Classes", tables: []*table{
			{
				id: "class-loaders", title: "Class loaders", tab: "Loaders",
				source: source{events: jdk("ClassLoaderStatistics"), keep: protocol.Latest},
				columns: columns(
					"Loader: classLoader; Address: classLoaderData; Classes: last(classCount); Metaspace: last(chunkSize)",
					"Last seen: max(startTime)",
				),
				note: "Those without a name are the bootstrap loader and its hidden classes",
			},
			{
				id: "longest-class-loading", title: "Slowest class loads", tab: "Slowest loads",
				source: source{events: jdk("ClassLoad"), threaded: true}, each: true, sort: "Duration", limit: 200,
				columns: columns("Start: startTime; Class: loadedClass; Loader: definingClassLoader; Duration: duration"),
			},
			{
				id: "class-modifications", title: "Retransformations and redefinitions", tab: "Retransformations",
				source: source{events: jdk("RetransformClasses RedefineClasses")},
				each:   true, sort: "Duration",
				columns: columns(
					"Start: startTime; Operation: eventType; Requested by: stackTrace.site; Classes: classCount; Duration: duration",
				),
			},
			{
				id: "modules", title: "Modules", tab: "Modules", source: source{events: jdk("ModuleRequire"), keep: protocol.Latest},
				sort: "Module", rising: true,
				columns: columns("Module: source.name; Version: last(source.version); Requires: distinct(requiredModule.name)"),
			},
			{
				id: "redefined-classes", title: "Redefined classes", tab: "Redefined classes",
				source:  source{events: jdk("ClassRedefinition")},
				columns: columns("Class: redefinedClass; Times: count; Last: max(startTime)"),
			},
		}},
		{title: "Methods", tables: []*table{
			{
				id: "hot-methods", title: "Hot methods", tab: "Hot",
				source:  source{events: jdk("ExecutionSample"), profile: "cpu", weighed: true, threaded: true},
				columns: columns("Method: stackTrace.topFrame; Samples: sum([weight]); Share: sum([weight])%"),
				none:    "The recording has no CPU samples.",
			},
			{
				id: "cpu-time-hot-methods", title: "Hot methods by CPU time", tab: "By CPU time",
				source:  source{events: jdk("CPUTimeSample"), profile: "cputime", weighed: true, threaded: true},
				columns: columns("Method: stackTrace.topFrame; CPU time: sum([weight]); Share: sum([weight])%; Samples: count"),
			},
			{
				id: "method-timing", title: "Method timing", tab: "Timing",
				source: source{events: jdk("MethodTiming"), keep: protocol.Latest}, note: "Since timing began",
				columns: columns(
					"Method: method; Calls: last(invocations); Shortest: last(minimum); Mean: last(average); Longest: last(maximum)",
				),
			},
			{
				id: "method-traces", title: "Method traces", tab: "Traces",
				source: source{events: jdk("MethodTrace"), profile: "trace", threaded: true}, sort: "Total",
				columns: columns("Method: method", durations),
			},
			{
				id: "method-calls", title: "Callers of traced methods", tab: "Callers",
				source:  source{events: jdk("MethodTrace"), profile: "trace", threaded: true},
				columns: columns("Method: method; Caller: stackTrace.topFrame; Calls: count; Total: sum(duration)"),
			},
			{
				id: "native-methods", title: "Native methods", tab: "Native",
				source:  source{events: jdk("NativeMethodSample"), profile: "native", threaded: true},
				columns: columns("Method: stackTrace.topFrame; Samples: count; Share: count%"), mostlyFrom: true,
				note: "A thread that is blocked in native code counts as much as a busy one",
			},
			{
				id: "deprecated-methods-for-removal", title: "Calls of methods that are deprecated for removal", tab: "Deprecated",
				source: source{events: jdk("DeprecatedInvocation"), where: "forRemoval = true", keep: protocol.Latest}, sort: "Method",
				rising: true, none: "None of the deprecated methods that were called is marked for removal.",
				columns: columns("Method: method; Called from: stackTrace.leafFrame"),
			},
		}},
		{title: "Sampling", tables: []*table{
			{
				id: "sampling-quality", title: "Sampling quality", tab: "Quality",
				source: source{events: jdk("ExecutionSample NativeMethodSample CPUTimeSample CPUTimeSamplesLost"), threaded: true},
				columns: columns(
					"Sampler: eventType; Samples: count if lostSamples = missing; Truncated: count if stackTrace.truncated = true",
					`Interpreted: count if stackTrace.topFrameType = "Interpreted"`,
					"Failed: count if failed = true; Biased: count if biased = true; Lost: sum(lostSamples)",
				),
			},
			{
				id: "cpu-time-statistics", title: "Samples of CPU time", tab: "CPU time",
				source: source{events: jdk("CPUTimeSample CPUTimeSamplesLost"), threaded: true},
				columns: columns(
					"Successful: count if failed = false; Failed: count if failed = true; Biased: count if biased = true",
					"Samples: count(failed); Lost: sum(lostSamples)",
				),
			},
		}},
	},
}
