package ranks

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNthIsWhatSortingGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		values, spread := make([]int64, 1+random.IntN(300)), 1+random.Int64N(500)
		for i := range values {
			values[i] = random.Int64N(spread)
		}
		sorted, index := slices.Sorted(slices.Values(values)), random.IntN(len(values))
		if got := Nth(values, index); got != sorted[index] {
			t.Fatalf("number %d of %v is %d", index, sorted, got)
		}
	}
}
