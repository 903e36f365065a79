package jfrwrite

// The tags that start a string.
const (
	TagNull = iota
	TagEmpty
	TagPooled
	TagUTF8
	TagUTF16
	TagLatin1
)

// AppendVarint appends an integer: seven bits a byte, and all eight in the ninth.
func AppendVarint(out []byte, n uint64) []byte {
	for i := 0; i < 8 && n >= 0x80; i++ {
		out, n = append(out, byte(n)|0x80), n>>7
	}
	return append(out, byte(n))
}

// appendPadded appends an integer stretched to width bytes, which must hold it.
func appendPadded(out []byte, n uint64, width int) []byte {
	for range width - 1 {
		out, n = append(out, byte(n)|0x80), n>>7
	}
	return append(out, byte(n))
}

// AppendString appends text as UTF-8.
func AppendString(out []byte, text string) []byte {
	if text == "" {
		return append(out, TagEmpty)
	}
	return append(AppendVarint(append(out, TagUTF8), uint64(len(text))), text...)
}
