package parser

import (
	"fmt"
	"slices"
)

const (
	// eagerOffsets is how many events of a type the first scan keeps the places
	// of. A type with more is indexed by a second scan, if anybody asks for it.
	eagerOffsets = 1 << 15
	// scanBatch makes the scan return now and then: a browser optimises a wasm
	// function only between calls.
	scanBatch = 64 << 10
)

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
	count, bytes int
	offsets      []uint32
}

type scanner struct {
	*Chunk
	checkpoints       []record
	strays, strayFrom int
}

// scan counts the events, and returns the checkpoints in the order of the file.
func (c *Chunk) scan() []record {
	c.index = make([]typeIndex, len(c.meta.types))
	s := scanner{Chunk: c}
	pos := headerSize
	for ok := true; ok && pos < len(c.data); {
		if pos = s.scanCommon(pos, min(pos+scanBatch, len(c.data)-3)); pos < len(c.data) {
			pos, ok = s.scanAny(pos)
		}
	}
	c.readable = pos
	if s.strays > 0 {
		c.lose(s.strayFrom, 0, fmt.Sprintf("%d records of undeclared types were skipped", s.strays))
	}
	for _, t := range c.meta.events {
		if n := c.index[t.index].count; n > 0 && t.broken {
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
func (s *scanner) scanCommon(pos, limit int) int {
	data, dense, index := s.data, s.meta.dense, s.index
	for pos < limit {
		size, id := int(data[pos]), int(data[pos+1])
		if id >= 0x80 {
			if data[pos+2] >= 0x80 {
				break
			}
			id = id&0x7f | int(data[pos+2])<<7
		}
		if uint(size-3) >= 0x80-3 || size > len(data)-pos || id >= len(dense) || dense[id] == 0 {
			break
		}
		entry := &index[dense[id]-1]
		if entry.count < eagerOffsets {
			if entry.count >= cap(entry.offsets) {
				break
			}
			entry.offsets = entry.offsets[:entry.count+1]
			entry.offsets[entry.count] = uint32(pos)
		}
		entry.count++
		entry.bytes += size
		pos += size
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
		entry := &s.index[t.index]
		if entry.count < eagerOffsets {
			entry.offsets = append(entry.offsets, uint32(pos))
		}
		entry.count++
		entry.bytes += r.end - pos
	case r.id == checkpointRecord:
		s.checkpoints = append(s.checkpoints, r)
	case r.id != metadataRecord:
		if s.strays++; s.strays == 1 {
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
		if seen[r.start] = true; r.start >= limit {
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

// offsetsOf returns the places of all events of a type.
func (c *Chunk) offsetsOf(t *Type) []uint32 {
	entry := &c.index[t.index]
	if entry.count <= eagerOffsets {
		return entry.offsets
	}
	c.indexing.Lock()
	defer c.indexing.Unlock()
	if len(entry.offsets) < entry.count {
		offsets := append(make([]uint32, 0, entry.count), entry.offsets...)
		last, _ := c.record(int64(offsets[len(offsets)-1]))
		for pos := last.end; pos < c.readable; {
			offsets, pos = appendOffsets(offsets, c.data, pos, min(pos+scanBatch, c.readable), uint64(t.ID))
		}
		entry.offsets = offsets
	}
	return entry.offsets
}

// appendOffsets walks records whose sizes the first scan has checked.
func appendOffsets(offsets []uint32, data []byte, pos, limit int, want uint64) ([]uint32, int) {
	for pos < limit {
		size, id := uint64(data[pos]), uint64(data[pos+1])
		if size|id >= 0x80 {
			var next int
			size, next = varint(data, pos)
			id, _ = varint(data, next)
		}
		if id == want {
			offsets = append(offsets, uint32(pos))
		}
		pos += int(size)
	}
	return offsets, pos
}
