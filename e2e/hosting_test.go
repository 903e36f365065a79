package e2e

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

// visitAndOpen loads the page from address, and checks that it reads a recording.
func visitAndOpen(t *testing.T, address string) *browser.Page {
	t.Helper()
	page := browser.NewTab(t)
	page.Visit(address)
	page.WaitReady()
	opensWhole(t, page, fixture.Values25, fixture.Path(t, fixture.Values25))
	return page
}

func builtPage(t *testing.T) []byte {
	t.Helper()
	built, err := os.ReadFile(browser.PageFile())
	if err != nil {
		t.Fatal(err)
	}
	return built
}

// hostPage serves the page from a sub-path of a plain static host, which must be asked for nothing else.
func hostPage(t *testing.T) (address string) {
	t.Helper()
	built := builtPage(t)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RequestURI() != "/tools/java%20profiling/" {
			t.Errorf("the host was asked for %s", r.URL)
		}
		_, _ = w.Write(built)
	}))
	t.Cleanup(host.Close)
	return host.URL + "/tools/java%20profiling/"
}

func TestHostedCopyAndItsOfflineDownload(t *testing.T) {
	address, built := hostPage(t), builtPage(t)
	page := visitAndOpen(t, address)
	page.Visit(address)
	name, saved := page.Download(func() { page.Click("text=Download for offline use") })
	if !bytes.Equal(saved, built) {
		t.Errorf("the offline copy has %d bytes that are not the page's %d", len(saved), len(built))
	}
	visitAndOpen(t, browser.FileURL(browser.File(t, name, saved)))
}

func TestPageThatCannotRunSaysWhy(t *testing.T) {
	built := builtPage(t)
	t.Run("old browser", func(t *testing.T) {
		page := browser.NewTab(t)
		page.BeforeLoad("delete window.DecompressionStream")
		page.Visit(browser.FileURL(browser.PageFile()))
		page.WaitText("#startup", "a newer browser")
	})
	t.Run("download cut short", func(t *testing.T) {
		page := browser.NewTab(t)
		page.Visit(browser.FileURL(browser.File(t, "half.html", built[:len(built)/2])))
		page.WaitText("#startup", "may be incomplete")
	})
}
