// Package units is the one home of number, size, duration and time formatting.
//
// A short form has three significant digits and a unit ("1.24 GiB"). An exact
// form loses nothing ("1,331,439,862 B"), and is for hovering and copying.
package units

import (
	"math"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Missing stands for a value that was not recorded.
const Missing = "–"

const forever = "forever"

// A step is one of the sizes that a unit is written in, such as KiB.
type step struct {
	size   float64
	suffix string
}

var (
	byteSteps     = []step{{1, " B"}, {1 << 10, " KiB"}, {1 << 20, " MiB"}, {1 << 30, " GiB"}, {1 << 40, " TiB"}, {1 << 50, " PiB"}, {1 << 60, " EiB"}}
	bitSteps      = []step{{1, " bit"}, {1e3, " kbit"}, {1e6, " Mbit"}, {1e9, " Gbit"}, {1e12, " Tbit"}}
	hertzSteps    = []step{{1, " Hz"}, {1e3, " kHz"}, {1e6, " MHz"}, {1e9, " GHz"}}
	countSteps    = []step{{1, ""}, {1e3, "k"}, {1e6, "M"}, {1e9, "G"}, {1e12, "T"}}
	durationSteps = []step{{1, " ns"}, {1e3, " µs"}, {1e6, " ms"}, {1e9, " s"}, {60e9, " min"}, {3600e9, " h"}, {86400e9, " d"}}
)

// stepsOf returns the steps of a unit, and what follows the step's suffix.
func stepsOf(unit protocol.Unit) (steps []step, tail string) {
	switch unit {
	case protocol.Bytes:
		return byteSteps, ""
	case protocol.BytesPerSecond:
		return byteSteps, "/s"
	case protocol.Bits:
		return bitSteps, ""
	case protocol.BitsPerSecond:
		return bitSteps, "/s"
	case protocol.Hertz:
		return hertzSteps, ""
	case protocol.Duration, protocol.Instant:
		return durationSteps, ""
	case protocol.PerSecond:
		return countSteps, "/s"
	default:
		return countSteps, ""
	}
}

// Count writes an integer in full: "25,435".
func Count(n int64) string { return group(strconv.FormatInt(n, 10)) }

// Plural writes a count with its noun: "1 event", "1,284 samples", "2 classes".
func Plural(n int64, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s") || strings.HasSuffix(noun, "ch"):
		noun += "es"
	case len(noun) > 1 && noun[len(noun)-1] == 'y' && strings.IndexByte("aeou", noun[len(noun)-2]) < 0:
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Bytes writes a size: "1.24 GiB".
func Bytes(n int64) string { return Number(float64(n), protocol.Bytes) }

// Duration writes a span of time: "38.5 ms".
func Duration(d protocol.Nanos) string { return Number(float64(d), protocol.Duration) }

// Percent writes a fraction: "38.5%". Only all is "100%", and only none is "0%".
func Percent(fraction float64) string {
	switch percent := fraction * 100; {
	case math.IsNaN(percent) || math.IsInf(percent, 0):
		return Missing
	case percent == 0:
		return "0%"
	case percent > 0 && percent < 0.005:
		return "<0.01%"
	case math.Abs(percent) < 0.995:
		return decimals(percent, 2) + "%"
	case percent >= 99.95 && percent < 100-1e-9:
		return ">99.9%"
	default:
		return significant(percent) + "%"
	}
}

// Plus marks a written number as a rise. One that is too small for digits has no direction worth a sign.
func Plus(number string) string {
	if strings.HasPrefix(number, "<") {
		return "≈0"
	}
	return "+" + number
}

// Share writes part as a percentage of whole, and is missing if whole is zero.
func Share(part, whole int64) string { return Percent(float64(part) / float64(whole)) }

// Number writes the short form of a number in its base unit. NaN is missing.
// An instant is written as the time since the start; a [Clock] has other ways.
func Number(n float64, unit protocol.Unit) string {
	switch {
	case math.IsNaN(n):
		return Missing
	case unit == protocol.Duration && n >= math.MaxInt64:
		return forever
	case math.IsInf(n, 0):
		return strings.TrimPrefix(strconv.FormatFloat(n, 'f', 0, 64), "+") + "inity"
	case unit == protocol.Fraction:
		return Percent(n)
	case unit == protocol.Instant:
		return Clock{}.Time(int64(n))
	case unit == protocol.Address:
		return address(uint64(n))
	case unit == protocol.Plain:
		return shortest(n)
	case unit == protocol.Count && n == math.Trunc(n):
		return group(decimals(n, 0))
	case unit == protocol.Count:
		return significant(n)
	case unit == protocol.Duration && n == 0:
		return "0 s"
	case unit == protocol.Duration && math.Abs(n) >= longDuration:
		return inTwoUnits(n)
	case unit == protocol.Duration && math.Abs(n) >= float64(minute):
		return significant(n/1e9) + " s"
	}
	steps, tail := stepsOf(unit)
	chosen := 0
	for chosen+1 < len(steps) && rounded(math.Abs(n)/steps[chosen].size) >= steps[chosen+1].size/steps[chosen].size {
		chosen++
	}
	scaled := n / steps[chosen].size
	if chosen == 0 && scaled == math.Trunc(scaled) {
		return group(decimals(scaled, 0)) + steps[0].suffix + tail
	}
	return significant(scaled) + steps[chosen].suffix + tail
}

// longDuration rounds to two minutes. Below it, seconds are easier to read and to compare.
const longDuration = 119.5e9

// inTwoUnits writes a long time as people say it: "2 min 31 s", "3 h", "2 d 4 h".
func inTwoUnits(nanos float64) string {
	if nanos < 0 {
		return "-" + inTwoUnits(-nanos)
	}
	steps := durationSteps[len(durationSteps)-4:] // from seconds on
	for len(steps) > 2 && math.Round(nanos/steps[0].size)*steps[0].size >= steps[2].size {
		steps = steps[1:]
	}
	small, large := steps[0], steps[1]
	count, perLarge := int64(math.Round(nanos/small.size)), int64(large.size/small.size)
	text := Count(count/perLarge) + large.suffix
	if rest := count % perLarge; rest > 0 {
		text += " " + Count(rest) + small.suffix
	}
	return text
}

// Format writes the short form of a value, with instants since the start.
func Format(v protocol.Value, unit protocol.Unit) string { return Clock{}.Format(v, unit) }

// Exact writes a value in full, with instants since the start.
func Exact(v protocol.Value, unit protocol.Unit) string { return Clock{}.Exact(v, unit) }

// Format writes the short form of a value.
func (c Clock) Format(v protocol.Value, unit protocol.Unit) string {
	switch {
	case !v.IsNumber():
		return raw(v)
	case unit == protocol.Instant:
		return c.Time(v.Int())
	case unit == protocol.Plain || unit == protocol.Address || unit == protocol.Count && v.Kind != protocol.Float:
		return c.Exact(v, unit)
	default:
		return Number(v.Float(), unit)
	}
}

// Exact writes a value in full.
func (c Clock) Exact(v protocol.Value, unit protocol.Unit) string {
	switch {
	case !v.IsNumber() || unit == protocol.Plain:
		return raw(v)
	case unit == protocol.Address:
		return address(uint64(v.Int()))
	case unit == protocol.Instant:
		return c.ExactTime(v.Int())
	case unit == protocol.Duration && v == protocol.IntValue(math.MaxInt64):
		return forever
	case unit == protocol.Fraction:
		// Fractions are recorded as 32-bit floats: more digits would be noise.
		return strconv.FormatFloat(v.Float()*100, 'f', -1, 32) + "%"
	}
	steps, tail := stepsOf(unit)
	return group(raw(v)) + steps[0].suffix + tail
}

func raw(v protocol.Value) string {
	switch v.Kind {
	case protocol.Bool:
		return strconv.FormatBool(v.Bits != 0)
	case protocol.Int:
		return strconv.FormatInt(v.Int(), 10)
	case protocol.Uint:
		return strconv.FormatUint(v.Bits, 10)
	case protocol.Float:
		return shortest(v.Float())
	case protocol.Text:
		return v.Text
	default:
		return Missing
	}
}

func address(n uint64) string { return "0x" + strconv.FormatUint(n, 16) }

// shortest writes the fewest digits that identify n, as a 32-bit float if it is one.
func shortest(n float64) string {
	format, bits := byte('f'), 64
	if size := math.Abs(n); size >= 1e21 || size < 1e-7 && size > 0 {
		format = 'g'
	}
	if float64(float32(n)) == n && (n != math.Trunc(n) || format == 'g') {
		bits = 32
	}
	return strconv.FormatFloat(n, format, -1, bits)
}

// decimals gives no sign to a number that rounds to zero.
func decimals(n float64, places int) string {
	text := strconv.FormatFloat(n, 'f', places, 64)
	if strings.Trim(text, "-.0") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// places returns how many decimals give n three significant digits.
func places(n float64) int {
	count := 0
	for size := math.Abs(n); size < 99.95 && size > 0 && count < 9; size *= 10 {
		count++
	}
	return count
}

func rounded(n float64) float64 {
	scale := math.Pow10(places(n))
	return math.Round(n*scale) / scale
}

func significant(n float64) string { return group(decimals(n, places(n))) }

// group puts commas into the whole part of a decimal number.
func group(number string) string {
	start := len(number) - len(strings.TrimPrefix(number, "-"))
	end := start
	for end < len(number) && number[end] >= '0' && number[end] <= '9' {
		end++
	}
	for at := end - 3; at > start; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}
