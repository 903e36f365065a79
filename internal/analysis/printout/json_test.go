package printout_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/printout"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

type format func(context.Context, store.Slots, protocol.Export, *bufio.Writer) error

func try(t *testing.T, write format, open store.Slots, export protocol.Export) (string, error) {
	var text strings.Builder
	out := bufio.NewWriter(&text)
	err := write(t.Context(), open, export, out)
	if err == nil {
		err = out.Flush()
	}
	return text.String(), err
}

func run(t *testing.T, write format, open store.Slots, export protocol.Export) string {
	t.Helper()
	text, err := try(t, write, open, export)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func openBytes(t *testing.T, data []byte) store.Slots {
	t.Helper()
	return store.Slots{analysistest.OpenBytes(t, store.Options{}, data)}
}

func parse(t *testing.T, text string) []fixture.Event {
	t.Helper()
	var output struct {
		Recording struct{ Events []fixture.Event }
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&output); err != nil {
		t.Fatal(err)
	}
	return output.Recording.Events
}

// spelled counts events by their text. Numbers keep their spelling, so 1.0E21 differs from 1e21.
func spelled(t *testing.T, events []fixture.Event) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for _, event := range events {
		text, err := json.Marshal(event)
		if err != nil {
			t.Fatal(err)
		}
		counts[string(text)]++
	}
	return counts
}

func sameEvents(t *testing.T, got, want []fixture.Event) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d events, and the JDK has %d", len(got), len(want))
	}
	ours := spelled(t, got)
	for text, count := range spelled(t, want) {
		if ours[text] != count {
			t.Fatalf("%d times here, %d times in the JDK: %.2000s", ours[text], count, text)
		}
	}
}

// wholeTypes returns the JDK's events of the types that it printed all of, at one stack depth.
func wholeTypes(t *testing.T, name string) (types []string, events []fixture.Event) {
	t.Helper()
	all, counts, printed := fixture.Events(t, name), fixture.Counts(t, name), map[string]int64{}
	for _, event := range all {
		printed[event.Type]++
	}
	maps.DeleteFunc(printed, func(name string, count int64) bool { return count != counts[name] || name == "shop.Order" })
	return slices.Collect(maps.Keys(printed)), slices.DeleteFunc(all, func(e fixture.Event) bool { return printed[e.Type] == 0 })
}

func TestJSONEqualsTheJDKs(t *testing.T) {
	for _, name := range []string{fixture.Values8, fixture.Values25, fixture.Shop25, fixture.Loom, fixture.Chunks} {
		t.Run(name, func(t *testing.T) {
			types, want := wholeTypes(t, name)
			if len(types) < 20 {
				t.Fatalf("only %d types to compare", len(types))
			}
			sameEvents(t, parse(t, run(t, printout.JSON, analysistest.Open(t, name), protocol.Export{Events: types, StackDepth: 2})), want)
		})
	}
}

