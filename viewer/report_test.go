package viewer

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/report/reporttest"
	"github.com/jfrscope/jfrscope/internal/secret"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
)

// share saves a report from the dialog, and opens it in another page.
func share(t *testing.T, page *viewtest.Page, choose func()) *viewtest.Page {
	t.Helper()
	page.Choose("Share as a report…")
	choose()
	page.Find("Save").Click()
	parts := reporttest.Read(t, page.Downloads["test-report.html"])
	parts.Lacks(t, fixture.Secrets...)

	recordings := slices.DeleteFunc([][]byte{parts.Recording, parts.Baseline}, func(data []byte) bool { return data == nil })
	reader := viewtest.Show(t, viewtest.OpenBytes(t, recordings...), views()...)
	reader.Do(func() {
		app.AskOnce(reader.App, protocol.FindAnchors{Anchors: parts.State.Anchors}, func(by *protocol.Renumbering) {
			for i := range parts.State.Places {
				reader.App.Pins = append(reader.App.Pins, reader.App.Renumbered(parts.State.Places[i].Place(), by))
			}
		})
	})
	return reader
}

// screen leaves out the list of event types, from which a report has lost those that hold secrets.
func screen(page *viewtest.Page) string {
	if page.App.Current().ID == "events" {
		return page.Find(".events-main").Text()
	}
	return page.Text()
}

func TestAReportShowsEachPlaceAsItWas(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.ShopRegressed, fixture.Shop25), views()...)
	a := page.App
	var screens []string
	pin := func() {
		a.Pins, screens = append(a.Pins, a.Here()), append(screens, screen(page))
	}
	goTo := func(link app.Link) { page.Do(func() { a.Go(link) }) }

	goTo(app.ShowProfile{Narrow: app.Narrow{Range: protocol.Range{From: 1e9, To: 4e9}}, Kind: "alloc"})
	pin()
	goTo(app.ShowEvents{Narrow: app.Narrow{Where: "duration > 1ms"}, Type: "shop.Order", GroupBy: []string{"endpoint"}})
	pin()
	goTo(app.ShowView{Narrow: app.Narrow{Drop: app.FilterChip}, ID: "threads", Section: "totals"})
	pin()
	for _, view := range []string{"requests", "memory", "locks"} {
		goTo(app.ShowView{ID: view})
		pin()
	}

	reader := share(t, page, func() {})
	for i, place := range slices.Backward(reader.App.Pins) {
		reader.Do(func() { reader.App.Visit(place) })
		if got := screen(reader); got != screens[i] || !reader.App.IsAt(&place) {
			t.Errorf("%s shows\n%.2000s\nand showed\n%.2000s", place.View, got, screens[i])
		}
	}
	if len(reader.App.Pins) != len(screens) {
		t.Errorf("%d places of %d", len(reader.App.Pins), len(screens))
	}
}

func TestAPartShowsTheProfileOfItsRange(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop25), views()...)
	page.Do(func() {
		page.App.Go(app.ShowProfile{Narrow: app.Narrow{Range: protocol.Range{From: 2e9, To: 4e9}}, Kind: "cpu"})
	})
	flame := func(page *viewtest.Page) []string {
		return append(strings.Fields(page.Find(".flame").Text()), page.App.Notes...)
	}
	want := flame(page)
	reader := share(t, page, func() { page.Find(".share-parts").All(".choice")[1].Click() })
	reader.Do(func() { reader.App.Visit(reader.App.Pins[0]) })
	if got := flame(reader); !slices.Equal(got, want) || len(got) < 5 {
		t.Errorf("the part shows %q, and the range showed %q", got, want)
	}
	if length := reader.App.Recording.Duration; length > 2.1e9 {
		t.Errorf("the part lasts %d ns", length)
	}
}

func TestTheDialogShowsWhatBecomesOfANote(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop8), views()...)
	page.Choose("Share as a report…")
	page.Find("A note on place 1").Enter("It logs in with " + fixture.Secrets[0])
	page.Find("Cancel").Click()
	page.Choose("Share as a report…")
	if text := page.Find("<dialog>").Text(); !strings.Contains(text, "saved as: It logs in with [removed]") || !strings.Contains(text, "Environment variables (") {
		t.Errorf("the dialog says %s", text)
	}
}

func TestAReportsFileNameIsScrubbed(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop8), views()...)
	page.Choose("Share as a report…")
	page.Find("What to remove").Click()
	page.Find("Your own text: acme, cust-*").Enter("test") // the recording's name
	page.Find("Save").Click()
	if len(page.Downloads) != 1 || page.Downloads["[removed]-report.html"] == nil {
		t.Errorf("saved %q", slices.Collect(maps.Keys(page.Downloads)))
	}
}

func TestTheDialogWarnsOfAFilterOnAMaskedValue(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop8), views()...)
	page.Do(func() { page.App.SetFilter(`value = "` + secret.Mark(0) + `"`) })
	page.Choose("Share as a report…")
	if text := page.Find("<dialog>").Text(); !strings.Contains(text, "may show other events") {
		t.Errorf("the dialog says %s", text)
	}
}
