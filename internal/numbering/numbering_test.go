package numbering

import (
	"math/rand/v2"
	"testing"
)

func TestKeysAreNumberedAsTheyCome(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table Table
	want := map[uint64]int{}
	for range 20_000 {
		key := random.Uint64N(3000) << (random.UintN(3) * 26)
		if _, known := want[key]; !known {
			want[key] = len(want)
		}
		if got := table.Add(key); got != want[key] {
			t.Fatalf("%d has the number %d, want %d", key, got, want[key])
		}
	}
}
