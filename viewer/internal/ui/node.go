// Package ui describes the page as a tree of nodes, and keeps a document in step
// with it. A tree is built anew for every frame; only what differs reaches the DOM.
//
// The builders are never inlined: a call is much smaller in wasm than their bodies.
package ui

import (
	"strconv"

	"github.com/jfrscope/jfrscope/internal/paint"
)

// A Node is an element or a text. A nil child is left out.
type Node struct {
	tag, class, text, key string

	settings []setting
	handlers []handler
	children []*Node
	box      *Box
	draw     func(*paint.List)
	version  any
}

// A Channel is a way in which an element is told something.
type Channel uint8

// The channels. The value of a boolean property is "true" or empty.
const (
	Attribute Channel = iota
	Style
	Property
)

type setting struct {
	channel     Channel
	name, value string
}

type handler struct {
	kind EventKind
	run  func(*Event)
}

// El returns an element. A "dialog" is shown as a modal one.
//
//go:noinline
func El(tag, class string, children ...*Node) *Node {
	return (&Node{tag: tag, class: class}).Add(children...)
}

// Div returns a div.
//
//go:noinline
func Div(class string, children ...*Node) *Node { return El("div", class, children...) }

// Tag returns an element that holds a text.
//
//go:noinline
func Tag(tag, class, text string) *Node { return &Node{tag: tag, class: class, text: text} }

// Span returns a span that holds a text.
//
//go:noinline
func Span(class, text string) *Node { return Tag("span", class, text) }

// Text returns a text to put among elements.
//
//go:noinline
func Text(text string) *Node { return &Node{text: text} }

// Button returns a button. The classes "button", "button primary", "button quiet"
// and "link" are styled.
//
//go:noinline
func Button(class, label string, click func()) *Node {
	return Tag("button", class, label).Attr("type", "button").OnClick(click)
}

// Canvas returns a picture that fills its parent unless styled otherwise. draw is
// called in every frame, after layout; the browser repaints only if the list changed.
//
//go:noinline
func Canvas(class, label string, box *Box, draw func(*paint.List)) *Node {
	return (&Node{tag: "canvas", class: class, box: box, draw: draw}).Role("img").Label(label)
}

// If returns node if the condition holds, and otherwise nil.
//
//go:noinline
func If(condition bool, node *Node) *Node {
	if condition {
		return node
	}
	return nil
}

// Add appends children.
//
//go:noinline
func (n *Node) Add(children ...*Node) *Node {
	if n.children == nil && len(children) > 1 {
		n.children = make([]*Node, 0, len(children))
	}
	for _, child := range children {
		if child == nil {
			continue
		}
		if n.text != "" {
			n.children, n.text = append(n.children, Text(n.text)), ""
		}
		n.children = append(n.children, child)
	}
	return n
}

// Key tells a node from its siblings, so that it keeps its element (focus, scroll
// position) when they come and go. Without one, a node takes over the next element
// that has the same tag, first class and Box.
//
//go:noinline
func (n *Node) Key(key string) *Node {
	n.key = key
	return n
}

// ClassIf adds a class if the condition holds.
//
//go:noinline
func (n *Node) ClassIf(condition bool, class string) *Node {
	if condition {
		n.class += " " + class
	}
	return n
}

//go:noinline
func (n *Node) set(channel Channel, name, value string) *Node {
	if known := find(n.settings, channel, name); known != nil {
		known.value = value
	} else {
		n.settings = append(n.settings, setting{channel, name, value})
	}
	return n
}

func find(settings []setting, channel Channel, name string) *setting {
	for i := range settings {
		if settings[i].channel == channel && settings[i].name == name {
			return &settings[i]
		}
	}
	return nil
}

// Attr sets an attribute, or leaves it out if the value is empty.
//
//go:noinline
func (n *Node) Attr(name, value string) *Node { return n.set(Attribute, name, value) }

// AttrInt sets an attribute to a number.
//
//go:noinline
func (n *Node) AttrInt(name string, value int) *Node { return n.Attr(name, strconv.Itoa(value)) }

// State sets an attribute to "true" or "false", as ARIA states want.
//
//go:noinline
func (n *Node) State(name string, on bool) *Node { return n.Attr(name, strconv.FormatBool(on)) }

// Flag sets an attribute such as "disabled" to "true", or leaves it out.
//
//go:noinline
func (n *Node) Flag(name string, on bool) *Node { return n.Attr(name, truth(on)) }

func truth(on bool) string {
	if on {
		return "true"
	}
	return ""
}

// Role sets the ARIA role.
//
//go:noinline
func (n *Node) Role(role string) *Node { return n.Attr("role", role) }

// Label names a node for screen readers.
//
//go:noinline
func (n *Node) Label(label string) *Node { return n.Attr("aria-label", label) }

// Tip sets the text that appears on hover.
//
//go:noinline
func (n *Node) Tip(text string) *Node { return n.Attr("title", text) }

// Focusable puts a node in the tab order.
//
//go:noinline
func (n *Node) Focusable() *Node { return n.Attr("tabindex", "0") }

// Style sets a CSS property or variable.
//
//go:noinline
func (n *Node) Style(name, value string) *Node { return n.set(Style, name, value) }

// Px sets a CSS property to a length.
//
//go:noinline
func (n *Node) Px(name string, pixels float64) *Node { return n.Style(name, Px(pixels)) }

// Px writes a CSS length.
func Px(pixels float64) string { return strconv.FormatFloat(pixels, 'f', 1, 64) + "px" }

// Value holds an input, textarea or select to a value.
//
//go:noinline
func (n *Node) Value(value string) *Node { return n.set(Property, "value", value) }

// Checked holds a checkbox to a state.
//
//go:noinline
func (n *Node) Checked(on bool) *Node { return n.set(Property, "checked", truth(on)) }

// On handles a kind of event. A new frame follows, unless the handler calls [Event.Skip].
//
//go:noinline
func (n *Node) On(kind EventKind, run func(*Event)) *Node {
	n.handlers = append(n.handlers, handler{kind, run})
	return n
}

// OnClick handles clicks, and keeps them from the node's parents.
//
//go:noinline
func (n *Node) OnClick(run func()) *Node {
	return n.On(Click, func(e *Event) {
		e.Consume()
		run()
	})
}

// In ties the node to a Box.
//
//go:noinline
func (n *Node) In(box *Box) *Node {
	n.box = box
	return n
}

// Version spares a canvas its draw call while its size, the theme and a
// comparable value stay the same.
//
//go:noinline
func (n *Node) Version(version any) *Node {
	n.version = version
	return n
}
