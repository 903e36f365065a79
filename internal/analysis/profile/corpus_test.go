package profile

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// The sums are those of "jfr print --json" on each file.
func TestProfilersOfTheCorpus(t *testing.T) {
	want := map[string]map[string]int64{
		"asprof4-shop-wall-nativemem.jfr": {"cpu": 728, "wall": 12240, "malloc": 81925488, "alloc": 1449132032},
		"asprof3-wall-jdk8.jfr":           {"cpu": 0, "wall": 4802 + 206},
		"asprof4-ctimer-jdk25.jfr":        {"cpu": 261, "wall": 0, "alloc": 60817292},
	}
	for _, public := range fixture.Corpus(t) {
		open := store.Slots{analysistest.OpenBytes(t, store.Options{}, public.Bytes(t))}
		list, err := Kinds(t.Context(), open, protocol.ProfileKinds{})
		if err != nil {
			t.Fatal(public.Name, err)
		}
		sameTopMethods(t, open, public.Name)
		for _, k := range list.Kinds {
			flame, err := Flame(t.Context(), open, protocol.Flame{Spec: protocol.ProfileSpec{Kind: k.ID, Leaf: true}, MinShare: 0.01})
			if err != nil {
				t.Fatal(public.Name, k.ID, err)
			}
			if sum, known := want[public.Name][k.ID]; known && flame.Total[0] != sum {
				t.Errorf("%s: %s sums to %d, want %d", public.Name, k.ID, flame.Total[0], sum)
			}
			if rows := methods(t, open, protocol.ProfileSpec{Kind: k.ID}); len(rows) > 0 && rows[0].Symbol.Name == "[hidden]" {
				t.Errorf("%s: most of %s has no frame to show", public.Name, k.ID)
			}
		}
	}
}

// async-profiler gives native functions a dummy descriptor, and their library as a class.
func TestNativeFramesOfTheCorpusAreNotTakenForJava(t *testing.T) {
	for _, public := range fixture.Corpus(t) {
		if !strings.HasPrefix(public.Producer, "async-profiler") || public.Events > 300_000 {
			continue
		}
		rec := analysistest.OpenBytes(t, store.Options{}, public.Bytes(t))
		for _, m := range rec.Stacks.Methods {
			if strings.HasSuffix(m.Descriptor, ")L;") && !javaname.IsLibrary(m.Class) {
				t.Errorf("%s: %+v", public.Name, m)
			}
		}
	}
}

// sameTopMethods compares with what testdata/TopMethods.java found with the JDK's parser.
func sameTopMethods(t *testing.T, open store.Slots, file string) {
	t.Helper()
	table, err := os.ReadFile("testdata/corpus-top-methods.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		if !strings.HasPrefix(file, cells[0]) {
			continue
		}
		self, most := map[string]int64{}, int64(0)
		for _, row := range methods(t, open, protocol.ProfileSpec{Kind: cells[1]}) {
			if row.Symbol.Name != "[no stack]" {
				self[row.Symbol.Name] += row.Self
				most = max(most, self[row.Symbol.Name])
			}
		}
		if fmt.Sprint(self[cells[2]]) != cells[3] || self[cells[2]] != most {
			t.Errorf("%s: %d of %s end in %s, and %d in the top method; the JDK has %s", file, self[cells[2]], cells[1], cells[2], most, cells[3])
		}
	}
}

func openPublic(t *testing.T, name string) *store.Recording {
	t.Helper()
	corpus := fixture.Corpus(t)
	i := slices.IndexFunc(corpus, func(public fixture.Public) bool { return public.Name == name })
	if i < 0 {
		t.Skip("the corpus lacks " + name)
	}
	return analysistest.OpenBytes(t, store.Options{}, corpus[i].Bytes(t))
}

func TestAProducerThatMarksEveryMethodHidden(t *testing.T) {
	rows := methods(t, store.Slots{openPublic(t, "datadog-ddprof-hotspot11.jfr")}, protocol.ProfileSpec{Kind: "cpu"})
	if top := rows[0]; !strings.HasSuffix(top.Symbol.Name, "Fibonacci.fibonacci") || top.Self != 1249 {
		t.Errorf("the top method is %+v", top)
	}
}

func TestStacksOfTwoProducersMeet(t *testing.T) {
	open := analysistest.Open(t, fixture.ShopRegressed)
	open[protocol.Baseline] = openPublic(t, "asprof4-shop-wall-nativemem.jfr")
	tree := flameOf(t, open, protocol.Flame{Spec: protocol.ProfileSpec{Baseline: againstBaseline(protocol.Selection{})}, MinShare: 0.02})
	var places []int
	for node, symbol := range tree.Symbol {
		if tree.Symbols[symbol].Name == "Shop.priceBasket" {
			places = append(places, node)
		}
	}
	if len(places) != 1 || tree.Total[places[0]] == 0 || tree.BaseTotal[places[0]] == 0 {
		t.Errorf("priceBasket is in %d places, want one with both sides", len(places))
	}
}
