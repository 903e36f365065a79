package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

func TestAComparisonOpensOnItsCause(t *testing.T) {
	page := browser.Open(t, fixture.ServiceRegex)
	page.OpenBaseline(fixture.Path(t, fixture.ServiceHealthy))
	var exported []struct{ Severity, Title string }
	if err := json.Unmarshal(page.Export(browser.Options{"format": "regressions"}), &exported); err != nil {
		t.Fatal(err)
	}
	if first := exported[0]; first.Severity == "info" || !strings.HasPrefix(first.Title, "Emails.blocked now compiles a regular expression") {
		t.Fatalf("the export begins with %+v", first)
	}
	page.Click("nav >> text=What changed")
	page.WaitText(".regressions .fault h3", exported[0].Title)
	page.Audit()
	page.Click(".regressions >> text=Copy as Markdown")
	page.WaitText(".notice", "Copied")
	if copied := page.Clipboard(); !strings.Contains(copied, "## Regressions") || !strings.Contains(copied, "Emails.blocked") {
		t.Errorf("copied %q", copied)
	}

	page.Click(".regressions .fault .finding-title")
	page.WaitText(".pane h2", "Emails.blocked")
	page.WaitMatch(".pane .facts", `Now [\d.]+ ms per request`)
	waitCell(page, ".flame-table", "Tomcat", "Depth", "1")
	page.Click("text=Swap sides")
	page.Click(".tabs >> text=Causes")
	page.WaitMatch(".regressions", `No regression.*Improvements\s*Emails.blocked`)
}

func TestWhoseCodeIsCorrectedAndKept(t *testing.T) {
	page := openProfile(t, fixture.ServicePool)
	page.Select("select[aria-label='Kind of profile']", "Time")
	page.Click("text=My code")
	waitCell(page, ".flame-table", "OrdersServlet.doGet", "Depth", "2")
	page.Click("[aria-label='Which code is mine']")
	page.WaitMatch("dialog", `com\.acme\s*it holds the main class`)
	page.Fill("dialog .field", "com.zaxxer")
	page.Press("Enter")
	page.WaitMatch("dialog", `com\.zaxxer\s*the project file says so`)
	page.Audit()
	page.Click("dialog >> text=com.acme")
	page.WaitText("dialog li", "Undo")
	name, saved := page.Download(func() { page.Click("text=Save jfrscope.json") })
	if text := strings.Join(strings.Fields(string(saved)), ""); name != "jfrscope.json" || !strings.Contains(text, `"own":["com.zaxxer"],"notOwn":["com.acme"]`) {
		t.Errorf("%s holds %s", name, saved)
	}
	page.Click("dialog >> text=Done")
	waitCell(page, ".flame-table", "HikariDataSource.getConnection", "Depth", "2")
}

func TestAComparisonsWarningsStayOffTheGraphInALowWindow(t *testing.T) {
	page := openProfile(t, fixture.Chunks)
	page.Resize(1366, 650, 1)
	page.OpenBaseline(fixture.Path(t, fixture.Steady))
	page.Click(".tabs >> text=Heat map")
	page.WaitText(".profile-notices", "only large changes can show")
	if pictures, notices := page.At(".profile .split-main", 0.5, 1), page.At(".profile-notices", 0.5, 0); pictures.Y > notices.Y+1 {
		t.Errorf("the pictures end at %v, and the warnings begin at %v", pictures, notices)
	}
}
