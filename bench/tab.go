package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience is how long any one step may take.
const patience = 10 * time.Minute

//go:embed stopwatch.js
var stopwatchScript string

// A tab has a browser of its own, with a new profile, so it starts cold. Unlike the tab of
// the browser tests, it attaches nothing to the workers, which would hold them up.
//
// After a step fails, err says why and all later steps do nothing.
type tab struct {
	ctx   context.Context
	close func()
	err   error
}

func newTab() *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(os.Getenv("CHROMIUM")),
		chromedp.StartTimeout(time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("enable-unsafe-swiftshader", true), // speedscope needs WebGL, also where there is no GPU
		chromedp.Flag("disable-dev-shm-usage", false),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	browser, quit := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	t := &tab{err: chromedp.Do(browser), close: func() { quit(); release() }}
	if t.err != nil {
		t.err = fmt.Errorf("cannot start a browser (set CHROMIUM to its path): %w", t.err)
		return t
	}
	var abort context.CancelCauseFunc
	t.ctx, abort = context.WithCancelCause(browser)
	t.err = chromedp.Listen(t.ctx, func(event any) {
		switch e := event.(type) {
		case *inspector.EventTargetCrashed:
			abort(errors.New("the tab crashed"))
		case *runtime.EventExceptionThrown:
			abort(&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails})
		case *page.EventJavascriptDialogOpening:
			abort(errors.New("the page says: " + e.Message))
		}
	})
	call(t, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 1440, Height: 900, DeviceScaleFactor: 1})
	call(t, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	t.inject(stopwatchScript)
	time.Sleep(time.Second) // a browser is busy with itself at first
	return t
}

func (t *tab) inject(script string) {
	call(t, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

func (t *tab) require(condition bool, format string, args ...any) {
	if t.err == nil && !condition {
		t.err = fmt.Errorf(format, args...)
	}
}

// resident returns the peak resident bytes of the tab's process, which holds the workers too.
func (t *tab) resident() (peak float64) {
	for _, process := range callBrowser(t, systeminfo.GetProcessInfo, cdp.Empty{}).ProcessInfo {
		if process.Type == "renderer" {
			peak = max(peak, procBytes(fmt.Sprintf("/proc/%d/status", process.ID), "VmHWM"))
		}
	}
	t.require(peak > 0, "/proc does not tell the tab's memory")
	return peak
}

// A point is a place in the window.
type point struct{ x, y float64 }

// area waits for an element, and returns its places: 0, 0 is its top left and 1, 1 its bottom right.
func (t *tab) area(selector string) func(across, down float64) point {
	box := eval[[4]float64](t, "stopwatch.box(%s)", selector)
	return func(across, down float64) point { return point{box[0] + across*box[2], box[1] + down*box[3]} }
}

// mouse does without the typed command, which would leave out a wheel's deltaX of zero.
func (t *tab) mouse(kind string, at point, event map[string]any) {
	event["type"], event["x"], event["y"] = kind, at.x, at.y
	call(t, cdp.Command[map[string]any, cdp.Empty]{Method: input.DispatchMouseEvent.Method}, event)
}

func (t *tab) hover(at point) { t.mouse("mouseMoved", at, map[string]any{}) }

func (t *tab) hold(at point) {
	t.hover(at)
	t.mouse("mousePressed", at, map[string]any{"button": "left", "buttons": 1, "clickCount": 1})
}

func (t *tab) drag(to point) {
	t.mouse("mouseMoved", to, map[string]any{"button": "left", "buttons": 1})
}

func (t *tab) release(at point) {
	t.mouse("mouseReleased", at, map[string]any{"button": "left", "clickCount": 1})
}

func (t *tab) click(at point) {
	t.hold(at)
	t.release(at)
}

func (t *tab) wheel(at point, pixels float64, held kb.Modifier) {
	t.mouse("mouseWheel", at, map[string]any{"deltaX": 0, "deltaY": pixels, "modifiers": int64(held)})
}

// press presses the key of a character, or of one of package kb's constants.
func (t *tab) press(character string, held kb.Modifier) {
	key := kb.Keys[[]rune(character)[0]]
	event := input.DispatchKeyEventParams{Type: kb.KeyDown, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows, Modifiers: int64(held)}
	if key.Print && held == kb.ModifierNone {
		event.Text = key.Text
	}
	call(t, input.DispatchKeyEvent, event)
	event.Type, event.Text = kb.KeyUp, ""
	call(t, input.DispatchKeyEvent, event)
}

func (t *tab) paste(text string) { call(t, input.InsertText, input.InsertTextParams{Text: text}) }

func (t *tab) choose(selector string, paths ...string) {
	act(t, chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

// eval returns the value of a JavaScript expression, awaited if it is a promise. Each %s stands for an argument.
func eval[T any](t *tab, expression string, args ...any) T {
	encoded := make([]any, len(args))
	for i, arg := range args {
		text, err := json.Marshal(arg)
		t.require(err == nil, "%w", err)
		encoded[i] = text
	}
	return act(t, chromedp.Evaluate[T](fmt.Sprintf(expression, encoded...), chromedp.EvalAwaitPromise))
}

func act[T any](t *tab, action chromedp.Action[T]) (result T) {
	if t.err != nil {
		return result
	}
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	result, t.err = chromedp.Run(ctx, action)
	if ctx.Err() != nil {
		t.err = context.Cause(ctx)
	}
	return result
}

func call[P, R any](t *tab, command cdp.Command[P, R], params P) R {
	return act(t, func(ctx context.Context, target *chromedp.Target) (R, error) {
		return cdp.Call(ctx, target, command, params)
	})
}

func callBrowser[P, R any](t *tab, command cdp.Command[P, R], params P) R {
	return act(t, func(ctx context.Context, _ *chromedp.Target) (R, error) {
		return chromedp.CallBrowser(ctx, command, params)
	})
}
