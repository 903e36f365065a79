package filter_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// reads has four events, told apart by their ids 1 to 4, and a sample.
func reads(tb testing.TB) *store.Recording {
	const ms = time.Millisecond
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("demo.Read", jfrwrite.Duration, jfrwrite.EventThread, jfrwrite.StackTrace,
		"long id", "String path", "long size @DataAmount(BYTES)", "float load @Percentage", "boolean ok", "long big @Unsigned")
	c.DeclareEvent("demo.Call", "String host")
	c.Event("demo.Read", time.Second, 20*ms, c.Thread("main"), c.Stack("app.Main.main;app.Journal.append;java.io.File.write"), 1, "/var/Journal.log", 1024, 0.1, true, 1<<53)
	c.Event("demo.Read", 2*time.Second, 20*ms+1, c.Thread("worker-1"), c.Stack("app.Main.main;app.Store.load"), 2, "/var/journal.idx", 1025, 0.5, false, 1<<53+1)
	c.Event("demo.Read", 3*time.Second, 2*time.Second, c.Thread("worker-22"), 0, 3, nil, store.MissingInt, 0.75, true, -1)
	c.Event("demo.Read", 4*time.Second, 0, c.Thread("main"), c.Stack("app.Store.load"), 4, `C:\data\file not found`, -5, 0.0, false, 0)
	c.Event("demo.Call", time.Second, "db")
	c.Sample(5, "main", "app.Main.main")
	return analysistest.OpenBytes(tb, store.Options{}, c.Bytes())
}

func each(tb testing.TB, rec *store.Recording, eventType, where string, visit func(*store.Batch, int32)) {
	tb.Helper()
	f, err := filter.New(rec, where)
	if err == nil {
		err = rec.Scan(tb.Context(), store.Scope{Types: []string{eventType}}, func(b *store.Batch) error {
			err := f.Narrow(b)
			for _, row := range b.Rows {
				visit(b, row)
			}
			return err
		})
	}
	if err != nil {
		tb.Fatalf("%s: %v", where, err)
	}
}

func TestFiltersKeepTheRightEvents(t *testing.T) {
	rec := reads(t)
	for where, want := range map[string]string{
		``: "1234", `journal`: "12", `file not found`: "4", `app.Store`: "24", `3`: "3", `"worker-22" or "idx"`: "23",
		`duration > 20ms`: "23", `duration >= 20 ms`: "123", `duration=0`: "4", `duration < 0.0200000005s`: "14", `duration > 1,999ms`: "3",
		"DURATION\u00a0>\u00a020\u00a0MS AND Path ~ “JOURNAL”":              "2",
		`duration > 20ms and path ~ "journal" and eventThread = "worker-1"`: "2",
		`eventThread == 'main' && !(ok = true)`:                             "4",
		`id = 1 or id = 2 and ok = false or id = 4`:                         "124",
		`(id = 1 || id = 2) and not ok = false`:                             "1",
		`size > 1KB`:                                                        "2", `size <= 1 kib`: "14", `size < 0`: "4", `size > -5.5`: "124", `size != 1024`: "234", `size < 1e30`: "124",
		`size = missing`: "3", `path is not missing`: "124", `stackTrace missing`: "3", `path = "missing"`: "",
		`load = 10%`: "1", `load ≥ 50 %`: "23", `load < 0.5`: "14",
		`big = 9007199254740993`: "2", `big > 9007199254740992`: "23", `big = 0xffffffffffffffff`: "3", `big > -1`: "1234", `big >= 18446744073709551616`: "",
		`path !~ journal`: "34", `path ~ /var/*.log`: "1", `path ~ "C:\data"`: "4", `id = "2"`: "2",
		`eventThread.pool = "worker-*"`: "23", `eventThread.javaName = main`: "14",
		`stackTrace.anyMethod = app.Journal.append`: "1", `stackTrace.anyMethod = app.Journal.app`: "", `stackTrace.anyMethod != app.Main.main`: "34",
		`stackTrace.anyClass = app.Main`: "12", `stackTrace.anyPackage = java.io`: "1", `stackTrace.anyPackage = java`: "", `stackTrace.anyClass = missing`: "3",
		`stackTrace ~ Main.main`: "12", `stackTrace = app.Store.load`: "24", `stackTrace.appFrame = app.Journal.append`: "1", `stackTrace.ioSite ~ append`: "1",
		`startTime >= 3s`: "34", `endTime > 4.5s`: "3", `startTime < "2025-01-01T01:00:02+01:00"`: "1",
		`path == null`: "3", `path is not null`: "124", `path = "null"`: "", `thread = main`: "14", `thread.pool = "worker-*"`: "23",
		`path ~ "idx|data"`: "24", `idx|data`: "24", `path ~ "idx|"`: "", `path =~ "^/var/j.*x$"`: "2", `path !=~ "^/var"`: "34",
		`eventThread = "worker-*"`: "23", `eventThread = "*-1"`: "2", `eventThread = "w*r"`: "", `eventThread === "worker-*"`: "",
		`stackTrace ~ "Store::load"`: "24", `stackTrace = "app.Store#load"`: "24", `stackTrace ~ "at app.Journal.append(Journal.java:12)"`: "1",
		`stackTrace.anyMethod = "app.Journal.*"`: "1", `stackTrace =~ "store\.lo.d"`: "24",
		`id in (1,3)`: "13", `id not in (1, 3, 4)`: "2", `eventThread IN ('main','worker-1')`: "124", `size in (1 KB, null)`: "13",
		`path like '/var/%.l_g'`: "1", `path not like /var%`: "34", `path contains "JOURNAL"`: "12", `size between 0 and 1KB and id < 4`: "1",
		`eventThread.equals("main")`: "14", `!path.startsWith('/var')`: "34", `path.endsWith(".idx") || path.contains("Jour")`: "12",
		`startTime >= 0:02.500`: "34", `startTime < 0 d 00:00:02.000`: "1", `duration < 2 min 31 s`: "1234", `startTime = 3.000 s`: "3",
		`startTime >= 01:00:03.000 UTC+01:00 and id > 0`: "34", `startTime < 2025-01-01 00:00:02.000000000 UTC`: "1",
		`startTime > Dec 31 19:00:03 UTC-05:00`: "4", `startTime > "23:30:01 UTC-00:30"`: "234",
		`host = "db"`: "1234", `host = "db" or id = 2`: "2", `eventType = demo.Call`: "",
	} {
		got := ""
		each(t, rec, "demo.Read", where, func(_ *store.Batch, row int32) { got += string('1' + row) })
		if got != want {
			t.Errorf("%s keeps %q, want %q", where, got, want)
		}
	}
}

