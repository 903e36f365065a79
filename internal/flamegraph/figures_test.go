package flamegraph

import (
	"testing"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestFewSamplesGetACaution(t *testing.T) {
	for _, c := range []struct {
		summary protocol.ProfileSummary
		want    string
	}{
		{protocol.ProfileSummary{Noun: "sample", Total: 4}, "Only 4 samples: shares are rough"},
		{protocol.ProfileSummary{Noun: "sample", Total: 100}, ""},
		{protocol.ProfileSummary{Noun: "event", Total: 4}, ""}, // counted, not sampled
	} {
		if got := (Figures{&c.summary}).Caution(); got != c.want {
			t.Errorf("%d of %q: got %q, want %q", c.summary.Total, c.summary.Noun, got, c.want)
		}
	}
}
