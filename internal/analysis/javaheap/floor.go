package javaheap

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Floor is the level that collections bring the heap back down to.
type Floor struct {
	Points  []FloorPoint // the lowest heap after a collection, in each of a few stretches of time
	PerHour float64      // bytes of growth; NaN with fewer than three points
	Rising  bool         // it rises between nearly all pairs of points
	// Proven says that each point follows a collection of the old generation.
	// Otherwise a rise may be garbage that has not been collected yet.
	Proven bool
}

// A FloorPoint is the heap in use after one collection.
type FloorPoint struct {
	At    protocol.Nanos
	Bytes int64
}

const floorStretches = 12

// HeapFloor finds the floor under some collections, given in the order of time.
func HeapFloor(collections []Collection) Floor {
	collections = slices.DeleteFunc(slices.Clone(collections), func(c Collection) bool { return !c.After.IsNumber() })
	var every, old []int
	for i := range collections {
		every = append(every, i)
		if !collections[i].IsYoung() {
			old = append(old, i)
		}
	}
	spread := func(list []int) protocol.Nanos { return collections[list[len(list)-1]].End - collections[list[0]].End }
	floor, starts := Floor{PerHour: math.NaN()}, every
	// Old collections that are all near the start, as a JVM warms up, say nothing about the rest.
	if len(old) >= 3 && 2*spread(old) >= spread(every) {
		floor.Proven, starts = true, old
		// What a concurrent cycle of G1 finds is freed by the collections after it.
		if last := old[len(old)-1]; collections[last].Name == "G1Old" && len(collections)-last < 4 {
			collections, starts = collections[:last], old[:len(old)-1]
		}
	}
	// Stretches are alike in time, so that a burst of collections is one point.
	from := 0
	for i, start := range starts {
		if i == 0 {
			from = start
		}
		to := len(collections)
		if i+1 < len(starts) {
			to = starts[i+1]
			if collections[to].End-collections[from].End < spread(starts)/floorStretches {
				continue
			}
		}
		lowest := slices.MinFunc(collections[from:to], func(a, b Collection) int { return cmp.Compare(a.After.Int(), b.After.Int()) })
		floor.Points, from = append(floor.Points, FloorPoint{lowest.End, lowest.After.Int()}), to
	}
	// The median of the slopes between all pairs is not swayed by a warm-up or an outlier.
	var slopes []float64
	for i, later := range floor.Points {
		for _, earlier := range floor.Points[:i] {
			if later.At != earlier.At {
				slopes = append(slopes, float64(later.Bytes-earlier.Bytes)/time.Duration(later.At-earlier.At).Hours())
			}
		}
	}
	slices.Sort(slopes)
	if len(slopes) >= 3 {
		floor.PerHour = (slopes[(len(slopes)-1)/2] + slopes[len(slopes)/2]) / 2
		floor.Rising = slopes[len(slopes)/8] > 0
	}
	return floor
}
