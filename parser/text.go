package parser

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// A string starts with a tag that gives its encoding.
const (
	tagNull = iota
	tagEmpty
	tagPooled
	tagUTF8
	tagUTF16
	tagLatin1
)

func skipString(data []byte, pos int) int {
	if pos >= len(data) {
		return bad
	}
	switch data[pos] {
	case tagNull, tagEmpty:
		return pos + 1
	case tagPooled:
		return skipVarints(data, pos+1, 1)
	case tagUTF8, tagLatin1:
		n, pos := count(data, pos+1)
		return pos + n
	case tagUTF16:
		n, pos := count(data, pos+1)
		return skipVarints(data, pos, n)
	default:
		return bad
	}
}

// appendString appends the inline string at pos, as valid UTF-8.
func appendString(out, data []byte, pos int) []byte {
	if pos >= len(data) || data[pos] < tagUTF8 {
		return out
	}
	tag := data[pos]
	n, pos := count(data, pos+1)
	if pos == bad {
		return out
	}
	// Every encoding spells ASCII alike, and nearly all text is ASCII.
	if tag <= tagLatin1 && isASCII(data[pos:pos+n]) {
		return append(out, data[pos:pos+n]...)
	}
	switch tag {
	case tagUTF8:
		return appendModifiedUTF8(out, data[pos:pos+n])
	case tagUTF16:
		return appendUTF16(out, data, pos, n)
	case tagLatin1:
		for _, b := range data[pos : pos+n] {
			out = utf8.AppendRune(out, rune(b))
		}
	}
	return out
}

func isASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, b := range text {
		all |= uint64(b)
	}
	return all&continuationBits == 0
}

func appendUTF16(out, data []byte, pos, n int) []byte {
	for ; n > 0 && pos != bad; n-- {
		var unit uint64
		unit, pos = varint(data, pos)
		r := rune(uint16(unit))
		if utf16.IsSurrogate(r) && n > 1 {
			low, next := varint(data, pos)
			if pair := utf16.DecodeRune(r, rune(uint16(low))); pair != utf8.RuneError {
				r, pos, n = pair, next, n-1
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return out
}

// appendModifiedUTF8 accepts both UTF-8 and the JVM's variant, which spells NUL
// in two bytes and a supplementary character as two three-byte surrogates.
func appendModifiedUTF8(out, text []byte) []byte {
	if utf8.Valid(text) {
		return append(out, text...)
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if high := surrogateAt(text); high != 0 {
			r, size = utf16.DecodeRune(high, surrogateAt(text[3:])), 6
			if r == utf8.RuneError {
				size = 3
			}
		} else if len(text) > 1 && text[0] == 0xc0 && text[1] == 0x80 {
			r, size = 0, 2
		}
		out, text = utf8.AppendRune(out, r), text[size:]
	}
	return out
}

func surrogateAt(text []byte) rune {
	if len(text) < 3 || text[0] != 0xed || text[1]&0xe0 != 0xa0 || text[2]&0xc0 != 0x80 {
		return 0
	}
	return 0xd000 | rune(text[1]&0x3f)<<6 | rune(text[2]&0x3f)
}
