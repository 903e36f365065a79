// Package profile turns events with stacks into call trees.
//
// A kind says which events count and what each weighs (kinds.go). Gathering sums
// those weights per distinct stack (gather.go). Only then are the stacks walked,
// each frame once, into a tree of symbols (insert.go), which transforms reshape
// (transform.go). Flame graphs, tables and exports all read that tree.
package profile

import "github.com/jfrscope/jfrscope/internal/protocol"

// A kind is one thing that a profile can measure.
type kind struct {
	id, label string
	unit      protocol.Unit
	noun      string // what one event is
	byField   bool   // a field that the user chose weighs it
	timeless  bool   // it describes one moment, so neither a range nor During narrows it
	ofThreads bool   // its weights are slices of thread time (time.go); its sources only say what those rest on
	measures  string
	enable    string
	leaf      string // what the sources' leaf fields hold

	// Families are separate estimates of the same thing. Each JVM uses the first
	// that it recorded, because their sum would count everything twice.
	families [][]source
}

// A source is one event type of a kind.
type source struct {
	event  string
	needs  string // another type, without whose events these mean nothing
	weight string // an integer field, byDuration, or empty to count events
	chosen bool   // the user picked the weight
	leaf   string
	rule   rule
	folds  bool // it can have millions of events that differ only in their weight
}

// byDuration weighs an event by the part of its duration that is selected.
const byDuration = "duration"

// A rule is what an event type needs beyond a weight. See rules.go.
type rule uint8

const (
	plain rule = iota
	cpuEngine
	wallEngine
	batched
	failedSamples
	notFirstSample
	tlabOrObject
	sizeTimesWeight
	errorsOnce
	uncountedErrors
	lastBatch
	neverFreed
)

func only(sources ...source) [][]source { return [][]source{sources} }

func sourcesOf(events ...string) (sources []source) {
	for _, event := range events {
		sources = append(sources, source{event: event})
	}
	return sources
}

const cpuByProfiler = "Where threads were on a processor, in Java and in native code. Time spent waiting is left out."

