// Package cpu has the rules on where the application's code spends CPU time and allocates, on
// known mistakes, on start-up, and on changes within a recording. docs/cpu.md gives their thresholds.
package cpu

import "github.com/jfrscope/jfrscope/internal/analysis/findings/rule"

// Rules is the family. Among findings of equal cost, the earlier rule's comes first.
var Rules = []rule.Rule{
	{ID: "late-start-recompilation", Title: "Recompilation caused by the recorder", Scope: rule.Range, Check: lateStartRecompilation},
	{ID: "known-mistake", Title: "Known mistakes", Scope: rule.Threads, Check: knownMistake},
	{ID: "monitoring-cost", Title: "Cost of agents and metrics", Scope: rule.Threads, Check: monitoringCost},
	{ID: "slow-initialiser", Title: "Slow static initialisers", Scope: rule.Threads, Check: slowInitialiser},
	{ID: "start-up", Title: "Start-up", Scope: rule.Range, Check: startUp},
	{ID: "hot-method", Title: "Hot methods", Scope: rule.Threads, Check: hotMethod},
	{ID: "allocation-hotspot", Title: "Allocation hot spots", Scope: rule.Threads, Check: allocationHotspot},
	{ID: "sudden-change", Title: "Changes within the recording", Scope: rule.Threads, Check: suddenChange},
}
