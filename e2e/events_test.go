package e2e

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	eventsTable  = ".events-main .table"
	eventsFilter = ".filter-field input"
)

func eventsShow(page *browser.Page, eventType string) {
	page.Click("nav >> text=Events")
	page.Fill(".event-types .search input", eventType)
	page.Press("Enter")
	page.WaitText(".events-names", eventType)
	page.Settle()
}

func eventsApply(page *browser.Page, filter string) {
	page.Fill(eventsFilter, filter)
	page.Press("Enter")
	page.WaitText(".chips", filter)
	page.Settle()
}

func eventsDuration(t *testing.T, event fixture.Event) int64 {
	t.Helper()
	length, err := time.ParseDuration(strings.ToLower(strings.TrimPrefix(event.Values["duration"].(string), "PT")))
	if err != nil {
		t.Fatal(err)
	}
	return int64(length)
}

// eventsExact returns what hovering shows for each cell of a column, counted from one.
func eventsExact(page *browser.Page, column int) []string {
	return browser.Eval[[]string](page, `[...document.querySelectorAll(%s)].map(cell => cell.title || cell.firstChild.title)`,
		fmt.Sprintf("%s .row .cell:nth-child(%d)", eventsTable, column))
}

func TestEventsHelloWorldInTwoClicks(t *testing.T) {
	page := browser.Open(t, fixture.Values25)
	page.Click("nav >> text=Events")
	page.Click(".event-types >> text=Hello World")
	if row := page.Row(eventsTable, "Hello, World!"); row["Message"] != "Hello, World!" || row["Event Thread"] != "main" {
		t.Errorf("the row is %v", row)
	}
	if types := page.Table(".event-types .table"); types[2][0] != "Hello World" {
		t.Errorf("the types start with %q", types[:4])
	}
}

func TestEventsMarkupStaysTextAndALongValueKeepsTheLayout(t *testing.T) {
	const markup = `<img src=x onerror="window.injected=1">`
	page := browser.Open(t, fixture.Values25)
	eventsShow(page, "demo.Text")
	page.WaitText(".events-heading", `<b>Text</b> & "label"`)
	page.WaitText(".events-heading", markup)
	page.Row(eventsTable, "<script>window.injected=1</script>")

	eventsApply(page, "xxxxxxxx")
	page.Click(eventsTable + " .row .cell")
	page.WaitText(".pane", markup)
	page.Click("text=Show all 70,000 characters")
	page.WaitUntil(`document.querySelector(".pane pre").textContent.length === 70000`)
	page.Click("text=Copy value")
	page.Eventually(func() error {
		if copied := page.Clipboard(); copied != strings.Repeat("x", 70_000) {
			return fmt.Errorf("%d characters were copied", len(copied))
		}
		return nil
	})
	page.Screenshots("events-text")
	page.WaitUntil(`[...document.querySelectorAll("body, .events, .events-main, .pane-body")].every(e => e.scrollWidth <= e.clientWidth)`)
	page.WaitUntil(`[...document.querySelectorAll(".events .row")].every(row => row.offsetHeight === 24 && row.offsetWidth < 2000)`)
	page.WaitUntil(`!window.injected && !document.querySelector("#app img, #app b, #app script")`)
	page.Audit()
}

func TestEventsGroupedByEndpoint(t *testing.T) {
	durations := map[string][]int64{}
	for _, order := range fixture.Events(t, fixture.Shop25, "shop.Order") {
		endpoint := order.Values["endpoint"].(string)
		durations[endpoint] = append(durations[endpoint], eventsDuration(t, order))
	}
	page := browser.Open(t, fixture.Shop25)
	eventsShow(page, "shop.Order")
	page.Click("text=Group by")
	page.Click("[role=menu] >> text=Endpoint")
	page.WaitText(".footer", "in 4 groups")
	page.Settle()
	endpoints, exact := eventsExact(page, 1), eventsExact(page, slices.Index(page.Table(eventsTable)[0], "p99")+1)
	for endpoint, all := range durations {
		slices.Sort(all)
		p99 := all[int(math.Ceil(0.99*float64(len(all))))-1]
		row := page.Row(eventsTable, endpoint)
		if row["Count"] != units.Count(int64(len(all))) || row["p99"] != units.Duration(p99) || exact[slices.Index(endpoints, endpoint)] != units.Count(p99)+" ns" {
			t.Errorf("%v, exactly %q; the JDK has %d orders and a p99 of %d ns", row, exact, len(all), p99)
		}
	}
	page.Screenshots("events-groups")
	page.Audit()
}

func TestEventsFilterFindsWhatTheJDKPrints(t *testing.T) {
	forces := fixture.Events(t, fixture.ShopSampling, "jdk.FileForce")
	slices.SortFunc(forces, func(a, b fixture.Event) int { return int(eventsDuration(t, a) - eventsDuration(t, b)) })
	tenthSlowest := eventsDuration(t, forces[len(forces)-10])

	page := browser.Open(t, fixture.ShopSampling)
	eventsShow(page, "jdk.FileForce")
	for _, test := range []struct {
		spelled      string
		longerThan   int64
		path, thread string
	}{
		{"20ms", 20e6, "journal", "main"},
		{fmt.Sprint(tenthSlowest, "ns"), tenthSlowest, "journal", "journal"},
		{"1us", 1e3, "ledger", "journal"},
	} {
		var want []string
		for _, force := range forces {
			if length := eventsDuration(t, force); length > test.longerThan && strings.Contains(force.Values["path"].(string), test.path) &&
				force.Values["eventThread"].(map[string]any)["javaName"] == test.thread {
				want = append(want, units.Count(length)+" ns")
			}
		}
		eventsApply(page, fmt.Sprintf("duration > %s and path ~ %q and eventThread = %q", test.spelled, test.path, test.thread))
		page.WaitText(".footer", fmt.Sprintf("%d of %d events", len(want), len(forces)))
		if got := eventsExact(page, 2); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%+v: got %q, want %q", test, got, want)
		}
	}
}

