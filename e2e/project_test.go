package e2e

import (
	"bytes"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

func TestAProjectFileComesByDropAndLeavesByDownload(t *testing.T) {
	page := browser.Open(t, fixture.Shop8)
	page.Drop(browser.File(t, "jfrscope.json", []byte("{\"version\": 1,\n \"acepted\": []}")))
	page.WaitText(".notice", `line 2, column 2: unknown key "acepted": did you mean "accepted"?`)
	page.Drop(browser.File(t, "jfrscope.json", []byte(`{"version": 1, "packages": {"own": ["com.acme"]}, "accepted": [{"id": "lock-contention"}]}`)))
	page.Click("header >> text=Project")
	if findings := page.Export(browser.Options{"format": "findings"}); !bytes.Contains(findings, []byte(`"accepted": true`)) {
		t.Errorf("no finding is accepted: %s", findings)
	}
	page.Click("dialog >> text=Remove lock-contention")
	page.WaitText("dialog", "Not saved")
	page.Audit()
	name, saved := page.Download(func() { page.Click("dialog .primary") })
	if name != "jfrscope.json" || !bytes.Contains(saved, []byte("com.acme")) || bytes.Contains(saved, []byte("lock-contention")) {
		t.Errorf("saved %s: %s", name, saved)
	}
	const stored = `indexedDB.databases().then(all => JSON.stringify([all, {...localStorage}, {...sessionStorage}, history.state, location.href]))`
	if kept := browser.Eval[string](page, stored); !strings.HasPrefix(kept, "[[],{},{},") || strings.Contains(kept, "acme") {
		t.Errorf("the browser keeps %s", kept)
	}
}
