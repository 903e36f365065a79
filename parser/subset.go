package parser

import (
	"encoding/binary"
	"math/bits"
)

// Subset returns a finished chunk that holds only the events of the given
// types. Where stack traces take much room, it leaves out those that these events
// do not use. All other constants are carried over: it saves memory but hides nothing.
func (c *Chunk) Subset(types []*Type) []byte {
	wanted := make([]bool, len(c.meta.types))
	size := headerSize + len(c.metaRecord) + checkpointOverhead
	for _, t := range types {
		if c.owns(t) && !wanted[t.index] {
			wanted[t.index] = true
			size += c.index[t.index].bytes
		}
	}
	used := c.stacksUsedBy(wanted)
	keeps := func(p *Pool, i int) bool { return used == nil || p.field.Type != c.meta.stacks || used[i] }
	for _, p := range c.pools {
		for i := range p.Len() {
			if entry := p.entries[i]; keeps(p, i) {
				size += varintSize(entry.key) + int(entry.end-entry.start)
			}
		}
		size += min(p.Len(), 1) * (9 + paddedSize)
	}

	out := append(append(make([]byte, 0, size), c.data[:headerSize]...), c.metaRecord...)
	for _, t := range c.meta.events {
		if wanted[t.index] {
			for _, offset := range c.index[t.index].offsets {
				n, _ := varint(c.data, int(offset))
				out = append(out, c.data[offset:offset+uint32(n)]...)
			}
		}
	}
	checkpoint := len(out)
	return finishChunk(c.appendCheckpoint(out, keeps), checkpoint)
}

// finishChunk fills in the header of a chunk whose metadata comes first.
func finishChunk(out []byte, checkpoint int) []byte {
	binary.BigEndian.PutUint64(out[8:], uint64(len(out)))
	binary.BigEndian.PutUint64(out[16:], uint64(checkpoint))
	binary.BigEndian.PutUint64(out[24:], headerSize)
	out[64] = 0
	return out
}

// stacksUsedBy marks entries of the pool of stack traces. It returns nil, for
// "all of them", if they are small, or anything but an event's own field can refer to one.
func (c *Chunk) stacksUsedBy(wanted []bool) []bool {
	pool := c.Pool(c.meta.stacks)
	size := 0
	for i := range pool.Len() {
		size += int(pool.entries[i].end - pool.entries[i].start)
	}
	if size < len(c.data)/64 {
		return nil
	}
	used := make([]bool, pool.Len())
	var ints []int64
	for _, t := range c.meta.types {
		for _, field := range t.Fields {
			switch {
			case field.Type != c.meta.stacks || !field.Pooled:
			case !t.IsEvent || field.Array:
				return nil
			case wanted[t.index]:
				ints = append(ints[:0], make([]int64, field.Index+1)...)
				events := c.EventsOf(t)
				for i := range events.Len() {
					events.At(i).Ints(ints)
					if entry := pool.Find(ints[field.Index]); entry >= 0 {
						used[entry] = true
					}
				}
			}
		}
	}
	return used
}

const (
	paddedSize         = 5
	checkpointOverhead = 2*paddedSize + 5
)

func (c *Chunk) appendCheckpoint(out []byte, keeps func(*Pool, int) bool) []byte {
	start := len(out)
	out = beginCheckpoint(out)
	pools := 0
	for _, p := range c.pools {
		if p == nil {
			continue
		}
		poolStart := len(out)
		out = append(appendVarint(out, uint64(p.field.Type.ID)), make([]byte, paddedSize)...)
		first, kept := len(out), 0
		for i, entry := range p.entries {
			if keeps(p, i) {
				out = append(appendVarint(out, entry.key), c.data[entry.start:entry.end]...)
				kept++
			}
		}
		if kept == 0 {
			out = out[:poolStart] // the JDK refuses an empty pool
			continue
		}
		putPadded(out[first-paddedSize:], kept)
		pools++
	}
	return endCheckpoint(out, start, pools)
}

func beginCheckpoint(out []byte) []byte {
	out = append(out, make([]byte, checkpointOverhead)...)
	out[len(out)-checkpointOverhead+paddedSize] = checkpointRecord
	return out
}

func endCheckpoint(out []byte, start, pools int) []byte {
	putPadded(out[start:], len(out)-start)
	putPadded(out[start+checkpointOverhead-paddedSize:], pools)
	return out
}

func varintSize(n uint64) int { return min(9, (bits.Len64(n|1)+6)/7) }

func appendVarint(out []byte, n uint64) []byte {
	for i := 0; i < 8 && n >= 0x80; i++ {
		out, n = append(out, byte(n)|0x80), n>>7
	}
	return append(out, byte(n))
}

// putPadded writes a number into space that was left before it was known.
func putPadded(out []byte, n int) {
	for i := range paddedSize {
		out[i], n = byte(n)|0x80, n>>7
	}
	out[paddedSize-1] &= 0x7f
}
