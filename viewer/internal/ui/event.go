package ui

import "github.com/jfrscope/jfrscope/internal/protocol"

// An EventKind is a kind of DOM event.
type EventKind uint8

// The kinds. PointerCancel is heard by the handlers of PointerUp.
const (
	Click EventKind = iota
	DoubleClick
	ContextMenu
	PointerDown
	PointerMove
	PointerUp
	PointerCancel
	PointerLeave
	Wheel
	KeyDown
	KeyUp
	Input
	Change
	Focus
	Blur
	Scroll
	Close
)

// EventNames holds the DOM's name for each kind.
var EventNames = [...]string{
	"click", "dblclick", "contextmenu", "pointerdown", "pointermove", "pointerup", "pointercancel", "pointerleave",
	"wheel", "keydown", "keyup", "input", "change", "focus", "blur", "scroll", "close",
}

// An Event is something that the user did.
type Event struct {
	Kind EventKind

	X, Y           float64 // from the corner of the element that handles the event
	PageX, PageY   float64 // from the corner of the window
	DeltaX, DeltaY float64 // of the wheel, in pixels
	Button         int     // 0 is the main one
	Pressed        bool    // the main button is down
	Direct         bool    // the event happened on this element, not on a child

	// Key is a chord: "w", "?", " ", "ArrowUp", "Shift+Enter", "Mod+k". Letters are
	// lower case, and Shift is named only before keys that have a name.
	Key             string
	Repeat          bool
	Typing          bool // the focus is in a field that takes text
	Shift, Mod, Alt bool // Mod is Ctrl or Cmd; a pinch is a wheel with Mod

	Value   string // of the field, on Input, Change and KeyDown
	Caret   int    // in bytes of Value
	Checked bool
	Files   []protocol.File

	Outcome Outcome
}

// An Outcome is what handlers asked of the browser.
type Outcome struct{ Consumed, Captured, Skipped bool }

// Consume keeps the event from parents, from the page's keys and from the browser.
func (e *Event) Consume() { e.Outcome.Consumed = true }

// Capture, on PointerDown, sends the pointer's events here until it is released.
func (e *Event) Capture() { e.Outcome.Captured = true }

// Skip says that the event changed nothing, so that no frame is needed.
func (e *Event) Skip() { e.Outcome.Skipped = true }

// A Box is a view's hold on an element. It lives in the view, and [Node.In] ties it
// to a node. Its size is zero in the first render; when layout changes it, the
// page is rendered again before anything is painted.
type Box struct {
	Geometry
	requests []Request
}

// Geometry is where an element is, in CSS pixels.
type Geometry struct {
	Left, Top             float64 // in the window
	Width, Height         float64 // inside borders and scroll bars
	ScrollLeft, ScrollTop float64
}

// A Request is something to do to an element once it is on the page.
type Request struct {
	Action Action
	Amount float64
}

// An Action is the kind of a Request.
type Action uint8

// The actions.
const (
	TakeFocus Action = iota
	LeaveFocus
	SelectText
	PlaceCaret
	ScrollDown
	Reveal
	Press
)

// Focus moves the keyboard's focus to the element.
func (b *Box) Focus() { b.request(TakeFocus, 0) }

// Blur takes the focus from the element.
func (b *Box) Blur() { b.request(LeaveFocus, 0) }

// SelectText focuses a field and selects its text.
func (b *Box) SelectText() { b.request(SelectText, 0) }

// PlaceCaret puts a field's caret before a byte of its value.
func (b *Box) PlaceCaret(at int) { b.request(PlaceCaret, float64(at)) }

// Reveal scrolls the element's parents until it is in view.
func (b *Box) Reveal() { b.request(Reveal, 0) }

// Click clicks the element.
func (b *Box) Click() { b.request(Press, 0) }

// ScrollTo scrolls the element's content vertically.
func (b *Box) ScrollTo(top float64) {
	b.ScrollTop = max(top, 0)
	b.request(ScrollDown, top)
}

func (b *Box) request(action Action, amount float64) {
	for i := range b.requests {
		if b.requests[i].Action == action {
			b.requests[i].Amount = amount
			return
		}
	}
	b.requests = append(b.requests, Request{action, amount})
}
