package filter

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Clause is a keyword, and the text from it to the next.
type Clause struct{ Keyword, Text string }

// Clauses cuts a line that holds filters at its keywords. The first clause has none. A word is no
// keyword within quotes or parentheses, or where a field or a value belongs: in "where limit > 5 limit 3" only the last is.
func Clauses(line string, keywords ...string) ([]Clause, error) {
	tokens, problem := lex(line)
	if problem != nil {
		problem.filter = line
		return nil, problem
	}
	clauses, from, depth := []Clause{{}}, 0, 0
	needsOperand := false
	for i, t := range tokens {
		depth += t.nesting()
		keyword := strings.ToLower(t.text)
		starts := t.kind == wordToken && depth == 0 && !needsOperand && slices.Contains(keywords, keyword) && tokens[i+1].kind != operatorToken
		if starts || t.kind == endToken {
			clauses[len(clauses)-1].Text = strings.TrimFunc(line[from:t.from], protocol.IsBlank)
		}
		if starts {
			clauses, from = append(clauses, Clause{Keyword: keyword}), t.to
		}
		needsOperand = starts || t.expectsMore()
	}
	return clauses, nil
}

func (t token) nesting() int {
	switch {
	case t.kind == symbolToken && t.text == "(":
		return 1
	case t.kind == symbolToken && t.text == ")":
		return -1
	default:
		return 0
	}
}

// expectsMore reports whether a condition or a list cannot end with the token.
func (t token) expectsMore() bool {
	continuesList := t.kind == wordToken && strings.HasSuffix(t.text, ",")
	return t.kind == operatorToken || t.kind == symbolToken && t.text != ")" || isJoin(t) || t.isWord("not") || continuesList
}

// List cuts text at its commas, apart from those within quotes, parentheses and numbers.
func List(text string) (items []string) {
	tokens, _ := lex(text)
	from, depth := 0, 0
	for _, t := range tokens {
		depth += t.nesting()
		for at := t.from; t.kind == wordToken && depth == 0 && at < t.to; at++ {
			inNumber := at > t.from && at+1 < t.to && isDigit(rune(text[at-1])) && isDigit(rune(text[at+1]))
			if text[at] == ',' && !inNumber {
				items, from = append(items, strings.TrimFunc(text[from:at], protocol.IsBlank)), at+1
			}
		}
	}
	return append(items, strings.TrimFunc(text[from:], protocol.IsBlank))
}

// Name reads text that is one word, or one quoted string.
func Name(text string) (name string, ok bool) {
	tokens, problem := lex(text)
	return tokens[0].text, problem == nil && len(tokens) == 2 && (tokens[0].kind == wordToken || tokens[0].kind == stringToken)
}
