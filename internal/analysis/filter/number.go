package filter

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A scale is a factor times a power of ten.
type scale struct {
	factor uint64
	power  int
}

var (
	timeScales = map[string]scale{
		"ns": {1, 0}, "us": {1, 3}, "µs": {1, 3}, "μs": {1, 3}, "ms": {1, 6}, "s": {1, 9}, "sec": {1, 9}, "second": {1, 9}, "seconds": {1, 9},
		"m": {60, 9}, "min": {60, 9}, "minute": {60, 9}, "minutes": {60, 9}, "h": {3600, 9}, "hour": {3600, 9}, "hours": {3600, 9}, "d": {86400, 9},
	}
	// As on the JVM's command line, a kilobyte is 1024 bytes.
	sizeScales = map[string]scale{
		"": {1, 0}, "b": {1, 0}, "byte": {1, 0}, "bytes": {1, 0},
		"k": {1 << 10, 0}, "kb": {1 << 10, 0}, "kib": {1 << 10, 0}, "m": {1 << 20, 0}, "mb": {1 << 20, 0}, "mib": {1 << 20, 0},
		"g": {1 << 30, 0}, "gb": {1 << 30, 0}, "gib": {1 << 30, 0}, "t": {1 << 40, 0}, "tb": {1 << 40, 0}, "tib": {1 << 40, 0},
	}
	fractionScales = map[string]scale{"": {1, 0}, "%": {1, -2}}
	hertzScales    = map[string]scale{"": {1, 0}, "hz": {1, 0}, "khz": {1, 3}, "mhz": {1, 6}, "ghz": {1, 9}}
	plainScales    = map[string]scale{"": {1, 0}}
)

func scalesOf(unit protocol.Unit) (scales map[string]scale, expected string) {
	switch unit {
	case protocol.Duration:
		return timeScales, "a length of time, such as 20ms"
	case protocol.Instant:
		return timeScales, `a time since the start, such as 90s or 1:30, or a time with its zone, such as 14:03:22 UTC+01:00 or "2025-01-31T14:00:00Z"`
	case protocol.Bytes, protocol.BytesPerSecond:
		return sizeScales, "a size, such as 512 or 4MB"
	case protocol.Fraction:
		return fractionScales, "a share, such as 50% or 0.5"
	case protocol.Hertz:
		return hertzScales, "a frequency, such as 2GHz"
	default:
		return plainScales, "a number with no unit"
	}
}

func isUnit(word string) bool {
	word = strings.TrimSuffix(strings.ToLower(word), "/s")
	return timeScales[word].factor+sizeScales[word].factor+fractionScales[word].factor+hertzScales[word].factor > 0
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func startsNumber(word string) bool {
	return lengthWhile(strings.TrimLeft(word, "+-−."), isDigit) > 0
}

// A number is a literal in a field's base unit. It compares exactly with 64-bit integers.
type number struct {
	negative bool
	whole    uint64 // of the magnitude
	more     bool   // the magnitude is above whole: it has a fraction, or needs more than 64 bits
	float    float64
}

func numberOf(n int64) number {
	if n < 0 {
		return number{negative: true, whole: -uint64(n), float: float64(n)}
	}
	return number{whole: uint64(n), float: float64(n)}
}

// parseNumber reads text as a value of the given unit. Instants count from the recording's start.
func parseNumber(text string, unit protocol.Unit, recording *protocol.Recording) (n number, ok bool) {
	if unit == protocol.Instant || unit == protocol.Duration {
		if nanos, ok := parseTime(text, unit, recording); ok {
			return numberOf(nanos), true
		}
	}
	text = strings.ToLower(strings.Replace(strings.TrimFunc(text, protocol.IsBlank), "−", "-", 1))
	if text == "forever" && unit == protocol.Duration {
		return numberOf(math.MaxInt64), true
	}
	text, n.negative = strings.CutPrefix(text, "-")
	if !n.negative {
		text = strings.TrimPrefix(text, "+")
	}
	if hex, isHex := strings.CutPrefix(text, "0x"); isHex && unit != protocol.Duration && unit != protocol.Instant {
		whole, err := strconv.ParseUint(hex, 16, 64)
		n.whole, n.float = whole, float64(whole)
		ok = err == nil
	} else if text == "inf" {
		n.whole, n.more, n.float, ok = math.MaxUint64, true, math.Inf(1), true
	} else {
		ok = n.parseDecimal(text, unit)
	}
	n.negative = n.negative && (n.whole > 0 || n.more)
	if n.negative {
		n.float = -n.float
	}
	return n, ok
}

func (n *number) parseDecimal(text string, unit protocol.Unit) bool {
	length := lengthWhile(text, func(r rune) bool { return isDigit(r) || r == '.' || r == ',' || r == '_' })
	whole, fraction, _ := strings.Cut(strings.ReplaceAll(text[:length], "_", ""), ".")
	// "1,500" is fifteen hundred; "1,5" and "0,500" are refused, not guessed at.
	groups := strings.Split(whole, ",")
	for _, group := range groups[1:] {
		if len(group) != 3 || strings.TrimLeft(groups[0], "0") == "" {
			return false
		}
	}
	digits, power, suffix := strings.Join(groups, "")+fraction, -len(fraction), text[length:]
	if digits == "" || lengthWhile(digits, isDigit) < len(digits) {
		return false
	}
	if rest, ok := strings.CutPrefix(suffix, "e"); ok {
		length = lengthWhile(rest, func(r rune) bool { return isDigit(r) || r == '-' || r == '+' })
		exponent, err := strconv.ParseInt(rest[:length], 10, 10)
		if err != nil {
			return false
		}
		power, suffix = power+int(exponent), rest[length:]
	}
	suffix = strings.TrimFunc(suffix, protocol.IsBlank)
	if unit == protocol.BytesPerSecond {
		suffix = strings.TrimSuffix(suffix, "/s")
	}
	scales, _ := scalesOf(unit)
	s, known := scales[suffix]
	if !known {
		return suffix == "" && strings.Trim(digits, "0") == "" // zero needs no unit
	}
	n.set(multiply(digits, s.factor), power+s.power)
	return true
}

// multiply works on decimal digits, so that nothing is rounded.
func multiply(digits string, factor uint64) string {
	product, carry := []byte(digits), uint64(0)
	for i, digit := range slices.Backward(product) {
		carry += uint64(digit-'0') * factor
		product[i], carry = '0'+byte(carry%10), carry/10
	}
	return strconv.FormatUint(carry, 10) + string(product)
}

func (n *number) set(digits string, power int) {
	n.float, _ = strconv.ParseFloat(digits+"e"+strconv.Itoa(power), 64)
	digits += strings.Repeat("0", max(power, 0))
	point := max(len(digits)+min(power, 0), 0)
	whole, err := strconv.ParseUint("0"+digits[:point], 10, 64)
	n.whole, n.more = whole, err != nil || strings.Trim(digits[point:], "0") != ""
}

// compare returns the sign of a field's value minus n.
func (n *number) compare(kind protocol.Kind, value int64) int {
	if kind == protocol.Float {
		switch f := math.Float64frombits(uint64(value)); {
		case f < n.float:
			return -1
		case f > n.float:
			return 1
		}
		return 0
	}
	negative, magnitude, sign := kind == protocol.Int && value < 0, uint64(value), 1
	if negative {
		magnitude, sign = -magnitude, -1
	}
	switch difference, below := bits.Sub64(magnitude, n.whole, 0); {
	case negative != n.negative:
		return sign
	case below != 0 || difference == 0 && n.more:
		return -sign
	case difference == 0:
		return 0
	default:
		return sign
	}
}
