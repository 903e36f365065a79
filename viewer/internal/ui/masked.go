package ui

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/secret"
)

// Secrets is what a tree needs to show the marks that answers have in the place of secrets.
// Any text may hold marks: each becomes a control, or its secret once that is revealed.
type Secrets struct {
	Revealed map[int]string // by a mark's number
	Reveal   func(number int)
}

// Plain returns a text as it reads on the screen.
func (s *Secrets) Plain(text string) string {
	return secret.ReplaceMarks(text, func(number int) string { return s.Revealed[number] })
}

// present returns nodes with their marks made visible. It leaves the given ones alone, as a view may keep them.
func (s *Secrets) present(nodes []*Node) []*Node {
	if !slices.ContainsFunc(nodes, hasMark) {
		return nodes
	}
	nodes = slices.Clone(nodes)
	for i, node := range nodes {
		if hasMark(node) {
			nodes[i] = s.presentNode(*node)
		}
	}
	return nodes
}

func hasMark(n *Node) bool {
	_, _, _, found := secret.CutMark(n.text)
	return found || slices.ContainsFunc(n.settings, func(s setting) bool { return s.isRead() && strings.Contains(s.value, secret.Masked) })
}

// isRead is false for a field's value, which keeps its marks: they come back with what the user types.
func (s setting) isRead() bool { return s.name == "title" || s.name == "aria-label" }

func (s *Secrets) presentNode(n Node) *Node {
	n.settings = slices.Clone(n.settings)
	for i := range n.settings {
		if n.settings[i].isRead() {
			n.settings[i].value = s.Plain(n.settings[i].value)
		}
	}
	holdsNoControl := n.tag == "option" || n.tag == "summary"
	if _, _, _, found := secret.CutMark(n.text); !found || holdsNoControl {
		n.text = s.Plain(n.text)
		return &n
	}
	// One wrapper keeps the text one item, also in a flex box.
	parts := El("span", "")
	for rest := n.text; rest != ""; {
		before, number, after, found := secret.CutMark(rest)
		parts.Add(If(before != "", Text(before)))
		if found {
			parts.Add(s.control(number))
		}
		rest = after
	}
	if n.tag == "" {
		return parts
	}
	n.text, n.children = "", []*Node{parts}
	return &n
}

func (s *Secrets) control(number int) *Node {
	if text := s.Revealed[number]; text != "" {
		return Text(text)
	}
	reveal := func() { s.Reveal(number) }
	return Span("masked", secret.Masked).Role("button").Focusable().Label("Show the secret").
		Tip("This looks like a secret. Click to show it.").OnClick(reveal).
		On(KeyDown, func(e *Event) {
			if e.Key == "Enter" || e.Key == " " {
				e.Consume()
				reveal()
			}
		})
}
