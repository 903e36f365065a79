// Package jvm shows the views that explain the JVM. Each is a page of panels, and
// package tables says which.
package jvm

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
)

// The views.
var (
	Memory      = entry("memory", "Memory and GC", "GarbageCollection GCHeapSummary GCPhasePause ResidentSetSize ObjectAllocationSample ObjectAllocationInNewTLAB ObjectAllocationOutsideTLAB")
	Leaks       = entry("leaks", "Leaks", "GarbageCollection OldObjectSample ObjectCountAfterGC")
	IO          = entry("io", "I/O", "FileRead FileWrite FileForce SocketRead SocketWrite NetworkUtilization")
	Locks       = entry("locks", "Locks and threads", "JavaMonitorEnter JavaMonitorWait ThreadPark ThreadCPULoad ThreadStart ThreadDump JavaThreadStatistics VirtualThreadPinned")
	Exceptions  = entry("exceptions", "Exceptions", "JavaExceptionThrow JavaErrorThrow ExceptionStatistics")
	VM          = entry("vm", "JIT and VM", "Compilation CompilerStatistics Deoptimization ClassLoad ClassLoadingStatistics ExecuteVMOperation SafepointBegin")
	Environment = entry("environment", "Environment", "JVMInformation OSInformation BooleanFlag InitialSystemProperty ActiveSetting")
	Changes     = app.Entry{ID: "changes", Title: "What changed", Group: app.Comparison, NeedsBaseline: true, New: newPage("changes")}
)

// entry declares a view that has data if the recording has one of the JDK's event types.
func entry(id, title, types string) app.Entry {
	names := strings.Fields("jdk." + strings.ReplaceAll(types, " ", " jdk."))
	return app.Entry{
		ID: id, Title: title, Group: app.JVM, New: newPage(id),
		HasData: func(r *protocol.Recording) bool { return r.Count(names...) > 0 },
	}
}
