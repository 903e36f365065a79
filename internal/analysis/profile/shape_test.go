package profile

import (
	"fmt"
	"maps"
	"math/rand/v2"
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

func newChunk() *jfrwrite.Chunk {
	c := jfrwrite.New()
	c.DeclareJava()
	return c
}

func opened(t *testing.T, c *jfrwrite.Chunk) store.Slots {
	t.Helper()
	return store.Slots{analysistest.OpenBytes(t, store.Options{}, c.Bytes())}
}

func recordingOf(t *testing.T, stacks map[string]int64) store.Slots {
	t.Helper()
	c := newChunk()
	for _, stack := range slices.Sorted(maps.Keys(stacks)) {
		for range stacks[stack] {
			c.Sample(1, "main", stack)
		}
	}
	return opened(t, c)
}

func flameOf(t *testing.T, open store.Slots, q protocol.Flame) *protocol.FlameTree {
	t.Helper()
	tree, err := Flame(t.Context(), open, q)
	if err != nil {
		t.Fatal(err)
	}
	return &tree
}

func methods(t *testing.T, open store.Slots, spec protocol.ProfileSpec) []protocol.MethodRow {
	t.Helper()
	table, err := Methods(t.Context(), open, protocol.MethodTable{Spec: spec})
	if err != nil {
		t.Fatal(err)
	}
	return table.Rows
}

func keyOf(t *testing.T, open store.Slots, name string) string {
	t.Helper()
	for _, row := range methods(t, open, protocol.ProfileSpec{}) {
		if row.Symbol.Name == name {
			return row.Symbol.Key
		}
	}
	return name
}

// shown turns an answer back into stacks.
func shown(t *testing.T, open store.Slots, q protocol.Flame) map[string]int64 {
	t.Helper()
	flame := flameOf(t, open, q)
	stacks, paths := map[string]int64{}, []string{""}
	for node := 1; node < len(flame.Parent); node++ {
		paths = append(paths, paths[flame.Parent[node]]+";"+flame.Symbols[flame.Symbol[node]].Name)
		if ending, _ := flame.Endings(); ending[node] > 0 {
			stacks[paths[node][1:]] += ending[node]
		}
	}
	return stacks
}

func TestTransforms(t *testing.T) {
	open := recordingOf(t, map[string]int64{"a.A.main;b.B.f;b.B.g;b.B.f;c.C.leaf": 3, "a.A.main;b.B.g": 2, "a.A.main": 1})
	for _, c := range []struct {
		op     protocol.TransformOp
		target string
		want   map[string]int64
	}{
		{protocol.Focus, "b.B.f", map[string]int64{"b.B.f;b.B.g;b.B.f;c.C.leaf": 3}},
		{protocol.Hide, "b.B.g", map[string]int64{"a.A.main;b.B.f;b.B.f;c.C.leaf": 3, "a.A.main": 3}},
		{protocol.Hide, "a.A.main", map[string]int64{"b.B.f;b.B.g;b.B.f;c.C.leaf": 3, "b.B.g": 2, "[hidden]": 1}},
		{protocol.FoldPackage, "b", map[string]int64{"a.A.main;b;c.C.leaf": 3, "a.A.main;b": 2, "a.A.main": 1}},
		{protocol.FoldRecursion, "", map[string]int64{"a.A.main;b.B.f;b.B.g;b.B.f;c.C.leaf": 3, "a.A.main;b.B.g": 2, "a.A.main": 1}},
		{protocol.Through, "b.B.g", map[string]int64{"a.A.main;b.B.f;b.B.g;b.B.f;c.C.leaf": 3, "a.A.main;b.B.g": 2}},
		{protocol.Without, "c.C.leaf", map[string]int64{"a.A.main;b.B.g": 2, "a.A.main": 1}},
		{protocol.Focus, "absent", map[string]int64{}},
	} {
		spec := protocol.ProfileSpec{Transforms: []protocol.Transform{{Op: c.op, Target: keyOf(t, open, c.target)}}}
		if got := shown(t, open, protocol.Flame{Spec: spec}); !maps.Equal(got, c.want) {
			t.Errorf("transform %d of %q gives %v, want %v", c.op, c.target, got, c.want)
		}
	}
}

func TestGroupingAndGranularity(t *testing.T) {
	c := newChunk()
	c.Sample(1, "worker-1", "a.A.run;a.A.step;a.B.step")
	c.Sample(2, "worker-2", "a.A.run;a.A.step;a.B.step")
	open := opened(t, c)
	for _, c := range []struct {
		spec protocol.ProfileSpec
		want map[string]int64
	}{
		{protocol.ProfileSpec{Group: protocol.ByThread, Granularity: protocol.Packages}, map[string]int64{"worker-1;a": 1, "worker-2;a": 1}},
		{protocol.ProfileSpec{Group: protocol.ByPool, Granularity: protocol.Classes}, map[string]int64{"worker-*;a.A;a.B": 2}},
	} {
		if got := shown(t, open, protocol.Flame{Spec: c.spec}); !maps.Equal(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}

// Each answer is worked out again here, from the stacks as plain text.
func TestTreesAndTablesOnRandomStacks(t *testing.T) {
	for seed := range uint64(30) {
		random, stacks := rand.New(rand.NewPCG(seed, 1)), map[string]int64{"A.m0": 1}
		for range 40 {
			frames := make([]string, 1+random.IntN(6))
			for i := range frames {
				frames[i] = fmt.Sprint("A.m", random.IntN(4))
			}
			stacks[strings.Join(frames, ";")] += 1 + random.Int64N(3)
		}
		inverted, callers, called := map[string]int64{}, map[string]int64{}, map[string]int64{}
		var self, holding int64
		for stack, weight := range stacks {
			frames := strings.Split(stack, ";")
			slices.Reverse(frames)
			inverted[strings.Join(frames, ";")] += weight
			if at := slices.Index(frames, "A.m0"); at >= 0 {
				callers[strings.Join(frames[at:], ";")] += weight
				holding += weight
			}
			if frames[0] == "A.m0" {
				self += weight
			}
			for _, callee := range []string{"A.m0", "A.m1", "A.m2", "A.m3"} {
				if strings.Contains(stack, "A.m0;"+callee) {
					called[callee] += weight
				}
			}
		}
		open := recordingOf(t, stacks)
		key := keyOf(t, open, "A.m0")
		for _, c := range []struct {
			q    protocol.Flame
			want map[string]int64
		}{{protocol.Flame{}, stacks}, {protocol.Flame{Inverted: true}, inverted}, {protocol.Flame{Callers: key}, callers}} {
			c.q.Search.Text = "M0"
			flame, _ := Flame(t.Context(), open, c.q)
			if got := shown(t, open, c.q); !maps.Equal(got, c.want) || flame.Matched != holding {
				t.Fatalf("seed %d, %+v: %d of %d match in %v, want %v", seed, c.q, flame.Matched, holding, got, c.want)
			}
			shownSelf := int64(0)
			for node, symbol := range flame.Symbol {
				if flame.Symbols[symbol].Key == key {
					shownSelf += flame.Self[node]
				}
			}
			if shownSelf != self {
				t.Fatalf("seed %d, %+v: the self weight is %d, want %d", seed, c.q, shownSelf, self)
			}
		}
		facts, err := Detail(t.Context(), open, protocol.MethodDetail{Key: key})
		callees := map[string]int64{}
		for _, row := range facts.Callees {
			callees[row.Symbol.Name] = row.Total
		}
		if err != nil || facts.Row.Self != self || facts.Row.Total != holding || facts.Kinds[protocol.Interpreted] != holding || !maps.Equal(callees, called) {
			t.Fatalf("seed %d: %+v (%v), want self %d, total %d and callees %v", seed, facts, err, self, holding, called)
		}
	}
}

func TestZoomAndPruning(t *testing.T) {
	open := recordingOf(t, map[string]int64{"A.a;A.b;A.c": 90, "A.a;A.b;A.d": 1, "A.a;A.e": 900})
	q := protocol.Flame{Zoom: []string{keyOf(t, open, "A.a"), keyOf(t, open, "A.b"), "gone"}, MinShare: 0.05}
	if got, want := shown(t, open, q), (map[string]int64{"A.a;A.b;A.c": 90}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDuring(t *testing.T) {
	c := newChunk()
	c.DeclareEvent("app.Request", jfrwrite.Duration, jfrwrite.EventThread, "String path")
	c.DeclareEvent("jdk.ThreadPark", jfrwrite.Duration, jfrwrite.EventThread, jfrwrite.StackTrace)
	c.Event("app.Request", 1*time.Second, 1*time.Second, c.Thread("a"), "/fast")
	c.Event("app.Request", 3*time.Second, 3*time.Second, c.Thread("a"), "/slow")
	c.Sample(1.5e9, "a", "A.fast")
	c.Sample(2.5e9, "a", "A.between")
	c.Sample(4e9, "a", "A.slow")
	c.Sample(4e9, "b", "A.otherThread")
	c.Event("jdk.ThreadPark", 5*time.Second, 4*time.Second, c.Thread("a"), c.Stack("A.park"))
	open := opened(t, c)
	for _, c := range []struct {
		kind   string
		during protocol.During
		want   map[string]int64
	}{
		{"cpu", protocol.During{Event: "app.Request"}, map[string]int64{"A.fast": 1, "A.slow": 1}},
		{"cpu", protocol.During{Event: "app.Request", Where: `path = "/fast"`}, map[string]int64{"A.fast": 1}},
		{"cpu", protocol.During{Event: "app.Request", Slowest: 0.01}, map[string]int64{"A.slow": 1}},
		{"park", protocol.During{Event: "app.Request"}, map[string]int64{"A.park": 1e9}},
	} {
		if got := collapsed(t, open, protocol.Export{Profile: c.kind, Selection: protocol.Selection{During: c.during}}); !maps.Equal(got, c.want) {
			t.Errorf("%s during %+v is %v, want %v", c.kind, c.during, got, c.want)
		}
	}
	for _, during := range []protocol.During{{Event: "app.Absent"}, {Event: "app.Request", Where: "state = 1"}, {Event: "jdk.ExecutionSample"}} {
		if _, err := Flame(t.Context(), open, protocol.Flame{Spec: protocol.ProfileSpec{Selection: protocol.Selection{During: during}}}); err == nil {
			t.Errorf("during %+v is accepted", during)
		}
	}
}

func TestFoldingRecursionKeepsEveryMethodsWeights(t *testing.T) {
	open := analysistest.Open(t, fixture.Chunks)
	plain := methods(t, open, protocol.ProfileSpec{})
	for _, target := range []string{"", keyOf(t, open, "com.sun.tools.javac.comp.Attr.attribTree")} {
		spec := protocol.ProfileSpec{Transforms: []protocol.Transform{{Op: protocol.FoldRecursion, Target: target}}}
		if !slices.Equal(methods(t, open, spec), plain) {
			t.Errorf("folding %q changes a method's weights", target)
		}
	}
	open = recordingOf(t, map[string]int64{"A.f;A.f;A.f;A.x": 1, "A.f;A.g;A.f;A.g;A.f;A.g;A.y": 1})
	got := shown(t, open, protocol.Flame{Spec: protocol.ProfileSpec{Transforms: []protocol.Transform{{Op: protocol.FoldRecursion}}}})
	if want := (map[string]int64{"A.f;A.x": 1, "A.f;A.g;A.y": 1}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSearchTakesANameAsPeopleWriteIt(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	for text, want := range map[string]int{
		"Shop.spin(int)": 1, "Shop.spin(long)": 0, "shop::spin": 1, "Shop#spin": 1, "at Shop.spin(Shop.java:35)": 1, "Shop.spin:35": 1,
		"Shop.serve(int,boolean)": 1, "int, boolean": 0,
	} {
		table, err := Methods(t.Context(), open, protocol.MethodTable{Search: protocol.Search{Text: text}})
		if err != nil || table.Count != want {
			t.Errorf("%q finds %d methods (%v), want %d", text, table.Count, err, want)
		}
	}
}
