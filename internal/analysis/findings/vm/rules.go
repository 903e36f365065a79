// Package vm has the rules on safepoints, the JIT and the JVM's options.
package vm

import "github.com/jfrscope/jfrscope/internal/analysis/findings/rule"

// Rules is the family. Among findings of equal cost, the earlier rule's comes first.
var Rules = []rule.Rule{
	{ID: "crash", Title: "A crash of the JVM", Scope: rule.Range, Check: crash},
	{ID: "code-cache-full", Title: "Code cache", Scope: rule.Range, Check: codeCacheFull},
	{ID: "long-safepoint", Title: "Long safepoints", Scope: rule.Range, Check: longSafepoint},
	{ID: "safepoint-latency", Title: "Safepoint latency", Scope: rule.Threads, Check: safepointLatency},
	{ID: "deoptimization-storm", Title: "Deoptimisation storms", Scope: rule.Range, Check: deoptimizationStorm},
	{ID: "risky-flags", Title: "Risky JVM options", Scope: rule.Recording, Check: riskyFlags},
	{ID: "jdk-release", Title: "The JDK's release", Scope: rule.Recording, Check: jdkRelease},
}
