package regressions

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

var stalls = []string{"deadlock", "stuck-threads", "pool-exhausted", "lock-contention"}

// isStall reports whether a finding keeps most of the working threads from their work.
func isStall(f *protocol.Finding) bool {
	const leastShare = 0.5
	return f.Severity == protocol.Critical && f.Cost.Share >= leastShare && slices.Contains(stalls, f.ID)
}

// discountStall passes no judgement on what costs less per second on the side that stalled. A service
// that hangs has not improved by calling its database less, nor regressed by calling it again.
func (c *comparison) discountStall(which int) {
	for _, e := range c.entries {
		title, isLoad := strings.CutSuffix(e.Title, loadChanged)
		if isLoad && (e.Amounts[0].Now < e.Amounts[0].Before) == (which == now) {
			e.Title = title + ": most threads of " + sideNames[which] + " were held up"
		}
		if e.causes == nil || e.causes[0].isPerRequest() || e.Direction != directions[1-which] || e.explained || e.Severity == protocol.Critical {
			continue
		}
		e.Direction, e.Severity = protocol.Different, protocol.Info
		e.Detail += " Most threads of " + sideNames[which] + " were held up, so less work probably got this far."
	}
}
