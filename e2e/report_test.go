package e2e

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/report/reporttest"
	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	// placeFigures does not depend on a browser's fonts: the note, the selection, the reshaping, and the figures of the footer.
	placeFigures = `[...document.querySelectorAll('.pin-note, .chip, .footer')].map(element => element.textContent).join('\n')`
	// wholeScreen is all the text of the view, and the pixels of its canvases. It leaves out
	// the list of event types, from which a report has lost those that hold secrets, and what was last said to a screen reader.
	wholeScreen = `(view => [view.textContent.replace(view.querySelector('[aria-live]')?.textContent ?? '', ''),
		...[...view.querySelectorAll('canvas')].map(canvas => canvas.toDataURL())])(
		document.querySelector('.events-main') ?? document.querySelector('.content'))`
)

func pin(page *browser.Page, note string) {
	page.Press("n")
	page.Fill("dialog textarea", note)
	page.Press("Enter", browser.Ctrl)
	page.WaitText(".pin-note", note)
	page.HoverAt(page.At(".footer", 0.9, 0.5))
	page.Settle()
}

func TestAReportOpensElsewhereOnTheSameScreens(t *testing.T) {
	const markup = `<img src=x onerror="window.injected=1"></script> is slow`
	page := browser.Open(t, fixture.Shop25)
	var screens [][]string
	var figures []string
	remember := func() {
		screens, figures = append(screens, browser.Eval[[]string](page, wholeScreen)), append(figures, browser.Eval[string](page, placeFigures))
	}

	page.Click(`nav a[href="#profile"]`)
	page.Drag(page.At(".strip canvas", 0.3, 0.5), page.At(".strip canvas", 0.7, 0.5))
	page.Settle()
	page.ClickAt(page.At(".flame canvas", 0, 0).Plus(20, 27))
	page.Settle()
	page.Press("h")
	page.WaitText(".chip", "Hidden")
	page.Settle()
	page.ClickAt(page.At(".flame canvas", 0, 0).Plus(20, 4*18+9))
	page.WaitFor(".pane")
	page.Press("Escape") // closes the pane, and keeps the zoom
	page.WaitText(".chip", "Time")
	pin(page, markup)
	remember()

	page.Click(`nav a[href="#events"]`)
	page.Fill(".filter-field input", `duration > 5ms`)
	page.Press("Enter")
	page.WaitText(".chip", "duration > 5ms")
	page.Click(".footer")
	pin(page, "These are the slow ones")
	remember()

	page.Click("header >> text=Share")
	page.WaitText("dialog", "Environment variables (")
	page.Screenshots("share")
	page.Audit()
	promised := page.WaitMatch("dialog .copy-outcome", `events · (.+)`)[1]
	name, saved := page.Download(func() { page.Click("dialog .primary") })
	if size := units.Bytes(int64(len(saved))); size != promised || name != fixture.Shop25+"-report.html" {
		t.Errorf("saved %s of %s, after promising %s", name, size, promised)
	}
	parts := reporttest.Read(t, saved)
	parts.Lacks(t, fixture.Secrets...)
	address := browser.FileURL(browser.File(t, name, saved))

	t.Run("Chromium", func(t *testing.T) {
		reader := browser.NewTab(t)
		reader.GoOffline()
		reader.Visit(address)
		reader.WaitFor(".pins")
		for i := range screens {
			reader.Settle()
			if got := browser.Eval[[]string](reader, wholeScreen); !slices.Equal(got, screens[i]) {
				t.Errorf("place %d has other pixels or text:\n%s\nand had\n%s", i+1, got[0], screens[i][0])
			}
			if got := browser.Eval[string](reader, placeFigures); got != figures[i] {
				t.Errorf("place %d says\n%s\nand said\n%s", i+1, got, figures[i])
			}
			reader.Press("j")
		}
		reader.Settle()
		reader.Screenshots("report")
		reader.Audit()
		shopStacksAsJDK(t, browser.Eval[string](reader, exportCPU))
		if browser.Eval[bool](reader, `'injected' in window || navigator.onLine || localStorage.length > 0`) {
			t.Error("a note became markup, the tab is online, or it stored something")
		}
		// Being the page itself, byte for byte, it has the page's policy.
		head := bytes.TrimSuffix(builtPage(t), []byte("</body></html>"))
		again := reader.Export(browser.Options{"format": "report"})
		for _, report := range [][]byte{saved, again} {
			if !bytes.HasPrefix(report, head) || bytes.Count(report[len(head):], []byte(`data-report="state"`)) != 1 {
				t.Error("a report is not the page and one state")
			}
		}
	})
	t.Run("Firefox", func(t *testing.T) {
		var got []string
		if err := json.Unmarshal(inFirefox(t, "report.mjs", address, placeFigures), &got); err != nil || !slices.Equal(got, figures) {
			t.Errorf("it shows %q, want %q; %v", got, figures, err)
		}
	})
	t.Run("WebKit", func(t *testing.T) {
		window := browser.StartWebKit(t)
		window.Visit(address)
		window.Text(".pins")
		window.Settle()
		got := []string{window.Eval(placeFigures)}
		window.Click(".pin:nth-child(2)")
		if got = append(got, window.Eval(placeFigures)); !slices.Equal(got, figures) {
			t.Errorf("it shows %q, want %q", got, figures)
		}
	})
	t.Run("cut short", func(t *testing.T) {
		reader := browser.NewTab(t)
		reader.Visit(browser.FileURL(browser.File(t, name, saved[:len(saved)-50_001])))
		reader.WaitText(".refusal", "This report is cut short")
	})
}
