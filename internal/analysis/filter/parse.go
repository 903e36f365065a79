package filter

import (
	"regexp"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Limits far above what anyone types.
const (
	maxNesting = 100
	maxTokens  = 4000
)

// A node is a part of a filter.
type node struct {
	op       string // and, or, not, search, or a comparison that is not negated
	children []*node
	field    token
	value    token          // the words "missing" and "null" stand for no value
	pattern  *regexp.Regexp // for =~
}

type grammar struct {
	tokens []token
	depth  int
}

// parse returns nil for an empty filter.
func parse(text string) (*node, *Error) {
	trimmed := strings.TrimFunc(text, protocol.IsBlank)
	if trimmed == "" {
		return nil, nil
	}
	if protocol.IsPlainText(trimmed) {
		return &node{op: "search", value: token{stringToken, trimmed, 0, len(text)}}, nil
	}
	tokens, err := lex(text)
	if err != nil {
		return nil, err
	}
	if len(tokens) > maxTokens {
		return nil, tokens[maxTokens].fail("The filter is too long.")
	}
	g := grammar{tokens: tokens}
	root, err := g.list("or")
	switch next := g.tokens[0]; {
	case err != nil || next.kind == endToken:
		return root, err
	case g.take(")"):
		return nil, next.fail("This ) closes nothing.")
	default:
		return nil, next.fail(expectedJoin)
	}
}

const expectedJoin = "Join conditions with and or or, and put quotes around a value that has spaces or signs."

func (g *grammar) next() token {
	t := g.tokens[0]
	if t.kind != endToken {
		g.tokens = g.tokens[1:]
	}
	return t
}

// take consumes a keyword or symbol. A word that is compared with something is a field, whatever it says.
func (g *grammar) take(symbol string) bool {
	t := g.tokens[0]
	if t.kind == symbolToken && t.text == symbol || t.isWord(symbol) && g.tokens[1].kind != operatorToken {
		g.next()
		return true
	}
	return false
}

func (g *grammar) list(op string) (*node, *Error) {
	list := &node{op: op}
	for more := true; more; more = g.take(op) {
		var child *node
		var err *Error
		if op == "or" {
			child, err = g.list("and")
		} else {
			child, err = g.term()
		}
		if err != nil {
			return nil, err
		}
		list.children = append(list.children, child)
	}
	if len(list.children) == 1 {
		return list.children[0], nil
	}
	return list, nil
}

func negate(n *node) *node { return &node{op: "not", children: []*node{n}} }

func (g *grammar) term() (*node, *Error) {
	first := g.tokens[0]
	g.depth++
	if g.depth > maxNesting {
		return nil, first.fail("The filter is nested too deeply.")
	}
	defer func() { g.depth-- }()
	switch {
	case g.take("not"):
		child, err := g.term()
		return negate(child), err
	case g.take("("):
		child, err := g.list("or")
		if err != nil || g.take(")") {
			return child, err
		} else if g.tokens[0].kind != endToken {
			return nil, g.tokens[0].fail(expectedJoin)
		}
		return nil, first.fail("This ( is never closed.")
	case first.kind == stringToken && g.tokens[1].kind == operatorToken:
		return nil, first.fail("Write the field first, without quotes, and then the value.")
	case first.kind == stringToken && first.text == "":
		return nil, first.fail("There is no text to search for between these quotes.")
	case first.kind == stringToken:
		return &node{op: "search", value: g.next()}, nil
	case first.kind == wordToken:
		return g.comparison()
	default:
		return nil, first.fail("A condition belongs here, such as duration > 20ms.")
	}
}

func isJoin(t token) bool { return t.isWord("and") || t.isWord("or") }

// walk visits the comparisons and searches, from left to right.
func (n *node) walk(visit func(*node)) {
	if n.children == nil {
		visit(n)
	}
	for _, child := range n.children {
		child.walk(visit)
	}
}
