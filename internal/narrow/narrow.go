// Package narrow keeps lists of integers in as few bytes each as their spread needs.
// The times, threads and stacks of neighbouring events lie close together, so
// that is mostly under half of their size, and any one can still be read at once.
package narrow

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const wordSize = 8

// An Integer is a number or an id.
type Integer interface{ ~int32 | ~uint32 | ~int64 }

// A List does not change once it is made. The zero List is empty.
type List struct {
	bytes []byte // with room for a whole word at the last value
	least int64
	mask  uint64
	width int32
	count int32
}

// Pack returns a list of the values.
func Pack[T Integer](values []T) List {
	if len(values) == 0 {
		return List{}
	}
	least := int64(slices.Min(values))
	width := (bits.Len64(uint64(int64(slices.Max(values))-least)) + 7) / 8
	bytes := make([]byte, width*(len(values)-1)+wordSize)
	for i, value := range values {
		binary.LittleEndian.PutUint64(bytes[i*width:], uint64(int64(value)-least))
	}
	return List{bytes: bytes, least: least, mask: 1<<(8*width) - 1, width: int32(width), count: int32(len(values))}
}

// Len returns the number of values.
func (l *List) Len() int { return int(l.count) }

// Size returns the memory that the values take.
func (l *List) Size() int64 { return int64(len(l.bytes)) }

// At returns a value. The index must be under Len.
func (l *List) At(index int) int64 {
	return l.least + int64(binary.LittleEndian.Uint64(l.bytes[index*int(l.width):])&l.mask)
}

// Unpack returns all values, or nil if there are none.
func Unpack[T Integer](l List) []T {
	if l.count == 0 {
		return nil
	}
	values := make([]T, l.count)
	for i := range values {
		values[i] = T(l.At(i))
	}
	return values
}
