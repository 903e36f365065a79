package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// Texts returns the words of every match as they are now, or a field's value.
func (p *Page) Texts(locator string) []string {
	p.t.Helper()
	return Eval[[]string](p, "probe.texts(%s)", locator)
}

// Text waits for a match, and returns its words.
func (p *Page) Text(locator string) (text string) {
	p.t.Helper()
	p.Eventually(func() error {
		texts := p.Texts(locator)
		if len(texts) == 0 {
			return fmt.Errorf("%q is not there", locator)
		}
		text = texts[0]
		return nil
	})
	return text
}

// WaitFor waits until there is a match.
func (p *Page) WaitFor(locator string) {
	p.t.Helper()
	p.Text(locator)
}

// WaitGone waits until there is no match.
func (p *Page) WaitGone(locator string) {
	p.t.Helper()
	p.Eventually(func() error {
		if texts := p.Texts(locator); len(texts) > 0 {
			return fmt.Errorf("%q is still there: %.200q", locator, texts)
		}
		return nil
	})
}

// WaitText waits until some match contains want.
func (p *Page) WaitText(locator, want string) {
	p.t.Helper()
	p.WaitMatch(locator, regexp.QuoteMeta(want))
}

// WaitMatch waits until the words of some match fit a regular expression, and returns its groups.
func (p *Page) WaitMatch(locator, pattern string) (groups []string) {
	p.t.Helper()
	expression := regexp.MustCompile(pattern)
	p.Eventually(func() error {
		texts := p.Texts(locator)
		for _, text := range texts {
			groups = expression.FindStringSubmatch(text)
			if groups != nil {
				return nil
			}
		}
		return fmt.Errorf("%q does not say %s, but %.500q", locator, pattern, texts)
	})
	return groups
}

// Table returns the cells of a table or grid as they are now, its header first.
func (p *Page) Table(locator string) [][]string {
	p.t.Helper()
	return Eval[[][]string](p, "probe.table(%s)", locator)
}

// Row waits for a row in which some cell contains want, and returns its cells by their headers.
func (p *Page) Row(table, want string) map[string]string {
	p.t.Helper()
	cells := map[string]string{}
	p.Eventually(func() error {
		rows := p.Table(table)
		for _, row := range rows[min(1, len(rows)):] {
			if slices.ContainsFunc(row, func(cell string) bool { return strings.Contains(cell, want) }) {
				for i := range min(len(row), len(rows[0])) {
					cells[rows[0][i]] = row[i]
				}
				return nil
			}
		}
		return fmt.Errorf("%q has no row with %q: %.80q", table, want, rows)
	})
	return cells
}

// Settle waits until every question on the page has its answer, and that is painted.
func (p *Page) Settle() {
	p.t.Helper()
	p.WaitUntil("probe.painted().then(() => !document.querySelector('[aria-busy=true], .frame:not([data-idle=true])'))")
}

// Clipboard returns the text that was last copied.
func (p *Page) Clipboard() string {
	p.t.Helper()
	callBrowser(p, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: browser.PermissionSettingGranted,
		BrowserContextID: chromedp.FromContext(p.ctx).BrowserContextID,
	})
	return Eval[string](p, "navigator.clipboard.readText()")
}

// Resize sets the window's size in CSS pixels, and how many device pixels one takes.
func (p *Page) Resize(width, height int64, scale float64) {
	p.t.Helper()
	call(p, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: width, Height: height, DeviceScaleFactor: scale})
}

// Prefer sets the system's colour scheme, "light" or "dark".
func (p *Page) Prefer(scheme string) {
	p.t.Helper()
	call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
}

// Screenshot returns the settled window as a PNG.
func (p *Page) Screenshot() []byte {
	p.t.Helper()
	p.Settle()
	return run(p, chromedp.CaptureScreenshot())
}

// Screenshots saves the window in light and dark, 1440 and 900 pixels wide, as
// $SCREENSHOTS/name-scheme-width.png. Without that variable it does nothing.
func (p *Page) Screenshots(name string) {
	p.t.Helper()
	dir := os.Getenv("SCREENSHOTS")
	if dir == "" {
		return
	}
	p.check(os.MkdirAll(dir, 0o755))
	for _, width := range []int64{900, 1440} {
		p.Resize(width, 900, 1)
		for _, scheme := range []string{"dark", "light"} {
			p.Prefer(scheme)
			p.Settle()
			p.check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%s-%d.png", name, scheme, width)), p.Screenshot(), 0o644))
		}
	}
}

// Audit fails the test for each serious fault of accessibility that axe-core finds.
func (p *Page) Audit() {
	p.t.Helper()
	axe, err := os.ReadFile(filepath.Join("..", "node_modules", "axe-core", "axe.min.js"))
	if errors.Is(err, os.ErrNotExist) {
		// In a test of its own, so that only the audit is skipped.
		p.t.(*testing.T).Run("audit", func(t *testing.T) { Missing(t, "axe-core is not installed: run npm ci") })
		return
	}
	p.check(err)
	p.Settle()
	if !Eval[bool](p, "'axe' in window") {
		Eval[any](p, string(axe)+";null")
	}
	for _, fault := range Eval[[]string](p, `axe.run({ preload: false, resultTypes: ['violations'] }).then(({ violations }) => violations
		.filter(({ impact }) => impact === 'serious' || impact === 'critical')
		.map(({ id, nodes }) => id + ', ' + nodes.length + ' times, as in ' + nodes[0].html.slice(0, 200) + '\n' + nodes[0].failureSummary))`) {
		p.t.Error(fault)
	}
}

// describe shows what a failed test left on the screen, if the tab still answers.
func (p *Page) describe() {
	ctx, cancel := context.WithTimeout(p.ctx, 10*time.Second)
	defer cancel()
	if text, err := chromedp.Run(ctx, chromedp.Evaluate[string]("document.body.innerText")); err == nil {
		p.t.Logf("the page says: %.1500s", strings.Join(strings.Fields(text), " "))
	}
	file := filepath.Join(os.TempDir(), "jfrscope-"+regexp.MustCompile(`\W+`).ReplaceAllString(p.t.Name(), "-")+".png")
	if picture, err := chromedp.Run(ctx, chromedp.CaptureScreenshot()); err == nil && os.WriteFile(file, picture, 0o644) == nil {
		p.t.Log("and looks like", file)
	}
}
