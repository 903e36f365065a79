package parser

import (
	"encoding/binary"
	"math/bits"
)

const (
	paddedSize         = 5
	checkpointOverhead = 2*paddedSize + 5
)

// finishChunk fills in a header's size, and the places of its two records.
func finishChunk(out []byte, checkpoint, metadata int) []byte {
	binary.BigEndian.PutUint64(out[8:], uint64(len(out)))
	binary.BigEndian.PutUint64(out[16:], uint64(checkpoint))
	binary.BigEndian.PutUint64(out[24:], uint64(metadata))
	out[64] = 0
	return out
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
