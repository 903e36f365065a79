package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/jfrscope/jfrscope/internal/fixture"
)

// patience is how long any one step may take, on a loaded machine.
const patience = 45 * time.Second

//go:embed probe.js
var probeScript string

// A Page is one tab, with storage of its own.
type Page struct {
	t       testing.TB
	ctx     context.Context
	watcher *watcher
}

// Open starts the page and opens one of the fixture package's recordings.
func Open(t testing.TB, recording string) *Page {
	t.Helper()
	p := Start(t)
	p.Open(fixture.Path(t, recording))
	return p
}

// Start opens the page from disk, and waits until it is ready for a file.
func Start(t testing.TB) *Page {
	t.Helper()
	p := NewTab(t)
	p.Visit(FileURL(pageFile))
	p.WaitReady()
	return p
}

// FileURL returns the address of a file.
func FileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// NewTab opens an empty tab, 1440 by 900, which closes when the test ends.
func NewTab(t testing.TB) *Page {
	t.Helper()
	p := &Page{t: t, watcher: &watcher{}}
	var closeTab context.CancelFunc
	p.ctx, closeTab = chromedp.NewContext(chromium, chromedp.WithNewBrowserContext(), chromedp.WithListener(p.watcher.hear))
	t.Cleanup(closeTab)
	p.check(chromedp.Do(p.ctx))
	t.Cleanup(p.finish)
	p.watcher.tab = p.ctx
	p.check(p.watcher.watchWorkers(p.ctx))
	p.Resize(1440, 900, 1)
	call(p, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	p.BeforeLoad(probeScript)
	return p
}

// BeforeLoad runs script at the start of each later Visit.
func (p *Page) BeforeLoad(script string) {
	p.t.Helper()
	call(p, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

// Visit loads address, which is then the one request that the tab may make.
func (p *Page) Visit(address string) {
	p.t.Helper()
	p.watcher.expectRequest(address)
	run(p, chromedp.Navigate(address))
}

// WaitReady waits until the page takes a file.
func (p *Page) WaitReady() {
	p.t.Helper()
	p.WaitUntil("window.jfrscope !== undefined")
}

// Back presses the browser's Back button.
func (p *Page) Back() {
	p.t.Helper()
	Eval[any](p, "history.back()")
}

// Eval returns the value of a JavaScript expression, awaited if it is a
// promise. Each %s in it stands for an argument, as JSON.
func Eval[T any](p *Page, expression string, args ...any) T {
	p.t.Helper()
	if len(args) > 0 {
		encoded := make([]any, len(args))
		for i, arg := range args {
			text, err := json.Marshal(arg)
			p.check(err)
			encoded[i] = text
		}
		expression = fmt.Sprintf(expression, encoded...)
	}
	return run(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// WaitUntil waits until a JavaScript expression, given as to [Eval], is truthy.
func (p *Page) WaitUntil(expression string, args ...any) {
	p.t.Helper()
	p.Eventually(func() error {
		if !Eval[bool](p, "(async () => Boolean(await ("+expression+")))()", args...) {
			return fmt.Errorf("still false: %s %v", expression, args)
		}
		return nil
	})
}

// Eventually repeats check until it returns nil, and else fails with its last error.
func (p *Page) Eventually(check func() error) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) || p.watcher.failsTest() {
			p.t.Fatal(err)
		}
	}
}

func (p *Page) finish() {
	if p.watcher.failsTest() {
		p.t.Errorf("%.5000s", p.Problems())
	}
	if p.t.Failed() {
		p.describe()
	}
}

func (p *Page) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	p.check(err)
	return result
}

func call[P, R any](p *Page, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	return run(p, func(ctx context.Context, tab *chromedp.Target) (R, error) { return cdp.Call(ctx, tab, command, params) })
}

func callBrowser[P, R any](p *Page, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	return run(p, func(ctx context.Context, _ *chromedp.Target) (R, error) {
		return cdp.Call(ctx, chromedp.FromContext(ctx).Browser, command, params)
	})
}
