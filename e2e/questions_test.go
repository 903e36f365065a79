package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

const questionLine = ".question-bar input"

func TestAProfileGroupedByItsRequestBecomesASavedQuestion(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	eventsShow(page, "jdk.ExecutionSample")
	page.Click("text=Group by")
	page.Click("[role=menu] >> text=A field of a related event")
	page.WaitText("dialog", "endpoint@shop.Order")
	page.WaitText("dialog", "with 4 values")
	page.Audit()
	page.Click("dialog .primary")
	page.WaitText(".footer", "in 5 groups")
	samples := page.Row(eventsTable, "/checkout")["Count"]
	page.Click(`[aria-label="Copy the question"]`)
	page.WaitText("body", "Copied")
	if line := page.Clipboard(); line != "jdk.ExecutionSample by endpoint@shop.Order show count" {
		t.Errorf("the line is %q", line)
	}

	const line = "profile cpu by endpoint@Order"
	page.Press("q")
	page.WaitFor(questionLine + ":focus")
	page.Type(line)
	page.Press("Enter")
	page.WaitText(eventsTable, "Share")
	if row := page.Row(eventsTable, "/checkout"); row["Samples"] != samples {
		t.Errorf("the answer has %v, and the groups had %s", row, samples)
	}
	page.Screenshots("events-question")
	page.Audit()

	page.Click("text=Save…")
	page.WaitFor("dialog input:focus")
	page.Type("cpu-by-endpoint")
	name, file := page.Download(func() { page.Press("Enter") })
	var saved struct{ Questions []map[string]string }
	if err := json.Unmarshal(file, &saved); err != nil || name != "jfrscope.json" || len(saved.Questions) != 1 || saved.Questions[0]["question"] != line {
		t.Errorf("%s holds %s (%v)", name, file, err)
	}
	if table := page.Export(browser.Options{"format": "table-csv", "view": "cpu-by-endpoint"}); !strings.Contains(string(table), "/checkout,"+samples+",") {
		t.Errorf("the saved question gives %s", table)
	}
}

func TestEventsByKeyboardAlone(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	page.Resize(900, 800, 1)
	eventsShow(page, "jdk.GarbageCollection")
	page.Click(eventsTable + " .row .cell")
	page.WaitFor(".pane")
	page.Press("/") // the details hide the types in so narrow a window
	page.WaitFor(".event-types input:focus")
	page.Type("order")
	page.Press("Enter")
	page.WaitText(".events-names", "shop.Order")
	page.Settle()

	palette := func(command string) {
		page.Press("k", browser.Ctrl)
		page.WaitFor("dialog input:focus")
		page.Type(command)
		page.WaitText("dialog [aria-selected=true]", command)
		page.Press("Enter")
		page.WaitGone("dialog input")
		page.Settle()
	}
	palette("Group by Endpoint")
	page.WaitText(".footer", "in 4 groups")
	page.WaitFor(eventsTable + ":focus")
	page.Press("ArrowDown")
	page.Press("Enter")
	page.WaitText(".chips", "endpoint = ")
	page.Settle()
	page.WaitFor(eventsTable + ":focus")
	palette("Sort by Duration")
	page.WaitText(eventsTable+" [aria-sort=descending]", "Duration")
	palette("Filter the events")
	page.WaitFor(eventsFilter + ":focus")
}

func TestALatencyBarKeepsItsUnitAndLeadsToEveryKindOfCall(t *testing.T) {
	page := showJVMView(t, fixture.ShopSampling, "I/O")
	page.Resize(1280, 800, 1)
	page.Settle()
	page.WaitUntil(`[...document.querySelectorAll(".latency-label")].every(label => /s$/.test(label.textContent) && label.scrollWidth <= label.clientWidth)`)
	calls := page.Text(".latency-bar:enabled span")
	page.Click(".latency-bar:enabled")
	page.WaitText(".events-heading", "File Read, File Write")
	page.WaitText(".footer", calls+" of ")
}
