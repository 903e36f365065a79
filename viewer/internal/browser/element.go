//go:build js && wasm

package browser

import (
	"unicode/utf16"
	"unsafe"

	"github.com/hack-pad/safejs"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// idProperty is where an element keeps the id that its events are dispatched by.
const idProperty = "jfrscopeID"

// element implements ui.Element.
type element struct {
	value
	host  *host
	style value // undefined until it is needed
}

func (e *element) Create(tag string) ui.Element {
	created, document, dom := &element{host: e.host}, e.host.document, &e.host.dom
	switch tag {
	case "":
		created.value = dom.createText.invoke(document, dom.word(""))
	case "svg", "path":
		created.value = document.call("createElementNS", "http://www.w3.org/2000/svg", tag)
	default:
		created.value = dom.createElement.invoke(document, dom.word(tag))
	}
	return created
}

func (e *element) Insert(child, before ui.Element) {
	if before == nil {
		e.host.dom.append.invoke(e.value, child.(*element).value)
	} else {
		e.call("insertBefore", child.(*element).value, before.(*element).value)
	}
}

func (e *element) Remove() { e.call("remove") }

func (e *element) SetText(text string) { e.host.dom.setText.invoke(e.value, text) }

func (e *element) Set(channel ui.Channel, name, to string) {
	dom := &e.host.dom
	switch {
	case channel == ui.Style:
		if e.style.absent() {
			e.style = e.get("style")
		}
		dom.setStyle.invoke(e.style, dom.word(name), to)
	case channel == ui.Attribute && to == "":
		e.call("removeAttribute", name)
	case channel == ui.Attribute && (name == "class" || name == "role"):
		dom.setAttribute.invoke(e.value, dom.word(name), dom.word(to))
	case channel == ui.Attribute:
		dom.setAttribute.invoke(e.value, dom.word(name), to)
	case name == "checked":
		e.set(name, to != "")
	case e.get(name).text() != to: // setting a field's value would move its caret
		e.set(name, to)
	}
}

// Listen shares one callback per kind among all elements, so there is none to release.
func (e *element) Listen(kind ui.EventKind, id int) {
	e.set(idProperty, id)
	e.host.dom.listen.invoke(e.value, e.host.dom.word(ui.EventNames[kind]), e.host.listeners[kind], e.host.active)
}

func (e *element) ShowModal(shown bool) {
	if shown {
		e.call("showModal")
	} else {
		e.call("close")
	}
}

func (e *element) Measure() ui.Geometry {
	bounds := e.call("getBoundingClientRect")
	return ui.Geometry{
		Left: bounds.get("left").number(), Top: bounds.get("top").number(),
		Width: e.get("clientWidth").number(), Height: e.get("clientHeight").number(),
		ScrollLeft: e.get("scrollLeft").number(), ScrollTop: e.get("scrollTop").number(),
	}
}

func (e *element) Do(request ui.Request) {
	switch request.Action {
	case ui.TakeFocus:
		e.call("focus", map[string]any{"preventScroll": true})
	case ui.LeaveFocus:
		e.call("blur")
	case ui.SelectText:
		e.call("focus")
		e.call("select")
	case ui.PlaceCaret:
		text := e.get("value").text()
		at := len(utf16.Encode([]rune(text[:min(max(int(request.Amount), 0), len(text))])))
		e.call("setSelectionRange", at, at)
	case ui.ScrollDown:
		e.set("scrollTop", request.Amount)
	case ui.Reveal:
		e.call("scrollIntoView", map[string]any{"block": "nearest"})
	case ui.Press:
		e.call("click")
	}
}

func (e *element) Paint(list *paint.List) {
	ops, texts := list.Encoded()
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(ops))), 4*len(ops))
	h := e.host
	if len(data) >= h.opsSize {
		h.opsSize = 2*len(data) + 1024
		h.ops = construct("Uint8Array", h.opsSize)
	}
	_, err := safejs.CopyBytesToJS(h.ops.js, data)
	note(err)
	h.player.call("play", e.value, h.ops, len(ops), texts, list.Width, list.Height, list.Scale)
}
