package threadtime

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestSlicesAreOrderedAsAStableSortOrdersThem(t *testing.T) {
	random, rec := rand.New(rand.NewPCG(1, 2)), analysistest.Open(t, fixture.Chunks)[0]
	for count := range 200 {
		b := &builder{rec: rec}
		for i := range count {
			from := random.Int64N(20)
			b.slices = append(b.slices, slice{from: from, to: from + random.Int64N(3), thread: protocol.ThreadID(random.IntN(4)), activity: int32(i)})
		}
		want := slices.SortedStableFunc(slices.Values(b.slices), func(x, y slice) int {
			return cmp.Or(cmp.Compare(x.thread, y.thread), cmp.Compare(x.from, y.from), cmp.Compare(y.to, x.to))
		})
		b.sort()
		if !slices.Equal(b.slices, want) {
			t.Fatalf("got %v, want %v", b.slices, want)
		}
	}
}