var kinds = []kind{
	{
		id: "cpu", label: "CPU", unit: protocol.Count, noun: "sample",
		measures: "Where threads were running. Only Java code is sampled, a few threads at a time: read shares, not CPU time.",
		enable:   "Enable jdk.ExecutionSample, or record with settings=profile.",
		families: [][]source{{{event: "datadog.ExecutionSample", weight: "weight"}}, {{event: "jdk.ExecutionSample", rule: cpuEngine}}},
	},
	{
		id: "time", label: "Time", unit: protocol.Duration, noun: "slice", leaf: "peer, path or lock", ofThreads: true,
		measures: "What working threads did, running or waiting, summed over threads.",
		enable:   "Enable jdk.ExecutionSample and the events of waits, as settings=profile does.",
		families: only(sourcesOf(
			"jdk.ExecutionSample", "jdk.NativeMethodSample", "jdk.CPUTimeSample", "profiler.WallClockSample",
			"datadog.ExecutionSample", "datadog.MethodSample", "jdk.JavaMonitorEnter", "jdk.ThreadPark", "jdk.JavaMonitorWait",
			"jdk.ThreadSleep", "jdk.SocketRead", "jdk.SocketWrite", "jdk.FileRead", "jdk.FileWrite", "jdk.FileForce",
			"jdk.ZAllocationStall", "jdk.VirtualThreadPinned", "jdk.ThreadDump")...),
	},
	{
		id: "cputime", label: "CPU time", unit: protocol.Duration, noun: "sample",
		measures: "CPU time of Java threads, in Java and in native code. Lost samples are left out.",
		enable:   "On JDK 25 or later on Linux, record with jdk.CPUTimeSample#enabled=true.",
		families: only(source{event: "jdk.CPUTimeSample", weight: "samplingPeriod", rule: failedSamples}),
	},
	{
		id: "wall", label: "Wall clock", unit: protocol.Count, noun: "sample",
		measures: "Where threads were, running or not. Idle threads weigh as much as busy ones, so select the threads that matter.",
		enable:   "Record with async-profiler's -e wall, or Datadog's wall-clock profiler.",
		families: [][]source{
			{{event: "datadog.MethodSample", weight: "weight"}},
			{{event: "profiler.WallClockSample", weight: "samples", rule: batched}, {event: "jdk.ExecutionSample", rule: wallEngine}},
		},
	},
	{
		id: "alloc", label: "Allocation", unit: protocol.Bytes, noun: "sample", leaf: "allocated class",
		measures: "Bytes allocated on the heap, estimated from samples. It says nothing about how long they lived.",
		enable:   "Enable jdk.ObjectAllocationSample (JDK 16 or later) or jdk.ObjectAllocationInNewTLAB, or record with settings=profile.",
		families: [][]source{
			{{event: "jdk.ObjectAllocationSample", weight: "weight", leaf: "objectClass", rule: notFirstSample}},
			{
				{event: "jdk.ObjectAllocationInNewTLAB", weight: "tlabSize", leaf: "objectClass", rule: tlabOrObject, folds: true},
				{event: "jdk.ObjectAllocationOutsideTLAB", weight: "allocationSize", leaf: "objectClass", folds: true},
			},
			{{event: "datadog.ObjectSample", weight: "size", leaf: "objectClass", rule: sizeTimesWeight}},
		},
	},
	{
		id: "native", label: "Native code", unit: protocol.Count, noun: "sample",
		measures: "Threads inside native methods, busy or blocked: one that waits in accept or epoll counts too. One thread is sampled at a time.",
		enable:   "Enable jdk.NativeMethodSample.",
		families: only(source{event: "jdk.NativeMethodSample"}),
	},
	{
		id: "malloc", label: "Native memory", unit: protocol.Bytes, noun: "allocation",
		measures: "Bytes from malloc and its kin, freed since or not. Datadog's samples are scaled up; async-profiler's are a lower bound.",
		enable:   "Record with async-profiler's --nativemem.",
		families: only(source{event: "profiler.Malloc", weight: "size", rule: sizeTimesWeight}),
	},
	{
		id: "unfreed", label: "Unfreed native memory", unit: protocol.Bytes, noun: "allocation",
		measures: "Bytes from the sampled calls to malloc that were not freed by the end of the recording. It is a lower bound.",
		enable:   "Record with async-profiler's --nativemem, and without --nofree.",
		families: only(source{event: "profiler.Malloc", needs: "profiler.Free", weight: "size", rule: neverFreed}),
	},
	{
		id: "lock", label: "Monitor contention", unit: protocol.Duration, noun: "wait", leaf: "monitor class",
		measures: "Time spent waiting to enter synchronized code. Waits under the threshold, and any that never ended, are left out.",
		enable:   "Enable jdk.JavaMonitorEnter, or lower its threshold. With no events, no thread may have waited that long.",
		families: only(source{event: "jdk.JavaMonitorEnter", weight: byDuration, leaf: "monitorClass"}),
	},
	{
		id: "park", label: "Parking", unit: protocol.Duration, noun: "park", leaf: "class parked on",
		measures: "Time parked: on java.util.concurrent locks, but also in idle pools. Parks under the threshold are left out.",
		enable:   "Enable jdk.ThreadPark, or lower its threshold.",
		families: only(source{event: "jdk.ThreadPark", weight: byDuration, leaf: "parkedClass"}),
	},
	{
		id: "wait", label: "Waiting", unit: protocol.Duration, noun: "wait", leaf: "monitor class",
		measures: "Time in Object.wait, which is mostly idling. Waits under the threshold are left out.",
		enable:   "Enable jdk.JavaMonitorWait, or lower its threshold.",
		families: only(source{event: "jdk.JavaMonitorWait", weight: byDuration, leaf: "monitorClass"}),
	},
	{
		id: "file", label: "File I/O", unit: protocol.Duration, noun: "call", leaf: "path",
		measures: "Time in file reads, writes and forces. Calls under the threshold or over the throttle are left out.",
		enable:   "Enable jdk.FileRead, jdk.FileWrite and jdk.FileForce, or lower their thresholds.",
		families: only(
			source{event: "jdk.FileRead", weight: byDuration, leaf: "path"},
			source{event: "jdk.FileWrite", weight: byDuration, leaf: "path"},
			source{event: "jdk.FileForce", weight: byDuration, leaf: "path"},
		),
	},
	{
		id: "socket", label: "Socket I/O", unit: protocol.Duration, noun: "call", leaf: "address",
		measures: "Time in socket reads and writes, mostly spent waiting for the peer. Calls under the threshold or over the throttle are left out.",
		enable:   "Enable jdk.SocketRead and jdk.SocketWrite, or lower their thresholds.",
		families: only(
			source{event: "jdk.SocketRead", weight: byDuration, leaf: "address"},
			source{event: "jdk.SocketWrite", weight: byDuration, leaf: "address"},
		),
	},
	{
		id: "exceptions", label: "Exceptions", unit: protocol.Count, noun: "throwable", leaf: "exception class",
		measures: "Where exceptions and errors were created, each counted once. Rethrows, and those over the throttle, are left out.",
		enable:   "Enable jdk.JavaExceptionThrow.",
		families: [][]source{
			{{event: exceptionThrow, leaf: "thrownClass", rule: errorsOnce}, {event: errorThrow, leaf: "thrownClass", rule: uncountedErrors}},
			{{event: "datadog.ExceptionSample", leaf: "type"}},
		},
	},
	{
		id: "safepoint", label: "Safepoint latency", unit: protocol.Duration, noun: "sample",
		measures: "How long sampled threads took to reach their next safepoint poll. It is not a pause.",
		enable:   "On JDK 25 or later, record with jdk.SafepointLatency#enabled=true.",
		families: only(source{event: "jdk.SafepointLatency", weight: byDuration}),
	},
	{
		id: "trace", label: "Method traces", unit: protocol.Duration, noun: "call", leaf: "traced method",
		measures: "Time in traced methods, by who called them. A traced call inside another counts in both.",
		enable:   "On JDK 25 or later, record with method-trace=com.example.Class::method.",
		families: only(source{event: "jdk.MethodTrace", weight: byDuration, leaf: "method"}),
	},
	{
		id: "leak", label: "Leak candidates", unit: protocol.Count, noun: "object", leaf: "object's class", timeless: true,
		measures: "Where the sampled objects that were still alive at the last dump had been allocated. No range narrows it.",
		enable:   "Enable jdk.OldObjectSample with stack traces, or record with settings=profile.",
		families: [][]source{
			{{event: "jdk.OldObjectSample", leaf: "object", rule: lastBatch}},
			{{event: "datadog.HeapLiveObject", leaf: "objectClass", rule: lastBatch}},
			{{event: "profiler.LiveObject", leaf: "objectClass", rule: lastBatch}},
		},
	},
}
