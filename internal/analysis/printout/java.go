package printout

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/jfrscope/jfrscope/parser"
)

// Numbers and times as Java spells them, for readers of the JDK's JSON.
const (
	javaForever    = "PT2562047788015215H30M7.999999999S"
	javaNoDuration = "PT-2562047788015215H-30M-8S"
	javaNoTime     = "-999999999-01-01T00:00+18:00"
)

func floatBits(v parser.Value) int {
	if v.Type().Name == "float" {
		return 32
	}
	return 64
}

// appendJavaFloat writes a finite number as "0.1", "12.0" or "1.0E21".
func appendJavaFloat(out []byte, f float64, bits int) []byte {
	if size := math.Abs(f); size == 0 || size >= 1e-3 && size < 1e7 {
		start := len(out)
		out = strconv.AppendFloat(out, f, 'f', -1, bits)
		if bytes.IndexByte(out[start:], '.') < 0 {
			out = append(out, ".0"...)
		}
		return out
	}
	var room [32]byte
	text := strconv.AppendFloat(room[:0], f, 'E', -1, bits)
	if bytes.IndexByte(text, '.') < 0 {
		text = strconv.AppendFloat(room[:0], f, 'E', 1, bits)
	}
	digits, exponent, _ := bytes.Cut(text, []byte("E"))
	power, _ := strconv.Atoi(string(exponent))
	return strconv.AppendInt(append(append(out, digits...), 'E'), int64(power), 10)
}

// appendJavaDuration writes "PT1H2M3.5S". It works from the stored number,
// because Java's spans reach further than 64 bits of nanoseconds.
func appendJavaDuration(out []byte, chunk *parser.Chunk, stored int64, unit parser.Unit) []byte {
	switch stored {
	case math.MaxInt64:
		return append(out, javaForever...)
	case math.MinInt64:
		return append(out, javaNoDuration...)
	}
	perSecond := int64(1e9)
	if unit == parser.SpanTicks {
		stored = chunk.Nanos(stored, unit)
	} else {
		perSecond /= chunk.Nanos(1, unit)
	}
	sign := ""
	if stored < 0 {
		sign, stored = "-", -stored
	}
	seconds, nanos := stored/perSecond, stored%perSecond*(1e9/perSecond)
	out = append(out, "PT"...)
	if hours := seconds / 3600; hours > 0 {
		out = append(strconv.AppendInt(append(out, sign...), hours, 10), 'H')
	}
	if minutes := seconds / 60 % 60; minutes > 0 {
		out = append(strconv.AppendInt(append(out, sign...), minutes, 10), 'M')
	}
	if stored != 0 && seconds%60 == 0 && nanos == 0 {
		return out
	}
	out = strconv.AppendInt(append(out, sign...), seconds%60, 10)
	if nanos != 0 {
		out = bytes.TrimRight(appendFraction(out, nanos), "0")
	}
	return append(out, 'S')
}

// appendFraction writes a point and nine digits.
func appendFraction(out []byte, nanos int64) []byte {
	point := len(out)
	out = strconv.AppendInt(out, 1e9+nanos, 10)
	out[point] = '.'
	return out
}

// appendJavaTime writes "2025-01-01T09:30:00.250+01:00", without the parts at its end that are zero.
func appendJavaTime(out []byte, v parser.Value, zone *time.Location) []byte {
	moment, ok := v.Time()
	if !ok {
		return append(out, javaNoTime...)
	}
	moment = moment.In(zone)
	if moment.Year() > 9999 {
		out = append(out, '+')
	}
	out = moment.AppendFormat(out, "2006-01-02T15:04")
	if moment.Second() != 0 || moment.Nanosecond() != 0 {
		out = moment.AppendFormat(out, ":05")
	}
	if moment.Nanosecond() != 0 {
		out = appendFraction(out, int64(moment.Nanosecond()))
		for range 2 {
			out = bytes.TrimSuffix(out, []byte("000"))
		}
	}
	return moment.AppendFormat(out, "Z07:00")
}
