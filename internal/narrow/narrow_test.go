package narrow

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestValuesOfAnySpreadComeBackFromTheFewestBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for spread := range 64 {
		least := random.Int64N(1<<40) - 1<<62
		values := []int64{least, least + (1<<spread - 1)}
		for range 100 {
			values = append(values, least+int64(random.Uint64N(1<<spread)))
		}
		list := Pack(values)
		if !slices.Equal(Unpack[int64](list), values) || list.Size() > int64((spread+7)/8*len(values)+wordSize) {
			t.Errorf("a spread of %d bits takes %d bytes, and gives %v", spread, list.Size(), Unpack[int64](list))
		}
	}
	for _, values := range [][]int64{nil, {7}, {math.MaxInt64, math.MinInt64, 0}} {
		if got := Unpack[int64](Pack(values)); !slices.Equal(got, values) {
			t.Errorf("%v became %v", values, got)
		}
	}
}
