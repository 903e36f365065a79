package parser

import (
	"encoding/binary"
	"math"
	"unicode/utf8"
)

// A Kind says which methods of a Value have something to return.
type Kind uint8

// The kinds.
const (
	Null   Kind = iota // Java's null, an undefined constant, or bytes that cannot be decoded
	Bool               // Bool
	Int                // Int, Float, Time, Duration: a byte, short, int or long
	Float              // Float: a float or double
	Char               // Int, Text
	String             // Text
	Struct             // Field, Get, Fields
	Array              // Len, Items
)

// A Value is a field of an event or of a constant. Keys into constant pools are
// followed, and a type with a single field, such as a symbol, stands for that
// field. The zero Value is null. A method that does not suit the value's kind
// returns zero, so a chain of calls needs no checks along the way.
//
// Constants can refer to each other in a circle: bound any walk that follows
// whatever fields it finds.
type Value struct {
	chunk    *Chunk
	field    *Field // has the annotations
	typ      *Type
	items    *Field // set for an array
	pos, end uint32
	entry    int32 // one more than the number of the pool entry; -1 for an undefined key
}

// at returns the value of a field that is stored at pos.
func (v Value) at(field *Field, pos int) Value {
	next := Value{chunk: v.chunk, field: field, end: v.end}
	return next.enter(field, pos, field.Array).settle()
}

// enter moves v to a field, or one item of it, and follows its key.
func (v Value) enter(field *Field, pos int, array bool) Value {
	if pos == bad {
		return Value{}
	}
	v.typ, v.pos = field.Type, uint32(pos)
	switch {
	case array:
		v.items = field
	case field.Pooled:
		return v.follow(field.Type, pos)
	}
	return v
}

func (v Value) follow(t *Type, keyPos int) Value {
	key, next := varint(v.chunk.data[:v.end], keyPos)
	pool := v.chunk.Pool(t)
	index := pool.Find(int64(key))
	switch {
	case next == bad || index < 0 && key == 0:
		return Value{}
	case index < 0:
		return Value{entry: -1}
	case v.entry == 0:
		v.entry = int32(index + 1)
	}
	v.pos, v.end = pool.entries[index].start, pool.entries[index].end
	return v
}

// settle unwraps v until it rests on a value whose bytes are all there, or is null.
func (v Value) settle() Value {
	for range maxTypeDepth {
		if v.chunk == nil || v.items != nil {
			return v
		}
		data, pos := v.chunk.data[:v.end], int(v.pos)
		switch {
		case v.typ.broken:
			return Value{}
		case v.typ.wraps:
			v = v.enter(v.typ.Fields[0], pos, v.typ.Fields[0].Array)
		case v.typ.primitive == composite:
			return v
		case pos >= len(data) || v.typ.primitive == javaString && data[pos] == tagNull:
			return Value{}
		case v.typ.primitive == javaString && data[pos] == tagPooled:
			v = v.follow(v.chunk.meta.strings, pos+1)
		case skip(v.typ.plan, data, pos) == bad:
			return Value{}
		default:
			return v
		}
	}
	return Value{}
}

// Kind returns the value's kind.
func (v Value) Kind() Kind {
	switch {
	case v.chunk == nil:
		return Null
	case v.items != nil:
		return Array
	default:
		return v.typ.primitive.kind()
	}
}

// Type returns the value's type, that of its items for an array, and nil for null.
func (v Value) Type() *Type { return v.typ }

// IsUndefined reports whether v is null because the chunk lacks the constant
// that it refers to. That happens in ordinary recordings.
func (v Value) IsUndefined() bool { return v.entry < 0 }

// IsMissing reports whether v is null, or a number that JFR writes for "no
// value": the smallest int or long, NaN, or negative infinity.
func (v Value) IsMissing() bool {
	switch v.Kind() {
	case Null:
		return true
	case Float:
		return math.IsNaN(v.Float()) || math.IsInf(v.Float(), -1)
	case Int:
		if v.field.Unsigned && !v.field.Unit.IsSpan() && !v.field.Unit.IsTimestamp() {
			return false
		}
		return v.Int() == math.MinInt64 || v.typ.primitive == javaInt && v.Int() == math.MinInt32
	default:
		return false
	}
}

// PoolIndex returns the number of the [Pool] entry that the value came from,
// or -1 if it is null or stored inline.
func (v Value) PoolIndex() int { return max(int(v.entry), 0) - 1 }

// Bool returns a boolean.
func (v Value) Bool() bool { return v.Kind() == Bool && v.chunk.data[v.pos] != 0 }

// Int returns an integer or a char, with no unit applied. Convert the result to
// uint64 if the field is an unsigned long.
func (v Value) Int() int64 {
	if kind := v.Kind(); kind != Int && kind != Char {
		return 0
	}
	stored := uint64(v.chunk.data[v.pos])
	if v.typ.primitive != javaByte {
		stored, _ = varint(v.chunk.data, int(v.pos))
	}
	return v.typ.primitive.extend(stored, v.field.Unsigned)
}

// Float returns any number as a float64.
func (v Value) Float() float64 {
	switch {
	case v.Kind() == Int && v.field.Unsigned:
		return float64(uint64(v.Int()))
	case v.Kind() != Float:
		return float64(v.Int())
	case v.typ.primitive == javaFloat:
		return float64(math.Float32frombits(binary.BigEndian.Uint32(v.chunk.data[v.pos:])))
	default:
		return math.Float64frombits(binary.BigEndian.Uint64(v.chunk.data[v.pos:]))
	}
}

// Text returns a string or a char as valid UTF-8.
func (v Value) Text() string {
	var short [128]byte
	return string(v.AppendTo(short[:0]))
}

// AppendTo appends what Text returns.
func (v Value) AppendTo(out []byte) []byte {
	switch v.Kind() {
	case String:
		return appendString(out, v.chunk.data[:v.end], int(v.pos))
	case Char:
		return utf8.AppendRune(out, rune(v.Int()))
	default:
		return out
	}
}
