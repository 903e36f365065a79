// Package jvm shows the views that explain the JVM. Each is a page of panels, and
// package tables says which.
package jvm

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/regressions"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// The views.
var (
	Memory = entry("memory", "Memory and GC", `GarbageCollection GCHeapSummary GCPhasePause ResidentSetSize
		ObjectAllocationSample ObjectAllocationInNewTLAB ObjectAllocationOutsideTLAB datadog.ObjectSample`)
	Leaks = entry("leaks", "Leaks", "GarbageCollection OldObjectSample ObjectCountAfterGC datadog.HeapLiveObject profiler.LiveObject")
	IO    = entry("io", "I/O", "FileRead FileWrite FileForce SocketRead SocketWrite NetworkUtilization")
	Locks = entry("locks", "Locks and threads", `JavaMonitorEnter JavaMonitorWait ThreadPark ThreadCPULoad ThreadStart ThreadDump
		JavaThreadStatistics VirtualThreadPinned`)
	Exceptions = entry("exceptions", "Exceptions", "JavaExceptionThrow JavaErrorThrow ExceptionStatistics datadog.ExceptionSample")
	VM         = entry("vm", "JIT and VM", `Compilation CompilerStatistics Deoptimization ClassLoad ClassLoadingStatistics
		ExecuteVMOperation SafepointBegin`)
	Environment = entry("environment", "Environment", "JVMInformation OSInformation BooleanFlag InitialSystemProperty ActiveSetting")
	Changes     = app.Entry{ID: "changes", Title: "What changed", Group: app.Comparison, NeedsBaseline: true, New: newChanges}
)

// entry declares a view that has data if the recording has one of the event types. The JDK's need no "jdk." in front.
func entry(id, title, types string) app.Entry {
	names := strings.Fields(types)
	for i, name := range names {
		if !strings.Contains(name, ".") {
			names[i] = "jdk." + name
		}
	}
	return app.Entry{
		ID: id, Title: title, Group: app.JVM, New: newPage(id),
		HasData: func(r *protocol.Recording) bool { return r.Count(names...) > 0 },
	}
}

// newChanges puts the ranked causes above the tables that compare the two recordings.
func newChanges(a *app.App) app.View {
	p, causes := newPage("changes")(a).(*page), new(regressions.List)
	p.lead = func() *ui.Node { return causes.AgainstBaseline(a) }
	return p
}
