package filter

import (
	"strings"
	"unicode/utf8"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// An Error says what is wrong with a filter, and where, in bytes.
type Error struct {
	Problem  string
	From, To int
	filter   string
}

func (e *Error) Error() string {
	const shown = 40
	place := "at its end"
	if rest := []rune(e.filter[e.From:]); len(rest) > shown {
		place = "at “" + string(rest[:shown]) + "…”"
	} else if len(rest) > 0 {
		place = "at “" + string(rest) + "”"
	}
	return "The filter has a mistake " + place + ". " + e.Problem
}

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	stringToken
	operatorToken // a comparison
	symbolToken   // ( ) and or not
)

type token struct {
	kind     tokenKind
	text     string
	from, to int
}

func (t token) fail(problem string) *Error { return &Error{Problem: problem, From: t.from, To: t.to} }

func (t token) isWord(word string) bool {
	return t.kind == wordToken && strings.EqualFold(t.text, word)
}

const operatorRunes = "=<>~!≠≤≥"

var spellings = map[string]string{
	"=": "=", "==": "=", "===": "===", "!=": "!=", "!==": "!==", "<>": "!=", "≠": "!=",
	"<": "<", "<=": "<=", "≤": "<=", ">": ">", ">=": ">=", "≥": ">=", "~": "~", "!~": "!~", "=~": "=~", "!=~": "!=~",
}

func endsWord(r rune) bool {
	return protocol.IsBlank(r) || strings.ContainsRune(operatorRunes+"()&|\"“”„«", r)
}

func lengthWhile(text string, in func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, in))
}

// lex returns the tokens up to the first mistake, and then an endToken.
func lex(text string) (tokens []token, err *Error) {
	for at := lengthWhile(text, protocol.IsBlank); at < len(text) && err == nil; {
		var next token
		next, err = lexOne(text, at)
		tokens, at = append(tokens, next), next.to+lengthWhile(text[next.to:], protocol.IsBlank)
	}
	return append(tokens, token{from: len(text), to: len(text)}), err
}

func lexOne(text string, at int) (token, *Error) {
	rest := text[at:]
	first, _ := utf8.DecodeRuneInString(rest)
	cut := func(kind tokenKind, length int, meaning string) token { return token{kind, meaning, at, at + length} }
	switch {
	case first == '(' || first == ')':
		return cut(symbolToken, 1, rest[:1]), nil
	case first == ',': // after a string in a list
		return cut(wordToken, 1, ","), nil
	case first == '&':
		return cut(symbolToken, lengthWhile(rest, func(r rune) bool { return r == first }), "and"), nil
	case first == '|':
		return cut(symbolToken, lengthWhile(rest, func(r rune) bool { return r == first }), "or"), nil
	case first == '!' && !strings.HasPrefix(rest, "!=") && !strings.HasPrefix(rest, "!~"):
		return cut(symbolToken, 1, "not"), nil
	case strings.ContainsRune(protocol.FilterQuotes, first):
		return lexString(text, at)
	case strings.ContainsRune(operatorRunes, first):
		length := lengthWhile(rest, func(r rune) bool { return strings.ContainsRune(operatorRunes, r) })
		operator := cut(operatorToken, length, spellings[rest[:length]])
		if operator.text == "" {
			return operator, operator.fail("There is no operator " + rest[:length] + ". Use = != < <= > >= ~ !~ or =~, or put quotes around text to search for.")
		}
		return operator, nil
	}
	length := lengthWhile(rest, func(r rune) bool { return !endsWord(r) })
	return cut(wordToken, length, rest[:length]), nil
}

func lexString(text string, at int) (token, *Error) {
	opener, size := utf8.DecodeRuneInString(text[at:])
	closers := string(opener)
	switch opener {
	case '“', '”', '„', '«':
		closers = "“”»\""
	case '‘', '’':
		closers = "‘’'"
	case '"', '\'':
		// Editors curl one quote of a pair, too.
		if !strings.ContainsRune(text[at+size:], opener) {
			closers = "”’"
		}
	}
	var value []byte
	for i := at + size; i < len(text); {
		r, width := utf8.DecodeRuneInString(text[i:])
		if strings.ContainsRune(closers, r) {
			return token{stringToken, string(value), at, i + width}, nil
		}
		// Before any other character a backslash is itself, as in C:\logs.
		if r == '\\' && i+1 < len(text) {
			if escape := strings.IndexByte(`\"'nrt`, text[i+1]); escape >= 0 {
				value, i = append(value, "\\\"'\n\r\t"[escape]), i+2
				continue
			}
		}
		value, i = append(value, text[i:i+width]...), i+width
	}
	open := token{stringToken, string(value), at, len(text)}
	return open, open.fail("This text has no closing quote.")
}
