package threadtime

import "github.com/jfrscope/jfrscope/internal/protocol"

// median returns what sorting would put at len(values)/2, by Hoare's selection. It reorders the values.
func median(values []protocol.Nanos) protocol.Nanos {
	middle := len(values) / 2
	for low, high := 0, len(values)-1; low < high; {
		pivot, left, right := values[middle], low, high
		for left <= right {
			for values[left] < pivot {
				left++
			}
			for values[right] > pivot {
				right--
			}
			if left <= right {
				values[left], values[right] = values[right], values[left]
				left, right = left+1, right-1
			}
		}
		if right < middle {
			low = left
		}
		if middle < left {
			high = right
		}
	}
	return values[middle]
}
