package threadtime

import (
	"slices"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestANarrowWalkVisitsWhatPassesItsTests(t *testing.T) {
	rec := analysistest.Open(t, fixture.ServicePool)[protocol.Current]
	only := Only{Activity: func(a *Activity) bool { return a.State.IsWait() }, Thread: func(id protocol.ThreadID) bool { return id%3 != 0 }}
	var got, want []Slice
	walk(t, rec, protocol.Selection{}, func(s *Slice) {
		if only.Activity(s.Activity) && only.Thread(s.Thread) {
			want = append(want, *s)
		}
	})
	err := only.Walk(t.Context(), rec, protocol.Selection{}, func(s *Slice) { got = append(got, *s) })
	if err != nil || len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("visited %d slices, want %d: %v", len(got), len(want), err)
	}
}
