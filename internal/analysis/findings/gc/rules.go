// Package gc has the rules on what garbage collections cost, and on what sets them off.
package gc

import "github.com/jfrscope/jfrscope/internal/analysis/findings/rule"

// Rules is the family. Among findings of equal cost, the earlier rule's comes first.
var Rules = []rule.Rule{
	{ID: "gc-overhead", Title: "Time lost to GC pauses", Scope: rule.Range, Check: gcOverhead},
	{ID: "allocation-stall", Title: "Allocation stalls", Scope: rule.Range, Check: allocationStall},
	{ID: "full-gc", Title: "Full collections", Scope: rule.Range, Check: fullGC},
	{ID: "explicit-gc", Title: "Calls to System.gc()", Scope: rule.Range, Check: explicitGC},
	{ID: "humongous-allocation", Title: "Humongous allocations", Scope: rule.Range, Check: humongousAllocation},
	{ID: "gc-pause", Title: "Long GC pauses", Scope: rule.Range, Check: gcPause},
}
