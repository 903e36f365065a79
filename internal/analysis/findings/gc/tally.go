package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A tally sums up some collections.
type tally struct {
	count   int64
	paused  protocol.Nanos
	longest javaheap.Collection
	span    protocol.Range
}

func tallyOf(all []javaheap.Collection, counts func(*javaheap.Collection) bool) (t tally) {
	for i := range all {
		if c := &all[i]; counts(c) {
			t.count++
			if t.count == 1 {
				t.span, t.longest = protocol.Range{From: c.Start, To: c.End}, *c
			} else if c.LongestPause > t.longest.LongestPause {
				t.longest = *c
			}
			t.paused, t.span.To = t.paused+c.Paused, max(t.span.To, c.End)
		}
	}
	return t
}
