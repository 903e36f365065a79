package secret

import (
	"cmp"
	"strings"
)

// A mark is [Masked] followed by a number that cannot be seen, written in variation
// selectors. The page gets marks in the place of secrets. Wherever a view puts one, even cut
// short or on a canvas, it shows as dots, and its number leads back to the secret.
const (
	markDigits = 8
	zeroDigit  = '\ufe00'
	digitBits  = 3
	digitSize  = len(string(zeroDigit))
)

// Mark returns the mark with a number.
func Mark(number int) string {
	mark := []rune(Masked)
	for i := range markDigits {
		mark = append(mark, zeroDigit+rune(number>>(i*digitBits)&(1<<digitBits-1)))
	}
	return string(mark)
}

// CutMark cuts a text around its first mark.
func CutMark(text string) (before string, number int, after string, found bool) {
	for from := 0; ; {
		i := strings.Index(text[from:], Masked+string(zeroDigit)[:digitSize-1])
		if i < 0 {
			return text, 0, "", false
		}
		digits := from + i + len(Masked)
		end := min(len(text), digits+markDigits*digitSize)
		count := 0
		number = 0
		for _, digit := range text[digits:end] {
			if digit >= zeroDigit && digit < zeroDigit+1<<digitBits {
				number |= int(digit-zeroDigit) << (count * digitBits)
				count++
			}
		}
		if count == markDigits {
			return text[:from+i], number, text[end:], true
		}
		from = digits
	}
}

// ReplaceMarks returns a text with each mark replaced by the secret that reveal gives
// for it. Where that is empty, [Masked] stays, without a number.
func ReplaceMarks(text string, reveal func(number int) string) string {
	var out strings.Builder
	for {
		before, number, after, found := CutMark(text)
		if !found && out.Len() == 0 {
			return text
		}
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString(cmp.Or(reveal(number), Masked))
		text = after
	}
}
