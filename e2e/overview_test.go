package e2e

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/units"
)

func TestOverviewFitsOneScreenAndNamesTheCause(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	page.Resize(1440, 900, 1)
	page.WaitMatch(".finding", `(?s)Threads waited [\d.]+ s for the lock on Shop\$Ledger.*ledger-audit`)
	page.WaitText(".own-event", units.Count(fixture.Counts(t, fixture.Shop25)["shop.Order"]))
	page.WaitText(".overview-profile", "Time profile")
	page.Settle()
	if !browser.Eval[bool](page, `[".overview", ".overview-main"].map(s => document.querySelector(s)).every(e => e.scrollHeight <= e.clientHeight && e.scrollWidth <= e.clientWidth)`) {
		t.Error("the view scrolls")
	}
	page.Screenshots("overview")
	page.Audit()

	page.Click("text=Copy as Markdown")
	if text := page.Clipboard(); !strings.Contains(text, `### Warning: Threads waited`) || !strings.Contains(text, `Shop\$Ledger`) || strings.Contains(text, fixture.Secrets[0]) {
		t.Errorf("copied:\n%s", text)
	}
	page.Click(".checks >> text=cannot tell")
	page.WaitText(".checks .facts", "jdk.SafepointLatency")
}

func TestOverviewLeadsToEvidenceAndEvents(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	page.WaitText(".findings", "ruled out")
	page.Click(".fault >> text=Locks and threads")
	page.WaitUntil(`location.hash === "#locks"`)
	page.Click("nav >> text=Overview")
	// The audit holds the ledger in the middle fifth of 15 seconds.
	page.WaitMatch(".overview-findings h2", `Findings in [56]\.\d+–[89]\.\d+ s`)
	page.WaitText(".finding", "ledger-audit")
	page.Screenshots("overview-range")
	page.Click(".own-event")
	page.WaitUntil(`location.hash === "#events"`)
	page.WaitText("main", "Endpoint")
}

func TestALeakIsOneCardThatCanBeAccepted(t *testing.T) {
	page := browser.Open(t, fixture.MemoryLeak)
	page.WaitMatch(".finding.fault", `(?s)Archive\.invoices grew until the heap ran out.*Also shows as.*full collections`)
	page.Click(".symptom >> text=full collections")
	page.WaitText(".symptom .finding-detail", "The longest took")
	page.Screenshots("overview-leak")
	page.Click(".fault .finding-accept")
	page.WaitMatch(".findings", `(?s)Accepted.*Archive\.invoices`)
}

func TestOverviewOfOtherRecordings(t *testing.T) {
	page := browser.Start(t)
	for _, c := range [][3]string{
		{fixture.Steady, ".overview-findings", "ruled out"},
		{fixture.Stuck, ".finding.critical", "4 threads are deadlocked"},
		{fixture.Values25, ".own-events", `<b>Text</b> & "label"`},
	} {
		page.Open(fixture.Path(t, c[0]))
		page.WaitText(c[1], c[2])
		page.Screenshots("overview-" + c[0])
	}
}
