package rerecord

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// firstRelease has the events that JDK 8 lacks, as far as this project reads them. A
// release that got an event only in an update does not count as having it.
var firstRelease = map[int][]string{
	11: {"ModuleRequire", "ModuleExport"},
	14: {"Deoptimization"},
	15: {"DirectBufferStatistics", "HeapDump", "ProcessStart", "ZAllocationStall", "ClassRedefinition", "RedefineClasses", "RetransformClasses"},
	16: {"ObjectAllocationSample", "SyncOnValueBasedClass"},
	17: {
		"ContainerCPUThrottling", "ContainerCPUUsage", "ContainerConfiguration", "ContainerIOUsage", "ContainerMemoryUsage",
		"Deserialization", "GCLocker", "SystemGC",
	},
	18: {"FinalizerStatistics"},
	19: {"VirtualThreadEnd", "VirtualThreadPinned", "VirtualThreadStart", "VirtualThreadSubmitFailed"},
	20: {"GCCPUTime", "JITRestart", "NativeMemoryUsage", "NativeMemoryUsageTotal", "InitialSecurityProperty", "SecurityProviderService"},
	21: {"GCHeapMemoryPoolUsage", "GCHeapMemoryUsage", "JavaAgent", "NativeAgent", "ResidentSetSize"},
	22: {"CompilerQueueUtilization", "DeprecatedInvocation", "NativeLibraryLoad", "NativeLibraryUnload"},
	23: {"SerializationMisdeclaration", "SwapSpace"},
	25: {
		"CPUTimeSample", "CPUTimeSamplesLost", "JavaMonitorDeflate", "JavaMonitorNotify", "JavaMonitorStatistics",
		"MethodTiming", "MethodTrace", "SafepointLatency",
	},
}

// Since returns the first JDK that has an event type.
func Since(event string) int {
	for release, names := range firstRelease {
		if slices.Contains(names, strings.TrimPrefix(event, "jdk.")) {
			return release
		}
	}
	return oldest
}

// offInProfile has the starts of the names of the events that profile.jfc leaves off in every release.
var offInProfile = []string{
	"AllocationRequiringGC", "CPUTimeSample", "ClassDefine", "ClassUnload", "CompilerInlining", "Continuation", "Deserialization",
	"Flush", "G1HeapRegion", "GCPhasePauseLevel3", "GCPhasePauseLevel4", "JavaMonitorDeflate", "JavaMonitorInflate",
	"JavaMonitorNotify", "ObjectCount", "SafepointCleanup", "SafepointEnd", "SafepointLatency", "SafepointStateSynchronization",
	"SafepointWaitBlocked", "SecurityPro", "Shenandoah", "TLSHandshake", "VirtualThreadEnd", "VirtualThreadStart", "X509",
	"ZStatistics", "ZThreadPhase",
}

// isInProfile reports whether settings=profile is enough to enable an event.
func isInProfile(event string, release int) bool {
	name, isJDK := strings.CutPrefix(event, "jdk.")
	switch name {
	case "ClassLoad":
		return false
	case "JavaExceptionThrow":
		return release >= 25
	case "ObjectAllocationInNewTLAB", "ObjectAllocationOutsideTLAB":
		return release < 16
	}
	return isJDK && !slices.ContainsFunc(offInProfile, func(start string) bool { return strings.HasPrefix(name, start) })
}

// profilePeriods are the same in the profile.jfc of every release.
var profilePeriods = map[string]string{"jdk.ExecutionSample": "10 ms", "jdk.ClassLoadingStatistics": "1 s", "jdk.JavaThreadStatistics": "1 s"}

// isSetInProfile reports whether settings=profile gives a setting the value that is needed.
func isSetInProfile(need protocol.Need) bool {
	return need.Setting == "period" && profilePeriods[need.Event] == need.Value
}

// hasSetting reports whether a release knows a setting of an event that it has.
func hasSetting(event, setting string, release int) bool {
	return setting != "throttle" || event == "jdk.ObjectAllocationSample" || release >= 25
}
