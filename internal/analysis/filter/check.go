package filter

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

func (f *Filter) check(text string) (problem *Error) {
	types := Types(f.rec)
	if protocol.IsPlainText(text) {
		return checkPlainText(types, text)
	}
	problem = f.checkComparisons(types)
	if problem == nil && !slices.ContainsFunc(types, f.AppliesTo) {
		return &Error{Problem: "No event type has all of these fields. Join them with or, or leave one out.", To: len(text)}
	}
	return problem
}

func (f *Filter) checkComparisons(types []*parser.Type) (problem *Error) {
	f.root.walk(func(n *node) {
		if problem == nil && n.op != "search" {
			problem = f.checkComparison(types, n)
		}
	})
	return problem
}

// checkPlainText refuses a comparison that has lost its operator, such as "duration 20ms".
func checkPlainText(types []*parser.Type, text string) *Error {
	words := strings.FieldsFunc(text, func(r rune) bool { return protocol.IsBlank(r) || r == ':' })
	if len(words) < 2 || !slices.ContainsFunc(types, func(t *parser.Type) bool { return Resolve(t, words[0]) != nil }) {
		return nil
	}
	from := strings.Index(text, words[0])
	return &Error{From: from, To: from + len(words[0]), Problem: words[0] + " is a field: put = < > or ~ after it. To search for these words, put quotes around them."}
}

func (f *Filter) checkComparison(types []*parser.Type, n *node) *Error {
	c, misfit := f.comparison(n, n.field.text, n.op), ""
	for _, t := range types {
		if field := c.path.In(t); field != nil {
			if c.misfit(field) == "" {
				return nil
			}
			misfit = cmp.Or(misfit, c.misfit(field))
		}
	}
	related, isRelated := parseRelation(n.field.text)
	switch near := nearest(types, n.field.text); {
	case misfit != "":
		return n.value.fail(misfit)
	case isRelated:
		return n.field.fail(related.problem(f.rec, types))
	case startsNumber(n.field.text):
		return n.field.fail("Write the field first and then the value, as in duration > 20ms.")
	case near != "":
		return n.field.fail("No event has a field " + n.field.text + ". Did you mean " + near + "?")
	default:
		return n.field.fail("No event has a field " + n.field.text + ". To search for text, put quotes around it.")
	}
}

// siblings lists the paths that differ from path in their last step alone.
func siblings(types []*parser.Type, path string) (columns []protocol.Column) {
	parent, seen := path[:max(strings.LastIndexByte(path, '.'), 0)], map[string]bool{}
	for _, t := range types {
		for _, field := range Children(t, parent) {
			if !seen[field.Name] {
				seen[field.Name], columns = true, append(columns, field.Column)
			}
		}
	}
	return columns
}

func nearest(types []*parser.Type, path string) (name string) {
	const longest = 100
	if len(path) > longest {
		return ""
	}
	best := min(3, 1+len(path)/3) + 1
	for _, column := range siblings(types, path) {
		if d := editDistance(strings.ToLower(path), strings.ToLower(column.Name)); d < best {
			best, name = d, column.Name
		}
	}
	return name
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Check answers what a filter means, and offers the fields that fit at the caret.
func Check(_ context.Context, open store.Slots, q protocol.CheckFilter) (facts protocol.FilterFacts, err error) {
	rec, err := open.Get(q.Slot)
	if err != nil {
		return facts, err
	}
	facts.Text = q.Text
	if f, _ := Parse(rec, q.Text); f != nil && q.Zone != "" {
		facts.Text = f.withZone(q.Text, q.Zone)
	}
	f, err := New(rec, facts.Text)
	if problem, ok := errors.AsType[*Error](err); ok {
		facts.Problem, facts.ProblemFrom, facts.ProblemTo = problem.Problem, problem.From, problem.To
	}
	facts.PlainText = f != nil && protocol.IsPlainText(q.Text)
	var offered []*parser.Type
	for _, t := range Types(rec) {
		if f.AppliesTo(t) && !facts.Narrows(t.ModernName) {
			facts.Types = append(facts.Types, t.ModernName)
		}
		if len(q.Types) == 0 || slices.Contains(q.Types, t.ModernName) {
			offered = append(offered, t)
		}
	}
	if word, ok := fieldAt(q.Text, min(max(q.Caret, 0), len(q.Text))); ok {
		facts.Completions, facts.CompleteFrom, facts.CompleteTo = complete(offered, word.text), word.from, word.to
		facts.Completions = append(facts.Completions, completeRelated(rec, offered, word.text)...)
	}
	return facts, nil
}

// fieldAt returns the word at the caret, if a field belongs there. Its text ends at the caret.
func fieldAt(text string, caret int) (word token, ok bool) {
	tokens, _ := lex(text)
	word, ok = token{from: caret, to: caret}, true
	for _, t := range tokens {
		if t.kind == wordToken && t.from <= caret && caret <= t.to {
			return token{text: text[t.from:caret], from: t.from, to: t.to}, ok
		} else if t.from < caret {
			ok = t.kind == symbolToken && t.text != ")" || isJoin(t) || t.isWord("not")
		}
	}
	return word, ok
}

// complete lists the names that start with what was typed, and then those that contain it.
func complete(types []*parser.Type, typed string) []protocol.Column {
	const most = 40
	var starting, containing []protocol.Column
	last := func(path string) string { return strings.ToLower(path[strings.LastIndexByte(path, '.')+1:]) }
	for _, column := range siblings(types, typed) {
		if at := strings.Index(last(column.Name), last(typed)); at == 0 {
			starting = append(starting, column)
		} else if at > 0 {
			containing = append(containing, column)
		}
	}
	starting = append(starting, containing...)
	return starting[:min(len(starting), most)]
}

// completeRelated offers the fields of the application's enclosing events that start with what was typed.
func completeRelated(rec *store.Recording, types []*parser.Type, typed string) (columns []protocol.Column) {
	const most = 10
	typed = strings.ToLower(typed)
	for _, other := range Types(rec) {
		if typed == "" || len(types) == 0 || other.ModernName == types[0].ModernName || !rec.Type(other.ModernName).Custom {
			continue
		}
		for _, declared := range other.Fields {
			related := relation{field: declared.Name, eventType: other.ModernName}
			if len(columns) == most || !strings.HasPrefix(strings.ToLower(related.String()), typed) {
				continue
			}
			if field := related.resolve(rec, types[0]); field != nil && !slices.Contains(columns, field.Column) {
				columns = append(columns, field.Column)
			}
		}
	}
	return columns
}
