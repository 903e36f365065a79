package legacy

import (
	"strings"
	"unicode"
)

// isJDKs reports whether an event is the JVM's or the class library's own.
func (e *eventType) isJDKs() bool {
	producer, ok := strings.CutPrefix(e.producer, "http://www.oracle.com/hotspot/")
	return ok && (producer == "jvm/" || producer == "jdk/" || producer == "jfr-info/")
}

// eventNames has the events whose modern name is not the end of their path in
// CamelCase, as a path and a name on each line.
const eventNames = `
java/exception_throw JavaExceptionThrow
java/error_throw JavaErrorThrow
java/monitor_enter JavaMonitorEnter
java/monitor_wait JavaMonitorWait
java/object_alloc_in_new_TLAB ObjectAllocationInNewTLAB
java/object_alloc_outside_TLAB ObjectAllocationOutsideTLAB
java/old_object OldObjectSample
java/statistics/class_loading ClassLoadingStatistics
java/statistics/thread_allocation ThreadAllocationStatistics
java/statistics/threads JavaThreadStatistics
java/statistics/throwables ExceptionStatistics
os/information OSInformation
os/processor/context_switch_rate ThreadContextSwitchRate
os/processor/cpu_information CPUInformation
os/processor/cpu_load CPULoad
os/processor/cpu_tsc CPUTimeStampCounter
recordings/recording ActiveRecording
recordings/recording_setting ActiveSetting
vm/class/load ClassLoad
vm/class/unload ClassUnload
vm/code_cache/config CodeCacheConfiguration
vm/code_cache/full CodeCacheFull
vm/code_cache/stats CodeCacheStatistics
vm/code_sweeper/clean CleanCodeCache
vm/code_sweeper/config CodeSweeperConfiguration
vm/code_sweeper/stats CodeSweeperStatistics
vm/code_sweeper/sweep SweepCodeCache
vm/compiler/config CompilerConfiguration
vm/compiler/failure CompilationFailure
vm/compiler/phase CompilerPhase
vm/compiler/stats CompilerStatistics
vm/gc/collector/parold_garbage_collection ParallelOldGarbageCollection
vm/gc/configuration/gc GCConfiguration
vm/gc/configuration/heap GCHeapConfiguration
vm/gc/configuration/survivor GCSurvivorConfiguration
vm/gc/configuration/tlab GCTLABConfiguration
vm/gc/configuration/young_generation YoungGenerationConfiguration
vm/gc/detailed/allocation_requiring_gc AllocationRequiringGC
vm/gc/detailed/evacuation_info EvacuationInformation
vm/gc/detailed/object_count_after_gc ObjectCountAfterGC
vm/gc/heap/ps_summary PSHeapSummary
vm/gc/heap/summary GCHeapSummary
vm/gc/metaspace/allocation_failure MetaspaceAllocationFailure
vm/gc/metaspace/chunk_free_list_summary MetaspaceChunkFreeListSummary
vm/gc/metaspace/gc_threshold MetaspaceGCThreshold
vm/gc/metaspace/out_of_memory MetaspaceOOM
vm/gc/reference/statistics GCReferenceStatistics
vm/info JVMInformation
vm/prof/execution_sampling_info ExecutionSampling
vm/runtime/execute_vm_operation ExecuteVMOperation
`

// fieldNames renames a field of one modern type, or of all.
const fieldNames = `
jdk.ActiveRecording.duration recordingDuration
jdk.ActiveRecording.startTime recordingStart
jdk.EvacuationFailed.data evacuationFailed
jdk.PromotionFailed.data promotionFailed
jdk.ThreadPark.klass parkedClass
jdk.types.FrameType.desc description
jdk.types.Method.class type
jdk.types.Symbol.utf8 string
allocRegionsUsedAfter allocationRegionsUsedAfter
allocRegionsUsedBefore allocationRegionsUsedBefore
bci bytecodeIndex
class objectClass
compileID compileId
failure failureMessage
javalangthread thread
klass monitorClass
line lineNumber
new_value newValue
old_value oldValue
signature descriptor
sweepIndex sweepId
`

