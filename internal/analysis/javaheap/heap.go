// Package javaheap reads what the views and the findings both say of the heap:
// its collections, the floor under them, and what keeps its old objects alive.
package javaheap

import (
	"cmp"
	"context"
	"slices"
	"strings"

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

	// Shenandoah gives all its collections one name, and tells them apart by the names of their pauses.
	youngPause, fullPause, degeneratedPause bool
}

// IsYoung reports whether the collection left the old generation alone.
func (c *Collection) IsYoung() bool {
	return c.youngPause && !c.fullPause || slices.Contains([]string{"G1New", "DefNew", "ParallelScavenge", "ParNew", "ZGC Minor"}, c.Name)
}

// IsFull reports whether it stopped the application to collect the whole heap.
func (c *Collection) IsFull() bool { return c.fullPause || slices.Contains(fullCollectors, c.Name) }

// IsDegenerated reports whether Shenandoah ran out of room, and stopped the application to finish the collection.
func (c *Collection) IsDegenerated() bool { return c.degeneratedPause }

var fullCollectors = []string{"G1Full", "SerialOld", "ParallelOld", "PSMarkSweep"}

// FullCollections is IsFull as a filter of jdk.GarbageCollection, but for Shenandoah's.
var FullCollections = "name = " + strings.Join(fullCollectors, " or name = ")

// Collections returns those of one JVM that overlap the selection's range, by their start.
func Collections(ctx context.Context, rec *store.Recording, selection protocol.Selection) ([]Collection, error) {
	type key struct{ jvm protocol.JVMID }
	jvm := rec.OneJVM(selection).JVM
	all, err := store.Remember(ctx, rec, key{jvm}, func(ctx context.Context) ([]Collection, error) { return readCollections(ctx, rec, jvm) })
	return slices.DeleteFunc(slices.Clone(all), func(c Collection) bool { return !selection.Range.Overlaps(c.Start, c.End) }), err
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
	slices.SortStableFunc(all, func(a, b Collection) int { return cmp.Compare(a.Start, b.Start) })
	if err == nil && len(all) > 0 && all[0].Name == "Shenandoah" {
		err = readPauseNames(ctx, rec, jvm, all)
	}
	return all, err
}

func readPauseNames(ctx context.Context, rec *store.Recording, jvm protocol.JVMID, all []Collection) error {
	byID := map[int64]*Collection{}
	for i := range all {
		byID[all[i].ID] = &all[i]
		// JDK 25 has no name for the cause of a collection that was upgraded to a full one.
		if all[i].Cause == "unknown GCCause" {
			all[i].Cause = ""
		}
	}
	return rec.Scan(ctx, store.Scope{Selection: protocol.Selection{JVM: jvm}, Types: []string{"jdk.GCPhasePause"}}, func(b *store.Batch) error {
		events, err := b.Events()
		if err != nil {
			return err
		}
		for _, row := range b.Rows {
			event := events.At(int(row))
			c, name := byID[event.Field("gcId").Int()], event.Field("name").Text()
			if c != nil {
				c.youngPause = c.youngPause || strings.Contains(name, "(Young)")
				c.fullPause = c.fullPause || strings.HasPrefix(name, "Pause Full")
				c.degeneratedPause = c.degeneratedPause || strings.HasPrefix(name, "Pause Degenerated")
			}
		}
		return nil
	})
}

func span(event parser.Event, field string) protocol.Nanos {
	length, _ := event.Field(field).Duration()
	return int64(length)
}
