package viewtest

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// An Element is a node of the test's document. There is no layout: every element is
// at the window's corner, and as large as [Page.Width] and [Page.Height].
type Element struct {
	Tag      string
	Children []*Element
	Labels   []paint.Label // what a canvas last drew
	Paints   int

	page     *Page
	parent   *Element
	text     string
	settings [3]map[string]string
	id       int
	hears    []ui.EventKind
	geometry ui.Geometry
}

// Attr returns an attribute.
func (e *Element) Attr(name string) string { return e.settings[ui.Attribute][name] }

// Style returns a CSS property.
func (e *Element) Style(name string) string { return e.settings[ui.Style][name] }

// Value returns the value that a field was last given.
func (e *Element) Value() string { return e.settings[ui.Property]["value"] }

// Text returns all text in the element, that of canvases too, parted by single spaces.
func (e *Element) Text() string {
	parts := []string{e.text}
	for _, label := range e.Labels {
		parts = append(parts, label.Text)
	}
	for _, child := range e.Children {
		parts = append(parts, child.Text())
	}
	if class := e.Attr("class"); class == "name" || class == "name-rest" { // one word in two colours
		return strings.Join(parts, "")
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

// All returns the descendants that match: ".class", "<tag>", or else the whole of
// an element's text or ARIA label.
func (e *Element) All(selector string) (found []*Element) {
	for _, child := range e.Children {
		inside := child.All(selector)
		class, isClass := strings.CutPrefix(selector, ".")
		if isClass && slices.Contains(strings.Fields(child.Attr("class")), class) || selector == "<"+child.Tag+">" ||
			child.Attr("aria-label") == selector || len(inside) == 0 && child.Text() == selector {
			found = append(found, child)
		}
		found = append(found, inside...)
	}
	return found
}

// Find returns the first descendant that matches, and fails the test if there is none.
func (e *Element) Find(selector string) *Element {
	e.page.t.Helper()
	found := e.All(selector)
	if len(found) == 0 {
		e.page.t.Fatalf("nothing matches %q in: %s", selector, e.Text())
	}
	return found[0]
}

// Send delivers an event to the element and its parents, and lets the page settle.
func (e *Element) Send(event ui.Event) {
	a := e.page.App
	a.NoteGesture(&event)
	event.PageX, event.PageY, event.Direct = event.X, event.Y, true
	for at := e; at != nil && !event.Outcome.Consumed; at = at.parent {
		if slices.Contains(at.hears, event.Kind) {
			a.Dispatch(at.id, &event)
		}
		event.Direct = false
	}
	if event.Kind == ui.KeyDown && !event.Outcome.Consumed {
		a.HandleKey(&event)
	}
	e.page.Settle()
}

// Click clicks the element.
func (e *Element) Click() { e.ClickAt(1, 1) }

// ClickAt moves to a point of the element and clicks.
func (e *Element) ClickAt(x, y float64) {
	for _, kind := range []ui.EventKind{ui.PointerMove, ui.PointerDown, ui.PointerUp, ui.Click} {
		e.Send(ui.Event{Kind: kind, X: x, Y: y, Pressed: kind == ui.PointerDown})
	}
}

// Drag drags sideways across the element.
func (e *Element) Drag(fromX, toX, y float64) {
	e.Send(ui.Event{Kind: ui.PointerDown, X: fromX, Y: y, Pressed: true})
	e.Send(ui.Event{Kind: ui.PointerMove, X: (fromX + toX) / 2, Y: y, Pressed: true})
	e.Send(ui.Event{Kind: ui.PointerMove, X: toX, Y: y, Pressed: true})
	e.Send(ui.Event{Kind: ui.PointerUp, X: toX, Y: y})
}

// Press presses a chord with the focus on the element.
func (e *Element) Press(chord string) {
	e.Send(ui.Event{
		Kind: ui.KeyDown, Key: chord, Typing: e.Tag == "input", Value: e.Value(),
		Mod: strings.Contains(chord, "Mod+"), Shift: strings.Contains(chord, "Shift+"),
	})
}

// Enter gives a field or a select a new value.
func (e *Element) Enter(value string) {
	e.Send(ui.Event{Kind: ui.Input, Value: value, Caret: len(value)})
	e.Send(ui.Event{Kind: ui.Change, Value: value})
}

// ScrollTo scrolls the element.
func (e *Element) ScrollTo(top float64) {
	e.geometry.ScrollTop = top
	e.Send(ui.Event{Kind: ui.Scroll})
}

// ScrollRight scrolls the element sideways.
func (e *Element) ScrollRight(left float64) {
	e.geometry.ScrollLeft = left
	e.Send(ui.Event{Kind: ui.Scroll})
}

// handle is an Element as package ui sees it.
type handle struct{ *Element }

func (h handle) Create(tag string) ui.Element {
	return handle{&Element{Tag: tag, page: h.page, settings: [3]map[string]string{{}, {}, {}}}}
}

func (h handle) Insert(child, before ui.Element) {
	child.Remove()
	at, added := len(h.Children), child.(handle).Element
	if before != nil {
		at = slices.Index(h.Children, before.(handle).Element)
	}
	added.parent, h.Children = h.Element, slices.Insert(h.Children, at, added)
}

func (h handle) Remove() {
	if parent := h.parent; parent != nil {
		parent.Children = slices.DeleteFunc(parent.Children, func(e *Element) bool { return e == h.Element })
	}
	h.parent = nil
}

func (h handle) SetText(text string)                        { h.text, h.Children = text, nil }
func (h handle) Set(channel ui.Channel, name, value string) { h.settings[channel][name] = value }
func (h handle) Listen(kind ui.EventKind, id int)           { h.id, h.hears = id, append(h.hears, kind) }
func (h handle) ShowModal(bool)                             {}
func (h handle) Paint(list *paint.List)                     { h.Labels, h.Paints = list.Labels(), h.Paints+1 }

func (h handle) Measure() ui.Geometry {
	h.geometry.Width, h.geometry.Height = h.page.Width, h.page.Height
	return h.geometry
}

func (h handle) Do(request ui.Request) {
	switch request.Action {
	case ui.TakeFocus, ui.SelectText:
		h.page.Focused = h.Element
	case ui.ScrollDown:
		h.geometry.ScrollTop = max(request.Amount, 0)
	default:
	}
}
