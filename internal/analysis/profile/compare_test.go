package profile

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestACostPerEventDividesByTheEventsItBelongsTo(t *testing.T) {
	c := newChunk()
	c.DeclareEvent("app.Request", jfrwrite.Duration, jfrwrite.EventThread, "String path")
	c.DeclareEvent("app.Query", jfrwrite.Duration, jfrwrite.EventThread)
	c.Event("app.Request", 1*time.Second, 3*time.Second, c.Thread("a"), "/page")
	c.Event("app.Request", 2*time.Second, 1*time.Second, c.Thread("a"), "/included")
	c.Event("app.Request", 5*time.Second, 2*time.Second, c.Thread("a"), "/search")
	c.Event("app.Request", 5*time.Second, 1*time.Second, c.Thread("b"), "/ping")
	c.Event("app.Query", 6*time.Second, time.Second/2, c.Thread("a"))
	for _, at := range []int64{1.5e9, 2.5e9, 3.5e9, 5.5e9, 6.1e9, 6.2e9} {
		c.Sample(at, "a", "A.serve")
	}
	open := opened(t, c)
	for _, c := range []struct {
		where  string
		during protocol.During
		want   float64
	}{
		{want: 6.0 / 4},
		{where: `path = "/ping"`, want: 6.0 / 4},
		{where: `eventThread = a`, want: 6.0 / 3},
		{during: protocol.During{Event: "app.Request", Where: `path = "/page"`}, want: 3},
		{during: protocol.During{Event: "app.Query"}, want: 2},
	} {
		selection := protocol.Selection{Where: c.where, During: c.during}
		tree, err := Flame(t.Context(), open, protocol.Flame{Spec: protocol.ProfileSpec{
			Selection: selection, Baseline: &protocol.Comparison{Selection: selection, By: protocol.ByEvent, Event: "app.Request"},
		}})
		if got := float64(tree.Summary.Total) * tree.Summary.Scale; err != nil || math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%+v: %v samples a request, %v", c, got, err)
		}
	}
}

type change struct {
	Method        string
	Before, After float64
	Significant   bool
}

func changes(t *testing.T, current, baseline string) (rows []change) {
	t.Helper()
	if err := json.Unmarshal(exported(t, Diff, analysistest.Open(t, current, baseline), protocol.Export{Profile: "cpu"}), &rows); err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestTheAddedMethodStandsOut(t *testing.T) {
	stacks, holding := fixture.Collapsed(t, fixture.ShopRegressed, "jdk.ExecutionSample"), int64(0)
	for stack, weight := range stacks {
		if strings.Contains(stack, "Shop.validateAddress") {
			holding += weight
		}
	}
	top, want := changes(t, fixture.ShopRegressed, fixture.Shop25)[0], float64(holding)/float64(total(stacks))
	if top.Method != "Shop.validateAddress" || !top.Significant || top.Before != 0 || max(top.After-want, want-top.After) > 1e-6 {
		t.Errorf("the largest increase is %+v, want validateAddress at %v", top, want)
	}
}

func TestTwoRunsOfOneProgramAgree(t *testing.T) {
	rows := changes(t, fixture.Steady, fixture.SteadyAgain)
	for _, row := range rows {
		if row.Significant && max(row.After-row.Before, row.Before-row.After) > 0.15 {
			t.Errorf("a false difference: %+v", row)
		}
	}
	if len(rows) < 10 {
		t.Errorf("only %d methods", len(rows))
	}
}

func TestABaselineWithoutTheChosenFieldWeighsNothing(t *testing.T) {
	var open store.Slots
	for slot, field := range []string{"long rows", "long other"} {
		c := newChunk()
		c.DeclareEvent("app.Query", jfrwrite.StackTrace, field)
		c.Event("app.Query", 1, c.Stack("A.run"), 7)
		open[slot] = opened(t, c)[0]
	}
	spec := protocol.ProfileSpec{Kind: "app.Query", Weight: "rows", Baseline: &protocol.Comparison{Selection: protocol.Selection{Slot: protocol.Baseline}}}
	if flame, err := Flame(t.Context(), open, protocol.Flame{Spec: spec}); err != nil || flame.Summary.Total != 7 || flame.Summary.BaseTotal != 0 {
		t.Errorf("got %+v (%v), want 7 rows against none", flame.Summary, err)
	}
}

func againstBaseline(selection protocol.Selection) *protocol.Comparison {
	return &protocol.Comparison{Selection: selection.InBaseline(), By: protocol.BySecond}
}

func TestAThreadIsComparedWithOneOfItsName(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25, fixture.Shop25)
	list, err := Threads(t.Context(), open, protocol.ProfileThreads{Spec: protocol.ProfileSpec{Kind: "socket"}, Search: "db-connection"})
	if err != nil || len(list.Pools) != 1 || list.Pools[0].Count < 2 {
		t.Fatalf("want several threads of one name: %+v, %v", list, err)
	}
	for _, thread := range list.Pools[0].Threads {
		selection := protocol.Selection{Threads: []protocol.ThreadID{thread.ID}}
		tree := flameOf(t, open, protocol.Flame{Spec: protocol.ProfileSpec{Kind: "socket", Selection: selection, Baseline: againstBaseline(selection)}})
		if tree.Total[0] != thread.Weight || tree.BaseTotal[0] != thread.Weight || slices.Contains(tree.Significant, true) {
			t.Errorf("%+v: %d against %d in the same recording", thread, tree.Total[0], tree.BaseTotal[0])
		}
	}
}

func TestLeakCandidatesHaveNoRangesToCompare(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	selection := protocol.Selection{Range: protocol.Range{From: 1e9, To: 2e9}, During: protocol.During{Event: "shop.Order", Where: `endpoint = "none"`}}
	spec := protocol.ProfileSpec{Kind: "leak", Selection: selection}
	if !flameOf(t, open, protocol.Flame{Spec: spec}).Summary.Timeless {
		t.Error("the answer does not say that the range and During were ignored")
	}
	spec.Baseline = &protocol.Comparison{Selection: selection, Outside: true}
	if _, err := Flame(t.Context(), open, protocol.Flame{Spec: spec}); err == nil {
		t.Error("a range was compared with the rest")
	}
}
