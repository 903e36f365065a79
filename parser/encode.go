package parser

import (
	"encoding/binary"
	"math/bits"
)

const (
	paddedSize         = 5
	checkpointOverhead = 2*paddedSize + 5
)

// finishHeader fills in a chunk's size, and the places of its two records.
func finishHeader(header []byte, size, checkpoint, metadata int) {
	binary.BigEndian.PutUint64(header[8:], uint64(size))
	binary.BigEndian.PutUint64(header[16:], uint64(checkpoint))
	binary.BigEndian.PutUint64(header[24:], uint64(metadata))
	header[64] = 0
}

func beginCheckpoint(out []byte) []byte {
	out = append(out, make([]byte, checkpointOverhead)...)
	out[len(out)-checkpointOverhead+paddedSize] = checkpointRecord
	return out
}

// endCheckpoint fills in what beginCheckpoint left open at the start of head.
func endCheckpoint(head []byte, size, pools int) {
	putPadded(head, size)
	putPadded(head[checkpointOverhead-paddedSize:], pools)
}

// pieces holds bytes that may grow large, and never copies them to make room.
type pieces [][]byte

// add appends a number, and then a value.
func (p *pieces) add(number uint64, value []byte) {
	const smallest, largest = 256, 1 << 20
	size, last := varintSize(number)+len(value), len(*p)-1
	if last < 0 || cap((*p)[last])-len((*p)[last]) < size {
		*p = append(*p, make([]byte, 0, max(size, min(smallest<<min(len(*p), 16), largest))))
		last++
	}
	(*p)[last] = append(appendVarint((*p)[last], number), value...)
}

func (p pieces) size() (size int) {
	for _, piece := range p {
		size += len(piece)
	}
	return size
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
