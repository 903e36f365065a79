//go:build js && wasm

package browser

import "github.com/hack-pad/safejs"

// dom holds the few calls that a frame makes by the thousand. A method's name, like
// any Go string, would be decoded anew for each call, and that costs more than the call.
// Each of these takes its receiver as the first argument.
type dom struct {
	createElement, createText, append, setText, setAttribute, setStyle, listen value

	words map[string]value
}

func newDOM() dom {
	prototype := func(class string) value { return window.get(class).get("prototype") }
	unbound := func(method value) value { return method.get("call").call("bind", method) }
	method := func(class, name string) value { return unbound(prototype(class).get(name)) }
	return dom{
		createElement: method("Document", "createElement"), createText: method("Document", "createTextNode"),
		append: method("Element", "append"), setAttribute: method("Element", "setAttribute"),
		setStyle: method("CSSStyleDeclaration", "setProperty"), listen: method("EventTarget", "addEventListener"),
		setText: unbound(window.get("Object").call("getOwnPropertyDescriptor", prototype("Node"), "textContent").get("set")),
		words:   map[string]value{},
	}
}

// word returns a string that is kept while the page lives: one of the program's own, never a recording's.
func (d *dom) word(text string) value {
	word, ok := d.words[text]
	if !ok {
		word = checked(safejs.ValueOf(text))
		d.words[text] = word
	}
	return word
}
