package filter

import (
	"strings"
)

// This file is the grammar of one comparison, in its own spelling and in those that people bring from SQL and Java.

func (t token) isMissing() bool { return t.isWord("missing") || t.isWord("null") }

func negateIf(negated bool, n *node) *node {
	if negated {
		return negate(n)
	}
	return n
}

func (g *grammar) comparison() (*node, *Error) {
	field := g.next()
	switch {
	case g.tokens[0].kind == operatorToken:
		return g.operator(field)
	case strings.Contains(field.text, ".") && g.tokens[0].nesting() > 0:
		return g.methodCall(field)
	}
	g.take("is")
	negated := g.take("not")
	var n *node
	var err *Error
	switch word := g.next(); {
	case word.isMissing():
		n = &node{op: "=", field: field, value: word}
	case word.isWord("in"):
		n, err = g.oneOf(field, word)
	case word.isWord("between"):
		n, err = g.between(field, word)
	case word.isWord("contains"):
		n, err = g.compared(field, "~", word)
	case word.isWord("like"), word.isWord("ilike"):
		n, err = g.matched(field, word, likeAsRegexp)
	default:
		err = field.fail("Compare " + field.text + " with something, or put quotes around text to search for.")
	}
	return negateIf(negated, n), err
}

var negations = map[string]string{"!=": "=", "!==": "===", "!~": "~", "!=~": "=~"}

func (g *grammar) operator(field token) (*node, *Error) {
	operator := g.next()
	op, negated := negations[operator.text]
	if !negated {
		op = operator.text
	}
	if op == "=~" {
		n, err := g.matched(field, operator, func(expression string) string { return "(?i)" + expression })
		return negateIf(negated, n), err
	}
	n, err := g.compared(field, op, operator)
	return negateIf(negated, n), err
}

// compared reads the value that follows an operator.
func (g *grammar) compared(field token, op string, operator token) (*node, *Error) {
	n := &node{op: op, field: field, value: g.value()}
	switch {
	case n.value.kind != wordToken && n.value.kind != stringToken || isJoin(n.value):
		return nil, n.value.fail("A value belongs after " + operator.text + ".")
	case n.value.isMissing() && op != "=" && op != "===":
		return nil, n.value.fail("Only = and != work with " + n.value.text + ". To look for that word, put quotes around it.")
	case op == "~" && n.value.text == "":
		return nil, n.value.fail("There is no text to search for between these quotes.")
	case op == "~" && strings.HasPrefix(n.value.text, "^"):
		return nil, operator.fail("~ looks for plain text. For a regular expression, use =~.")
	}
	return n, nil
}

// value joins the words of "20 ms", "2 min 31 s" and "Jan 2 14:03:22 UTC".
func (g *grammar) value() token {
	value := g.next()
	if value.kind != wordToken || !startsNumber(value.text) && !isMonth(value.text) {
		return value
	}
	for next := g.tokens[0]; next.kind == wordToken && g.tokens[1].kind != operatorToken; next = g.tokens[0] {
		if !isUnit(next.text) && !startsNumber(next.text) && !isZone(next.text) {
			break
		}
		value.text, value.to = value.text+" "+next.text, g.next().to
	}
	return value
}

func (g *grammar) matched(field, operator token, asRegexp func(string) string) (*node, *Error) {
	n, err := g.compared(field, "=~", operator)
	if err != nil {
		return nil, err
	}
	return n, n.matchAgainst(asRegexp(n.value.text))
}

// methodCall reads path.startsWith("/var").
func (g *grammar) methodCall(call token) (*node, *Error) {
	dot := strings.LastIndexByte(call.text, '.')
	field, method := token{wordToken, call.text[:dot], call.from, call.from + dot}, strings.ToLower(call.text[dot+1:])
	if method != "equals" && stringMethods[method] == nil {
		return nil, call.fail("A field has equals, equalsIgnoreCase, contains, startsWith, endsWith and matches. To search for this text, put quotes around it.")
	}
	opener := g.next()
	var n *node
	var err *Error
	if method == "equals" { // numbers have it too
		n, err = g.compared(field, "===", opener)
	} else {
		n, err = g.matched(field, opener, stringMethods[method])
	}
	if err == nil && !g.take(")") {
		err = opener.fail("This ( is never closed.")
	}
	return n, err
}

func (g *grammar) between(field, operator token) (*node, *Error) {
	low, err := g.compared(field, ">=", operator)
	if err != nil {
		return nil, err
	}
	if !g.take("and") {
		return nil, operator.fail("Write both ends, as in duration between 10ms and 1s.")
	}
	high, err := g.compared(field, "<=", operator)
	return &node{op: "and", children: []*node{low, high}}, err
}

// oneOf reads a list of values. Within it, every comma outside quotes parts two values.
func (g *grammar) oneOf(field, operator token) (*node, *Error) {
	const example = `Write a list in parentheses, as in port in (80, 443).`
	if !g.take("(") {
		return nil, operator.fail(example)
	}
	list := &node{op: "or"}
	for g.tokens[0].kind == wordToken || g.tokens[0].kind == stringToken {
		items := grammar{tokens: append(g.listItem(), token{from: g.tokens[0].from, to: g.tokens[0].from})}
		item, err := items.compared(field, "=", operator)
		if err != nil {
			return nil, err
		}
		if items.tokens[0].kind != endToken {
			return nil, items.tokens[0].fail("A comma belongs between the values.")
		}
		list.children = append(list.children, item)
	}
	if !g.take(")") || len(list.children) == 0 {
		return nil, g.tokens[0].fail(example)
	}
	return list, nil
}

// listItem consumes the tokens up to the next comma, which may lie within a word, and that comma.
func (g *grammar) listItem() (item []token) {
	for t := g.tokens[0]; t.kind == wordToken || t.kind == stringToken; t = g.tokens[0] {
		before, after, parted := strings.Cut(t.text, ",")
		if !parted || t.kind == stringToken {
			item = append(item, g.next())
			continue
		}
		if before != "" {
			item = append(item, token{wordToken, before, t.from, t.from + len(before)})
		}
		if after == "" {
			g.next()
		} else {
			g.tokens[0] = token{wordToken, after, t.to - len(after), t.to}
		}
		break
	}
	return item
}
