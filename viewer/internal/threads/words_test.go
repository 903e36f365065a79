package threads

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestVerdict(t *testing.T) {
	const ms = 1_000_000
	type parts = [protocol.States]protocol.Nanos
	lock := func(time protocol.Nanos, share float64) []protocol.Cause {
		return []protocol.Cause{{State: protocol.Blocked, Subject: "a.Lock", Time: time, Holder: protocol.Holder{Name: "audit", Share: share}}}
	}
	for want, split := range map[string]protocol.TimeParts{
		"It was mostly blocked on `a.Lock`, held by `audit`: 90.0 ms":                 {Parts: parts{protocol.Blocked: 90 * ms, protocol.Unexplained: 10 * ms}, Causes: lock(90*ms, 1)},
		"It was mostly blocked, chiefly on `a.Lock`, held mostly by `audit`: 90.0 ms": {Parts: parts{protocol.Blocked: 90 * ms, protocol.Unexplained: 10 * ms}, Causes: lock(60*ms, 0.7)},
		"It was mostly blocked: 100 ms":                                               {Parts: parts{protocol.Blocked: 100 * ms}, Causes: lock(40*ms, 1)},
		"held by several threads, longest by `audit`":                                 {Parts: parts{protocol.Blocked: 100 * ms}, Causes: lock(100*ms, 0.3)},
		"It was mostly running: about 60.0 ms":                                        {Parts: parts{protocol.Running: 60 * ms, protocol.GCPause: 40 * ms}, Samples: 6},
		"It was also stopped for garbage collection: 30.0 ms":                         {Parts: parts{protocol.FileIO: 45 * ms, protocol.GCPause: 30 * ms, protocol.Parked: 25 * ms}},
		"judging by 1 sample. The rest is unexplained.":                               {Parts: parts{protocol.Running: 50 * ms, protocol.Unexplained: 50 * ms}, Samples: 1},
		"Most of this time is unexplained":                                            {Parts: parts{protocol.Running: 10 * ms, protocol.Unexplained: 90 * ms}, Samples: 1},
		"This time is unexplained":                                                    {Parts: parts{protocol.Unexplained: 100 * ms}},
	} {
		if got := verdict(&split, 100*ms); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
