package e2e

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

func shareLacks(t *testing.T, copied []byte, texts ...string) {
	t.Helper()
	for _, text := range append(texts, fixture.Secrets...) {
		if bytes.Contains(copied, []byte(text)) {
			t.Errorf("the copy still holds %q", text)
		}
	}
}

func TestSaveACopy(t *testing.T) {
	page := browser.Open(t, fixture.ShopSampling)
	page.Click("text=Export")
	page.Click("text=Save a copy")
	page.WaitText("dialog", "DB_PASSWORD")
	page.Click("dialog >> text=File paths")
	page.Fill("dialog input[type=text]", "ledger-a*")
	page.WaitText("dialog .copy-row", "ledger-audit")
	page.Screenshots("save-copy")
	page.Audit()

	page.Click("dialog >> text=What remains")
	page.Click("dialog >> text=/checkout")
	page.WaitText("dialog details[open] li", "/invoice")
	page.Screenshots("save-copy-remains")
	page.Click("dialog .tabs >> text=Event types")
	page.Click("dialog >> text=shop.Order")
	page.Screenshots("save-copy-types")
	page.Settle()
	promised := page.WaitMatch("dialog .copy-outcome", `^([\d,]+) events`)[1]

	name, copied := page.Download(func() { page.Click("dialog .primary") })
	shareLacks(t, copied, "/tmp/journal", "ledger-audit", "/checkout")
	if !strings.HasSuffix(name, "-copy.jfr") {
		t.Errorf("saved as %s", name)
	}
	if opened := page.Open(browser.File(t, name, copied)); strconv.FormatInt(opened.Events, 10) != strings.ReplaceAll(promised, ",", "") || len(opened.Warnings) > 0 {
		t.Errorf("the dialog promised %s events, and the copy opens as %+v", promised, opened)
	}
	counts := fixture.ParseSummary(string(page.Export(browser.Options{"format": "summary"})))
	if want := fixture.Counts(t, fixture.ShopSampling)["jdk.ExecutionSample"]; counts["jdk.ExecutionSample"] != want || counts["shop.Order"] != 0 {
		t.Errorf("%d samples and %d orders, want %d and none", counts["jdk.ExecutionSample"], counts["shop.Order"], want)
	}
}

func TestSaveACopyOfASelection(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	page.Drag(page.At(".strip canvas", 0.4, 0.5), page.At(".strip canvas", 0.6, 0.5))
	page.Click("text=Export")
	page.Click("text=Save a copy")
	events := func() int {
		page.Settle()
		n, _ := strconv.Atoi(strings.ReplaceAll(page.WaitMatch("dialog .copy-outcome", `^([\d,]+) events`)[1], ",", ""))
		return n
	}
	part := events()
	page.Screenshots("save-copy-selection")
	page.Click("dialog >> text=Whole recording")
	if whole := events(); part == 0 || part > whole/3 {
		t.Errorf("a fifth of the time has %d of %d events", part, whole)
	}
}

func TestScrubFromAScript(t *testing.T) {
	page := browser.Open(t, fixture.Shop8)
	if plain := page.Export(browser.Options{"format": "jfr"}); !bytes.Contains(plain, []byte(fixture.Secrets[0])) {
		t.Error("something was removed without scrub")
	}
	shareLacks(t, page.Export(browser.Options{"format": "jfr", "scrub": true}))
	scrub := browser.Options{"addresses": true, "patterns": []string{"http-worker-*"}}
	shareLacks(t, page.Export(browser.Options{"format": "jfr", "scrub": scrub}), "127.0.0.1", "http-worker")
	if _, err := page.TryExport(browser.Options{"format": "jfr", "scrub": browser.Options{"path": true}}); err == nil {
		t.Error("a misspelt option was ignored")
	}
	if _, err := page.TryExport(browser.Options{"format": "json", "scrub": true}); err == nil {
		t.Error("a format that is not scrubbed took the option")
	}
}
