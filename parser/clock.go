package parser

import (
	"math"
	"time"
)

// clock turns a chunk's ticks into nanoseconds.
type clock struct {
	startNanos, startTicks int64
	ticksPerNano           float64
}

func newClock(h *Header) clock {
	return clock{startNanos: h.Start.UnixNano(), startTicks: h.StartTicks, ticksPerNano: float64(h.TicksPerSecond) / 1e9}
}

func (c *clock) span(ticks int64) int64 {
	if c.ticksPerNano == 1 {
		return ticks
	}
	const limit = 1 << 62 // a float out of range converts to a different integer on each processor
	return int64(min(max(float64(ticks)/c.ticksPerNano, -limit), limit))
}

var nanosPerUnit = [...]int64{
	TimestampMillis: 1e6, TimestampNanos: 1, SpanNanos: 1, SpanMicros: 1e3, SpanMillis: 1e6, SpanSeconds: 1e9,
}

// Nanos converts a stored integer by the chunk's own clock: a timestamp to Unix
// nanoseconds, and a span to nanoseconds. It returns numbers of other units as
// they are, and so too math.MinInt64 (no value) and math.MaxInt64 (for ever).
// A result out of range stops one short of those two.
func (c *Chunk) Nanos(stored int64, unit Unit) int64 {
	switch {
	case stored == math.MinInt64 || stored == math.MaxInt64 || unit == NoUnit || unit > SpanSeconds:
		return stored
	case unit == TimestampTicks:
		return c.clock.startNanos + c.clock.span(stored-c.clock.startTicks)
	case unit == SpanTicks:
		return c.clock.span(stored)
	}
	scale := nanosPerUnit[unit]
	switch {
	case stored > math.MaxInt64/scale:
		return math.MaxInt64 - 1
	case stored < math.MinInt64/scale:
		return math.MinInt64 + 1
	default:
		return stored * scale
	}
}

// Time returns a timestamp. It reports false for a missing value, and for a
// field that is no timestamp.
func (v Value) Time() (time.Time, bool) {
	switch {
	case v.Kind() != Int || v.IsMissing() || !v.field.Unit.IsTimestamp():
		return time.Time{}, false
	case v.field.Unit == TimestampMillis:
		return time.UnixMilli(v.Int()), true
	default:
		return time.Unix(0, v.chunk.Nanos(v.Int(), v.field.Unit)), true
	}
}

// Duration returns a time span; "for ever" is the largest Duration. It reports
// false for a missing value, and for a field that is no time span.
func (v Value) Duration() (time.Duration, bool) {
	if v.Kind() != Int || v.IsMissing() || !v.field.Unit.IsSpan() {
		return 0, false
	}
	return time.Duration(v.chunk.Nanos(v.Int(), v.field.Unit)), true
}
