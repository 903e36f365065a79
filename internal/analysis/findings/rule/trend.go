package rule

import (
	"cmp"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Reading is a quantity at a moment.
type Reading struct {
	At    protocol.Nanos
	Value int64
}

// Readings returns a field of the events of one of the JDK's types that match a filter, in the order of time.
func (p *Probe) Readings(event, where, path string) (readings []Reading) {
	p.declare(Ask{Events: JDK(event), Where: where, GroupBy: By(path)})
	field := filter.NewPath(p.Rec, path)
	p.Keep(query.ScanWhere(p.Ctx, p.Rec, store.Scope{Selection: p.AllThreads().Selection, Types: JDK(event)}, where, func(b *store.Batch) error {
		reader, err := field.Bind(b)
		for _, row := range b.Rows {
			if value := reader.At(row); value.IsNumber() {
				readings = append(readings, Reading{b.Start[row], value.Int()})
			}
		}
		return err
	}))
	slices.SortStableFunc(readings, func(a, b Reading) int { return cmp.Compare(a.At, b.At) })
	return readings
}

// A Rise is how a quantity grew. The zero Rise is none.
type Rise struct{ From, To Reading }

func (r Rise) Growth() int64        { return r.To.Value - r.From.Value }
func (r Rise) Span() protocol.Range { return protocol.Range{From: r.From.At, To: r.To.At} }

// PerSecond returns the rate of growth.
func (r Rise) PerSecond() float64 { return Ratio(r.Growth(), r.Span().Length()) * 1e9 }

// TimeTo returns how long the rise would take from its end to a limit.
func (r Rise) TimeTo(limit int64) protocol.Nanos {
	const never = 1e18
	return protocol.Nanos(min(max(float64(limit-r.To.Value)/r.PerSecond()*1e9, 0), never))
}

// SteadyRise returns the rise that lasts to the end of some readings: over all of them, or else over their
// last three quarters or their second half.
// It goes by the lowest reading in each fifth, so that a sawtooth, a step and a warm-up are none.
func SteadyRise(readings []Reading) Rise {
	const fewestLate = 5
	rise := riseThrough(readings)
	for _, skipped := range []int{len(readings) / 4, len(readings) / 2} {
		if rise == (Rise{}) && len(readings)-skipped >= fewestLate {
			rise = riseThrough(readings[skipped:])
		}
	}
	return rise
}

func riseThrough(readings []Reading) Rise {
	const parts, fewest = 5, 3
	if len(readings) < fewest {
		return Rise{}
	}
	n := min(len(readings), parts)
	var lows []Reading
	for i := range n {
		lows = append(lows, Lowest(readings[i*len(readings)/n:(i+1)*len(readings)/n]))
	}
	rate := Rise{lows[0], lows[n-1]}.PerSecond()
	steady := rate > 0
	for i := 1; i < n; i++ {
		steady = steady && Rise{lows[i-1], lows[i]}.PerSecond() >= rate/3
	}
	// The last reading counts unless it is far off the line, as the top of a sawtooth is.
	toEnd := Rise{lows[0], readings[len(readings)-1]}
	switch {
	case steady && toEnd.To.Value >= lows[n-1].Value && toEnd.PerSecond() <= 1.25*rate:
		return toEnd
	case steady:
		return Rise{lows[0], lows[n-1]}
	default:
		return Rise{}
	}
}

// Lowest returns the first of the lowest of some readings, of which there must be one.
func Lowest(readings []Reading) Reading {
	return slices.MinFunc(readings, func(a, b Reading) int { return cmp.Compare(a.Value, b.Value) })
}

// Highest returns the highest value of some readings, or zero.
func Highest(readings []Reading) (highest int64) {
	for _, r := range readings {
		highest = max(highest, r.Value)
	}
	return highest
}

// ChartBuckets is how many values a finding's chart has.
const ChartBuckets = 60

func (p *Probe) bucketOf(at protocol.Nanos) int {
	return min(max(int(Ratio(at-p.Span.From, p.Span.Length())*ChartBuckets), 0), ChartBuckets-1)
}

// LevelOf charts readings of a quantity that lasts, by the lowest in each bucket.
func (p *Probe) LevelOf(label string, unit protocol.Unit, readings []Reading, limit int64) *protocol.Chart {
	buckets := slices.Repeat([]float64{math.NaN()}, ChartBuckets)
	for _, r := range readings {
		if i := p.bucketOf(r.At); !(buckets[i] < float64(r.Value)) {
			buckets[i] = float64(r.Value)
		}
	}
	return p.Level(label, unit, buckets, float64(limit))
}

// PeaksOf charts single amounts, such as pauses, by the largest in each bucket.
func (p *Probe) PeaksOf(label string, unit protocol.Unit, readings []Reading) *protocol.Chart {
	buckets := make([]float64, ChartBuckets)
	for _, r := range readings {
		i := p.bucketOf(r.At)
		buckets[i] = max(buckets[i], float64(r.Value))
	}
	return p.Bars(label, unit, buckets)
}
