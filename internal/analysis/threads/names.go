package threads

import (
	"cmp"
	"strings"
)

// compareNames ignores case, and puts "worker-2" before "worker-10".
func compareNames(a, b string) int {
	for a != "" && b != "" {
		x, y := leadingDigits(a), leadingDigits(b)
		order := cmp.Or(x-y, strings.Compare(a[:x], b[:y]))
		if x == 0 || y == 0 {
			x, y, order = 1, 1, int(lower(a[0]))-int(lower(b[0]))
		}
		if order != 0 {
			return order
		}
		a, b = a[x:], b[y:]
	}
	return len(a) - len(b)
}

func leadingDigits(s string) (n int) {
	for n < len(s) && s[n] >= '0' && s[n] <= '9' {
		n++
	}
	return n
}

func lower(c byte) byte {
	if c >= 'A' && c <= 'Z' {
		return c - 'A' + 'a'
	}
	return c
}

// commonName keeps the numbers that two names of one pool share, and puts "*" for those that differ.
// Either may have a "*" already. It returns "" if the names differ in more than numbers.
func commonName(a, b string) string {
	var common strings.Builder
	for a != "" && b != "" {
		x, y := leadingNumber(a), leadingNumber(b)
		switch {
		case x > 0 && y > 0 && a[:x] == b[:y]:
			common.WriteString(a[:x])
		case x > 0 && y > 0:
			common.WriteByte('*')
		case x == 0 && y == 0 && a[0] == b[0]:
			common.WriteByte(a[0])
			x, y = 1, 1
		default:
			return ""
		}
		a, b = a[x:], b[y:]
	}
	if a != b {
		return ""
	}
	return common.String()
}

func leadingNumber(s string) int {
	if s[0] == '*' {
		return 1
	}
	return leadingDigits(s)
}