func TestMistakesPointAtTheirPlace(t *testing.T) {
	rec := reads(t)
	for _, c := range [][3]string{
		{`duratoin > 20ms`, "duratoin", "Did you mean duration?"},
		{`eventThread.jvaName = x`, "eventThread.jvaName", "eventThread.javaName?"},
		{`duration > 20`, "20", "such as 20ms"},
		{`duration > 20 MB`, "20 MB", "such as 20ms"},
		{`duration > 1,5s`, "1,5s", "such as 20ms"},
		{`duration 20ms`, "duration", "is a field"},
		{`path: journal`, "path", "is a field"},
		{`duration => 20ms`, "=>", "no operator"},
		{`20ms < duration`, "20ms", "field first"},
		{`duration >`, "", "A value belongs"},
		{`id = 1 and`, "", "A condition belongs"},
		{`id = 1 and journal`, "journal", "put quotes"},
		{`id = 1 id = 2`, "id", "Join conditions"},
		{`(id = 1`, "(", "never closed"},
		{`id = 1)`, ")", "closes nothing"},
		{`path = "open`, `"open`, "closing quote"},
		{`path ~ ""`, `""`, "no text"},
		{`path > 5`, "5", "is text"},
		{`id ~ 5`, "5", "is a number"},
		{`path ~ "^/var"`, "~", "use =~"},
		{`path =~ "(var"`, `"(var"`, "no regular expression"},
		{`path.length() > 3`, "path.length", "A field has equals"},
		{`id in (1 "2")`, `"2"`, "A comma belongs"},
		{`id in 1 or id = 2`, "in", "in parentheses"},
		{`startTime > 14:03:22`, "14:03:22", "with its zone"},
		{`hots@demo.Call[id] = a`, "hots@demo.Call[id]", "did you mean host?"},
		{`host@demo.Call = a`, "host@demo.Call", "enclose nothing"},
		{`host@demo.Cal = a`, "host@demo.Cal", "no events of a type"},
		{`ok = yes`, "yes", "true"},
		{`host = a and id = 1`, `host = a and id = 1`, "No event type has all"},
		{strings.Repeat("(", 200) + "id = 1", "(", "nested"},
	} {
		_, err := filter.New(rec, c[0])
		if e, ok := errors.AsType[*filter.Error](err); !ok || c[0][e.From:e.To] != c[1] || !strings.Contains(e.Problem, c[2]) {
			t.Errorf("%s: %v; want %q at %q", c[0], err, c[2], c[1])
		}
	}
}

