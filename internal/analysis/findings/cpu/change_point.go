package cpu

import (
	"math"
	"slices"
)

// leastBuckets is how many buckets it takes to know a level.
const leastBuckets = 4

// A shift is a stretch of buckets in which a series left its level. A step lasts to the end, and a spike or a dip comes back.
type shift struct {
	from, to      int
	before, after float64 // the medians before it and within it
	step          bool
}

func (s shift) rises() bool { return s.after > s.before }

// factor is at least one, and may be infinite.
func (s shift) factor() float64 { return max(s.after, s.before) / min(s.after, s.before) }

// findShift returns the clearest shift in a series without NaN, if it at least doubles or halves
// the level, by floor or more, and stands clear of the series' own ups and downs.
func findShift(series []float64, floor float64) (shift, bool) {
	s, found := clearestStretch(series)
	if !found {
		return s, false
	}
	inside, outside := series[s.from:s.to], slices.Concat(series[:s.from], series[s.to:])
	s.before, s.after, s.step = median(series[:s.from]), median(inside), s.to == len(series)
	leastFactor := 2.0
	if len(inside) < leastBuckets {
		leastFactor, floor = 4, 3*floor
	}
	shifted := func(values []float64) (share float64) {
		for _, v := range values {
			if (v > (s.before+s.after)/2) == s.rises() {
				share += 1 / float64(len(values))
			}
		}
		return share
	}
	noise := max(deviation(series[:s.from]), deviation(inside))
	large := math.Abs(s.after-s.before) >= max(floor, 4*noise) && s.factor() >= leastFactor
	lasts := len(inside) >= leastBuckets || !s.step && s.rises()
	return s, large && lasts && shifted(inside) >= 0.8 && shifted(outside) <= 0.05
}

// clearestStretch finds the stretch whose mean differs most from the rest, for the number of buckets on both sides.
func clearestStretch(series []float64) (best shift, found bool) {
	n := len(series)
	sums := make([]float64, n+1)
	for i, v := range series {
		sums[i+1] = sums[i] + v
	}
	bestScore := 0.0
	for from := leastBuckets; from < n; from++ {
		for to := from + 1; to <= n; to++ {
			in, out := float64(to-from), float64(n-to+from)
			inSum := sums[to] - sums[from]
			difference := inSum/in - (sums[n]-inSum)/out
			score := difference * difference * in * out
			if score > bestScore {
				best, bestScore, found = shift{from: from, to: to}, score, true
			}
		}
	}
	return best, found
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// deviation is the median distance from the median.
func deviation(values []float64) float64 {
	middle, distances := median(values), make([]float64, len(values))
	for i, v := range values {
		distances[i] = math.Abs(v - middle)
	}
	return median(distances)
}
