package protocol

import "math"

// A Unit says what a number measures. Numbers are always in the base unit.
type Unit uint8

// The units.
const (
	Plain Unit = iota // an id, a name, or a number with no known meaning
	Count             // events, samples or things
	Bytes
	Bits
	Duration // nanoseconds; math.MaxInt64 is "forever"
	Instant  // nanoseconds from the recording's start
	Fraction // 1 is 100 %
	Hertz
	PerSecond // a count per second
	BytesPerSecond
	BitsPerSecond
	Address // shown in hexadecimal
)

// A Kind says how a Value is stored.
type Kind uint8

// The kinds.
const (
	Missing Kind = iota
	Bool
	Int
	Uint
	Float
	Text
)

// A Value is one cell. It is comparable, and keeps 64-bit integers exact. The
// zero Value is missing.
type Value struct {
	Kind Kind
	Bits uint64
	Text string
}

// IntValue returns a signed integer.
func IntValue(n int64) Value { return Value{Kind: Int, Bits: uint64(n)} }

// UintValue returns an unsigned integer.
func UintValue(n uint64) Value { return Value{Kind: Uint, Bits: n} }

// FloatValue returns a floating-point number; NaN is missing.
func FloatValue(f float64) Value {
	if math.IsNaN(f) {
		return Value{}
	}
	return Value{Kind: Float, Bits: math.Float64bits(f)}
}

// TextValue returns a string.
func TextValue(s string) Value { return Value{Kind: Text, Text: s} }

// BoolValue returns a truth value.
func BoolValue(b bool) Value {
	if b {
		return Value{Kind: Bool, Bits: 1}
	}
	return Value{Kind: Bool}
}

// IsNumber reports whether v is an integer or a floating-point number.
func (v Value) IsNumber() bool { return v.Kind == Int || v.Kind == Uint || v.Kind == Float }

// Int returns a number as an integer, and zero for anything else.
func (v Value) Int() int64 {
	if v.Kind == Float {
		return int64(math.Round(math.Float64frombits(v.Bits)))
	}
	return int64(v.Bits)
}

// Float returns a number as a float64, and NaN for anything else.
func (v Value) Float() float64 {
	switch v.Kind {
	case Int:
		return float64(int64(v.Bits))
	case Uint:
		return float64(v.Bits)
	case Float:
		return math.Float64frombits(v.Bits)
	default:
		return math.NaN()
	}
}

// A Column heads a column of values.
type Column struct {
	Name  string // as a filter expression or an export spells it
	Label string
	Unit  Unit
}

var baseUnits = map[Unit]string{
	Bytes: "bytes", Bits: "bits", Duration: "ns", Fraction: "of 1", Hertz: "Hz", PerSecond: "per s", BytesPerSecond: "bytes/s", BitsPerSecond: "bits/s",
}

// RawHeading is the label for a column of bare numbers, as a spreadsheet wants them: "Time (ns)".
func (c Column) RawHeading() string {
	if unit := baseUnits[c.Unit]; unit != "" {
		return c.Label + " (" + unit + ")"
	}
	return c.Label
}
