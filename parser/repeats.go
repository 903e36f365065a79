package parser

import (
	"encoding/binary"
	"math/bits"
)

// RepeatWidth is how many fields a [RepeatDecoder] can decode.
const RepeatWidth = 8

// A RepeatDecoder is [EventList.Ints] for a flood of small events that differ in little but their
// first field, the time, as those of allocations do. It remembers what the rest of an event's bytes decode to.
type RepeatDecoder struct {
	events EventList
	width  int
	quick  bool
	known  [1 << 10]repeat
}

type repeat struct {
	low, high uint64 // the bytes after the first field
	size      int    // how many those are, or zero
	fields    [RepeatWidth]int64
}

// NewRepeatDecoder returns a decoder of the first width fields, which are at most RepeatWidth.
func (l EventList) NewRepeatDecoder(width int) *RepeatDecoder {
	d := &RepeatDecoder{events: l, width: min(width, RepeatWidth)}
	if l.Len() > 0 && len(l.typ.Fields) > 0 && d.width > 0 {
		first := l.typ.Fields[0]
		d.quick = first.varint && !first.Pooled && first.Type.primitive == javaLong
	}
	return d
}

// Decode fills a row for each event from number first on, and returns how many it filled.
// It stops early at an event that does not hold all the fields.
func (d *RepeatDecoder) Decode(first int, out [][RepeatWidth]int64) (rows int) {
	out = out[:max(min(len(out), d.events.Len()-first), 0)]
	for rows < len(out) {
		if d.quick {
			rows += d.decodeKnown(d.events.offsets[first+rows:], out[rows:])
		}
		if rows == len(out) || !d.events.At(first+rows).Ints(out[rows][:d.width]) {
			break
		}
		if d.quick {
			d.remember(d.events.offsets[first+rows], &out[rows])
		}
		rows++
	}
	return rows
}

// longestRepeat is the head, the first field and the rest of an event that can be remembered.
const longestRepeat = 3 + 8 + 16

// split parts a short event into its first field and the bytes after it. The size of those is zero for any other event.
func split(event *[longestRepeat]byte) (first, low, high uint64, size int) {
	start := 2 + int(event[1]>>7)
	word := binary.LittleEndian.Uint64(event[start:])
	ends := ^word & continuationBits
	rest := start + bits.TrailingZeros64(ends|1<<63)>>3 + 1
	size = int(event[0]) - rest
	if ends == 0 || event[start-1] >= 0x80 || uint(size-1) >= 16 {
		return 0, 0, 0, 0
	}
	low = binary.LittleEndian.Uint64(event[rest:]) & repeatMasks[size][0]
	high = binary.LittleEndian.Uint64(event[rest+8:]) & repeatMasks[size][1]
	return joinVarint(word, ends), low, high, size
}

// repeatMasks keep so many bytes of two words.
var repeatMasks = func() (masks [17][2]uint64) {
	for size := range masks {
		masks[size] = [2]uint64{1<<(8*size) - 1, 1<<(8*max(size-8, 0)) - 1}
	}
	return masks
}()

func (d *RepeatDecoder) placeOf(low, high uint64) *repeat {
	return &d.known[(low+high*31)*0x9e3779b97f4a7c15>>54]
}

// decodeKnown stops at the first event whose like it has not seen.
func (d *RepeatDecoder) decodeKnown(offsets []uint32, out [][RepeatWidth]int64) int {
	data := d.events.chunk.data
	for i := range out {
		if int(offsets[i])+longestRepeat > len(data) {
			return i
		}
		first, low, high, size := split((*[longestRepeat]byte)(data[offsets[i]:]))
		known := d.placeOf(low, high)
		if size == 0 || known.size != size || known.low != low || known.high != high {
			return i
		}
		out[i] = known.fields
		out[i][0] = int64(first)
	}
	return len(out)
}

func (d *RepeatDecoder) remember(offset uint32, fields *[RepeatWidth]int64) {
	if event := d.events.chunk.data[offset:]; len(event) >= longestRepeat {
		_, low, high, size := split((*[longestRepeat]byte)(event))
		*d.placeOf(low, high) = repeat{low: low, high: high, size: size, fields: *fields}
	}
}