func TestCheckNamesTypesAndCompletesFields(t *testing.T) {
	open := store.Slots{reads(t)}
	for text, want := range map[string]string{
		"du^": "duration", "id = 1 and (PA^xx": "path", "eventThread.po^": "eventThread.pool", "stackTrace.app^": "stackTrace.appFrame",
		"path = du^": "", `"du^`: "", "id = 1 ^": "",
	} {
		caret := strings.Index(text, "^")
		facts, _ := filter.Check(t.Context(), open, protocol.CheckFilter{Text: text[:caret] + text[caret+1:], Caret: caret})
		if got := append(facts.Completions, protocol.Column{})[0].Name; got != want {
			t.Errorf("%s completes to %q, want %q", text, got, want)
		}
	}
	facts, _ := filter.Check(t.Context(), open, protocol.CheckFilter{Text: "eventThread = main"})
	if !slices.Equal(facts.Types, []string{"demo.Read", "jdk.ExecutionSample"}) {
		t.Errorf("applies to %v", facts.Types)
	}
}

func TestATimeOfDayGetsTheZoneThatTheUserSees(t *testing.T) {
	text := `startTime between 01:00:02.000 and "01:00:03" and path != "01:00:02" and endTime < 00:00:09 UTC`
	want := `startTime between 01:00:02.000 UTC+01:00 and "01:00:03 UTC+01:00" and path != "01:00:02" and endTime < 00:00:09 UTC`
	facts, err := filter.Check(t.Context(), store.Slots{reads(t)}, protocol.CheckFilter{Text: text, Zone: "UTC+01:00"})
	if err != nil || facts.Problem != "" || facts.Text != want {
		t.Errorf("%s (%s, %v)", facts.Text, facts.Problem, err)
	}
}

func TestEveryMomentThatThePageWritesCanBeRead(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for _, length := range []time.Duration{time.Minute, 20 * time.Minute, 9 * time.Hour, 200 * time.Hour} {
		recording := protocol.Recording{Start: time.Date(2024, 12, 31, 21, 59, 30, 0, time.UTC).UnixNano(), Duration: int64(length)}
		for range 100 {
			at, mode := random.Int63n(length.Milliseconds())*1e6, units.TimeMode(random.Intn(3))
			clock := units.Clock{Mode: mode, Start: recording.Start, Offset: int64(2 * time.Hour), Length: recording.Duration}
			short := clock.Time(at)
			if mode != units.SinceStart {
				short += " " + clock.Zone()
			}
			for _, text := range []string{short, clock.ExactTime(at)} {
				if got, err := filter.ParseMoment(&recording, text); err != nil || got != at {
					t.Errorf("%s is %d, want %d (%v)", text, got, at, err)
				}
			}
		}
	}
}

func TestAndKeepsTheMeaningOfItsParts(t *testing.T) {
	got := ""
	each(t, reads(t), "demo.Read", protocol.And("id = 1 or id = 3", "", "var/journal"), func(_ *store.Batch, row int32) { got += string('1' + row) })
	if got != "1" {
		t.Errorf("keeps %q", got)
	}
}

// A click on any cell must keep exactly the events that have that value.
// alone reads one event's field without a column.
func alone(t *testing.T, rec *store.Recording, path string, b *store.Batch, at int32) protocol.Value {
	t.Helper()
	row := filter.NewRow(rec, path)
	if err := row.Move(b, at); err != nil {
		t.Fatal(err)
	}
	return row.Value(0)
}

func TestEveryValueCanBeSpelled(t *testing.T) {
	rec := analysistest.Open(t, fixture.Values25)[0]
	for _, eventType := range filter.Types(rec) {
		name := eventType.ModernName
		if rec.Count(0, name) > 60 {
			continue
		}
		for _, field := range filter.Fields(eventType) {
			path, counts := filter.NewPath(rec, field.Name), map[protocol.Value]int{}
			each(t, rec, name, "", func(b *store.Batch, row int32) {
				reader, _ := path.Bind(b)
				if one := alone(t, rec, field.Name, b, row); one != reader.At(row) {
					t.Errorf("%s %s: %v alone, %v in its column", name, field.Name, one, reader.At(row))
				}
				counts[reader.At(row)]++
			})
			for value, want := range counts {
				where, got := protocol.Equals(field.Column, value), 0
				each(t, rec, name, where, func(*store.Batch, int32) { got++ })
				if got != want {
					t.Errorf("%s: %.80s keeps %d events, want %d", name, where, got, want)
				}
			}
		}
	}
}

