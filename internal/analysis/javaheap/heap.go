// Package javaheap reads what the views and the findings both say of the heap:
// its collections, the floor under them, and what keeps its old objects alive.
package javaheap

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A Collection is one garbage collection, joined with its heap summaries.
type Collection struct {
	ID            int64
	Name, Cause   string // "G1New", "G1 Evacuation Pause"
	Start, End    protocol.Nanos
	Paused        protocol.Nanos // for a concurrent collector, far less than from Start to End
	LongestPause  protocol.Nanos
	Before, After protocol.Value // bytes of heap in use; either can be missing
	Event         protocol.EventRef
}

// IsYoung reports whether the collection left the old generation alone.
func (c *Collection) IsYoung() bool {
	return slices.Contains([]string{"G1New", "DefNew", "ParallelScavenge", "ParNew", "ZGC Minor"}, c.Name)
}

// IsFull reports whether it stopped the application to collect the whole heap.
func (c *Collection) IsFull() bool { return slices.Contains(fullCollectors, c.Name) }

var fullCollectors = []string{"G1Full", "SerialOld", "ParallelOld", "PSMarkSweep"}

// FullCollections is IsFull as a filter of jdk.GarbageCollection.
var FullCollections = "name = " + strings.Join(fullCollectors, " or name = ")

// Collections returns those of one JVM that overlap the selection's range, by their start.
func Collections(ctx context.Context, rec *store.Recording, selection protocol.Selection) ([]Collection, error) {
	type key struct{ jvm protocol.JVMID }
	jvm := rec.OneJVM(selection).JVM
	memo := store.Memo(rec, key{jvm}, func() *[]Collection { return new([]Collection) })
	if *memo == nil {
		all, err := readCollections(ctx, rec, jvm)
		if err != nil {
			return nil, err
		}
		*memo = all
	}
	return slices.DeleteFunc(slices.Clone(*memo), func(c Collection) bool { return !selection.Range.Overlaps(c.Start, c.End) }), nil
}

func readCollections(ctx context.Context, rec *store.Recording, jvm protocol.JVMID) ([]Collection, error) {
	all, heaps := []Collection{}, map[int64][2]protocol.Value{}
	scope := store.Scope{Selection: protocol.Selection{JVM: jvm}, Types: []string{"jdk.GarbageCollection", "jdk.GCHeapSummary"}}
	err := rec.Scan(ctx, scope, func(b *store.Batch) error {
		events, err := b.Events()
		if err != nil {
			return err
		}
		for _, row := range b.Rows {
			event := events.At(int(row))
			id := event.Field("gcId").Int()
			if used := event.Field("heapUsed"); !used.IsMissing() {
				heap, side := heaps[id], 0
				if event.Field("when").Text() == "After GC" {
					side = 1
				}
				heap[side] = protocol.IntValue(used.Int())
				heaps[id] = heap
			} else if b.Type.ModernName == "jdk.GarbageCollection" {
				all = append(all, Collection{
					ID: id, Name: event.Field("name").Text(), Cause: event.Field("cause").Text(), Start: b.Start[row], End: b.End(row),
					Paused: span(event, "sumOfPauses"), LongestPause: span(event, "longestPause"), Event: b.Ref(row),
				})
			}
		}
		return nil
	})
	for i := range all {
		all[i].Before, all[i].After = heaps[all[i].ID][0], heaps[all[i].ID][1]
	}
	slices.SortFunc(all, func(a, b Collection) int { return cmp.Compare(a.Start, b.Start) })
	return all, err
}

func span(event parser.Event, field string) protocol.Nanos {
	length, _ := event.Field(field).Duration()
	return int64(length)
}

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
