package parser

import (
	"iter"
	"slices"
	"time"
)

// A Chunk is a part of a recording that stands alone, with its own types,
// constants and clock. It is safe for concurrent use.
//
// Methods that take a *Type accept nil, and treat a type of another chunk as
// one without events or constants.
type Chunk struct {
	Header

	data       []byte
	readable   int // where the last whole record ends
	clock      clock
	meta       *metadata
	metaRecord []byte
	index      []*typeIndex // by Type.index; nil for a type without events
	pools      []*Pool      // by Type.index
	damage     []Damage
}

func (c *Chunk) lose(offset, size int, reason string) {
	if len(c.damage) < maxDamage {
		c.damage = append(c.damage, Damage{Offset: int64(offset), Size: int64(size), Reason: reason})
	}
}

func (c *Chunk) owns(t *Type) bool {
	return t != nil && uint(t.index) < uint(len(c.meta.types)) && c.meta.types[t.index] == t
}

// Damage lists what could not be read. Events are checked only when they are
// decoded: see [Event.Valid].
func (c *Chunk) Damage() []Damage { return c.damage }

// UTCOffset returns the time zone of the machine that made the recording.
func (c *Chunk) UTCOffset() time.Duration { return c.meta.utcOffset }

// EventTypes returns the declared event types. Most have no events.
func (c *Chunk) EventTypes() []*Type { return c.meta.events }

// Type finds a type by its recorded or its modern name, or returns nil.
func (c *Chunk) Type(name string) *Type { return c.meta.byName[name] }

// Count returns how many events of a type the chunk has, and their size in bytes.
func (c *Chunk) Count(t *Type) (events, bytes int) {
	if !c.owns(t) || c.index[t.index] == nil {
		return 0, 0
	}
	return len(c.index[t.index].offsets), c.index[t.index].bytes
}

// Pool returns the constants of a type.
func (c *Chunk) Pool(t *Type) *Pool {
	if !c.owns(t) {
		return nil
	}
	return c.pools[t.index]
}

// Events walks all events in the order of the file, which is not that of time.
func (c *Chunk) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		data := c.data[:c.readable]
		for pos := headerSize; pos < len(data); {
			size, next := varint(data, pos)
			id, payload := varint(data, next)
			pos += int(size)
			if t := c.meta.eventType(id); t != nil && !yield(Event{chunk: c, typ: t, pos: uint32(payload), end: uint32(pos)}) {
				return
			}
		}
	}
}

// EventsOf returns the events of one type, in the order of the file.
func (c *Chunk) EventsOf(t *Type) EventList {
	if !c.owns(t) {
		return EventList{}
	}
	list := EventList{chunk: c, typ: t}
	if c.index[t.index] != nil {
		list.offsets = c.index[t.index].offsets
	}
	return list
}

// An EventList is the events of one type in one chunk.
type EventList struct {
	chunk   *Chunk
	typ     *Type
	offsets []uint32
}

// Len returns the number of events.
func (l EventList) Len() int { return len(l.offsets) }

// At returns an event. It panics unless 0 <= i < Len().
func (l EventList) At(i int) Event {
	data, start := l.chunk.data, int(l.offsets[i])
	size, pos := varint(data, start)
	_, pos = varint(data, pos)
	return Event{chunk: l.chunk, typ: l.typ, pos: uint32(pos), end: uint32(start + int(size))}
}

// Ints is [Event.Ints] for many events at once, from number first on. It fills
// as many rows of width numbers as out and the list have, and returns how many.
// It stops early at an event that does not hold all those fields.
func (l EventList) Ints(first, width int, out []int64) (rows int) {
	if width <= 0 || first < 0 || first >= len(l.offsets) {
		return 0
	}
	offsets := l.offsets[first:min(len(l.offsets), first+len(out)/width)]
	if width > len(l.typ.Fields) || slices.ContainsFunc(l.typ.Fields[:width], func(f *Field) bool { return !f.varint }) {
		for rows < len(offsets) && l.At(first+rows).Ints(out[rows*width:][:width]) {
			rows++
		}
		return rows
	}
	data, shortHead := l.chunk.data, 1+varintSize(uint64(l.typ.ID))
	for ; rows < len(offsets); rows++ {
		start := int(offsets[rows])
		pos, end := start+shortHead, start+int(data[start])
		if data[start] >= 0x80 || data[pos-1] >= 0x80 { // a long or padded size or id
			event := l.At(first + rows)
			pos, end = int(event.pos), int(event.end)
		}
		if readVarints(data, pos, out[rows*width:][:width]) > end {
			break
		}
	}
	for i, field := range l.typ.Fields[:width] {
		for ; i < rows*width && !field.Pooled && field.Type.primitive != javaLong; i += width {
			out[i] = field.Type.primitive.extend(uint64(out[i]), field.Unsigned)
		}
	}
	return rows
}

// All walks the events.
func (l EventList) All() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for i := range l.offsets {
			if !yield(l.At(i)) {
				return
			}
		}
	}
}

// Size returns how many bytes an event takes in the file. It panics unless 0 <= i < Len().
func (l EventList) Size(i int) int { return int(l.At(i).end - l.offsets[i]) }