func TestFilterAgreesWithTheJDK(t *testing.T) {
	want := map[string]bool{}
	for _, event := range fixture.Events(t, fixture.Shop25, "shop.Order") {
		duration, _ := time.ParseDuration(strings.ToLower(strings.TrimPrefix(event.Values["duration"].(string), "PT")))
		if payload, _ := event.Values["payload"].(json.Number).Int64(); duration > 2*time.Millisecond && payload >= 1024 && event.Values["endpoint"] != "/cart" {
			want[event.Values["id"].(json.Number).String()] = true
		}
	}
	rec := analysistest.Open(t, fixture.Shop25)[0]
	got := map[string]bool{}
	each(t, rec, "shop.Order", `duration > 2ms and payload >= 1KB and endpoint != "/cart"`, func(b *store.Batch, row int32) {
		value := alone(t, rec, "id", b, row)
		text := strings.TrimPrefix(protocol.Equals(protocol.Column{}, value), " = ")
		got[text] = true
		if !want[text] {
			t.Errorf("order %s does not match", text)
		}
	})
	if len(got) != len(want) || len(want) == 0 {
		t.Errorf("%d orders, want %d", len(got), len(want))
	}
}

func FuzzFilter(f *testing.F) {
	for _, seed := range []string{`duration > 20ms and path ~ "jo\"urnal"`, `not (id = 0x1 || big <= -1.5e3)`, `“a” or load ≥ 5 %`, `eventThread.pool missing`, "journal", "\u200b0",
		`id not in (1,2) or path like 'a%'`, `path.matches("a+") and startTime between 0:01 and Jan 1 00:00 UTC`, `id@Read[path:path] =~ x`,
	} {
		f.Add(seed, 3)
	}
	rec := reads(f)
	f.Fuzz(func(t *testing.T, text string, caret int) {
		facts, err := filter.Check(t.Context(), store.Slots{rec}, protocol.CheckFilter{Text: text, Caret: caret})
		if err != nil || facts.ProblemFrom > facts.ProblemTo || facts.ProblemTo > len(text) || facts.CompleteTo > len(text) {
			t.Fatalf("%+v, %v", facts, err)
		}
		count := func(where string) (n int) {
			each(t, rec, "demo.Read", where, func(*store.Batch, int32) { n++ })
			return n
		}
		if count(protocol.Equals(protocol.Column{Name: "path"}, protocol.TextValue(text+"?"))) != 0 {
			t.Errorf("%q broke out of its quotes", text)
		}
		if facts.Narrows("demo.Read") && len(text) < 90 {
			if both := protocol.And(text, "id > 0"); count(both) != count(text) {
				t.Errorf("%q and %q differ", text, both)
			}
		}
	})
}

func TestAnAbsentUnsignedNumberIsMissing(t *testing.T) {
	c := jfrwrite.New()
	c.Declare("demo.Space", "long size @Unsigned", "long free")
	c.DeclareEvent("demo.Heap", "*demo.Space space", "long size @Unsigned")
	c.Constant("demo.Space", 1, math.MinInt64, 0)
	c.Event("demo.Heap", 1, 1, math.MinInt64)
	c.Event("demo.Heap", 2, 0) // no space, and the record ends early
	rec := analysistest.OpenBytes(t, store.Options{}, c.Bytes())
	for _, text := range []string{"size", "space.size"} {
		var got []protocol.Value
		path := filter.NewPath(rec, text)
		for _, where := range []string{text + " >= 0", text + " = missing"} {
			each(t, rec, "demo.Heap", where, func(b *store.Batch, row int32) {
				reader, err := path.Bind(b)
				if err != nil {
					t.Fatal(err)
				}
				got = append(got, reader.At(row), alone(t, rec, text, b, row))
			})
		}
		if half := protocol.UintValue(1 << 63); !slices.Equal(got, []protocol.Value{half, half, {}, {}}) {
			t.Errorf("%s gives %v", text, got)
		}
	}
}
