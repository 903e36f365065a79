// Package jsonstring quotes text for the exports that stream their rows, which encoding/json
// cannot do. It spells a string as "jfr print --json" does, so that the two can be compared.
package jsonstring

import "unicode/utf16"

// Append appends text as a JSON string, in ASCII and spelled as the JDK's jfr
// tool spells it. With the slash escaped, it cannot end a script element.
func Append(out []byte, text string) []byte {
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\' || r == '/':
			out = append(out, '\\', byte(r))
		case r >= ' ' && r <= 0x7f:
			out = append(out, byte(r))
		case r >= '\b' && r <= '\r' && r != '\v':
			out = append(out, '\\', "btn fr"[r-'\b'])
		case r > 0xffff:
			high, low := utf16.EncodeRune(r)
			out = appendEscape(appendEscape(out, high), low)
		default:
			out = appendEscape(out, r)
		}
	}
	return append(out, '"')
}

func appendEscape(out []byte, unit rune) []byte {
	const hex = "0123456789abcdef"
	return append(out, '\\', 'u', hex[unit>>12&15], hex[unit>>8&15], hex[unit>>4&15], hex[unit&15])
}
