package events_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/events"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func ask[Q, A any](t *testing.T, answer func(context.Context, store.Slots, Q) (A, error), open store.Slots, question Q) A {
	t.Helper()
	result, err := answer(t.Context(), open, question)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// column returns the first values of a field, in the order of time.
func column(t *testing.T, open store.Slots, eventType, name string) (values []protocol.Value) {
	t.Helper()
	columns := ask(t, events.Describe, open, protocol.DescribeEvents{Type: eventType}).Columns
	at := slices.IndexFunc(columns, func(c protocol.EventColumn) bool { return c.Name == name })
	for _, row := range ask(t, events.List, open, protocol.ListEvents{Type: eventType, Count: 100}).Rows {
		values = append(values, row[at])
	}
	return values
}

func TestCounts(t *testing.T) {
	open, jdk := analysistest.Open(t, fixture.Shop25), fixture.Counts(t, fixture.Shop25)
	var carts int64
	for _, order := range fixture.Events(t, fixture.Shop25, "shop.Order") {
		if order.Values["endpoint"] == "/cart" {
			carts++
		}
	}
	everything := protocol.Range{From: -1e12, To: 1e12}
	for _, selection := range []protocol.Selection{{}, {Range: everything}, {Where: `endpoint = "/cart"`}} {
		answer := ask(t, events.Count, open, protocol.CountEvents{Selection: selection})
		for i, eventType := range open[0].Info.Types {
			want, filtered := jdk[eventType.Name], selection.Where != "" && eventType.Name == "shop.Order"
			if filtered {
				want = carts
			}
			if answer.Counts[i] != want || answer.Filtered[i] != filtered {
				t.Errorf("%+v: %d of %s, filtered %t; want %d, %t", selection, answer.Counts[i], eventType.Name, answer.Filtered[i], want, filtered)
			}
		}
	}
}

func TestScrollingGivesEveryEventOnceAndInOrder(t *testing.T) {
	var want, got []int64
	for _, order := range fixture.Events(t, fixture.Shop25, "shop.Order") {
		length, _ := time.ParseDuration(strings.ToLower(order.Values["duration"].(string)[2:]))
		want = append(want, int64(length))
	}
	slices.Sort(want)
	open, seen := analysistest.Open(t, fixture.Shop25), map[protocol.EventRef]bool{}
	for first := 0; first < len(want)+200; first += 192 {
		window := ask(t, events.List, open, protocol.ListEvents{Type: "shop.Order", SortBy: "duration", First: first, Count: 192})
		for i, row := range window.Rows {
			got, seen[window.Refs[i]] = append(got, row[1].Int()), true
		}
	}
	if !slices.Equal(got, want) || len(seen) != len(want) {
		t.Errorf("%d durations of %d events, which are not the JDK's %d", len(got), len(seen), len(want))
	}
}

type countingReader struct {
	*bytes.Reader
	reads atomic.Int64 // a load reads on all cores
}

func (r *countingReader) ReadAt(into []byte, at int64) (int, error) {
	r.reads.Add(1)
	return r.Reader.ReadAt(into, at)
}

func TestAFileLargerThanMemoryIsReadByChunks(t *testing.T) {
	const chunks, each = 5, 20_000
	var data []byte
	for chunk := range chunks {
		c := jfrwrite.New()
		c.Start = c.Start.Add(time.Duration(chunk) * c.Duration)
		c.DeclareEvent("demo.Row", "long rank", "String text")
		for i := range each {
			c.Event("demo.Row", i, i*chunks+chunk, fmt.Sprint("row ", i*chunks+chunk))
		}
		data = append(data, c.Bytes()...)
	}
	file := &countingReader{Reader: bytes.NewReader(data)}
	rec, err := store.Open(t.Context(), []store.File{{Size: int64(len(data)), Data: file}}, store.Options{CacheBudget: 1}, func(*store.Recording) {})
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct{ first, mostReads int }{{0, 3 * chunks}, {64, 0}, {70_000, 3 * chunks}, {70_064, 0}, {72_000, chunks}} {
		file.reads.Store(0)
		window := ask(t, events.List, store.Slots{rec}, protocol.ListEvents{Type: "demo.Row", SortBy: "rank", First: step.first, Count: 192})
		if got, want := window.Rows[191][2].Text, fmt.Sprint("row ", step.first+191); got != want || window.Total != chunks*each {
			t.Errorf("got %q of %d, want %q", got, window.Total, want)
		}
		if reads := int(file.reads.Load()); reads > step.mostReads || step.mostReads > 0 && reads == 0 {
			t.Errorf("%d reads for the rows from %d, want up to %d", reads, step.first, step.mostReads)
		}
	}
}

func TestValuesStayExactOrMissing(t *testing.T) {
	open := analysistest.Open(t, fixture.Values25)
	for _, test := range []struct {
		eventType, field string
		want             []protocol.Value
	}{
		{"demo.Primitives", "l", []protocol.Value{protocol.IntValue(math.MaxInt64), {}, protocol.IntValue(-1), protocol.IntValue(1<<53 + 1)}},
		{"demo.Primitives", "ul", []protocol.Value{protocol.UintValue(math.MaxInt64), protocol.UintValue(1 << 63), protocol.UintValue(math.MaxUint64), protocol.UintValue(1<<53 + 1)}},
		{"demo.Primitives", "type", []protocol.Value{protocol.TextValue("int[][]"), {}, protocol.TextValue("Values"), protocol.TextValue("java.lang.String[]")}},
		{"demo.Units", "millis", []protocol.Value{protocol.IntValue(1.5e9), protocol.IntValue(math.MaxInt64), {}, protocol.IntValue(-1e6)}},
	} {
		if got := column(t, open, test.eventType, test.field); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.field, got, test.want)
		}
	}
}

