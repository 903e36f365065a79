//go:build js && wasm

package browser

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

func (h *host) listen() {
	a := h.shell.App
	for index := range h.listeners {
		kind := ui.EventKind(index)
		h.listeners[kind] = listener(func(event value) {
			target := event.get("currentTarget")
			e := read(kind, event, target)
			a.Dispatch(int(target.get(idProperty).number()), e)
			h.obey(e, event, target)
		})
	}
	first := map[string]any{"capture": true, "passive": true}
	for _, kind := range [...]ui.EventKind{ui.PointerDown, ui.Wheel, ui.Input, ui.Change} {
		window.call("addEventListener", ui.EventNames[kind], listener(func(value) { a.NoteGesture(&ui.Event{Kind: kind}) }), first)
	}
	window.call("addEventListener", "keydown", listener(func(event value) {
		a.Frame() // keys can come faster than frames, and each must find the last one's effect
		a.NoteGesture(read(ui.KeyDown, event, window))
	}), first)
	window.call("addEventListener", "keydown", listener(func(event value) {
		e := read(ui.KeyDown, event, window)
		a.HandleKey(e)
		h.obey(e, event, window)
	}))
	window.call("addEventListener", "resize", listener(func(value) { a.Invalidate() }))
	window.call("addEventListener", "popstate", listener(func(event value) {
		index := -1
		if state := event.get("state"); !state.absent() {
			index = int(state.number())
		}
		a.Revisit(index, strings.TrimPrefix(window.get("location").get("hash").text(), "#"))
	}))
	window.call("addEventListener", "beforeunload", listener(func(event value) {
		// On a page that only a script has used, browsers refuse to ask, and log an error.
		activation := window.get("navigator").get("userActivation")
		if (h.shell.HoldsRecording() || a.ProjectChanged()) && (activation.absent() || activation.get("hasBeenActive").truth()) {
			event.call("preventDefault")
			event.set("returnValue", true) // what Chrome before 119 goes by
		}
	}))
	h.document.call("addEventListener", "visibilitychange", h.drawFrame)
	h.prefersDark.call("addEventListener", "change", listener(func(value) { h.shell.ApplyTheme() }))
}

// obey does what the handlers of an event asked for.
func (h *host) obey(e *ui.Event, event, target value) {
	if e.Outcome.Captured && event.get("isTrusted").truth() {
		target.call("setPointerCapture", event.get("pointerId"))
	}
	if !e.Outcome.Consumed {
		return
	}
	event.call("preventDefault")
	event.call("stopPropagation")
	if e.Kind == ui.Click || e.Kind == ui.ContextMenu || e.Kind == ui.KeyDown && !e.Repeat {
		h.shell.App.Frame() // what this opens must have the focus before the next key comes
	}
}

// read copies what matters of an event that target handles.
func read(kind ui.EventKind, event, target value) *ui.Event {
	source := event.get("target")
	e := &ui.Event{Kind: kind, Direct: source.js.Equal(target.js)}
	if kind <= ui.KeyUp {
		e.Shift, e.Alt = event.get("shiftKey").truth(), event.get("altKey").truth()
		e.Mod = event.get("ctrlKey").truth() || event.get("metaKey").truth()
	}
	switch {
	case kind <= ui.Wheel:
		bounds := target.call("getBoundingClientRect")
		e.PageX, e.PageY = event.get("clientX").number(), event.get("clientY").number()
		e.X, e.Y = e.PageX-bounds.get("left").number(), e.PageY-bounds.get("top").number()
		e.Button, e.Pressed = int(event.get("button").number()), int(event.get("buttons").number())&1 != 0
		if kind == ui.Wheel {
			pixels := [...]float64{1, 24, 600}[int(event.get("deltaMode").number())%3] // per pixel, line and page
			e.DeltaX, e.DeltaY = pixels*event.get("deltaX").number(), pixels*event.get("deltaY").number()
		}
	case kind <= ui.KeyUp:
		readKey(e, event, source)
		readField(e, source)
	case kind <= ui.Change:
		readField(e, source)
		if chosen := source.get("files"); kind == ui.Change && !chosen.absent() {
			e.Files = filesOf(chosen.items())
			source.set("value", "") // so that the same file can be chosen again
		}
	}
	return e
}

func readKey(e *ui.Event, event, source value) {
	if event.get("isComposing").truth() {
		e.Typing = true
		return
	}
	e.Key, e.Repeat = event.get("key").text(), event.get("repeat").truth()
	named := utf8.RuneCountInString(e.Key) > 1
	switch source.get("localName").text() {
	case "input", "textarea":
		e.Typing = source.get("type").text() != "checkbox"
	case "select":
		e.Typing = named
	case "button", "a", "summary":
		e.Typing = e.Key == "Enter"
	}
	switch {
	case !named:
		e.Key = strings.ToLower(e.Key)
	case e.Shift:
		e.Key = "Shift+" + e.Key
	}
	// Some keyboards need AltGr, which is Ctrl and Alt, to type a character such as "/".
	if e.Mod && e.Alt && !named {
		e.Mod, e.Alt = false, false
	}
	if e.Alt {
		e.Key = "Alt+" + e.Key
	}
	if e.Mod {
		e.Key = "Mod+" + e.Key
	}
}

func readField(e *ui.Event, field value) {
	e.Value, e.Checked = field.get("value").text(), field.get("checked").truth()
	units := int(field.get("selectionStart").number())
	e.Caret = len(e.Value)
	for at, char := range e.Value {
		if units <= 0 {
			e.Caret = at
			break
		}
		units -= utf16.RuneLen(char)
	}
}
