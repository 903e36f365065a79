package parser

import (
	"encoding/binary"
	"slices"
	"time"
)

// An Edit says how [Chunk.Rewrite] changes a chunk. The zero Edit changes nothing.
type Edit struct {
	// Keep chooses the events.
	Keep func(Event) bool
	// Text returns what is to stand for a string in a field of an event or of a
	// constant. It is asked about each field that leads to a shared string, so a
	// symbol can stay a class's name and still be removed as a module's location.
	Text func(owner *Type, field *Field, text string) string
	// From and To, if not zero, narrow the time that the header says the chunk covers.
	From, To time.Time
	// Note is for [Chunk.Note] of the copy.
	Note string
}

// noteKey is "jfrscope" in ASCII. No producer's keys come near it.
const noteKey = 0x6a667273636f7065

// Note returns the [Edit.Note] that the chunk was written with, or "". It is
// stored as a string constant that nothing refers to, so other readers pass it by.
func (c *Chunk) Note() string {
	pool := c.Pool(c.meta.strings)
	return pool.At(pool.Find(noteKey)).Text()
}

// Rewrite returns a finished chunk with the events that edit keeps and the
// constants that they lead to. Apart from the metadata, which is copied, nothing
// else is carried over: no replaced string, unused constant, undecodable event,
// or byte after an event's last field.
func (c *Chunk) Rewrite(edit Edit) []byte { return slices.Concat(c.RewriteInPieces(edit)...) }

// RewriteInPieces returns the bytes of [Chunk.Rewrite] in pieces, to be written one after the other. Some are parts
// of c itself, so it needs far less memory, and none may be changed.
func (c *Chunk) RewriteInPieces(edit Edit) [][]byte {
	r := rewriter{Chunk: c, edit: edit, copies: make([]poolCopy, len(c.meta.types)), edited: map[sharedText]uint64{}}
	var events pieceWriter
	var payload []byte
	for event := range c.Events() {
		if edit.Keep != nil && !edit.Keep(event) || !event.Valid() {
			continue
		}
		payload, _ = r.copyValue(appendVarint(payload[:0], uint64(event.typ.ID)), event.typ, c.data[:event.end], int(event.pos))
		size := len(payload) + varintSize(uint64(len(payload)+varintSize(uint64(len(payload)))))
		events.add(uint64(size), payload, c.data[max(int(event.end)-len(payload), 0):event.end])
		if len(r.reached) >= mostReached {
			payload = r.copyReached(payload)
		}
	}
	r.copyReached(payload)
	if edit.Note != "" && c.meta.strings != nil {
		r.copies[c.meta.strings.index].add(noteKey, r.appendText(nil, c.meta.strings, edit.Note), nil)
	}
	head := slices.Concat(c.data[:headerSize], c.metaRecord)
	all := slices.Concat(pieces{head}, events.pieces(), r.checkpoint())
	finishHeader(head, all.size(), len(head)+events.pieces().size(), headerSize)
	c.narrowHeader(head, edit.From, edit.To)
	return all
}

type rewriter struct {
	*Chunk
	edit    Edit
	copies  []poolCopy // by Type.index
	reached []reachedConstant
	edited  map[sharedText]uint64 // the key to write
	text    []byte
}

// mostReached bounds the constants that wait to be copied: a chunk can have millions.
const mostReached = 1 << 14

// copyReached copies the constants that wait, and those that they lead to. It returns buf for use again.
func (r *rewriter) copyReached(buf []byte) []byte {
	for len(r.reached) > 0 {
		next := r.reached[len(r.reached)-1]
		r.reached = r.reached[:len(r.reached)-1]
		buf, _ = r.copyValue(buf[:0], next.typ, r.data[:next.end], int(next.start))
		r.copies[next.typ.index].add(next.key, buf, r.data[next.start:next.end])
	}
	return buf
}

// A poolCopy is a pool of the new chunk.
type poolCopy struct {
	encoded pieceWriter
	count   int
	reached []bool // by entry of the old pool
	// keptFor has, by entry, the first field that was found to leave its text as it is. It spares most entries a place in edited.
	keptFor []*Field
	added   map[uint64]string        // replacements, by key
	recent  []*[recentKeys]copiedKey // by pooled field, for a flat type
}

const recentKeys = 64

type reachedConstant struct {
	constant
	typ *Type
}

type sharedText struct {
	field *Field
	pool  *Type
	key   uint64
}

func (p *poolCopy) add(key uint64, value, recorded []byte) {
	p.encoded.add(key, value, recorded)
	p.count++
}

