package parser

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// Field returns the struct's field with the given name, or null.
func (v Value) Field(name string) Value { return v.Get(v.typ.Field(name)) }

// Get is Field for a caller that has looked the field up. It returns null if
// field is nil, or belongs to another type.
func (v Value) Get(field *Field) Value {
	if field == nil || field.owner != v.typ || v.Kind() != Struct {
		return Value{}
	}
	data, pos := v.chunk.data[:v.end], int(v.pos)
	for _, before := range v.typ.Fields[:field.Index] {
		if before.varint {
			_, pos = varint(data, pos)
		} else {
			pos = skip(before.plan, data, pos)
		}
	}
	return v.at(field, pos)
}

// Fields walks the struct's fields in their declared order.
func (v Value) Fields() iter.Seq2[*Field, Value] {
	return func(yield func(*Field, Value) bool) {
		if v.Kind() != Struct {
			return
		}
		data, pos := v.chunk.data[:v.end], int(v.pos)
		for _, field := range v.typ.Fields {
			// A number or a text that lies here in full needs no following and no checks, and most fields are that.
			value, next := Value{chunk: v.chunk, field: field, typ: field.Type, pos: uint32(pos), end: v.end}, bad
			switch {
			case field.Pooled || field.Array:
			case field.varint:
				_, next = varint(data, pos)
			case field.Type.primitive == javaString && pos < len(data) && data[pos] >= tagUTF8:
				next = skipString(data, pos)
			}
			if next == bad || field.Type.broken || field.Type.wraps {
				value, next = v.at(field, pos), skip(field.plan, data, pos)
			}
			if !yield(field, value) {
				return
			}
			pos = next
		}
	}
}

func (v Value) array() (data []byte, n, first int) {
	if v.Kind() != Array || v.items.plan[0].op != overArray {
		return nil, 0, bad
	}
	data = v.chunk.data[:v.end]
	n, first = count(data, int(v.pos))
	return data, n, first
}

// Len returns the length of an array.
func (v Value) Len() int {
	_, n, _ := v.array()
	return n
}

// Items walks an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		data, n, pos := v.array()
		item := Value{chunk: v.chunk, field: v.field, end: v.end}
		for ; n > 0 && pos != bad; n-- {
			if !yield(item.enter(v.items, pos, false).settle()) {
				return
			}
			pos = skip(v.items.plan[0].item, data, pos)
		}
	}
}

// AppendInts decodes, in one pass, an array of structs whose fields are all keys
// or integers wider than a byte, as the frames of a stack trace usually are. It
// appends a number per field of each item, as stored: convert that of an int field
// to int32 to restore its sign. It reports false for any other value.
func (v Value) AppendInts(out []int64) ([]int64, bool) {
	data, n, pos := v.array()
	if pos == bad || v.items.Pooled || !v.typ.flat || n > (len(data)-pos)/len(v.typ.Fields) {
		return out, false
	}
	n *= len(v.typ.Fields)
	all := slices.Grow(out, n)[:len(out)+n]
	if readVarints(v.chunk.data, pos, all[len(out):]) > len(data) {
		return out, false
	}
	return all, true
}

// AppendIntsBefore is AppendInts, but leaves out the last items as far as another array of the
// same type ends in them too, and returns how many those are. One stack trace mostly has the outer frames of
// the one before. Each array must be the last field of a constant, and AppendInts must accept the other.
func (v Value) AppendIntsBefore(out []int64, other Value) (all []int64, shared int, ok bool) {
	data, n, pos := v.array()
	otherData, otherCount, otherPos := other.array()
	if pos != bad && otherPos != bad && v.items == other.items && v.typ.flat && !v.items.Pooled && n <= (len(data)-pos)/len(v.typ.Fields) {
		size, ends := commonEnd(data[pos:], otherData[otherPos:])
		// The first of those ends may be that of two different integers.
		shared = min(max(ends-1, 0)/len(v.typ.Fields), n, otherCount)
		count := (n - shared) * len(v.typ.Fields)
		all = slices.Grow(out, count)[:len(out)+count]
		rest := readVarints(v.chunk.data, pos, all[len(out):])
		if rest <= len(data) && (shared == 0 || len(data)-rest < size && data[rest-1] < 0x80) {
			return all, shared, true
		}
	}
	all, ok = v.AppendInts(out)
	return all, 0, ok
}

// commonEnd returns in how many equal bytes a and b end, in whole words, and how many integers end in those.
func commonEnd(a, b []byte) (size, ends int) {
	for limit := min(len(a), len(b)) - 8; size <= limit; size += 8 {
		word := binary.LittleEndian.Uint64(a[len(a)-size-8:])
		if word != binary.LittleEndian.Uint64(b[len(b)-size-8:]) {
			break
		}
		ends += bits.OnesCount64(^word & continuationBits)
	}
	return size, ends
}
