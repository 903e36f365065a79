package query

import (
	"cmp"
	"math"
	"math/bits"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Compare orders values: missing ones first, then booleans, numbers by size, and text.
func Compare(a, b protocol.Value) int {
	switch {
	case a.Kind != b.Kind && (!a.IsNumber() || !b.IsNumber()):
		return cmp.Compare(a.Kind, b.Kind)
	case a.Kind != b.Kind || a.Kind == protocol.Float:
		return cmp.Compare(a.Float(), b.Float())
	case a.Kind == protocol.Int:
		return cmp.Compare(int64(a.Bits), int64(b.Bits))
	case a.Kind == protocol.Text:
		return strings.Compare(a.Text, b.Text)
	default:
		return cmp.Compare(a.Bits, b.Bits)
	}
}

// Order is Compare for the rows of a table: missing values come last in either direction.
func Order(a, b protocol.Value, ascending bool) int {
	if ascending && a.Kind != protocol.Missing && b.Kind != protocol.Missing {
		return Compare(a, b)
	}
	return Compare(b, a)
}

// A total adds integers exactly, in 128 bits.
type total struct {
	low, high uint64
	float     float64
	hasFloat  bool
}

func (t *total) add(v protocol.Value) {
	var carry uint64
	switch v.Kind {
	case protocol.Int:
		t.low, carry = bits.Add64(t.low, v.Bits, 0)
		t.high += carry - v.Bits>>63
	case protocol.Uint:
		t.low, carry = bits.Add64(t.low, v.Bits, 0)
		t.high += carry
	case protocol.Float:
		t.float, t.hasFloat = t.float+v.Float(), true
	}
}

// value is an integer whenever 64 bits can hold it.
func (t *total) value() protocol.Value {
	whole := protocol.FloatValue(math.Ldexp(float64(int64(t.high)), 64) + float64(t.low))
	if int64(t.high) == int64(t.low)>>63 {
		whole = protocol.IntValue(int64(t.low))
	} else if t.high == 0 {
		whole = protocol.UintValue(t.low)
	}
	if t.hasFloat {
		return protocol.FloatValue(whole.Float() + t.float)
	}
	return whole
}

// A reading is a value at a moment.
type reading struct {
	value protocol.Value
	at    protocol.Nanos
}

// A stat gathers what one measure needs of one group's values.
type stat struct {
	n           int64
	sum         total
	first, last reading // last also holds a minimum or maximum
	values      *quantiles
	distinct    map[protocol.Value]struct{}
}

func (s *stat) add(m *measure, v protocol.Value, at protocol.Nanos) {
	switch m.Op {
	case protocol.OpCount:
		if m.Path == "" {
			s.n += v.Int() // how many events the row stands for
			return
		}
	case protocol.OpSum, protocol.OpMean:
		if !v.IsNumber() {
			return
		}
		s.sum.add(v)
	case protocol.OpMin:
		if s.n == 0 || Compare(v, s.last.value) < 0 {
			s.last.value = v
		}
	case protocol.OpMax:
		if s.n == 0 || Compare(v, s.last.value) > 0 {
			s.last.value = v
		}
	case protocol.OpPercentile:
		if !v.IsNumber() {
			return
		} else if s.values == nil {
			s.values = &quantiles{kind: v.Kind}
		}
		s.values.add(v, m.budget)
	case protocol.OpDistinct:
		if s.distinct == nil {
			s.distinct = map[protocol.Value]struct{}{}
		}
		s.distinct[v] = struct{}{}
	case protocol.OpFirst, protocol.OpLast, protocol.OpDifference:
		if s.n == 0 || at < s.first.at {
			s.first = reading{v, at}
		}
		if s.n == 0 || at >= s.last.at {
			s.last = reading{v, at}
		}
	}
	s.n++
}

// result works out a measure over a stretch of time of the given length.
func (s *stat) result(m *measure, length protocol.Nanos) (v protocol.Value) {
	switch {
	case m.Op == protocol.OpCount:
		v = protocol.IntValue(s.n)
	case m.Op == protocol.OpDistinct:
		v = protocol.IntValue(int64(len(s.distinct)))
	case s.n == 0, m.Op == protocol.OpDifference && s.first.at == s.last.at:
	case m.Op == protocol.OpSum:
		v = s.sum.value()
	case m.Op == protocol.OpMean:
		v = protocol.FloatValue(s.sum.value().Float() / float64(s.n))
	case m.Op == protocol.OpPercentile:
		v = s.values.percentile(m.Percentile, m.budget)
	case m.Op == protocol.OpFirst:
		v = s.first.value
	case m.Op == protocol.OpDifference:
		v, length = minus(s.last.value, s.first.value), s.last.at-s.first.at
	default:
		v = s.last.value
	}
	if !m.PerSecond {
		return v
	} else if length <= 0 {
		return protocol.Value{}
	} else if m.column.Unit == protocol.Fraction { // time per time
		return protocol.FloatValue(v.Float() / float64(length))
	}
	return protocol.FloatValue(v.Float() * 1e9 / float64(length))
}

func minus(a, b protocol.Value) protocol.Value {
	if a.Kind == b.Kind && (a.Kind == protocol.Int || a.Kind == protocol.Uint) {
		if difference := int64(a.Bits - b.Bits); cmp.Compare(difference, 0) == Compare(a, b) {
			return protocol.IntValue(difference)
		}
	}
	return protocol.FloatValue(a.Float() - b.Float())
}
