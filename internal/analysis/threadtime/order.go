package threadtime

import (
	"slices"
	"sync"
)

// Slices come in long runs that are in order already: each type's, and of those each thread's.
// So they are dealt out by thread and then merged, which takes a tenth of the time of a general sort.

// sort puts the slices in the order of their threads, and then of time.
func (b *builder) sort() {
	next := make([]int32, b.rec.Threads.Len()+1)
	for i := range b.slices {
		next[b.slices[i].thread+1]++
	}
	for thread := 1; thread < len(next); thread++ {
		next[thread] += next[thread-1]
	}
	dealt := b.spareFor(len(b.slices))
	for i := range b.slices {
		place := &next[b.slices[i].thread]
		dealt[*place] = b.slices[i]
		*place++
	}
	b.slices, b.spare = dealt, b.slices
	for rest := b.slices; len(rest) > 0; {
		count := countOfThread(rest)
		b.sortByTime(rest[:count])
		rest = rest[count:]
	}
}

// rooms keeps the two large arrays of a builder for that of the next window.
var rooms = sync.Pool{New: func() any { return new([2][]slice) }}

func (b *builder) borrowRoom() (giveBack func()) {
	room := rooms.Get().(*[2][]slice)
	b.slices, b.spare = slices.Grow(room[0][:0], b.events+b.events/8), room[1] // pauses and unfinished waits add some
	return func() {
		*room = [2][]slice{b.slices, b.spare}
		rooms.Put(room)
	}
}

// spareFor returns room for count slices, which is the caller's until the next sort.
func (b *builder) spareFor(count int) []slice {
	if cap(b.spare) < count {
		b.spare = make([]slice, max(count, cap(b.slices)))
	}
	return b.spare[:count]
}

// countOfThread returns how many of the slices belong to the thread of the first.
func countOfThread(sorted []slice) int {
	count := 1
	for count < len(sorted) && sorted[count].thread == sorted[0].thread {
		count++
	}
	return count
}

// precedes puts the outer one first, of two slices that start together.
func (s *slice) precedes(other *slice) bool {
	return s.from < other.from || s.from == other.from && s.to > other.to
}

// sortByTime keeps equal slices in their order.
func (b *builder) sortByTime(all []slice) {
	var starts []int
	for i := 1; i < len(all); i++ {
		if all[i].precedes(&all[i-1]) {
			starts = append(starts, i)
		}
	}
	b.mergeRuns(all, 0, len(all), starts)
}

// mergeRuns sorts all[from:to], given where its runs start, but for the first.
func (b *builder) mergeRuns(all []slice, from, to int, starts []int) {
	if len(starts) == 0 {
		return
	}
	half, _ := slices.BinarySearch(starts[:len(starts)-1], (from+to)/2)
	middle := starts[half]
	b.mergeRuns(all, from, middle, starts[:half])
	b.mergeRuns(all, middle, to, starts[half+1:])
	b.merge(all[from:to], middle-from)
}

// merge sorts two runs, of which the second starts at middle.
func (b *builder) merge(both []slice, middle int) {
	out := 0
	for out < middle && !both[middle].precedes(&both[out]) {
		out++
	}
	earlier := b.spareFor(middle - out)
	copy(earlier, both[out:])
	for later := middle; len(earlier) > 0; out++ {
		if later < len(both) && both[later].precedes(&earlier[0]) {
			both[out] = both[later]
			later++
		} else {
			both[out], earlier = earlier[0], earlier[1:]
		}
	}
}
