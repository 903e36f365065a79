package e2e

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

func TestAnEventsSecretIsMaskedUntilItIsClicked(t *testing.T) {
	page := browser.Open(t, fixture.Shop8)
	shows := func() bool {
		page.Settle()
		html := browser.Eval[string](page, "document.getElementById('app').outerHTML")
		return strings.Contains(html, fixture.Secrets[0]) || strings.Contains(html, fixture.Secrets[1])
	}
	page.Press("k", browser.Ctrl)
	page.Type("jdk.InitialEnvironmentVariable")
	page.Press("Enter")
	page.WaitText(".content[data-view=events]", "DB_PASSWORD")
	page.Screenshots("masked-events")
	if shows() {
		t.Fatal("a secret is on the screen")
	}
	page.Click(".masked")
	if !shows() {
		t.Error("a click does not show the secret")
	}
}
