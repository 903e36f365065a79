package filter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A Field is what a path means in one event type.
type Field struct {
	protocol.Column // Name is the path, in the type's own spelling
	Kind            protocol.Kind
	Description     string

	source   source
	steps    []*parser.Field
	pool     bool       // a thread stands for its pool
	method   bool       // its values are the names of methods
	part     *stackPart // for fromStack
	relation relation   // for fromRelated
}

// IsNumber reports whether the field's values can be summed.
func (f *Field) IsNumber() bool {
	return f.Kind == protocol.Int || f.Kind == protocol.Uint || f.Kind == protocol.Float
}

// IsStack reports whether the field is an event's whole stack. Its value is the top frame.
func (f *Field) IsStack() bool { return f.part == &stackParts[0] }

// IsAnyFrame reports whether the field is for comparing with every frame of a
// stack. Its value is only the top frame's, so it is nothing to group by.
func (f *Field) IsAnyFrame() bool { return f.part != nil && f.part.ofAny != nil }

// IsThread reports whether the field's values are the names of threads.
func (f *Field) IsThread() bool { return !f.pool && f.leafType() == threadType }

// IsCode reports whether the field's values are the names of methods or classes.
func (f *Field) IsCode() bool { return f.method || f.leafType() == classType }

func (f *Field) leafType() string {
	if len(f.steps) == 0 || f.steps[len(f.steps)-1].Array {
		return ""
	}
	return f.steps[len(f.steps)-1].Type.ModernName
}

// A source says where a field's values come from. Only the last needs the events themselves.
type source uint8

const (
	fromStart source = iota
	fromEnd
	fromDuration
	fromThread
	fromStack
	fromInts
	fromTypeName
	fromCalls
	fromRelated
	fromEvents
)

const (
	threadType = "java.lang.Thread"
	classType  = "java.lang.Class"
	methodType = "jdk.types.Method"
	stackType  = "jdk.types.StackTrace"

	maxPathSteps = 16
)

var unitOf = map[parser.Unit]protocol.Unit{
	parser.Bytes: protocol.Bytes, parser.Bits: protocol.Bits, parser.Hertz: protocol.Hertz,
	parser.BytesPerSecond: protocol.BytesPerSecond, parser.BitsPerSecond: protocol.BitsPerSecond,
	parser.Fraction: protocol.Fraction, parser.Address: protocol.Address,
}

// UnitOf returns the base unit that a field's numbers are given in.
func UnitOf(field *parser.Field) protocol.Unit {
	switch kind := field.Kind(); {
	case kind != parser.Int && kind != parser.Float:
		return protocol.Plain
	case field.Unit.IsSpan():
		return protocol.Duration
	case field.Unit.IsTimestamp():
		return protocol.Instant
	default:
		return unitOf[field.Unit]
	}
}

func kindOf(field *parser.Field) protocol.Kind {
	switch kind, unit := field.Kind(), UnitOf(field); {
	case kind == parser.Bool:
		return protocol.Bool
	case kind == parser.Float:
		return protocol.Float
	case kind != parser.Int:
		return protocol.Text
	case unit == protocol.Address || field.Unsigned && field.Type.Name == "long" && unit != protocol.Duration && unit != protocol.Instant:
		return protocol.Uint
	default:
		return protocol.Int
	}
}

func fieldNamed(t *parser.Type, name string) *parser.Field {
	if field := t.Field(name); field != nil || t == nil {
		return field
	}
	for _, field := range t.Fields {
		if strings.EqualFold(field.Name, name) {
			return field
		}
	}
	return nil
}

// structOf returns the type whose fields a path can go on to, or nil.
func structOf(field *parser.Field) *parser.Type {
	if field.Kind() != parser.Struct {
		return nil
	}
	t := field.Type
	for i := 0; len(t.Fields) == 1 && i < maxPathSteps; i++ {
		t = t.Fields[0].Type
	}
	return t
}

// Resolve returns what a path means in an event type, or nil if the type has no
// such field. Of the alternatives in "bytesRead|bytesWritten" it takes the first that it has.
func Resolve(t *parser.Type, path string) *Field {
	for alternative := range strings.SplitSeq(path, "|") {
		if names := strings.Split(alternative, "."); len(names) <= maxPathSteps {
			if field := resolve(t, names); field != nil {
				return field
			}
		}
	}
	return nil
}

