package filter

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/parser"
)

// CheckGrammar reports a filter's first mistake, without looking at its fields.
func CheckGrammar(text string) error {
	_, err := Parse(nil, text)
	return err
}

// Verify reports a field of a filter that none of the types has, or a value that suits it in none.
func Verify(rec *store.Recording, types []*parser.Type, text string) error {
	f, err := Parse(rec, text)
	if f == nil {
		return err
	}
	if problem := f.checkComparisons(types); problem != nil {
		problem.filter = text
		return problem
	}
	return nil
}

// VerifyPath reports an alternative of a path that none of the types has. It returns the fields that the path stands for.
func VerifyPath(rec *store.Recording, types []*parser.Type, path string) (fields []*Field, err error) {
	for alternative := range strings.SplitSeq(path, "|") {
		p, before := NewPath(rec, alternative), len(fields)
		for _, t := range types {
			if field := p.In(t); field != nil {
				fields = append(fields, field)
			}
		}
		if related, ok := parseRelation(alternative); ok && len(fields) == before {
			return nil, errors.New(related.problem(rec, types))
		}
		if len(fields) == before {
			return nil, fmt.Errorf("%s has no field %s%s", typeList(types), alternative, suggestion(types, alternative))
		}
	}
	return fields, nil
}

func typeList(types []*parser.Type) string {
	var names []string
	for _, t := range types {
		if !slices.Contains(names, t.ModernName) {
			names = append(names, t.ModernName)
		}
	}
	return strings.Join(names, " or ")
}

func suggestion(types []*parser.Type, path string) string {
	if near := nearest(types, path); near != "" {
		return ": did you mean " + near + "?"
	}
	var names []string
	for _, column := range siblings(types, "") {
		names = append(names, column.Name)
	}
	return ": use one of " + strings.Join(names, ", ")
}
