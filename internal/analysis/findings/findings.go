// Package findings tells what is wrong in a recording. Each rule is a function in
// a file named after it, and docs/findings.md gives their thresholds. A false
// alarm costs more than a miss: a rule that is unsure reports information.
package findings

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// rules is in the order of rank among findings of one severity: causes before their symptoms.
var rules = []struct {
	id, title string
	check     func(*probe) outcome
}{
	{"deadlock", "Deadlocks", deadlock},
	{"late-start-recompilation", "Recompilation caused by the recorder", lateStartRecompilation},
	{"metaspace", "Metaspace", metaspace},
	{"code-cache-full", "Code cache", codeCacheFull},
	{"container-throttling", "Container CPU throttling", containerThrottling},
	{"gc-overhead", "Time lost to GC pauses", gcOverhead},
	{"allocation-stall", "Allocation stalls", allocationStall},
	{"lock-contention", "Lock contention", lockContention},
	{"heap-growth", "Heap growth", heapGrowth},
	{"full-gc", "Full collections", fullGC},
	{"explicit-gc", "Calls to System.gc()", explicitGC},
	{"humongous-allocation", "Humongous allocations", humongousAllocation},
	{"gc-pause", "Long GC pauses", gcPause},
	{"long-safepoint", "Long safepoints", longSafepoint},
	{"safepoint-latency", "Safepoint latency", safepointLatency},
	{"virtual-thread-pinning", "Virtual thread pinning", virtualThreadPinning},
	{"cpu-saturation", "CPU saturation", cpuSaturation},
	{"competing-processes", "Competing processes", competingProcesses},
	{"hot-method", "Hot methods", hotMethod},
	{"allocation-hotspot", "Allocation hot spots", allocationHotspot},
	{"slow-socket-io", "Slow socket I/O", slowSocketIO},
	{"slow-file-io", "Slow file I/O", slowFileIO},
	{"small-file-io", "Small file reads and writes", smallFileIO},
	{"errors", "Errors", errorsThrown},
	{"exceptions", "Exception rate", exceptions},
	{"thread-churn", "Thread churn", threadChurn},
	{"deoptimization-storm", "Deoptimisation storms", deoptimizationStorm},
	{"risky-flags", "Risky JVM options", riskyFlags},
	{"data-loss", "Lost events", dataLoss},
	{"lost-samples", "Lost samples", lostSamples},
	{"truncated-stacks", "Truncated stacks", truncatedStacks},
	{"secrets", "Secrets in the recording", secrets},
}

// An outcome is a finding, or else a note on why there is none.
type outcome struct {
	protocol.Finding
	note   string
	notRun bool
}

func passed(note string) outcome { return outcome{note: note} }

func notRun(reason string) outcome { return outcome{note: reason, notRun: true} }

// List answers the question for findings.
func List(ctx context.Context, open store.Slots, q protocol.Findings) (protocol.FindingList, error) {
	rec, err := open.Get(q.Selection.Slot)
	if err != nil {
		return protocol.FindingList{}, err
	}
	return Find(ctx, rec, q.Selection)
}

// Find runs every rule on one JVM of a recording, over the selection's range.
func Find(ctx context.Context, rec *store.Recording, selection protocol.Selection) (protocol.FindingList, error) {
	p := newProbe(ctx, rec, selection)
	list := protocol.FindingList{JVM: p.selection.JVM}
	for _, rule := range rules {
		o := rule.check(p)
		switch check := (protocol.Check{ID: rule.id, Title: rule.title, Note: o.note}); {
		case p.err != nil:
			return protocol.FindingList{}, p.err
		case o.Title != "":
			o.ID = rule.id
			list.Findings = append(list.Findings, o.Finding)
		case o.notRun:
			list.NotRun = append(list.NotRun, check)
		default:
			list.Passed = append(list.Passed, check)
		}
	}
	slices.SortStableFunc(list.Findings, func(a, b protocol.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	return list, nil
}