func resolve(t *parser.Type, names []string) *Field {
	first := fieldNamed(t, names[0])
	isOwnThread := strings.EqualFold(names[0], "eventThread") || first == nil && strings.EqualFold(names[0], "thread")
	if first == nil && isOwnThread {
		first = store.ThreadField(t)
	}
	switch {
	case first == nil && len(names) == 1:
		return virtualField(t, names[0])
	case first == nil:
		return nil
	case first == store.StackField(t):
		return stackField(t, strings.Join(names[1:], "."))
	}
	f := &Field{Column: protocol.Column{Name: first.Name, Label: cmp.Or(first.Label, first.Name)}, source: fromEvents, steps: []*parser.Field{first}}
	if isOwnThread {
		f.Name = "eventThread"
	}
	last := first
	for i, name := range names[1:] {
		if next := fieldNamed(structOf(last), name); next != nil {
			last, f.steps = next, append(f.steps, next)
			f.Name, f.Label = f.Name+"."+next.Name, f.Label+": "+cmp.Or(next.Label, next.Name)
		} else if f.IsThread() && strings.EqualFold(name, "pool") && i == len(names)-2 {
			f.pool = true
			f.Name, f.Label = f.Name+".pool", "Thread Pool"
		} else {
			return nil
		}
	}
	f.method = f.leafType() == methodType
	f.Kind, f.Unit, f.Description = kindOf(last), UnitOf(last), last.Description
	switch {
	case len(f.steps) > 1:
	case first == store.StartField(t):
		f.source, f.Kind = fromStart, protocol.Int
	case first == store.DurationField(t):
		f.source, f.Kind = fromDuration, protocol.Int
	case first == store.ThreadField(t) && first.Kind() == parser.Struct:
		f.source = fromThread
	case first.Kind() == parser.Int || first.Kind() == parser.Bool:
		f.source = fromInts
	}
	return f
}

func virtualField(t *parser.Type, name string) *Field {
	switch {
	case strings.EqualFold(name, "eventType"):
		return &Field{Column: protocol.Column{Name: "eventType", Label: "Event Type"}, Kind: protocol.Text, source: fromTypeName}
	case strings.EqualFold(name, "endTime") && store.StartField(t) != nil:
		return &Field{Column: protocol.Column{Name: "endTime", Label: "End Time", Unit: protocol.Instant}, Kind: protocol.Int, source: fromEnd}
	case strings.EqualFold(name, "entryPoint") && store.ThreadField(t) != nil:
		return &Field{Column: protocol.Column{Name: "entryPoint", Label: "Entry Point"}, Kind: protocol.Text, source: fromCalls, method: true}
	default:
		return nil
	}
}

// Fields lists the columns of a table of an event type: its fields, with those
// of each struct that it holds inline in that struct's place.
func Fields(t *parser.Type) []*Field {
	const maxDepth, maxFields = 3, 1000
	var fields []*Field
	var add func(of *parser.Type, prefix []string)
	add = func(of *parser.Type, prefix []string) {
		for _, declared := range of.Fields {
			names := append(slices.Clip(prefix), declared.Name)
			if inner := structOf(declared); inner != nil && !declared.Pooled && !hasName(inner) && len(names) < maxDepth && len(fields) < maxFields {
				add(inner, names)
			} else if field := resolve(t, names); field != nil {
				fields = append(fields, field)
			}
		}
	}
	add(t, nil)
	return fields
}

// Children lists the paths that go one step further than parent, derived ones
// included. The children of "" are the type's own fields.
func Children(t *parser.Type, parent string) []*Field {
	var names []string
	var of *parser.Type
	switch field := Resolve(t, parent); {
	case parent == "":
		of, names = t, []string{"eventThread", "endTime", "eventType", "entryPoint"}
	case field == nil:
		return nil
	case field.IsStack():
		for _, part := range stackParts[1:] {
			names = append(names, part.name)
		}
	case len(field.steps) > 0 && !field.pool:
		of, names = structOf(field.steps[len(field.steps)-1]), []string{"pool"}
	}
	var all []string
	if of != nil {
		for _, declared := range of.Fields {
			all = append(all, declared.Name)
		}
	}
	for _, name := range names {
		if of.Field(name) == nil {
			all = append(all, name)
		}
	}
	var children []*Field
	for _, name := range all {
		if field := Resolve(t, strings.TrimPrefix(parent+"."+name, ".")); field != nil {
			children = append(children, field)
		}
	}
	return children
}