// No real recording here has slow writes on the main thread, so each part of the filter gets a near miss.
func TestEventsFilterNeedsAllThreeParts(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("jdk.FileWrite", jfrwrite.Duration, jfrwrite.EventThread, "String path")
	c.Event("jdk.FileWrite", 1, 20*time.Millisecond+1, c.Thread("main"), "/data/journal.1")
	c.Event("jdk.FileWrite", 2, 20*time.Millisecond, c.Thread("main"), "/data/journal.2")
	c.Event("jdk.FileWrite", 3, time.Second, c.Thread("main"), "/data/index.3")
	c.Event("jdk.FileWrite", 4, time.Second, c.Thread("main-2"), "/data/journal.4")
	c.Event("jdk.FileWrite", 5, time.Second, c.Thread("main"), "/data/journal.5")
	page := browser.Start(t)
	page.Open(browser.File(t, "writes.jfr", c.Bytes()))
	eventsShow(page, "jdk.FileWrite")
	eventsApply(page, `duration > 20ms and path ~ "journal" and eventThread = "main"`)
	if got, want := eventsExact(page, 3), []string{"/data/journal.1", "/data/journal.5"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEventsFilterCompletesAndTakesACell(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	eventsShow(page, "shop.Order")
	page.Click(eventsFilter)
	page.Type("dur")
	page.WaitText("[role=listbox]", "duration")
	page.Press("Tab")
	page.WaitGone("[role=listbox]")
	page.Type(" > 20ms and pay")
	page.WaitGone("[role=listbox] >> text=duration")
	page.Click("[role=listbox] >> text=payload")
	page.WaitGone("[role=listbox]")
	page.Type(" > 1ms")
	page.Press("Enter")
	if marked := page.Text(".filter-problem mark"); marked != "1ms" {
		t.Errorf("the mark is on %q: %s", marked, page.Text(".filter-problem"))
	}
	page.Audit()

	eventsApply(page, "duration > 20ms")
	cell := eventsTable + " .row .cell:nth-child(4)"
	endpoint := page.Text(cell)
	page.HoverAt(page.At(cell, 0.3, 0.5))
	page.Click(cell + " .funnel")
	page.WaitText(".chips", fmt.Sprintf("duration > 20ms and endpoint = %q", endpoint))
}

func TestEventsSortAMillion(t *testing.T) {
	const chunks, each = 4, 250_000
	sizes := rand.New(rand.NewSource(1)).Perm(chunks * each)
	var recording []byte
	for chunk := range chunks {
		c := jfrwrite.New()
		c.Start = c.Start.Add(time.Duration(chunk) * c.Duration)
		c.DeclareEvent("demo.Row", "long size", "long place")
		for i := range each {
			c.Event("demo.Row", i*40_000, sizes[chunk*each+i], chunk*each+i)
		}
		recording = append(recording, c.Bytes()...)
	}
	page := browser.Start(t)
	page.Open(browser.File(t, "million.jfr", recording))
	eventsShow(page, "demo.Row")
	page.WaitText(".footer", "1,000,000 events")
	page.Click(eventsTable + " >> text=size")
	page.Settle()
	want := []string{"999999", strconv.Itoa(slices.Index(sizes, chunks*each-1))}
	if first := page.Table(eventsTable)[1]; !slices.Equal(first[1:], want) {
		t.Errorf("the first row is %q, want %q", first, want)
	}

	page.Click(eventsTable + " .row .cell")
	page.Press("End")
	page.WaitMatch(".pane", `size\s+0\s+place\s+`+strconv.Itoa(slices.Index(sizes, 0))+`\b`)
	page.Wheel(page.At(eventsTable, 0.5, 0.5), -24*400_000)
	page.WaitMatch(eventsTable+" .row .cell:nth-child(2)", `^40001\d$`)
}

func TestEventsCSVParsesBackToTheTable(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	eventsShow(page, "shop.Order")
	eventsApply(page, `duration > 200ms and endpoint = "/cart"`)
	page.Select(".selection select", "UTC")
	page.Settle()
	name, file := page.Download(func() {
		page.Click("header >> text=Export")
		page.Click("[role=menu] >> text=These events as CSV")
	})
	records, err := csv.NewReader(bytes.NewReader(file)).ReadAll()
	table := page.Table(eventsTable)
	if err != nil || !strings.HasSuffix(name, "-shop.Order.csv") || len(records) != len(table) || len(table) < 3 {
		t.Fatalf("%s has %d lines and the table %d (%v)", name, len(records), len(table), err)
	}
	number := func(text string, unit protocol.Unit) string {
		n, _ := strconv.ParseInt(text, 10, 64)
		return units.Exact(protocol.IntValue(n), unit)
	}
	var hovered [7][]string
	for column := range hovered {
		hovered[column] = eventsExact(page, column+1)
	}
	for row, r := range records[1:] {
		start := strings.NewReplacer("T", " ", "Z", " UTC").Replace(r[0])
		for column, got := range []string{start, number(r[1], protocol.Duration), r[2], r[3], number(r[4], protocol.Bytes), r[5], r[6]} {
			if want := hovered[column][row]; got != want {
				t.Errorf("row %d, %s: %q in the file, %q in the table", row, records[0][column], got, want)
			}
		}
	}
}
