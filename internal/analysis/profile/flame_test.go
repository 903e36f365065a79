package profile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestAHugeTreeLosesDepthButNoBreadth(t *testing.T) {
	const branches, depth = 300, 400
	stacks := map[string]int64{}
	for i := range branches {
		stacks[fmt.Sprintf("A.top%d", i)+strings.Repeat(";A.down", depth-1)] = 1
	}
	tree, err := Flame(t.Context(), recordingOf(t, stacks), protocol.Flame{MinShare: 0.001})
	if err != nil {
		t.Fatal(err)
	}
	perRow := make([]int, depth+1)
	for _, row := range tree.Depth {
		perRow[row]++
	}
	if len(tree.Parent) > maxNodes || perRow[1] != branches || perRow[64] != branches {
		t.Errorf("%d nodes, with %d in the first row and %d in the 64th", len(tree.Parent), perRow[1], perRow[64])
	}
}

func TestAnExportKeepsToTheZoomedFrame(t *testing.T) {
	open := recordingOf(t, map[string]int64{"A.a;A.b;A.c": 1, "A.a;A.b": 2, "A.a;A.c": 4, "A.a": 8})
	a, b, c := keyOf(t, open, "A.a"), keyOf(t, open, "A.b"), keyOf(t, open, "A.c")
	spec := &protocol.ProfileSpec{}
	sameStacks(t, collapsed(t, open, protocol.Export{Spec: spec, Zoom: []string{a, b}}), map[string]int64{"A.a;A.b;A.c": 1, "A.a;A.b": 2}, 0)
	sameStacks(t, collapsed(t, open, protocol.Export{Spec: spec, Zoom: []string{c}, Inverted: true}), map[string]int64{"A.a;A.b;A.c": 1, "A.a;A.c": 4}, 0)
}

func TestSelectedThreadsAreFoundInTheBaselineByName(t *testing.T) {
	current, baseline := newChunk(), newChunk()
	for i, thread := range []string{"one", "two"} {
		current.Sample(int64(i+1), thread, "A."+thread)
	}
	for i, thread := range []string{"two", "two", "two", "one"} {
		baseline.Sample(int64(i+1), thread, "A."+thread)
	}
	open := store.Slots{opened(t, current)[0], opened(t, baseline)[0]}
	var got []int64
	for id := range protocol.ThreadID(open[0].Threads.Len()) {
		if name := open[0].Threads.At(id).Name; name == "one" || name == "two" {
			threads := []protocol.ThreadID{id}
			tree, err := Flame(t.Context(), open, protocol.Flame{Spec: protocol.ProfileSpec{
				Selection: protocol.Selection{Threads: threads},
				Baseline:  &protocol.Comparison{Selection: protocol.Selection{Slot: protocol.Baseline, Threads: threads}},
			}})
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, tree.Summary.BaseTotal)
		}
	}
	if want := []int64{1, 3}; !slices.Equal(got, want) {
		t.Errorf("the baseline has %v samples of the threads, want %v", got, want)
	}
}
