// Package browser lets a test use the built page as a person does, in Chromium.
//
//	page := browser.Open(t, fixture.Shop25)
//	page.Click("nav >> text=Events")
//	page.Fill("input[type=search]", "Order")
//	page.WaitText("main", "shop.Order")
//
// A locator is a CSS selector, "text=…", or several of these joined by " >> ",
// each looked for inside the last. It finds only what is visible. Text matches
// an element's own words or its label, whole if possible and else in part.
//
// Every step waits until it can be done, and ends the test if it cannot. So
// does a console error, an uncaught exception or a network request, of the
// page or of a worker.
//
// The environment can name a built page (PAGE), the browser (CHROMIUM), and a
// directory for pictures (SCREENSHOTS).
package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/jfrscope/jfrscope/site"
)

var (
	chromium context.Context
	pageFile string
)

// Main builds the page, starts one browser for all tests, and runs them. Call it from TestMain.
func Main(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// PageFile returns the absolute path of the page under test.
func PageFile() string { return pageFile }

func runTests(m *testing.M) error {
	scratch, err := os.MkdirTemp("", "jfrscope-e2e-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	pageFile, err = buildPage(scratch)
	if err != nil {
		return err
	}

	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(os.Getenv("CHROMIUM")),
		chromedp.StartTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true),
		// A test's page lives for seconds. Optimising its wasm, and preparing the browser's own menus, would take longer than the test.
		chromedp.Flag("js-flags", "--no-wasm-dynamic-tiering --no-wasm-tier-up --wasm-lazy-validation"),
		chromedp.Flag("disable-features", "site-per-process,Translate,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup"),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	defer release()
	var quit context.CancelFunc
	chromium, quit = chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	defer quit()
	if err := chromedp.Do(chromium); err != nil {
		return fmt.Errorf("cannot start a browser: %w\nInstall Chrome or Chromium, or set CHROMIUM to its path", err)
	}
	m.Run()
	return nil
}

func buildPage(scratch string) (string, error) {
	if built := os.Getenv("PAGE"); built != "" {
		return filepath.Abs(built)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	page, err := site.Build(ctx, site.Options{Source: "..", Version: "test", Quick: true})
	if err != nil {
		return "", err
	}
	file := filepath.Join(scratch, "index.html")
	return file, os.WriteFile(file, page, 0o644)
}
