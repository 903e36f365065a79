// Package cpu has the rules on where the application's code spends CPU time and allocates.
package cpu

import "github.com/jfrscope/jfrscope/internal/analysis/findings/rule"

// Rules is the family. Among findings of equal cost, the earlier rule's comes first.
var Rules = []rule.Rule{
	{ID: "late-start-recompilation", Title: "Recompilation caused by the recorder", Scope: rule.Range, Check: lateStartRecompilation},
	{ID: "hot-method", Title: "Hot methods", Scope: rule.Threads, Check: hotMethod},
	{ID: "allocation-hotspot", Title: "Allocation hot spots", Scope: rule.Threads, Check: allocationHotspot},
}
