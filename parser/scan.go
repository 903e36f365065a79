package parser

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// scanBatch makes the scan return now and then: a browser optimises a wasm
// function only between calls.
const scanBatch = 64 << 10

type record struct {
	start, payload, end int
	id                  uint64
}

// record reads the size and type of the record at offset.
func (c *Chunk) record(offset int64) (r record, ok bool) {
	if offset < headerSize || offset >= int64(len(c.data)) {
		return r, false
	}
	r.start = int(offset)
	size, pos := varint(c.data, r.start)
	r.id, r.payload = varint(c.data, pos)
	if size > uint64(len(c.data)-r.start) {
		return r, false
	}
	r.end = r.start + int(size)
	return r, r.payload <= r.end
}

// typeIndex is what a chunk knows about the events of one type.
type typeIndex struct {
	bytes   int
	offsets []uint32
}

type scanner struct {
	*Chunk
	checkpoints       []record
	strays, strayFrom int
}

// scan counts the events, and returns the checkpoints in the order of the file.
func (c *Chunk) scan() []record {
	c.index = make([]*typeIndex, len(c.meta.types))
	s := scanner{Chunk: c}
	pos := headerSize
	for ok := true; ok && pos < len(c.data); {
		pos = s.scanCommon(pos, min(pos+scanBatch, len(c.data)-0x80))
		if pos < len(c.data) {
			pos, ok = s.scanAny(pos)
		}
	}
	c.readable = pos
	if s.strays > 0 {
		c.lose(s.strayFrom, 0, fmt.Sprintf("%d records of undeclared types were skipped", s.strays))
	}
	for _, t := range c.meta.events {
		if n, _ := c.Count(t); n > 0 && t.broken {
			c.lose(int(c.metadata), 0, fmt.Sprintf("the fields of %d %s events cannot be decoded, because their type is malformed", n, t.Name))
		}
	}
	if pos == len(c.data) {
		return s.checkpoints
	}
	if int64(len(c.data)) == c.size {
		c.lose(pos, len(c.data)-pos, fmt.Sprintf("a record has an impossible size, so the events in the last %d bytes of the chunk are lost", len(c.data)-pos))
	}
	return append(s.checkpoints, c.checkpointsFrom(pos)...)
}

// scanCommon counts events with a one-byte size and a short type id, which is
// nearly all of them, and stops at any other record. It makes no calls.
// The longest such event must fit after limit.
func (s *scanner) scanCommon(pos, limit int) int {
	data, dense, index := s.data, s.meta.dense, s.index
	for pos < limit {
		// head holds the bytes of the type id, and mask covers them.
		head, mask := binary.LittleEndian.Uint16(data[pos+1:]), uint16(0xffff)
		id := int(head&0x7f | head>>8<<7)
		if head&0x80 == 0 {
			head, mask, id = head&0xff, 0xff, id&0x7f
		}
		if head >= 0x8000 || id >= len(dense) || dense[id] == 0 {
			break
		}
		// Events of one type come in runs.
		entry, first := index[dense[id]-1], pos
		if entry == nil {
			break
		}
		offsets, n := entry.offsets[:cap(entry.offsets)], len(entry.offsets)
		for ; pos < limit && n < len(offsets); n++ {
			word := binary.LittleEndian.Uint32(data[pos:])
			if uint16(word>>8)&mask != head || uint8(word)-3 >= 0x80-3 {
				break
			}
			offsets[n] = uint32(pos)
			pos += int(uint8(word))
		}
		entry.offsets, entry.bytes = offsets[:n], entry.bytes+pos-first
		if pos == first {
			break
		}
	}
	return pos
}

func (s *scanner) scanAny(pos int) (next int, ok bool) {
	r, ok := s.record(int64(pos))
	if !ok {
		return pos, false
	}
	switch t := s.meta.eventType(r.id); {
	case t != nil:
		if s.index[t.index] == nil {
			s.index[t.index] = new(typeIndex)
		}
		entry := s.index[t.index]
		if n := len(entry.offsets); n == cap(entry.offsets) && n >= 4096 {
			// A type that floods the chunk gets room for as many more as its rate so far suggests.
			const mostGrowth = 16 // a type that fills the chunk's start may end soon
			entry.offsets = slices.Grow(entry.offsets, n/4+int(min(int64(n)*int64(len(s.data)-pos)/int64(pos)*9/8, mostGrowth*int64(n))))
		}
		entry.offsets, entry.bytes = append(entry.offsets, uint32(pos)), entry.bytes+r.end-pos
	case r.id == checkpointRecord:
		s.checkpoints = append(s.checkpoints, r)
	case r.id != metadataRecord:
		s.strays++
		if s.strays == 1 {
			s.strayFrom = pos
		}
	}
	return r.end, true
}

// checkpointsFrom follows the chain of checkpoints, which may run either way,
// to find those that lie beyond the place where the scan had to stop.
func (c *Chunk) checkpointsFrom(limit int) []record {
	var found []record
	seen := map[int]bool{}
	for r, ok := c.record(c.checkpoint); ok && r.id == checkpointRecord && !seen[r.start]; {
		seen[r.start] = true
		if r.start >= limit {
			found = append(found, r)
		}
		delta, _ := varint(c.data[:r.end], skipVarints(c.data[:r.end], r.payload, 2))
		r, ok = c.record(int64(r.start) + int64(delta))
	}
	slices.SortFunc(found, func(a, b record) int { return a.start - b.start })
	// Records that overlap are false, and would have their bytes decoded many times.
	return slices.DeleteFunc(found, func(r record) bool {
		overlaps := r.start < limit
		limit = max(limit, r.end)
		return overlaps
	})
}
