package protocol

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"unsafe"
)

// Both ends run the same binary, so a message is its fields in order, with no
// names or versions, and a slice of numbers is a copy of its memory.
// Equal values give equal bytes, by which the page tells that a question or a view's
// state is unchanged. encoding/gob does not promise that.

// ErrMessage reports bytes that Marshal did not write for the type at hand.
var ErrMessage = errors.New("malformed message between the page and its worker")

// Marshal encodes a value built of numbers, strings, slices, arrays, pointers
// and structs with exported fields. Any other type is a bug, and panics.
func Marshal(message any) []byte { return encode(nil, reflect.ValueOf(message)) }

// Unmarshal decodes data into what target points to. Empty slices become nil.
func Unmarshal(data []byte, target any) error {
	d := decoder{data: data}
	d.decode(reflect.ValueOf(target).Elem())
	if d.failed || len(d.data) > 0 {
		return ErrMessage
	}
	return nil
}

func isNumber(kind reflect.Kind) bool { return kind >= reflect.Int && kind <= reflect.Float64 }

func memoryOf(numbers reflect.Value) []byte {
	return unsafe.Slice((*byte)(numbers.UnsafePointer()), numbers.Len()*int(numbers.Type().Elem().Size()))
}

func appendFlag(out []byte, set bool) []byte {
	if set {
		return append(out, 1)
	}
	return append(out, 0)
}

func encode(out []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return appendFlag(out, v.Bool())
	case v.CanInt():
		return binary.AppendUvarint(out, uint64(v.Int()))
	case v.CanUint():
		return binary.AppendUvarint(out, v.Uint())
	case v.CanFloat():
		return binary.AppendUvarint(out, math.Float64bits(v.Float()))
	case kind == reflect.String:
		return append(binary.AppendUvarint(out, uint64(v.Len())), v.String()...)
	case kind == reflect.Pointer:
		out = appendFlag(out, !v.IsNil())
		if !v.IsNil() {
			out = encode(out, v.Elem())
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			out = encode(out, v.Field(i))
		}
	case kind == reflect.Slice || kind == reflect.Array:
		if kind == reflect.Slice {
			out = binary.AppendUvarint(out, uint64(v.Len()))
			if isNumber(v.Type().Elem().Kind()) {
				return append(out, memoryOf(v)...)
			}
		}
		for i := range v.Len() {
			out = encode(out, v.Index(i))
		}
	default:
		panic("protocol: cannot encode " + v.Type().String())
	}
	return out
}

type decoder struct {
	data   []byte
	failed bool
}

func (d *decoder) fail() { d.data, d.failed = nil, true }

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(d.data)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.data = d.data[size:]
	return n
}

// length reads a count of items that take at least itemSize bytes each.
func (d *decoder) length(itemSize int) int {
	n := d.number()
	if n > uint64(len(d.data)/itemSize) {
		d.fail()
		return 0
	}
	return int(n)
}

func (d *decoder) decode(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(d.number() != 0)
	case v.CanInt():
		v.SetInt(int64(d.number()))
	case v.CanUint():
		v.SetUint(d.number())
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(d.number()))
	case kind == reflect.String:
		n := d.length(1)
		v.SetString(string(d.data[:n]))
		d.data = d.data[n:]
	case kind == reflect.Pointer:
		v.SetZero()
		if d.number() != 0 {
			v.Set(reflect.New(v.Type().Elem()))
			d.decode(v.Elem())
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			d.decode(v.Field(i))
		}
	case kind == reflect.Array:
		d.decodeItems(v)
	case kind == reflect.Slice:
		d.decodeSlice(v)
	default:
		panic("protocol: cannot decode " + v.Type().String())
	}
}

func (d *decoder) decodeItems(v reflect.Value) {
	for i := 0; i < v.Len() && !d.failed; i++ {
		d.decode(v.Index(i))
	}
}

func (d *decoder) decodeSlice(v reflect.Value) {
	item, itemSize := v.Type().Elem(), 1
	if isNumber(item.Kind()) {
		itemSize = int(item.Size())
	}
	n := d.length(itemSize)
	v.SetZero()
	if n == 0 {
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), n, n))
	if isNumber(item.Kind()) {
		d.data = d.data[copy(memoryOf(v), d.data):]
	} else {
		d.decodeItems(v)
	}
}
