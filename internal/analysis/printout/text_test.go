package printout_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/printout"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func texts(values ...any) []byte {
	c := jfrwrite.New()
	c.DeclareEvent("demo.Text", "String value", "long number")
	for i, value := range values {
		c.Event("demo.Text", i, value, -5)
	}
	return c.Bytes()
}

func TestText(t *testing.T) {
	got := run(t, printout.Text, analysistest.Open(t, fixture.Values25), protocol.Export{Events: []string{"demo.Hello", "demo.Units"}, StackDepth: 2})
	got = regexp.MustCompile(`(line: |ThreadId = )\d+`).ReplaceAllString(got, "${1}N")
	for _, want := range []string{
		"  message = \"Hello, World!\"\n  eventThread = \"main\" (javaThreadId = N)\n  stackTrace = [\n    Values.main(String[]) line: N\n  ]\n}\n\ndemo.Hello {\n",
		"    Values.recurse(int) line: N\n    Values.recurse(int) line: N\n    ...\n  ]\n",
		"  millis = 1.5s\n  seconds = 25m0s\n  when = 2023-11-14 22:13:20.123000000 UTC\n  bytes = 1,536 B\n  bitsPerSecond = 1,536 bit/s\n  share = 25.5%\n  address = 0x600\n",
		"  seconds = forever\n  when = N/A\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestTextFollowsAnOldObjectToItsRoot(t *testing.T) {
	got := run(t, printout.Text, analysistest.Open(t, fixture.Shop25), protocol.Export{Events: []string{"jdk.OldObjectSample"}})
	if !regexp.MustCompile(`byte\[]\n +\[\d+] : java.lang.Object\[]\n +elementData : java.util.ArrayList.*\n +entries : .*SessionCache`).MatchString(got) {
		t.Errorf("the planted leak is not in\n%.3000s", got)
	}
}

func TestTextCannotForgeLinesOrSteerATerminal(t *testing.T) {
	got := run(t, printout.Text, openBytes(t, texts("a\x1b[2J\r\n}\n  number = 1")), protocol.Export{})
	if want := "  value = \"a\\x1b[2J\\r\n    | }\n    |   number = 1\"\n  number = -5\n}\n\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}

func TestOneEvent(t *testing.T) {
	open := openBytes(t, texts("first", "second"))
	text, err := printout.One(t.Context(), open, protocol.PrintEvent{Ref: protocol.EventRef{Row: 1}})
	if want := "demo.Text {\n  startTime = 2025-01-01 00:00:00.000000001 UTC\n  value = \"second\"\n  number = -5\n}\n"; err != nil || text.Text != want {
		t.Errorf("got %q, want %q (%v)", text.Text, want, err)
	}
	var event fixture.Event
	text, _ = printout.One(t.Context(), open, protocol.PrintEvent{Ref: protocol.EventRef{Row: 1}, JSON: true})
	if err := json.Unmarshal([]byte(text.Text), &event); err != nil || event.Values["value"] != "second" {
		t.Errorf("got %s (%v)", text.Text, err)
	}
}

func records(t *testing.T, text string) [][]string {
	t.Helper()
	all, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestCSVHoldsTheJDKsValues(t *testing.T) {
	var want, got []string
	for _, order := range fixture.Events(t, fixture.Shop25, "shop.Order") {
		start, _ := time.Parse(time.RFC3339Nano, order.Values["startTime"].(string))
		length, _ := time.ParseDuration(strings.ToLower(order.Values["duration"].(string)[2:]))
		if order.Values["endpoint"] == "/cart" {
			want = append(want, fmt.Sprintf("%s %d %s /cart %s %s", start.UTC().Format("2006-01-02T15:04:05.000000000Z"), length,
				order.Values["id"], order.Values["payload"], order.Values["eventThread"].(map[string]any)["javaName"]))
		}
	}
	slices.Sort(want)
	export := protocol.Export{Events: []string{"shop.Order"}, Selection: protocol.Selection{Where: `endpoint = "/cart"`}}
	all := records(t, run(t, printout.CSV, analysistest.Open(t, fixture.Shop25), export))
	for _, record := range all[1:] {
		got = append(got, strings.Join(record[:6], " "))
	}
	if head := strings.Join(all[0], " "); head != "startTime duration id endpoint payload eventThread stackTrace" {
		t.Errorf("the columns are %s", head)
	}
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %d rows from %q, want %d from %q", len(got), got[:1], len(want), want[:1])
	}
}

func TestCSVKeepsFormulasAsText(t *testing.T) {
	cells := map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1+cmd": "'-1+cmd", "@SUM(A1)": "'@SUM(A1)", "\t1": "'\t1", "\u00a0=1": "'\u00a0=1", "\n=1": "'\n=1", "＝1": "'＝1",
		"a,=1": "a,=1", `"=1`: `"=1`, "two\nlines": "two\nlines", "1-1": "1-1",
	}
	for value, want := range cells {
		row := records(t, run(t, printout.CSV, openBytes(t, texts(value)), protocol.Export{Events: []string{"demo.Text"}}))[1]
		if row[1] != want || row[2] != "-5" {
			t.Errorf("%q became %q, want %q and the number as it is", value, row[1:], want)
		}
	}
	got := run(t, printout.CSV, openBytes(t, texts("", nil, "a;=1")), protocol.Export{Events: []string{"demo.Text"}})
	if !regexp.MustCompile("Z,\"\",-5\r\n.*Z,,-5\r\n.*Z,\"a;=1\",-5\r\n$").MatchString(got) {
		t.Errorf("empty, missing and a semicolon: %q", got)
	}
}

func TestCSVNeedsOneType(t *testing.T) {
	open := analysistest.Open(t, fixture.Values25)
	for _, types := range [][]string{nil, {"demo.Text", "demo.Hello"}} {
		if _, err := try(t, printout.CSV, open, protocol.Export{Events: types}); !strings.Contains(fmt.Sprint(err), "exactly one") {
			t.Errorf("%q: got %v", types, err)
		}
	}
}
