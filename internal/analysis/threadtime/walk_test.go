package threadtime

import (
	"math/rand/v2"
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

func TestTheMedianIsTheMiddleOfTheSortedValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		values, spread := make([]protocol.Nanos, 1+random.IntN(40)), 1+random.Int64N(50)
		for i := range values {
			values[i] = random.Int64N(spread)
		}
		sorted := slices.Sorted(slices.Values(values))
		if got := median(values); got != sorted[len(sorted)/2] {
			t.Fatalf("the median of %v is %d", sorted, got)
		}
	}
}
