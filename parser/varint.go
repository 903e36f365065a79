package parser

import (
	"encoding/binary"
	"math/bits"
)

// The functions that walk bytes take a position and return the next one. They
// return bad when the bytes run out, and return it again when they are given
// it, so a caller checks once, after its last read. It lies past any chunk, and fits an int of 32 bits.
const bad = MaxChunkSize + MaxChunkSize/2

const continuationBits = 0x8080808080808080

// varint reads a JFR integer: seven bits a byte, and all eight of the ninth.
func varint(data []byte, pos int) (value uint64, next int) {
	for shift := uint(0); uint(pos) < uint(len(data)); shift += 7 {
		b := uint64(data[pos])
		pos++
		if b < 0x80 || shift == 56 {
			return value | b<<(shift&63), pos
		}
		value |= (b & 0x7f) << (shift & 63)
	}
	return 0, bad
}

// readVarints fills out. It reads each integer as one word, with no loop over
// its bytes: in wasm, a jump backwards costs as much as a dozen operations. Short
// integers have branches of their own, which a processor predicts and runs past.
// data should reach past the last integer where it can, or the end is read slowly.
func readVarints(data []byte, pos int, out []int64) int {
	for i := range out {
		if pos <= len(data)-8 {
			word := binary.LittleEndian.Uint64(data[pos : pos+8])
			if word&0x80 == 0 {
				out[i] = int64(word & 0x7f)
				pos++
				continue
			}
			if word&0x8000 == 0 {
				out[i] = int64(word&0x7f | word&0x7f00>>1)
				pos += 2
				continue
			}
			if ends := ^word & continuationBits; ends != 0 {
				out[i] = int64(joinVarint(word, ends))
				pos += bits.TrailingZeros64(ends)>>3 + 1
				continue
			}
		}
		var value uint64
		value, pos = varint(data, pos)
		out[i] = int64(value)
	}
	return pos
}

// joinVarint returns the integer that a word starts with. ends has the high bit of each byte that ends one.
func joinVarint(word, ends uint64) uint64 {
	word &= ends ^ (ends - 1)
	word = word&0x007f007f007f007f | word&0x7f007f007f007f00>>1
	word = word&0x00003fff00003fff | word&0x3fff00003fff0000>>2
	return word&0x000000000fffffff | word&0x0fffffff00000000>>4
}

// count reads a number of items that take at least a byte each.
func count(data []byte, pos int) (n, next int) {
	claimed, pos := varint(data, pos)
	if pos == bad || claimed > uint64(len(data)-pos) {
		return 0, bad
	}
	return int(claimed), pos
}

func skipBytes(data []byte, pos, n int) int {
	if n > len(data)-pos {
		return bad
	}
	return pos + n
}

// skipVarints steps over n integers. Stack traces are most of a large file and
// are nothing but integers, so it counts their last bytes a word at a time.
func skipVarints(data []byte, pos, n int) int {
	for n > 0 {
		if pos+8 <= len(data) && n >= 8 {
			// A word without a last byte is the start of a nine-byte integer.
			if ends := ^binary.LittleEndian.Uint64(data[pos:]) & continuationBits; ends != 0 {
				n -= bits.OnesCount64(ends)
				pos += 8 - bits.LeadingZeros64(ends)>>3
				continue
			}
		}
		_, pos = varint(data, pos)
		if pos == bad {
			return bad
		}
		n--
	}
	return pos
}
