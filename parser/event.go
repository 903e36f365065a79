package parser

import "time"

// An Event is one event of a chunk. The zero Event has no type, and no fields.
type Event struct {
	chunk    *Chunk
	typ      *Type
	pos, end uint32
}

// Type returns the event's type.
func (e Event) Type() *Type { return e.typ }

// Value returns the event as a struct of its fields.
func (e Event) Value() Value {
	return Value{chunk: e.chunk, field: &noField, typ: e.typ, pos: e.pos, end: e.end}
}

var noField Field

// Field returns the field with the given name, or null.
func (e Event) Field(name string) Value { return e.Value().Field(name) }

// Start returns when the event began, or else when its chunk did.
func (e Event) Start() time.Time {
	if e.typ == nil {
		return time.Time{}
	}
	if start, ok := e.Value().Get(e.typ.start).Time(); ok {
		return start
	}
	return e.chunk.Start
}

// Duration returns how long the event took, which for most types is zero.
func (e Event) Duration() time.Duration {
	if e.typ == nil {
		return 0
	}
	duration, _ := e.Value().Get(e.typ.duration).Duration()
	return duration
}

// Valid reports whether all fields lie within the event. Those that do not are null.
func (e Event) Valid() bool {
	return e.typ != nil && skip(e.typ.plan, e.chunk.data[:e.end], int(e.pos)) != bad
}

// Ints decodes the first len(out) fields in one pass, each to out[Field.Index].
// An integer or boolean gives its value, with no unit applied, and a pooled field
// its key. Any other field gives zero. Ints reports whether the event held them all.
func (e Event) Ints(out []int64) bool {
	data, pos, fields := e.chunk.data[:e.end], int(e.pos), e.typ.Fields
	if len(out) > len(fields) {
		clear(out[len(fields):])
		out = out[:len(fields)]
	}
	for i := range out {
		field := fields[i]
		if !field.varint {
			out[i], pos = otherInt(field, data, pos)
			continue
		}
		var stored uint64
		stored, pos = varint(data, pos)
		out[i] = int64(stored)
		if !field.Pooled && field.Type.primitive != javaLong {
			out[i] = field.Type.primitive.extend(stored, field.Unsigned)
		}
	}
	return pos != bad
}

func otherInt(field *Field, data []byte, pos int) (value int64, next int) {
	next = skip(field.plan, data, pos)
	if p := field.Type.primitive; next != bad && !field.Array && (p == javaByte || p == javaBoolean) {
		value = p.extend(uint64(data[pos]), field.Unsigned)
	}
	return value, next
}
