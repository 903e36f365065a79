// Package gc has the rules on what garbage collections cost, and on what sets them off.
package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
)

// Rules is the family. Among findings of equal cost, the earlier rule's comes first.
var Rules = []rule.Rule{
	{ID: "explicit-gc", Title: "Calls to System.gc()", Scope: rule.Range, Check: explicitGC},
	{ID: "code-cache-gc", Title: "Collections for the code cache", Scope: rule.Range, Check: byTrigger(javaheap.ByCodeCache, codeCacheGC)},
	{ID: "metaspace-gc", Title: "Collections for metaspace", Scope: rule.Range, Check: byTrigger(javaheap.ByMetaspace, metaspaceGC)},
	{ID: "periodic-gc", Title: "Periodic collections", Scope: rule.Range, Check: byTrigger(javaheap.ByTimer, periodicGC)},
	{ID: "humongous-allocation", Title: "Humongous allocations", Scope: rule.Range, Check: humongousAllocation},
	{ID: "allocation-stall", Title: "Allocation stalls", Scope: rule.Range, Check: allocationStall},
	{ID: "gc-overhead", Title: "Time lost to GC pauses", Scope: rule.Range, Check: gcOverhead},
	{ID: "full-gc", Title: "Full collections", Scope: rule.Range, Check: fullGC},
	{ID: "gc-failure", Title: "Failed evacuations and promotions", Scope: rule.Range, Check: gcFailure},
	{ID: "gc-starved", Title: "A collector short of CPU", Scope: rule.Range, Check: gcStarved},
	{ID: "gc-pause", Title: "Long GC pauses", Scope: rule.Range, Check: gcPause},
	{ID: "gc-pause-goal", Title: "G1's pause goal", Scope: rule.Range, Check: pauseGoal},
	{ID: "gc-locker", Title: "Collections held up by native code", Scope: rule.Range, Check: gcLocker},
}