func TestALongTextIsCutInTheTableAndWholeInTheDetails(t *testing.T) {
	const row = 16
	open := analysistest.Open(t, fixture.Values25)
	if cell := column(t, open, "demo.Text", "value")[row].Text; cell != strings.Repeat("x", protocol.LongestCell)+"… (cut from 70,000 characters)" {
		t.Errorf("the cell has %d bytes", len(cell))
	}
	ref := ask(t, events.List, open, protocol.ListEvents{Type: "demo.Text", First: row, Count: 1}).Refs[0]
	fields := ask(t, events.Inspect, open, protocol.InspectEvent{Ref: ref}).Fields
	if text := fields[len(fields)-1].Value.Text; text != strings.Repeat("x", 70_000) {
		t.Errorf("the details have %d bytes", len(text))
	}
}

func TestLimits(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	for eventType, want := range map[string]string{
		"jdk.JavaMonitorEnter":       "only those of at least 10 ms were recorded",
		"jdk.ObjectAllocationSample": "throttled to 300/s, so counts are lower bounds",
		"jdk.ExecutionSample":        "recorded every 10 ms",
		"shop.Order":                 "",
	} {
		if schema := ask(t, events.Describe, open, protocol.DescribeEvents{Type: eventType}); strings.Join(schema.Limits, "; ") != want || schema.Disabled {
			t.Errorf("%s: got %q, disabled %t; want %q", eventType, schema.Limits, schema.Disabled, want)
		}
	}
	if !ask(t, events.Describe, open, protocol.DescribeEvents{Type: "jdk.ClassLoad"}).Disabled {
		t.Error("jdk.ClassLoad is off in the JDK's profile settings")
	}
}

func outline(fields []protocol.EventField) (lines []string) {
	for _, field := range fields[1:] {
		if field.Nested {
			lines = append(lines, field.Name)
		} else {
			lines = append(lines, field.Name+"="+units.Exact(field.Value, field.Unit))
		}
	}
	return lines
}

func TestNestedValuesOpenOnRequest(t *testing.T) {
	c := jfrwrite.New()
	c.Declare("demo.Node", "*demo.Node next", "int id")
	c.Declare("demo.Box", "long size @DataAmount(BYTES)", "int[] items")
	c.DeclareEvent("demo.Tree", "*demo.Node root", "demo.Box box")
	c.Constant("demo.Node", 1, 1, 7)
	c.Event("demo.Tree", 0, 1, jfrwrite.List{2048, slices.Repeat(jfrwrite.List{5}, 250)})
	open := store.Slots{analysistest.OpenBytes(t, store.Options{}, c.Bytes())}
	inspect := func(toggled ...string) []string {
		return outline(ask(t, events.Inspect, open, protocol.InspectEvent{Toggled: toggled}).Fields)
	}
	if got, want := inspect(), []string{"root", "box", "box.size=2,048 B", "box.items"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := inspect("root", "root.next", "box"), []string{"root", "root.next", "root.next.next", "root.next.id=7", "root.id=7", "box"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := inspect("box.items")[203:], []string{"box.items[199]=5", "=50 more: copy the event to see them"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := events.Inspect(t.Context(), open, protocol.InspectEvent{Ref: protocol.EventRef{Row: 1}}); err == nil {
		t.Error("an event that is not there has details")
	}
}

func TestDetailsHaveTheWholeStack(t *testing.T) {
	open := analysistest.Open(t, fixture.Values25)
	ref := ask(t, events.List, open, protocol.ListEvents{Type: "demo.Hello", Count: 2}).Refs[1]
	facts := ask(t, events.Inspect, open, protocol.InspectEvent{Ref: ref})
	if stack := facts.Stack; len(stack) != 65 || stack[0].Method != "recurse" || stack[64].Method != "[truncated]" || facts.ThreadName != "main" {
		t.Errorf("got %+v", facts)
	}
}

func TestEveryTypeOfTheCorpusCanBeBrowsed(t *testing.T) {
	for _, public := range fixture.Corpus(t) {
		t.Run(public.Name, func(t *testing.T) {
			open := store.Slots{analysistest.OpenBytes(t, store.Options{}, public.Bytes(t))}
			for _, eventType := range open[0].Info.Types {
				columns := ask(t, events.Describe, open, protocol.DescribeEvents{Type: eventType.Name}).Columns
				if eventType.Count == 0 {
					continue
				}
				window := ask(t, events.List, open, protocol.ListEvents{Type: eventType.Name, SortBy: columns[len(columns)-1].Name, Count: 1})
				if int64(window.Total) != open[0].Info.Count(eventType.Name) || len(window.Rows[0]) != len(columns) {
					t.Errorf("%s: %d rows of %d events", eventType.Name, window.Total, eventType.Count)
				}
				if facts := ask(t, events.Inspect, open, protocol.InspectEvent{Ref: window.Refs[0]}); facts.Type != eventType.Name {
					t.Errorf("the first %s is a %s", eventType.Name, facts.Type)
				}
			}
		})
	}
}
