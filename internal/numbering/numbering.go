// Package numbering gives keys the numbers 0, 1, 2 and so on, as they come. In wasm, which lacks
// the instructions that Go's maps hash and probe with, it is quicker than a map.
package numbering

import (
	"math/bits"
	"slices"
)

// A Table numbers keys. Its zero value is empty.
type Table struct {
	keys  []uint64 // by number
	slots []int32  // an open hash table: one more than a number
	shift uint
}

// Add returns a key's number, which is the next one if the key is new.
func (t *Table) Add(key uint64) int {
	if 2*len(t.keys) >= len(t.slots) {
		t.grow()
	}
	slot := t.slotOf(key)
	if t.slots[slot] == 0 {
		t.keys = append(t.keys, key)
		t.slots[slot] = int32(len(t.keys))
	}
	return int(t.slots[slot]) - 1
}

func (t *Table) slotOf(key uint64) int {
	slot := int(key * 0x9e3779b97f4a7c15 >> (t.shift & 63))
	for t.slots[slot] != 0 && t.keys[t.slots[slot]-1] != key {
		slot = (slot + 1) & (len(t.slots) - 1)
	}
	return slot
}

func (t *Table) grow() {
	size := max(2*len(t.slots), 16)
	t.keys = slices.Grow(t.keys, size/2-len(t.keys))
	t.slots, t.shift = make([]int32, size), uint(64-bits.TrailingZeros(uint(size)))
	for number, key := range t.keys {
		t.slots[t.slotOf(key)] = int32(number + 1)
	}
}

// Append is append for a list by number that may grow long. It doubles the
// list's room, where append would copy it five times over and leave as much garbage.
func Append[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}
