package parser

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jfrscope/jfrscope/internal/spelling"
)

var (
	// ErrNoField is wrapped by the error for a field that a type does not declare.
	ErrNoField = errors.New("no such field")
	// ErrNoType is wrapped by the error for an event type that a recording does not declare.
	ErrNoType = errors.New("no such event type")
)

// Lookup returns the value at a path of field names, such as "monitorClass.name". Unlike
// [Event.Field], it tells a wrong name from a missing value: the first is an error that wraps
// [ErrNoField], even past a null, and the second is a value for which [Value.IsMissing] holds.
func (e Event) Lookup(path string) (Value, error) {
	value, owner := e.Value(), e.typ
	if owner == nil {
		return Value{}, fmt.Errorf("%w: the zero Event has no %q", ErrNoField, path)
	}
	var field *Field
	for name := range strings.SplitSeq(path, ".") {
		if field != nil && field.Kind() != Struct {
			return Value{}, fmt.Errorf("%w: %s of %s is not a struct, so it has no %q", ErrNoField, field.Name, e.typ.Name, name)
		}
		field = owner.Field(name)
		if field == nil {
			return Value{}, fmt.Errorf("%w: %s has no %q%s", ErrNoField, owner.Name, name, didYouMean(name, owner.fieldNames()))
		}
		value, owner = value.Get(field), field.Type
		for depth := 0; owner.wraps && depth < maxTypeDepth; depth++ {
			owner = owner.Fields[0].Type
		}
	}
	return value, nil
}

func (t *Type) fieldNames() (names []string) {
	for _, field := range t.Fields {
		names = append(names, field.Name)
	}
	return names
}

func didYouMean(typed string, names []string) string {
	if nearest := spelling.Nearest(typed, names); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
