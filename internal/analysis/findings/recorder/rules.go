// Package recorder has the rules on the recording itself: what it misses, and what it gives away.
package recorder

import "github.com/jfrscope/jfrscope/internal/analysis/findings/rule"

// Rules is the family. Among findings of equal cost, the earlier rule's comes first.
var Rules = []rule.Rule{
	{ID: "recorder-pauses", Title: "Pauses caused by the recorder", Scope: rule.Range, Check: recorderPauses},
	{ID: "event-flood", Title: "Floods of events", Scope: rule.Recording, Check: eventFlood},
	{ID: "data-loss", Title: "Lost events", Scope: rule.Range, Check: dataLoss},
	{ID: "lost-samples", Title: "Lost samples", Scope: rule.Threads, Check: lostSamples},
	{ID: "truncated-stacks", Title: "Truncated stacks", Scope: rule.Threads, Check: truncatedStacks},
	{ID: "secrets", Title: "Secrets in the recording", Scope: rule.Recording, Check: secrets},
}
