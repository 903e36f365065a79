package profile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func limitTrees(t *testing.T, open store.Slots, nodes int) {
	t.Helper()
	usual := mostNodes
	mostNodes = func(*store.Recording) int { return nodes }
	t.Cleanup(func() { mostNodes = usual })
	open[protocol.Current].ForgetMemos()
}

// deepStacks returns stacks of 300 frames, each of which is one of so many methods.
func deepStacks(methods int) map[string]int64 {
	random, stacks := rand.New(rand.NewPCG(7, 7)), map[string]int64{}
	for range 50 {
		frames := make([]string, 300)
		for i := range frames {
			frames[i] = fmt.Sprint("A.m", random.IntN(methods))
		}
		stacks["A.main;"+strings.Join(frames, ";")] = 1 + random.Int64N(3)
	}
	return stacks
}

func TestATreeFromEachStackIsThatFromThePaths(t *testing.T) {
	open := analysistest.Open(t, fixture.Chunks)
	for _, spec := range []protocol.ProfileSpec{{}, {MyCode: true, Kind: "time"}, {Granularity: protocol.Classes, Group: protocol.ByThread}} {
		p, err := build(t.Context(), open[protocol.Current], nil, spec, coarseness{})
		if err != nil {
			t.Fatal(err)
		}
		each := &profile{table: p.table, mostNodes: p.mostNodes}
		samples := slices.Clone(p.sides[now].samples)
		if err := each.insertEachStack(t.Context(), samples, p.sides[now].namer, now); err != nil {
			t.Fatal(err)
		}
		for i, s := range samples {
			for a, b := s.node, p.sides[now].samples[i].node; a != root || b != root; a, b = each.tree.edges[a].parent, p.tree.edges[b].parent {
				if each.tree.edges[a].symbol != p.tree.edges[b].symbol || each.tree.self[a] != p.tree.self[b] {
					t.Fatalf("%+v: sample %d differs at %s", spec, i, p.table.list[p.tree.edges[b].symbol].Name)
				}
			}
		}
	}
}

func TestATreeThatIsTooLargeFoldsItsRecursion(t *testing.T) {
	open := recordingOf(t, deepStacks(3))
	exact := methods(t, open, protocol.ProfileSpec{})
	folded := shown(t, open, protocol.Flame{Spec: protocol.ProfileSpec{Transforms: []protocol.Transform{{Op: protocol.FoldRecursion}}}})
	limitTrees(t, open, 2000)
	if !slices.Equal(methods(t, open, protocol.ProfileSpec{}), exact) || !maps.Equal(shown(t, open, protocol.Flame{}), folded) {
		t.Error("the coarser tree is not the exact one with its recursion folded")
	}
	if warnings := flameOf(t, open, protocol.Flame{}).Summary.Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "recursion is folded") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestATreeThatIsStillTooLargeLosesTheMiddleOfItsStacks(t *testing.T) {
	stacks := deepStacks(5000)
	open := recordingOf(t, stacks)
	limitTrees(t, open, 2000)
	want := map[string]int64{}
	for stack, weight := range stacks {
		frames := strings.Split(stack, ";")
		want[strings.Join(slices.Replace(frames, 8, len(frames)-8, "[frames left out]"), ";")] = weight
	}
	if got := shown(t, open, protocol.Flame{}); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if warnings := flameOf(t, open, protocol.Flame{}).Summary.Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "8 frames at each end") {
		t.Errorf("the warnings are %q", warnings)
	}

	limitTrees(t, open, 20)
	if _, err := Flame(t.Context(), open, protocol.Flame{}); !errors.Is(err, errTooLarge) {
		t.Errorf("a tree of 20 nodes gives %v", err)
	}
	var text strings.Builder
	out := bufio.NewWriter(&text)
	err := errors.Join(Collapsed(t.Context(), open, protocol.Export{}, out), Pprof(t.Context(), open, protocol.Export{}, bufio.NewWriter(io.Discard)), out.Flush())
	if frames := strings.Count(text.String(), ";"); err != nil || frames != 300*len(stacks) {
		t.Errorf("a script's export has %d calls (%v)", frames, err)
	}
}

func TestLeavesCountTowardsTheLimitOfNodes(t *testing.T) {
	open, spec := analysistest.Open(t, fixture.Shop25), protocol.ProfileSpec{Kind: "time", Leaf: true}
	whole, err := load(t.Context(), open, spec)
	if err != nil {
		t.Fatal(err)
	}
	limit := len(whole.tree.edges) - 1
	limitTrees(t, open, limit)
	if _, err := build(t.Context(), open[protocol.Current], nil, spec, coarseness{}); !errors.Is(err, errTooLarge) {
		t.Errorf("a tree of over %d nodes is built: %v", limit, err)
	}
}
