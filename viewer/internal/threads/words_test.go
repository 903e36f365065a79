package threads

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestVerdict(t *testing.T) {
	const ms = 1_000_000
	measured := func(phrase string, time protocol.Nanos) protocol.Cause {
		return protocol.Cause{TimePart: protocol.TimePart{Phrase: phrase}, Spent: protocol.Spent{Time: time * ms, Measured: time * ms}}
	}
	lock := func(time protocol.Nanos, share float64) protocol.Cause {
		cause := measured("waiting for `Lock`", time)
		cause.Holder = protocol.Holder{Name: "audit", Share: share}
		return cause
	}
	running := func(time protocol.Nanos, samples int64) protocol.Cause {
		return protocol.Cause{TimePart: protocol.TimePart{Phrase: "running"}, Spent: protocol.Spent{Time: time * ms}, Samples: samples}
	}
	for want, causes := range map[string][]protocol.Cause{
		"It was mostly waiting for `Lock`, held by `audit`: 90.0 ms": {lock(90, 1)},
		"held mostly by `audit`: 60.0 ms":                            {lock(60, 0.7)},
		"held by several threads, longest by `audit`":                {lock(100, 0.3)},
		"It was mostly running: about 60.0 ms":                       {running(60, 6), measured("stopped", 40)},
		"It was also stopped: 30.0 ms":                               {measured("reading", 45), measured("stopped", 30), running(25, 2)},
		"judging by 1 sample. The rest is unexplained.":              {running(50, 1)},
		"Most of this time is unexplained":                           {running(10, 1)},
		"This time is unexplained":                                   nil,
	} {
		split := protocol.TimeParts{Causes: causes, Unexplained: 100 * ms}
		for _, cause := range causes {
			split.Unexplained -= cause.Time
		}
		if got := verdict(&split, 100*ms); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
