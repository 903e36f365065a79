package savecopy

import (
	"bytes"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
)

func open(t *testing.T) *viewtest.Page {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop8), Entry)
	page.Choose("Save a copy…")
	return page
}

func TestSecretsAreRemovedUnlessAskedOtherwise(t *testing.T) {
	page := open(t)
	if text := page.Text(); !strings.Contains(text, "DB_PASSWORD") || strings.Contains(text, fixture.Secrets[0]) || strings.Contains(text, fixture.Secrets[1]) {
		t.Errorf("the preview should name secrets and not show them: %s", text)
	}
	page.Find("Your own text: acme, cust-*").Enter("*, LEDGER-*")
	outcome := page.Find(".copy-outcome").Text()
	page.Find("Save").Click()
	if len(page.Downloads) != 1 {
		t.Fatalf("%d downloads", len(page.Downloads))
	}
	for name, saved := range page.Downloads {
		if !strings.HasSuffix(name, "-copy.jfr") || !strings.HasSuffix(outcome, units.Bytes(int64(len(saved)))) {
			t.Errorf("saved %s of %d bytes after promising %s", name, len(saved), outcome)
		}
		for _, gone := range append([]string{"ledger-audit"}, fixture.Secrets...) {
			if bytes.Contains(saved, []byte(gone)) {
				t.Errorf("%s is still there", gone)
			}
		}
	}
}

func TestChoosingTypes(t *testing.T) {
	page := open(t)
	page.Find(".tabs").All(".choice")[typesTab].Click()
	page.Find("Leave these out").Click()
	if page.Find("Save").Attr("disabled") == "" {
		t.Error("a copy without types can be saved")
	}
	page.Find("Search event types").Enter("shop.order")
	page.Find("Choose these").Click()
	want := units.Plural(fixture.Counts(t, fixture.Shop8)["shop.Order"], "event")
	if got := page.Find(".copy-outcome").Text(); !strings.HasPrefix(got, want) {
		t.Errorf("the copy has %s, want %s", got, want)
	}
}

func TestSecretsAreTickedEachTimeTheDialogOpens(t *testing.T) {
	page := open(t)
	page.Find("<dialog>").Find("<input>").Send(ui.Event{Kind: ui.Input})
	if strings.Contains(page.Find(".copy-count").Text(), "removed") {
		t.Fatal("unticking Secrets changed nothing")
	}
	page.Find("Cancel").Click()
	page.Choose("Save a copy…")
	if got := page.Find(".copy-count").Text(); !strings.Contains(got, "removed") {
		t.Errorf("environment variables: %s", got)
	}
}
