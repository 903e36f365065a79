package browser

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A Modifier is a key that is held during a step.
type Modifier = kb.Modifier

// The modifiers.
const (
	Alt   = kb.ModifierAlt
	Ctrl  = kb.ModifierCtrl
	Meta  = kb.ModifierMeta
	Shift = kb.ModifierShift
)

// A Point is a place in the window, in CSS pixels.
type Point struct{ X, Y float64 }

// Plus returns the point that lies right of and below p.
func (p Point) Plus(right, down float64) Point { return Point{p.X + right, p.Y + down} }

// At returns a place in an element: 0, 0 is its top left and 1, 1 its bottom right.
func (p *Page) At(locator string, across, down float64) (point Point) {
	p.t.Helper()
	p.Eventually(func() error {
		found := Eval[struct {
			X   float64 `json:"x"`
			Y   float64 `json:"y"`
			Why string  `json:"why"`
		}](p, "probe.point(%s, %s, %s)", locator, across, down)
		point = (Point{found.X, found.Y})
		if found.Why != "" {
			return fmt.Errorf("%q %s", locator, found.Why)
		}
		return nil
	})
	return point
}

// Click clicks the middle of an element.
func (p *Page) Click(locator string, held ...Modifier) {
	p.t.Helper()
	p.ClickAt(p.At(locator, 0.5, 0.5), held...)
}

// ClickAt clicks a point.
func (p *Page) ClickAt(at Point, held ...Modifier) {
	p.t.Helper()
	p.HoverAt(at)
	p.click(at, input.MouseButtonLeft, 1, held)
}

// DoubleClickAt double-clicks a point.
func (p *Page) DoubleClickAt(at Point) {
	p.t.Helper()
	p.ClickAt(at)
	p.click(at, input.MouseButtonLeft, 2, nil)
}

// RightClickAt clicks a point with the right button.
func (p *Page) RightClickAt(at Point) {
	p.t.Helper()
	p.HoverAt(at)
	p.click(at, input.MouseButtonRight, 1, nil)
}

// HoverAt moves the mouse to a point.
func (p *Page) HoverAt(at Point) {
	p.t.Helper()
	p.mouse(at, nil, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved})
}

// Drag presses the left button, moves in a few steps, and lets go.
func (p *Page) Drag(from, to Point, held ...Modifier) {
	p.t.Helper()
	const steps = 4
	p.HoverAt(from)
	p.mouse(from, held, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMousePressed, Button: input.MouseButtonLeft, Buttons: 1, ClickCount: 1})
	for step := 1.0; step <= steps; step++ {
		at := from.Plus((to.X-from.X)*step/steps, (to.Y-from.Y)*step/steps)
		p.mouse(at, held, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved, Button: input.MouseButtonLeft, Buttons: 1})
	}
	p.mouse(to, held, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseReleased, Button: input.MouseButtonLeft, ClickCount: 1})
}

// Wheel turns the wheel over a point; positive pixels scroll down.
func (p *Page) Wheel(at Point, pixels float64, held ...Modifier) {
	p.t.Helper()
	p.HoverAt(at)
	// The typed command would leave out a deltaX of zero, which the browser insists on.
	call(p, cdp.Command[map[string]any, cdp.Empty]{Method: input.DispatchMouseEvent.Method}, map[string]any{
		"type": input.DispatchMouseEventTypeMouseWheel, "x": at.X, "y": at.Y, "deltaX": 0, "deltaY": pixels, "modifiers": maskOf(held),
	})
}

func (p *Page) click(at Point, button input.MouseButton, count int64, held []Modifier) {
	p.t.Helper()
	p.mouse(at, held, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMousePressed, Button: button, ClickCount: count})
	p.mouse(at, held, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseReleased, Button: button, ClickCount: count})
}

func (p *Page) mouse(at Point, held []Modifier, event input.DispatchMouseEventParams) {
	p.t.Helper()
	event.X, event.Y, event.Modifiers = at.X, at.Y, maskOf(held)
	call(p, input.DispatchMouseEvent, event)
}

func maskOf(held []Modifier) (mask int64) {
	for _, modifier := range held {
		mask |= int64(modifier)
	}
	return mask
}

// Type types text, key by key, wherever the focus is.
func (p *Page) Type(text string) {
	p.t.Helper()
	for _, letter := range text {
		if kb.Keys[letter] == nil {
			call(p, input.InsertText, input.InsertTextParams{Text: string(letter)})
		} else {
			p.press(kb.Keys[letter], nil)
		}
	}
}

// Fill clicks a field and types over what it holds.
func (p *Page) Fill(locator, text string) {
	p.t.Helper()
	p.Click(locator)
	Eval[any](p, "document.activeElement.select()")
	if text == "" {
		p.Press("Backspace")
	}
	p.Type(text)
}

// Press presses one key: a character, or a name such as "Enter", "Escape" or "ArrowDown".
func (p *Page) Press(name string, held ...Modifier) {
	p.t.Helper()
	if letter, size := utf8.DecodeRuneInString(name); size == len(name) && kb.Keys[letter] != nil {
		p.press(kb.Keys[letter], held)
		return
	}
	for _, key := range kb.Keys {
		if key.Key == name && key.Code == name {
			p.press(key, held)
			return
		}
	}
	p.t.Fatalf("no key is called %q", name)
}

// press puts the text in the key-down event, so that a handler can prevent it as on a real keyboard.
func (p *Page) press(key *kb.Key, held []Modifier) {
	p.t.Helper()
	event := input.DispatchKeyEventParams{Type: kb.KeyDown, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows, Modifiers: maskOf(held)}
	if key.Shift {
		event.Modifiers |= int64(Shift)
	}
	if key.Print && event.Modifiers&^int64(Shift) == 0 {
		event.Text = key.Text
	}
	call(p, input.DispatchKeyEvent, event)
	event.Type, event.Text = kb.KeyUp, ""
	call(p, input.DispatchKeyEvent, event)
}

// Select picks the first option of a select element whose text contains label.
// The list itself is drawn outside the page, where the test's mouse cannot reach.
func (p *Page) Select(locator, label string) {
	p.t.Helper()
	p.Eventually(func() error {
		for i, option := range Eval[[]string](p, "[...probe.all(%s)[0]?.options ?? []].map(option => option.disabled ? '' : option.text)", locator) {
			if strings.Contains(option, label) {
				Eval[any](p, `(list => {
					list.selectedIndex = %s;
					for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, { bubbles: true }));
				})(probe.all(%s)[0])`, i, locator)
				return nil
			}
		}
		return fmt.Errorf("%q offers no %q", locator, label)
	})
}

// Drop drags files or folders from the desktop onto the page. It does not wait for them to open.
func (p *Page) Drop(paths ...string) {
	p.t.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		call(p, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 400, Y: 300, Data: data})
	}
}

// Choose picks files in the file input that a CSS selector names. It does not wait for them to open.
func (p *Page) Choose(selector string, paths ...string) {
	p.t.Helper()
	run(p, chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}
