package parser

import (
	"fmt"
	"math/bits"
	"slices"
)

// A Pool holds a chunk's constants of one type, such as its threads or stack
// traces. Keys are any 64-bit values, and mean something only within the chunk.
// Entries are numbered from zero, so a slice can hold what is known about each.
// A nil Pool is empty.
type Pool struct {
	chunk   *Chunk
	field   Field // stands for a field that refers to the pool
	entries []constant
	slots   []uint32 // an open hash table: one more than an index into entries
	shift   uint
}

type constant struct {
	key        uint64
	start, end uint32
}

// Len returns the number of constants.
func (p *Pool) Len() int {
	if p == nil {
		return 0
	}
	return len(p.entries)
}

// Find returns the number of the entry with the given key, or -1.
func (p *Pool) Find(key int64) int {
	if p == nil {
		return -1
	}
	return int(p.slots[p.slot(uint64(key))]) - 1
}

// At returns the entry with the given number, or null if there is none.
func (p *Pool) At(index int) Value {
	if index < 0 || index >= p.Len() {
		return Value{}
	}
	entry := p.entries[index]
	return Value{chunk: p.chunk, field: &p.field, typ: p.field.Type, pos: entry.start, end: entry.end, entry: int32(index + 1)}.settle()
}

func (p *Pool) slot(key uint64) int {
	slot := int(key * 0x9e3779b97f4a7c15 >> (p.shift & 63))
	for p.slots[slot] != 0 && p.entries[p.slots[slot]-1].key != key {
		slot = (slot + 1) & (len(p.slots) - 1)
	}
	return slot
}

// add keeps the earliest definition of a key, as the JDK does.
func (p *Pool) add(entry constant) {
	slot := p.slot(entry.key)
	if p.slots[slot] != 0 {
		return
	}
	p.entries = append(p.entries, entry)
	p.slots[slot] = uint32(len(p.entries))
}

// reserve makes room in the table for n more entries.
func (p *Pool) reserve(n int) {
	size := max(len(p.slots), 4)
	for size < 2*(len(p.entries)+n) {
		size *= 2
	}
	if size == len(p.slots) {
		return
	}
	p.entries = slices.Grow(p.entries, n)
	p.slots, p.shift = make([]uint32, size), uint(64-bits.TrailingZeros(uint(size)))
	for i, entry := range p.entries {
		p.slots[p.slot(entry.key)] = uint32(i + 1)
	}
}

func (c *Chunk) readConstants(checkpoints []record) {
	c.pools = make([]*Pool, len(c.meta.types))
	spoiled, first := 0, 0
	for _, r := range checkpoints {
		if !c.readCheckpoint(c.data[:r.end], r.payload) {
			spoiled++
			if spoiled == 1 {
				first = r.start
			}
		}
	}
	if spoiled > 0 {
		c.lose(first, 0, fmt.Sprintf("%d of %d tables of constants are damaged, so some names, threads or stacks are unknown", spoiled, len(checkpoints)))
	}
}

// readCheckpoint stops at the first pool that it cannot decode: pools have no
// length prefix, so the next one cannot be found.
func (c *Chunk) readCheckpoint(data []byte, pos int) bool {
	pools, pos := count(data, skipBytes(data, skipVarints(data, pos, 3), 1))
	for ; pools > 0 && pos != bad; pools-- {
		id, next := varint(data, pos)
		var n int
		n, pos = count(data, next)
		if n == 0 {
			continue
		}
		t := c.meta.byID[int64(id)]
		if t == nil {
			return false
		}
		if c.pools[t.index] == nil {
			c.pools[t.index] = &Pool{chunk: c, field: Field{Type: t}}
		}
		for pool := c.pools[t.index]; n > 0 && pos != bad; {
			// Room is made in steps that double, so a false count reserves little.
			batch := min(n, max(1024, len(pool.entries)))
			pool.reserve(batch)
			pos, n = pool.read(data, pos, batch), n-batch
		}
	}
	return pos != bad
}

func (p *Pool) read(data []byte, pos, n int) int {
	for ; n > 0; n-- {
		key, start := varint(data, pos)
		pos = skip(p.field.Type.plan, data, start)
		if pos == bad {
			break
		}
		p.add(constant{key: key, start: uint32(start), end: uint32(pos)})
	}
	return pos
}