// categories goes by the longest folder of a path that it lists.
const categories = `
java Java Application
java/statistics Java Application/Statistics
os Operating System
os/memory Operating System/Memory
os/processor Operating System/Processor
recordings Flight Recorder
vm Java Virtual Machine
vm/class Java Virtual Machine/Class Loading
vm/code_cache Java Virtual Machine/Code Cache
vm/code_sweeper Java Virtual Machine/Code Sweeper
vm/compiler Java Virtual Machine/Compiler
vm/flag Java Virtual Machine/Flag
vm/gc Java Virtual Machine/GC
vm/gc/collector Java Virtual Machine/GC/Collector
vm/gc/configuration Java Virtual Machine/GC/Configuration
vm/gc/detailed Java Virtual Machine/GC/Detailed
vm/gc/heap Java Virtual Machine/GC/Heap
vm/gc/metaspace Java Virtual Machine/GC/Metaspace
vm/gc/phases Java Virtual Machine/GC/Phases
vm/gc/reference Java Virtual Machine/GC/Reference
vm/prof Java Virtual Machine/Profiling
vm/runtime Java Virtual Machine/Runtime
`

// lookUp returns the rest of the line that starts with key, or "".
func lookUp(table, key string) string {
	_, rest, _ := strings.Cut(table, "\n"+key+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func splitPath(path string) (folder, last string) {
	slash := strings.LastIndexByte(path, '/')
	return path[:max(slash, 0)], path[slash+1:]
}

func (e *eventType) modernName() string {
	if !e.isJDKs() {
		return identifier(e.path)
	}
	if name := lookUp(eventNames, e.path); name != "" {
		return "jdk." + name
	}
	folder, last := splitPath(e.path)
	switch folder {
	case "vm/gc/phases":
		return "jdk.GCPhase" + camelCase(last)
	case "vm/flag":
		kind, changed, _ := strings.Cut(last, "_")
		if signed, isUnsigned := strings.CutPrefix(kind, "u"); isUnsigned {
			kind = "unsigned_" + signed
		}
		return "jdk." + camelCase(kind+"_flag_"+changed)
	}
	return "jdk." + camelCase(last)
}

func (e *eventType) category() []string {
	folder, _ := splitPath(e.path)
	for known := folder; known != "" && e.isJDKs(); known, _ = splitPath(known) {
		if category := lookUp(categories, known); category != "" {
			return strings.Split(category, "/")
		}
	}
	return strings.Split(folder, "/")
}

func (p *poolType) modernName() string {
	switch {
	case p.id == classPool:
		return "java.lang.Class"
	case p.id == stackPool:
		return "jdk.types.StackTrace"
	case p.name == "UTFConstant":
		return "jdk.types.Symbol"
	case p.name == "NARROW_OOP_MODE":
		return "jdk.types.NarrowOopMode"
	}
	return "jdk.types." + identifier(p.name)
}

// modernFieldName leaves the fields of an application's own events alone.
func modernFieldName(owner, name string) string {
	for _, key := range []string{owner + "." + name, name} {
		if modern := lookUp(fieldNames, key); modern != "" && strings.HasPrefix(owner, "jdk.") {
			return modern
		}
	}
	return name
}

func camelCase(words string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(identifier(words), "_") {
		first := min(1, len(word))
		name.WriteString(strings.ToUpper(word[:first]) + word[first:])
	}
	return name.String()
}

// identifier makes a name that the JDK accepts for a type.
func identifier(path string) string {
	name := strings.Map(func(r rune) rune {
		switch {
		case r == '/':
			return '.'
		case r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			return r
		}
		return '_'
	}, path[:min(len(path), maxNameSize)])
	if name == "" || !unicode.IsLetter(rune(name[0])) {
		return "_" + name
	}
	return name
}

const maxNameSize = 200