// copyValue copies a value that is known to be whole.
func (r *rewriter) copyValue(out []byte, t *Type, data []byte, pos int) ([]byte, int) {
	if t.primitive != composite {
		if t.primitive == javaString && data[pos] == tagPooled {
			key, _ := varint(data, pos+1)
			r.reach(r.meta.strings, key)
		}
		end := skip(t.plan, data, pos)
		return append(out, data[pos:end]...), end
	}
	if t.flat && !t.wraps {
		return r.copyFlat(out, t, data, pos, 1)
	}
	for _, field := range t.Fields {
		if field.varint && !field.Pooled {
			_, end := varint(data, pos)
			out, pos = append(out, data[pos:end]...), end
			continue
		}
		n := 1
		if field.Array {
			n, pos = count(data, pos)
			out = appendVarint(out, uint64(n))
			if !field.Pooled && len(field.Type.plan) == 0 {
				continue // items that take no bytes
			}
			if !field.Pooled && field.Type.flat && !field.Type.wraps {
				out, pos = r.copyFlat(out, field.Type, data, pos, n)
				continue
			}
		}
		// The string in a symbol was edited, or not, as the field that led to it.
		edits := r.edit.Text != nil && !t.standsForString() && field.Type.standsForString()
		for ; n > 0; n-- {
			switch {
			case edits:
				out, pos = r.copyText(out, field, data, pos)
			case field.Pooled:
				var key uint64
				key, pos = varint(data, pos)
				r.reach(field.Type, key)
				out = appendVarint(out, key)
			default:
				out, pos = r.copyValue(out, field.Type, data, pos)
			}
		}
	}
	return out, pos
}

// A copiedKey is a key that a field has had, and the key that was written for it.
type copiedKey struct {
	old, written uint64
	isSet        bool
}

// copyFlat copies n structs whose fields are all integers or keys, as frames and most events are. Their keys mostly repeat.
func (r *rewriter) copyFlat(out []byte, t *Type, data []byte, pos, n int) ([]byte, int) {
	copied := &r.copies[t.index]
	if copied.recent == nil {
		copied.recent = make([]*[recentKeys]copiedKey, len(t.Fields))
		for i, field := range t.Fields {
			if field.Pooled {
				copied.recent[i] = new([recentKeys]copiedKey)
			}
		}
	}
	unchanged := pos // the bytes from here on are still to be appended
	for ; n > 0; n-- {
		for i, field := range t.Fields {
			key, next := varint(data, pos)
			if field.Pooled {
				recent := &copied.recent[i][(key^key>>16)%recentKeys]
				if !recent.isSet || recent.old != key {
					*recent = copiedKey{old: key, written: r.copyKey(field, key, data, pos), isSet: true}
				}
				if recent.written != key {
					out, unchanged = appendVarint(append(out, data[unchanged:pos]...), recent.written), next
				}
			}
			pos = next
		}
	}
	return append(out, data[unchanged:pos]...), pos
}

// copyKey returns the key to write for the one at pos.
func (r *rewriter) copyKey(field *Field, key uint64, data []byte, pos int) uint64 {
	if r.edit.Text == nil || !field.Type.standsForString() {
		r.reach(field.Type, key)
		return key
	}
	var buf [9]byte
	encoded, _ := r.copyText(buf[:0], field, data, pos)
	key, _ = varint(encoded, 0)
	return key
}

func (t *Type) standsForString() bool {
	return t.primitive == javaString || t.wraps && t.Fields[0].Kind() == String
}

func (r *rewriter) reach(t *Type, key uint64) {
	pool := r.Pool(t)
	index := pool.Find(int64(key))
	if index < 0 {
		return
	}
	copied := &r.copies[t.index]
	if copied.reached == nil {
		copied.reached = make([]bool, pool.Len())
	}
	if !copied.reached[index] {
		copied.reached[index] = true
		r.reached = append(r.reached, reachedConstant{pool.entries[index], t})
	}
}

func (r *rewriter) checkpoint() pieces {
	all, pools := pieces{beginCheckpoint(nil)}, 0
	for i, copied := range r.copies {
		if copied.count > 0 {
			all = append(all, appendVarint(appendVarint(nil, uint64(r.meta.types[i].ID)), uint64(copied.count)))
			all = append(all, copied.encoded.pieces()...)
			pools++
		}
	}
	endCheckpoint(all[0], all.size(), pools)
	return all
}

func (c *Chunk) narrowHeader(out []byte, from, to time.Time) {
	start, end := c.Start, c.Start.Add(c.Duration)
	if !to.IsZero() && to.Before(end) {
		end = to
	}
	if from.After(start) && from.Before(end) {
		// The start moves by whole ticks, so that the events keep their times.
		ticks := int64(float64(from.Sub(start)) * c.clock.ticksPerNano)
		start = start.Add(time.Duration(c.clock.span(ticks)))
		binary.BigEndian.PutUint64(out[32:], uint64(start.UnixNano()))
		binary.BigEndian.PutUint64(out[48:], uint64(c.StartTicks+ticks))
	}
	binary.BigEndian.PutUint64(out[40:], uint64(max(0, end.Sub(start))))
}
