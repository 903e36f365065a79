package profile

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

type allocation struct {
	at, bytes            int64
	thread, stack, class string
}

// floodOfAllocations has two chunks of ten seconds, each with one run of events per thread.
func floodOfAllocations() (files [][]byte, written []allocation) {
	const perRun = 60_000
	random := rand.New(rand.NewPCG(1, 2))
	for chunk := range int64(2) {
		c := newChunk()
		c.Start, c.StartTicks = c.Start.Add(time.Duration(chunk*10e9)), chunk*10e9
		c.DeclareEvent("jdk.ObjectAllocationInNewTLAB", jfrwrite.EventThread, jfrwrite.StackTrace, "*java.lang.Class objectClass", "long tlabSize")
		for _, thread := range []string{"a", "b"} {
			for i := range int64(perRun) {
				a := allocation{c.StartTicks + i*10e9/perRun, 1 + random.Int64N(4096), thread, fmt.Sprint("A.m", random.IntN(2)), fmt.Sprint("C", random.IntN(2))}
				c.Event("jdk.ObjectAllocationInNewTLAB", a.at, c.Thread(thread), c.Stack(a.stack), c.Class(a.class), a.bytes)
				written = append(written, a)
			}
		}
		files = append(files, c.Bytes())
	}
	return files, written
}

// largestBudget is the most with which the files are not kept whole.
func largestBudget(files [][]byte) int64 { return 2*int64(len(files[0])+len(files[1])) - 2 }

func TestFoldedEventsSumAndCountExactly(t *testing.T) {
	files, written := floodOfAllocations()
	selections := []protocol.Selection{
		{Range: protocol.Range{From: 3e9 + 1, To: 30e9}}, {}, {ThreadNames: []string{"b"}}, {Where: "tlabSize > 1000"},
		{Range: protocol.Range{From: written[100].at, To: written[101].at}},
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 12 {
		from := random.Int64N(19e9)
		selections = append(selections, protocol.Selection{Range: protocol.Range{From: from, To: from + 1e6 + random.Int64N(20e9>>random.IntN(12))}})
	}
	// The smaller budget has no room for the members of every fold.
	for _, budget := range []int64{1 << 20, largestBudget(files)} {
		sumExactly(t, analysistest.OpenBytes(t, store.Options{CacheBudget: budget}, files...), selections, written)
	}
}

func sumExactly(t *testing.T, rec *store.Recording, selections []protocol.Selection, written []allocation) {
	t.Helper()
	for _, selection := range selections {
		stacks, classes := map[string]int64{}, map[string][2]int64{}
		for _, a := range written {
			if selection.Range.Overlaps(a.at, a.at) && (!selection.HasThreads() || a.thread == "b") && (selection.Where == "" || a.bytes > 1000) {
				stacks[a.stack+";"+a.class] += a.bytes
				classes[a.class] = [2]int64{classes[a.class][0] + 1, classes[a.class][1] + a.bytes}
			}
		}
		spec := protocol.ProfileSpec{Selection: selection, Kind: "alloc", Leaf: true}
		if got := shown(t, store.Slots{rec}, protocol.Flame{Spec: spec}); !maps.Equal(got, stacks) {
			t.Errorf("%+v gives %v, want %v", selection, got, stacks)
		}
		q := protocol.Aggregate{Selection: selection, GroupBy: []string{"objectClass"}, Measures: []protocol.Measure{{}, {Op: protocol.OpSum, Path: query.Weight}}}
		groups, err := query.RunOver(t.Context(), rec, q, Source(t.Context(), rec, spec))
		got := map[string][2]int64{}
		for _, row := range groups.Rows {
			got[row.Values[0].Text] = [2]int64{row.Values[1].Int(), row.Values[2].Int()}
		}
		if err != nil || !maps.Equal(got, classes) {
			t.Errorf("%+v by class gives %v (%v), want %v", selection, got, err, classes)
		}
	}
}

func TestARangeCutsThroughFoldsAndKeepsTheirMoments(t *testing.T) {
	files, written := floodOfAllocations()
	rec := analysistest.OpenBytes(t, store.Options{CacheBudget: largestBudget(files)}, files...)
	for _, c := range []struct {
		within       protocol.Range
		eventsPerRow int64
	}{{protocol.Range{}, 10}, {protocol.Range{From: 3e9, To: 16e9}, 10}, {protocol.Range{From: 3e9, To: 3e9 + 50e6}, 1}} {
		var rows, events, wanted int64
		for _, a := range written {
			if c.within.Overlaps(a.at, a.at) {
				wanted++
			}
		}
		spec := protocol.ProfileSpec{Kind: "alloc", Selection: protocol.Selection{Range: c.within}}
		_, err := each(t.Context(), rec, spec, true, func(b *Weighed) { rows, events = rows+int64(len(b.Rows)), events+b.CountRows() })
		// In the short range, a thread's events are further apart than a slice.
		if err != nil || events != wanted || rows*c.eventsPerRow > events || c.eventsPerRow == 1 && rows != events {
			t.Errorf("%+v: %d events in %d rows, want %d events (%v)", c.within, events, rows, wanted, err)
		}
	}
}
