package parser

import (
	"bytes"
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

// pieces are bytes that follow each other.
type pieces [][]byte

func (p pieces) size() (size int) {
	for _, piece := range p {
		size += len(piece)
	}
	return size
}

// A pieceWriter gathers bytes that may grow large, and never copies them to make room.
type pieceWriter struct {
	done      pieces
	open      []byte // the last piece, with room for more
	allocated int
}

// add appends a number, and then a value. A long value that equals recorded is not copied.
func (w *pieceWriter) add(number uint64, value, recorded []byte) {
	const smallest, largest, worthSharing = 256, 1 << 20, 192
	shares := len(value) >= worthSharing && bytes.Equal(value, recorded)
	if shares {
		value = nil
	}
	if size := varintSize(number) + len(value); cap(w.open)-len(w.open) < size {
		w.done = w.pieces()
		w.open = make([]byte, 0, max(size, min(max(w.allocated, smallest), largest)))
		w.allocated += cap(w.open)
	}
	w.open = append(appendVarint(w.open, number), value...)
	if shares {
		w.done, w.open = append(w.done, w.open, recorded), w.open[len(w.open):]
	}
}

func (w *pieceWriter) pieces() pieces { return append(w.done, w.open) }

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
