// Package machine has the rules on the processors that the JVM gets from its machine or container.
package machine

import "github.com/jfrscope/jfrscope/internal/analysis/findings/rule"

// Rules is the family. Among findings of equal cost, the earlier rule's comes first.
var Rules = []rule.Rule{
	{ID: "container-throttling", Title: "Container CPU throttling", Scope: rule.Range, Check: containerThrottling},
	{ID: "cpu-saturation", Title: "CPU saturation", Scope: rule.Range, Check: cpuSaturation},
	{ID: "competing-processes", Title: "Competing processes", Scope: rule.Range, Check: competingProcesses},
}
