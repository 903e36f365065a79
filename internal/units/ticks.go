package units

import (
	"math"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Tick is a round value on an axis.
type Tick struct {
	Value float64
	Label string
}

// Axis returns round ticks from zero up to the first that is at least top, with
// at most the given number of intervals.
func Axis(top float64, unit protocol.Unit, intervals int) []Tick {
	if !(top > 0) || math.IsInf(top, 0) {
		top = 1
	}
	if unit == protocol.Duration && top >= float64(minute) && top < math.MaxInt64/4 {
		return longAxis(protocol.Nanos(top), intervals)
	}
	chosen, tail := step{0.01, "%"}, ""
	if unit != protocol.Fraction {
		var steps []step
		steps, tail = stepsOf(unit)
		chosen = steps[0]
		for _, next := range steps {
			if top >= next.size {
				chosen = next
			}
		}
	}
	least := top / chosen.size / float64(max(intervals, 1))
	if chosen.size == 1 && tail == "" && unit != protocol.Plain {
		least = max(least, 1) // there is no half of a byte or an event
	}
	gap := roundUp(least)
	var ticks []Tick
	for i := 0.0; len(ticks) == 0 || ticks[len(ticks)-1].Value < top*(1-1e-9); i++ {
		label := decimals(i*gap, max(0, int(math.Ceil(-math.Log10(gap)-1e-9))))
		if strings.Contains(label, ".") {
			label = strings.TrimSuffix(strings.TrimRight(label, "0"), ".")
		}
		ticks = append(ticks, Tick{i * gap * chosen.size, group(label) + chosen.suffix + tail})
	}
	ticks[0].Label = "0"
	return ticks
}

// longAxis has ticks that are round on a clock, as there is no tenth of a minute.
func longAxis(top protocol.Nanos, intervals int) []Tick {
	gap := timeGap((top-1)/int64(max(intervals, 1)) + 1)
	ticks := []Tick{{0, "0"}}
	for at := gap; at < top+gap; at += gap {
		label := inTwoUnits(float64(at))
		if gap < minute {
			label = Count(at/second) + " s"
		}
		ticks = append(ticks, Tick{float64(at), label})
	}
	return ticks
}

// roundUp returns the least of 1, 2 and 5 times a power of ten that is at least n.
func roundUp(n float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(n))))
	for _, factor := range [...]float64{1, 2, 5} {
		if factor*power >= n*(1-1e-9) {
			return factor * power
		}
	}
	return 10 * power
}

// A TimeTick is a round moment on a time axis.
type TimeTick struct {
	At    protocol.Nanos
	Label string
}

var clockGaps = []protocol.Nanos{
	10 * second, 15 * second, 30 * second, minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
	hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day,
}

func timeGap(least protocol.Nanos) protocol.Nanos {
	if least <= 5*second {
		return protocol.Nanos(math.Round(roundUp(float64(max(least, 1)))))
	}
	for _, gap := range clockGaps {
		if gap >= least {
			return gap
		}
	}
	return protocol.Nanos(min(roundUp(float64(least)/float64(day)), 1e5)) * day
}

// Ticks returns the moments in r, ends included, that are round on this clock.
// They part r into at most about the given number of intervals.
func (c Clock) Ticks(r protocol.Range, intervals int) []TimeTick {
	if r.Length() <= 0 {
		return nil
	}
	gap := timeGap((r.Length()-1)/int64(max(intervals, 1)) + 1)
	phase := r.From % gap
	if c.Mode != SinceStart {
		phase += c.Start%gap + c.offset()%gap
	}
	var ticks []TimeTick
	for at := r.From + (gap-phase%gap)%gap; at <= r.To && at >= r.From; at += gap {
		ticks = append(ticks, TimeTick{at, c.tickLabel(at, gap, max(r.To, -r.From))})
	}
	return ticks
}

func (c Clock) tickLabel(at, gap, reach protocol.Nanos) string {
	switch {
	case c.Mode == SinceStart && gap >= hour && at == 0:
		return "0"
	case c.Mode == SinceStart && gap >= hour && max(at, -at) < day:
		return Count(at/hour) + " h"
	case c.Mode == SinceStart && gap >= hour:
		return inTwoUnits(float64(at))
	case c.Mode != SinceStart && gap >= day:
		return c.wall(at).Format("Jan 2")
	case c.Mode != SinceStart && (gap >= 6*hour || gap >= minute && c.Length >= day):
		return c.wall(at).Format("Jan 2 15:04")
	default:
		return c.moment(at, digitsFor(gap), reach)
	}
}
