package e2e

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/units"
)

// eventsByJDK returns how the header should word the events that `jfr summary` counts.
func eventsByJDK(t *testing.T, names ...string) string {
	t.Helper()
	var total int64
	for _, name := range names {
		for _, count := range fixture.Counts(t, name) {
			total += count
		}
	}
	return units.Plural(total, "event")
}

func TestStartScreenOpensEverythingItOffers(t *testing.T) {
	page := browser.Start(t)
	page.WaitText("main", "never leaves your machine")
	page.Click("text=Copy the command")
	page.WaitText(".notice", "Copied")
	if copied := page.Clipboard(); !strings.HasPrefix(copied, "jcmd <pid> JFR.start") {
		t.Errorf("copied %q", copied)
	}
	page.Click("text=Open an example")
	page.WaitText("header", "example.jfr")

	page.Choose("input[type=file]", fixture.Path(t, fixture.Shop8))
	page.WaitText("header", eventsByJDK(t, fixture.Shop8))
	page.Drop(fixture.Path(t, fixture.Shop25))
	page.WaitText("header", eventsByJDK(t, fixture.Shop25))
	page.WaitText("header", "OpenJDK 25")

	folder := t.TempDir()
	page.Drop(folder)
	page.WaitText("[role=alert]", "holds no files")
	inner := filepath.Join(folder, "repository")
	if err := os.Mkdir(inner, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a.jfr", "b.jfr"} { // the same chunks twice count once
		if err := os.WriteFile(filepath.Join(inner, name), fixture.Bytes(t, fixture.Chunks), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	page.Drop(folder)
	page.WaitText("header", eventsByJDK(t, fixture.Chunks))
}

func TestBadFilesAreNamedAndTheNextOneOpens(t *testing.T) {
	page := browser.Start(t)
	_, err := page.TryOpen(nil, browser.File(t, "heap.jfr", []byte("JAVA PROFILE 1.0.2\x00\x00\x00\x00\x08")))
	if shown := page.Text("[role=alert]"); err == nil || !strings.Contains(shown, "heap dump") || !strings.Contains(err.Error(), shown) {
		t.Errorf("the page says %q, and the call %v", shown, err)
	}
	whole := fixture.Bytes(t, fixture.Chunks)
	opened := page.Open(browser.File(t, "cut.jfr", whole[:len(whole)-5000]))
	if len(opened.Warnings) == 0 {
		t.Fatal("a file that is cut short opened without a warning")
	}
	page.WaitText(".banner", opened.Warnings[0])
	page.Screenshots("damage")
	page.Click("text=Hide this message")
	page.WaitGone(".banner")
	page.Click("text=Show what could not be read")
	page.WaitFor(".banner")

	if _, err := page.TryOpen(browser.Options{"baseline": true}, browser.File(t, "empty.jfr", nil)); err == nil {
		t.Error("an empty baseline opened")
	}
	page.WaitText(".notice", "empty")
	page.WaitText("header", "cut.jfr")
}

func TestStripSelectsARangeAndBackUndoesIt(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	seconds := func(text string) float64 {
		n, _ := strconv.ParseFloat(text, 64)
		return n
	}
	length := seconds(page.WaitMatch("header", `· ([\d.]+) s ·`)[1])
	at := func(share float64) browser.Point { // the axis has margins of 108 and 20 pixels
		return page.At(".strip canvas", share, 0.6).Plus(108-128*share, 0)
	}
	expect := func(from, to float64) {
		t.Helper()
		page.Settle()
		ends := page.WaitMatch(".chip", `([\d.]+)–([\d.]+) s`)
		if math.Abs(seconds(ends[1])-from*length) > 0.2 || math.Abs(seconds(ends[2])-to*length) > 0.2 {
			t.Fatalf("the chip says %s, for %g to %g of %g s", ends[0], from, to, length)
		}
	}
	page.Drag(at(0.2), at(0.4))
	expect(0.2, 0.4)
	page.Drag(at(0.4), at(0.6))
	expect(0.2, 0.6)
	page.Drag(at(0.3), at(0.4), browser.Shift)
	expect(0.3, 0.7)
	page.Press("ArrowRight")
	expect(0.4, 0.8)
	page.Back()
	expect(0.3, 0.7)
	page.Back()
	expect(0.2, 0.6)
	page.DoubleClickAt(at(0.9))
	page.WaitGone(".chip")
	page.Back()
	expect(0.2, 0.6)

	page.Select(".selection select", "UTC")
	page.WaitMatch(".chip", `\d\d:\d\d:\d\d\.\d–`)
	page.Press("Escape")
	page.WaitGone(".chip")
	if kept := browser.Eval[string](page, `typeof history.state + localStorage.length + location.search`); kept != "number0" {
		t.Errorf("the browser keeps %q", kept)
	}
}

func TestOneBackTooManyAsksBeforeItLosesTheRecording(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	page.Click("nav >> text=Events")
	page.WaitFor("[data-view=events]")
	page.Back()
	page.WaitFor("[data-view=overview]")
	page.Stay(page.Back)
	page.WaitText("header", eventsByJDK(t, fixture.Shop25))
}

func TestTwoJVMsAreComparedOrMerged(t *testing.T) {
	page := browser.Start(t)
	page.Drop(fixture.Path(t, fixture.Shop8), fixture.Path(t, fixture.Shop25))
	page.WaitText("header", eventsByJDK(t, fixture.Shop8, fixture.Shop25))
	page.Select("header select", "OpenJDK 25")
	page.WaitText("header", eventsByJDK(t, fixture.Shop25))
	page.Screenshots("two-jvms")
	page.Click(".banner >> text=Compare, with the older")
	page.WaitText("header .chip", fixture.Shop25) // it was recorded a minute earlier
	page.WaitText("header", eventsByJDK(t, fixture.Shop8))
	page.Click("text=Remove: Baseline")
	page.WaitFor("header >> text=Compare")
}

func TestExportMenuAndScriptingAgree(t *testing.T) {
	page := browser.Start(t)
	if _, err := page.TryExport(browser.Options{"format": "summary"}); err == nil || !strings.Contains(err.Error(), "No recording is open") {
		t.Errorf("an export of nothing gave %v", err)
	}
	page.Open(fixture.Path(t, fixture.Shop25))
	name, saved := page.Download(func() {
		page.Click("header >> text=Export")
		page.Click("[role=menu] >> text=Summary of event types")
	})
	if name != fixture.Shop25+"-summary.txt" || !bytes.Equal(saved, page.Export(browser.Options{"format": "summary"})) {
		t.Errorf("the menu saved %s:\n%s", name, saved)
	}
	for want, options := range map[string]browser.Options{
		`no option "thread"`:         {"thread": "main"},
		`"from" must be a number`:    {"from": "5"},
		`"to" must be greater`:       {"from": 0, "to": 0},
		`"threads" must be an array`: {"threads": []int{1}},
		`no option "type"`:           {"during": browser.Options{"type": "shop.Order"}},
	} {
		options["format"] = "summary"
		if _, err := page.TryExport(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v", options, err)
		}
	}
}

func TestThemeFollowsTheSystemUntilItIsChosen(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	// The strip's text is the first thing drawn at its left edge.
	const light = `(() => {
		const copy = new OffscreenCanvas(40, 100).getContext('2d');
		copy.drawImage(document.querySelector('.strip canvas'), 0, 0);
		const { data } = copy.getImageData(0, 0, 40, 100);
		const inkIsDark = data[data.findIndex((alpha, i) => (i & 3) === 3 && alpha > 200) - 3] < 128;
		return inkIsDark === %s && (getComputedStyle(document.querySelector('.frame')).backgroundColor === 'rgb(255, 255, 255)') === inkIsDark;
	})()`
	page.Prefer("dark")
	page.WaitUntil(light, false)
	page.Click("text=Theme")
	page.Press("ArrowDown")
	page.Press("ArrowDown")
	page.Press("Enter")
	page.WaitUntil(light, true)
	page.WaitUntil(`document.activeElement.ariaLabel === 'Theme'`)
	page.Visit(browser.FileURL(browser.PageFile()))
	page.WaitUntil(`document.documentElement.dataset.theme === 'light'`)
}

// The widths differ only in a system font with proportional figures, so the cause is checked too.
func TestCanvasTextIsAsWideAsItWasMeasured(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	page.WaitUntil(`(canvas => {
		const context = Object.assign(canvas.getContext('2d'), { font: jfrscopePlayer.resolve('font', '11px var(--sans)') });
		return Math.abs(context.measureText('1').width - jfrscopePlayer.measure('11px var(--sans)', '1')) < 0.01 &&
			getComputedStyle(canvas).fontVariantNumeric === 'normal';
	})(document.querySelector('.strip canvas'))`)
}

func TestAboutAndOfflineCopy(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	page.Click("text=About jfrscope")
	page.WaitText("dialog", browser.Eval[string](page, `document.querySelector('meta[name=jfrscope-version]').content`))
	page.WaitText("dialog", "Apache License")
	_, saved := page.Download(func() { page.Click("dialog >> text=Download for offline use") })
	if original, err := os.ReadFile(browser.PageFile()); err != nil || !bytes.Equal(saved, original) {
		t.Errorf("the offline copy is not the page (%v)", err)
	}
	page.Press("Escape")
	page.WaitGone("dialog")
}
