// Package legacy converts a chunk of format 0.9, which Oracle JDK 7 and 8 write,
// into a modern chunk with the modern names, so that the parser knows one layout.
//
// A 0.9 chunk is a 16-byte header and then records of fixed-width big-endian
// values. The last record is the metadata, and the header says where it starts.
package legacy

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/jfrwrite"
)

const (
	headerSize       = 16
	recordHeaderSize = 8

	metadataRecord   = 0
	checkpointRecord = 1
	lossRecord       = 2

	maxDepth = 16
)

var errTooIntricate = errors.New("its event types are nested or repeated beyond any real use")

// Damage is a part of the chunk that could not be converted.
type Damage struct {
	Offset, Size int
	Reason       string
}

type converter struct {
	meta      metadata
	out       *jfrwrite.Chunk
	events    map[int32]*event
	pools     map[int32]*pool
	poolOrder []*pool
	inner     map[*structure]*jfrwrite.Type
	thread    *jfrwrite.Type
	loss      *jfrwrite.Type
	lost      uint64
	scratch   []byte
	// budget ties the work to the input's size. Empty structures take no bytes,
	// so a few of them inside one another could otherwise take for ever.
	budget int
}

func (c *converter) spend(work int) bool {
	c.budget -= work
	return c.budget >= 0
}

// Convert returns the modern form of a chunk, and what had to be left out.
func Convert(chunk []byte) ([]byte, []Damage, error) {
	header := cursor{data: chunk}
	_, end := header.int64(), header.int64()
	if end < headerSize || end > int64(len(chunk)) {
		return nil, nil, ErrNoMetadata
	}
	meta, err := readMetadata(chunk[end:])
	if err != nil {
		return nil, nil, err
	}
	c := &converter{
		meta: meta, out: jfrwrite.New(), budget: 4*len(chunk) + 1<<18,
		events: map[int32]*event{}, pools: map[int32]*pool{}, inner: map[*structure]*jfrwrite.Type{},
	}
	c.out.Start, c.out.Duration, c.out.StartTicks, c.out.TicksPerSecond = meta.Start, meta.Duration, meta.StartTicks, meta.TicksPerSecond
	c.out.Region = []string{"locale", meta.locale, "gmtOffset", strconv.Itoa(int(meta.offsetMillis))}
	c.declare()
	damage := c.convertRecords(chunk[:end])
	if c.budget < 0 {
		return nil, nil, errTooIntricate
	}
	return c.out.Bytes(), damage, nil
}

func (c *converter) convertRecords(data []byte) (damage []Damage) {
	report := func(spoiled tally, reason string) {
		if spoiled.count > 0 {
			damage = append(damage, Damage{Offset: spoiled.first, Reason: fmt.Sprintf(reason, spoiled.count)})
		}
	}
	// Constants come after the events that use them.
	checkpoints, end := eachRecord(data, func(kind int32, in *cursor) bool { return kind != checkpointRecord || c.readCheckpoint(in) })
	report(checkpoints, "%d tables of constants are damaged, so some names, threads or stacks are unknown")
	c.writePools()
	events, _ := eachRecord(data, func(kind int32, in *cursor) bool {
		switch kind {
		case metadataRecord, checkpointRecord:
			return true
		case lossRecord:
			return c.writeLoss(in)
		default:
			e := c.events[kind]
			return e != nil && c.writeEvent(e, in)
		}
	})
	report(events, "%d events that are damaged or of undeclared types were skipped")
	if end < len(data) {
		reason := fmt.Sprintf("a record has an impossible size, so the last %d bytes of the chunk are lost", len(data)-end)
		damage = append(damage, Damage{Offset: end, Size: len(data) - end, Reason: reason})
	}
	return damage
}

// A tally counts the records that could not be read.
type tally struct{ count, first int }

// eachRecord returns the records that read refused, and where the last whole record ends.
func eachRecord(data []byte, read func(kind int32, payload *cursor) bool) (refused tally, end int) {
	in := &cursor{}
	for end = headerSize; end < len(data); {
		*in = cursor{data: data[end:]}
		size, kind := int(in.int32()), in.int32()
		in.data = in.bytes(size - recordHeaderSize)
		if in.failed {
			break
		}
		if !read(kind, in) {
			refused.count++
			if refused.count == 1 {
				refused.first = end
			}
		}
		end += size
	}
	return refused, end
}
