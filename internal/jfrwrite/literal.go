package jfrwrite

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"
	"unicode/utf16"
)

// Declare adds a type. Each field is written as in Java, with * for a key into
// the type's pool, and its annotations last:
//
//	"*jdk.types.Method method"
//	"jdk.types.StackFrame[] frames"
//	"long timeout @Timespan(MILLISECONDS) @Unsigned"
//
// String is short for java.lang.String.
func (c *Chunk) Declare(name string, fields ...string) *Type {
	t := &Type{Name: name}
	for _, text := range fields {
		t.Fields = append(t.Fields, parseField(text))
	}
	return c.Add(t)
}

// DeclareEvent adds an event type whose first field is startTime.
func (c *Chunk) DeclareEvent(name string, fields ...string) *Type {
	t := c.Declare(name, fields...)
	t.Super, t.Fields = EventSuper, append([]Field{StartTime()}, t.Fields...)
	return t
}

func parseField(text string) (field Field) {
	parts := strings.Split(text, " @")
	field.Type, field.Name, _ = strings.Cut(parts[0], " ")
	field.Type, field.Pooled = strings.CutPrefix(field.Type, "*")
	field.Type, field.Array = strings.CutSuffix(field.Type, "[]")
	if field.Type == "String" {
		field.Type = "java.lang.String"
	}
	for _, part := range parts[1:] {
		name, value, hasValue := strings.Cut(strings.TrimSuffix(part, ")"), "(")
		annotation := Annotate(name)
		if hasValue {
			annotation.Values = []string{value}
		}
		field.Annotations = append(field.Annotations, annotation)
	}
	return field
}

// A List is the value of an array, or the fields of a struct stored inline.
type List = []any

// Encoded is a value that is written as it is, whatever the field's type.
type Encoded []byte

// UTF16 encodes a string as UTF-16 units.
func UTF16(text string) Encoded {
	units := utf16.Encode([]rune(text))
	out := AppendVarint([]byte{TagUTF16}, uint64(len(units)))
	for _, unit := range units {
		out = AppendVarint(out, uint64(unit))
	}
	return out
}

// Latin1 encodes a string as a byte for each character.
func Latin1(text string) Encoded {
	characters := []rune(text)
	out := AppendVarint([]byte{TagLatin1}, uint64(len(characters)))
	for _, r := range characters {
		out = append(out, byte(r))
	}
	return out
}

// PooledString encodes a string as a key into the pool of java.lang.String.
func PooledString(key int64) Encoded { return AppendVarint([]byte{TagPooled}, uint64(key)) }

// Event adds an event, with a value for each field: a bool, any number (a key
// for a pooled field), a string or nil, a List, or Encoded. With fewer values
// than fields, the record ends early.
func (c *Chunk) Event(typeName string, values ...any) {
	t := c.Type(typeName)
	c.Record(t.ID, c.appendFields(nil, t, values))
}

// Constant adds a constant to the next checkpoint. Its values are as for Event.
func (c *Chunk) Constant(typeName string, key int64, values ...any) {
	t := c.Type(typeName)
	if len(t.Fields) == 0 && len(values) == 1 {
		c.EncodedConstant(t, key, c.appendValue(nil, Field{Type: typeName}, values[0]))
		return
	}
	c.EncodedConstant(t, key, c.appendFields(nil, t, values))
}

func (c *Chunk) appendFields(out []byte, t *Type, values List) []byte {
	for i, value := range values {
		out = c.appendValue(out, t.Fields[i], value)
	}
	return out
}

func (c *Chunk) appendValue(out []byte, field Field, value any) []byte {
	switch value := value.(type) {
	case Encoded:
		return append(out, value...)
	case nil:
		return append(out, TagNull)
	case string:
		return AppendString(out, value)
	case bool:
		if value {
			return append(out, 1)
		}
		return append(out, 0)
	case List:
		if !field.Array {
			return c.appendFields(out, c.Type(field.Type), value)
		}
		out, field.Array = AppendVarint(out, uint64(len(value))), false
		for _, item := range value {
			out = c.appendValue(out, field, item)
		}
		return out
	}
	return appendNumber(out, field, reflect.ValueOf(value))
}

func appendNumber(out []byte, field Field, number reflect.Value) []byte {
	stored := field.Type
	if field.Pooled {
		stored = "long"
	}
	integer := func() uint64 { return number.Convert(reflect.TypeFor[uint64]()).Uint() }
	float := func() float64 { return number.Convert(reflect.TypeFor[float64]()).Float() }
	switch stored {
	case "byte":
		return append(out, byte(integer()))
	case "char", "short":
		return AppendVarint(out, uint64(uint16(integer())))
	case "int":
		return AppendVarint(out, uint64(uint32(integer())))
	case "long":
		return AppendVarint(out, integer())
	case "float":
		return binary.BigEndian.AppendUint32(out, math.Float32bits(float32(float())))
	case "double":
		return binary.BigEndian.AppendUint64(out, math.Float64bits(float()))
	}
	panic(fmt.Sprintf("jfrwrite: field %s of type %s cannot hold %v", field.Name, field.Type, number))
}
