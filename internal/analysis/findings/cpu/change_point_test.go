package cpu

import (
	"math/rand/v2"
	"testing"
)

func TestShiftsAreFoundWherePlantedAndNotInNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		series := make([]float64, 20+random.IntN(80))
		for i := range series {
			series[i] = 10 * (0.6 + 0.8*random.Float64())
		}
		s, found := findShift(series, 1)
		if found {
			t.Fatalf("found %+v in the noise %.1f", s, series)
		}
		from := leastBuckets + random.IntN(len(series)-2*leastBuckets)
		to := from + leastBuckets + random.IntN(len(series)-from-leastBuckets+1)
		for i := from; i < to; i++ {
			series[i] += 40
		}
		s, found = findShift(series, 1)
		if !found || s.from != from || s.to != to || s.step != (to == len(series)) {
			t.Fatalf("found %+v (%t), want %d to %d in %.1f", s, found, from, to, series)
		}
	}
}
