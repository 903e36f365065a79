package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

// everyView opens each view of the navigation in turn, and waits until it is painted.
func everyView(t *testing.T, page *browser.Page, visit func(id string)) {
	t.Helper()
	ids := browser.Eval[[]string](page, `[...document.querySelectorAll('nav a')].map(link => link.hash.slice(1))`)
	if len(ids) == 0 {
		t.Fatal("the navigation is empty")
	}
	for _, id := range ids {
		page.Click(`nav a[href="#` + id + `"]`)
		page.WaitFor(`.content[data-view="` + id + `"]`)
		page.Settle()
		visit(id)
	}
}

func auditInBothThemes(page *browser.Page) {
	for _, scheme := range []string{"dark", "light"} {
		page.Prefer(scheme)
		page.WaitUntil(`document.documentElement.dataset.theme === %s`, scheme)
		page.Settle()
		page.Audit()
	}
}

func TestAxeFindsNothingSeriousInAnyView(t *testing.T) {
	page := browser.Open(t, fixture.ShopSampling)
	page.OpenBaseline(fixture.Path(t, fixture.Shop25))
	page.Drag(page.At(".strip canvas", 0.2, 0.6), page.At(".strip canvas", 0.9, 0.6))
	everyView(t, page, func(id string) {
		t.Log(id)
		auditInBothThemes(page)
	})
}

func TestAxeFindsNothingSeriousInTheFrame(t *testing.T) {
	page := browser.Start(t)
	page.Drop(browser.File(t, "empty.jfr", nil))
	page.WaitFor("[role=alert]")
	auditInBothThemes(page)
	page.Open(fixture.Path(t, fixture.Shop25))
	for _, opener := range []string{"Go to anything", "Export", "Keyboard and mouse", "About jfrscope"} {
		page.Click("header, .side >> text=" + opener)
		page.WaitFor("dialog")
		auditInBothThemes(page)
		page.Press("Escape")
		page.WaitGone("dialog")
	}
}

func TestLayoutHoldsFromDoubleZoomTo4K(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	const faults = `[
		...[...document.querySelectorAll('html, .header, .links, .nav-link, .main, .selection, .content, .toolbar, .scroll')]
			.filter(box => box.scrollWidth > box.clientWidth + 1).map(box => (box.className || 'the page') + ' overflows'),
		...[...document.querySelectorAll('canvas')]
			.filter(canvas => canvas.clientHeight > 0 && canvas.width !== Math.round(canvas.clientWidth * devicePixelRatio))
			.map(canvas => canvas.ariaLabel + ' is blurred'),
	]`
	for _, size := range [][3]int64{{720, 450, 2}, {900, 700, 1}, {3840, 2160, 1}} {
		page.Resize(size[0], size[1], float64(size[2]))
		everyView(t, page, func(id string) {
			if found := browser.Eval[[]string](page, faults); len(found) > 0 {
				t.Errorf("%s at %d px: %s", id, size[0], strings.Join(found, ", "))
			}
		})
	}
}

func TestKeyboardReachesViewsAndHelp(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	titles := page.Texts("nav a > span:first-child")
	for i, title := range titles[:min(len(titles), 9)] {
		page.Press(strconv.Itoa(i + 1))
		page.WaitText("nav [aria-current]", title)
	}
	page.Press("?")
	page.WaitText("dialog", "Switch view")
	page.Press("Escape")
	page.WaitGone("dialog")

	page.Press("Tab")
	page.WaitUntil(`getComputedStyle(document.activeElement).outlineStyle === 'solid'`)
}

func TestPaletteReachesViewsTypesThreadsAndMethods(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	for _, c := range []struct{ typed, match, view, shown string }{
		{"threads", "Threads", "threads", "http-worker"},
		{"shop.order", "shop.Order", "events", "/checkout"},
		{"ledger-audit", "ledger-audit", "threads", "ledger-audit"},
		{"pricebasket", "priceBasket", "profile", "priceBasket"},
	} {
		page.Press("k", browser.Ctrl)
		page.Type(c.typed)
		page.Settle()
		page.WaitText("dialog [aria-selected=true]", c.match)
		page.Press("Enter")
		page.WaitGone("dialog")
		page.WaitText(`.content[data-view="`+c.view+`"]`, c.shown)
	}
}
