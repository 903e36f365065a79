package filter

import (
	"slices"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A Filter decides about events. It remembers its verdicts: make one per
// question. The nil Filter keeps everything.
type Filter struct {
	rec         *store.Recording
	root        *node
	comparisons map[comparisonKey]*comparison
	paths       map[string]*Path

	batch *store.Batch
	test  test
}

type comparisonKey struct {
	node *node
	path string
}

// New reads a filter that a user wrote, and holds it against the recording: a
// field that no event has is an *Error, as is a value that does not suit its field.
func New(rec *store.Recording, text string) (*Filter, error) {
	f, err := Parse(rec, text)
	if f == nil {
		return nil, err
	}
	if problem := f.check(text); problem != nil {
		problem.filter = text
		return nil, problem
	}
	return f, nil
}

// Parse checks only the grammar. It is for the filters of declarations, whose
// fields a given JDK may lack.
func Parse(rec *store.Recording, text string) (*Filter, error) {
	root, problem := parse(text)
	if problem != nil {
		problem.filter = text
		return nil, problem
	} else if root == nil {
		return nil, nil
	}
	return &Filter{rec: rec, root: root, comparisons: map[comparisonKey]*comparison{}, paths: map[string]*Path{}}, nil
}

// AppliesTo reports whether an event type has the fields that the filter names.
// Of the sides of an "or", one is enough.
func (f *Filter) AppliesTo(t *parser.Type) bool { return f != nil && t != nil && f.applies(f.root, t) }

// Narrow shortens b.Rows to the events that match, if the filter applies to their type.
func (f *Filter) Narrow(b *store.Batch) error {
	if !f.AppliesTo(b.Type) {
		return nil
	}
	return f.Keep(b)
}

// Keep shortens b.Rows to the events that match. Fields that their type lacks are missing.
func (f *Filter) Keep(b *store.Batch) error {
	if f == nil {
		return nil
	}
	matches, err := f.Bind(b)
	if err != nil {
		return err
	}
	kept := b.Rows[:0]
	for _, row := range b.Rows {
		if matches(row) {
			kept = append(kept, row)
		}
	}
	b.Rows = kept
	return nil
}

// Bind returns the test that Keep applies to each row. It is nil for the nil Filter.
func (f *Filter) Bind(b *store.Batch) (func(row int32) bool, error) {
	if f == nil {
		return nil, nil
	}
	if b != f.batch {
		test, err := f.bind(f.root, b)
		if err != nil {
			return nil, err
		}
		f.batch, f.test = b, test
	}
	return f.test, nil
}

func (f *Filter) comparison(n *node, path, op string) *comparison {
	key := comparisonKey{n, op + path}
	if f.comparisons[key] == nil {
		if f.paths[path] == nil {
			f.paths[path] = NewPath(f.rec, path)
		}
		f.comparisons[key] = &comparison{path: f.paths[path], op: op, value: n.value, pattern: n.pattern}
	}
	return f.comparisons[key]
}

// alternatives returns the comparisons that a leaf of the filter stands for in a
// type. A search looks into all text, and for a whole number among ids and counts.
func (f *Filter) alternatives(n *node, t *parser.Type) (list []*comparison) {
	if n.op != "search" {
		return []*comparison{f.comparison(n, n.field.text, n.op)}
	}
	_, notNumber := strconv.ParseFloat(n.value.text, 64)
	for _, field := range Fields(t) {
		if field.Kind == protocol.Text {
			list = append(list, f.comparison(n, field.Name, "~"))
		} else if notNumber == nil && field.IsNumber() && field.Kind != protocol.Float && field.Unit == protocol.Plain {
			list = append(list, f.comparison(n, field.Name, "="))
		}
	}
	return list
}

func (f *Filter) applies(n *node, t *parser.Type) bool {
	switch {
	case n.children == nil:
		return slices.ContainsFunc(f.alternatives(n, t), func(c *comparison) bool { return c.path.In(t) != nil })
	case n.op == "or":
		return slices.ContainsFunc(n.children, func(child *node) bool { return f.applies(child, t) })
	default:
		return !slices.ContainsFunc(n.children, func(child *node) bool { return !f.applies(child, t) })
	}
}

func (f *Filter) bind(n *node, b *store.Batch) (test, error) {
	var tests []test
	for _, child := range n.children {
		t, err := f.bind(child, b)
		if err != nil {
			return nil, err
		}
		tests = append(tests, t)
	}
	if n.children == nil {
		for _, c := range f.alternatives(n, b.Type) {
			t, err := c.bind(b)
			if err != nil {
				return nil, err
			}
			tests = append(tests, t)
		}
	}
	if n.op == "not" {
		return func(row int32) bool { return !tests[0](row) }, nil
	} else if len(tests) == 1 {
		return tests[0], nil
	}
	decisive := n.op != "and"
	return func(row int32) bool {
		for _, t := range tests {
			if t(row) == decisive {
				return decisive
			}
		}
		return !decisive
	}, nil
}
