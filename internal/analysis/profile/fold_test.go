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
func floodOfAllocations() (files [][]byte, planted []allocation) {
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
				planted = append(planted, a)
			}
		}
		files = append(files, c.Bytes())
	}
	return files, planted
}

func TestFoldedEventsSumAndCountExactly(t *testing.T) {
	files, planted := floodOfAllocations()
	rec := analysistest.OpenBytes(t, store.Options{CacheBudget: 4 << 20}, files...)
	for _, selection := range []protocol.Selection{
		{}, {ThreadNames: []string{"b"}}, {Range: protocol.Range{From: 3e9 + 1, To: 30e9}}, {Where: "tlabSize > 1000"}, {},
	} {
		stacks, classes := map[string]int64{}, map[string][2]int64{}
		for _, a := range planted {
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
	rows := 0
	if _, err := each(t.Context(), rec, protocol.ProfileSpec{Kind: "alloc"}, true, func(b *Weighed) { rows += len(b.Rows) }); err != nil || rows*10 > len(planted) {
		t.Errorf("%d events fold into %d rows (%v)", len(planted), rows, err)
	}
}
