// Package ranks finds a median or a percentile without sorting.
package ranks

import "slices"

// Nth returns the value that sorting would put at index, in time linear in their number. It reorders them.
func Nth[T int64 | uint64](values []T, index int) T {
	for rounds := 0; len(values) > 32 && rounds < 64; rounds++ {
		a, b, c := values[0], values[len(values)/2], values[len(values)-1]
		pivot, i, j := max(min(a, b), min(max(a, b), c)), 0, len(values)-1
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case index <= j:
			values = values[:j+1]
		case index >= i:
			values, index = values[i:], index-i
		default:
			return pivot
		}
	}
	slices.Sort(values)
	return values[index]
}