func TestJSONIsLaidOutAsTheJDKs(t *testing.T) {
	types := []string{"demo.Hello", "jdk.GCHeapSummary"}
	want := fixture.RunJFR(t, fixture.Bytes(t, fixture.Values25), "print", "--json", "--stack-depth", "3", "--events", strings.Join(types, ","))
	got := run(t, printout.JSON, analysistest.Open(t, fixture.Values25), protocol.Export{Events: types, StackDepth: 3})
	if strings.TrimSpace(got) != strings.TrimSpace(want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestJSONOfASelection(t *testing.T) {
	const thread = "http-worker-2"
	open := analysistest.Open(t, fixture.Shop25)
	selection := protocol.Selection{Range: protocol.Range{From: 2e9, To: 5e9}, ThreadNames: []string{thread}}
	want := slices.DeleteFunc(fixture.Events(t, fixture.Shop25, "shop.Order"), func(e fixture.Event) bool {
		start, _ := time.Parse(time.RFC3339Nano, e.Values["startTime"].(string))
		length, _ := time.ParseDuration(strings.ToLower(e.Values["duration"].(string)[2:]))
		from := start.UnixNano() - open[0].Info.Start
		return from >= 5e9 || from+int64(length) < 2e9 || e.Values["eventThread"].(map[string]any)["javaName"] != thread
	})
	if len(want) == 0 {
		t.Fatal("the selection is empty")
	}
	export := protocol.Export{Events: []string{"shop.Order", "shop.Order"}, Selection: selection}
	sameEvents(t, parse(t, run(t, printout.JSON, open, export)), want)
	if got := fixture.ParseSummary(run(t, printout.Summary, open, protocol.Export{Selection: selection}))["shop.Order"]; got != int64(len(want)) {
		t.Errorf("the summary counts %d orders, and the JDK %d", got, len(want))
	}
}

func TestJSONHasWholeStacksUnlessAsked(t *testing.T) {
	events := parse(t, run(t, printout.JSON, analysistest.Open(t, fixture.Values25), protocol.Export{Events: []string{"demo.Hello"}, StackDepth: -1}))
	if frames := events[1].Values["stackTrace"].(map[string]any)["frames"].([]any); len(frames) != 64 {
		t.Errorf("%d frames of a stack that the JVM cut at 64", len(frames))
	}
}

func TestJSONSpellsTimesAsJava(t *testing.T) {
	c := jfrwrite.New()
	c.Region = []string{"gmtOffset", "19800000"}
	c.DeclareEvent("demo.Span", "long span @Timespan(MILLISECONDS)")
	c.Event("demo.Span", 0, -3_723_500)
	c.Event("demo.Span", 1500*time.Microsecond, int64(1)<<60)
	c.Event("demo.Span", time.Second, 7_200_000)
	var got []any
	for _, event := range parse(t, run(t, printout.JSON, openBytes(t, c.Bytes()), protocol.Export{})) {
		got = append(got, event.Values["startTime"], event.Values["span"])
	}
	want := []any{
		"2025-01-01T05:30+05:30", "PT-1H-2M-3.5S",
		"2025-01-01T05:30:00.001500+05:30", "PT320255973501H54M6.976S",
		"2025-01-01T05:30:01+05:30", "PT2H",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// linked returns a recording whose one event leads to node 1 of some nodes.
func linked(nodes int, next func(node int) (left, right int)) []byte {
	c := jfrwrite.New()
	c.Declare("demo.Node", "*demo.Node left", "*demo.Node right")
	c.DeclareEvent("demo.Tree", "*demo.Node root")
	for node := 1; node <= nodes; node++ {
		left, right := next(node)
		c.Constant("demo.Node", int64(node), left, right)
	}
	c.Event("demo.Tree", 0, 1)
	return c.Bytes()
}

func TestCyclesEnd(t *testing.T) {
	open := openBytes(t, linked(2, func(node int) (int, int) { return 3 - node, 0 }))
	got, _ := json.Marshal(parse(t, run(t, printout.JSON, open, protocol.Export{}))[0].Values["root"])
	if want := `{"left":{"left":null,"right":null},"right":null}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBoundlessConstantsAreRefused(t *testing.T) {
	for reason, data := range map[string][]byte{
		"larger than 64": linked(60, func(node int) (int, int) { return node + 1, node + 1 }),
		"1,024 deep":     linked(5000, func(node int) (int, int) { return node + 1, 0 }),
	} {
		for _, write := range []format{printout.JSON, printout.Text} {
			if _, err := try(t, write, openBytes(t, data), protocol.Export{}); !strings.Contains(fmt.Sprint(err), reason) {
				t.Errorf("got %v, want a refusal with %q", err, reason)
			}
		}
	}
}

func TestUnknownTypeIsNamed(t *testing.T) {
	open := analysistest.Open(t, fixture.Values25)
	for name, want := range map[string]string{"hello": `did you mean "demo.Hello"`, "x.Y": `no event type "x.Y"`} {
		if _, err := try(t, printout.JSON, open, protocol.Export{Events: []string{name}}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

// sizes returns the lines of the event types that have events, without their padding.
func sizes(summary string) (lines []string) {
	for line := range bytes.Lines([]byte(summary)) {
		if words := strings.Fields(string(line)); len(words) == 3 && strings.Contains(words[0], ".") && words[1] != "0" && words[0] != "jdk.Metadata" && words[0] != "jdk.Checkpoint" {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func TestSummaryEqualsTheJDKs(t *testing.T) {
	for _, name := range fixture.Judged() {
		open := analysistest.Open(t, name)
		whole := run(t, printout.Summary, open, protocol.Export{})
		if !maps.Equal(fixture.ParseSummary(whole), fixture.Counts(t, name)) {
			t.Errorf("%s: the counts differ from the JDK's", name)
		}
		if got, want := sizes(whole), sizes(fixture.Summary(t, name)); name != fixture.Chunks && !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		scanned := run(t, printout.Summary, open, protocol.Export{Selection: protocol.Selection{JVM: 1}})
		if !slices.Equal(sizes(scanned), sizes(whole)) {
			t.Errorf("%s: a selection of everything gives other counts or sizes", name)
		}
	}
}

func TestCorpus(t *testing.T) {
	for _, public := range fixture.Corpus(t) {
		t.Run(public.Name, func(t *testing.T) {
			open := openBytes(t, public.Bytes(t))
			var types []string
			var want, all int64
			for name, count := range fixture.ParseSummary(run(t, printout.Summary, open, protocol.Export{})) {
				all += count
				if count < 300 {
					types, want = append(types, name), want+count
				}
			}
			if public.JDKReads && all != public.Events {
				t.Errorf("the summary counts %d events, and the JDK %d", all, public.Events)
			}
			if got := parse(t, run(t, printout.JSON, open, protocol.Export{Events: types, StackDepth: 1})); int64(len(got)) != want {
				t.Errorf("%d events in JSON, and %d in the summary", len(got), want)
			}
		})
	}
}
