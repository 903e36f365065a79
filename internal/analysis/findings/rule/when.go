package rule

import (
	"math"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Fine is how many buckets are used to tell when something happened.
const Fine = 400

// BucketsOf returns how many buckets of at least the given length fit in the span.
func (p *Probe) BucketsOf(length protocol.Nanos) int {
	return int(min(max(p.Span.Length()/length, 1), 4096))
}

// Stretch returns the time of buckets from up to, but without, to, out of n.
func (p *Probe) Stretch(from, to, n int) protocol.Range {
	at := func(bucket int) protocol.Nanos {
		return p.Span.From + int64(float64(p.Span.Length())*float64(bucket)/float64(n))
	}
	return protocol.Range{From: at(from), To: at(to)}
}

// During returns the part of r to point at, or the zero Range if that is most of the time.
func (p *Probe) During(r protocol.Range) protocol.Range {
	r = protocol.Range{From: max(r.From, p.Span.From), To: min(r.To, p.Span.To)}
	if r.Length() <= 0 || Ratio(r.Length(), p.Span.Length()) > 0.75 {
		return protocol.Range{}
	}
	return r
}

// Around widens the time of a single event, so that what led up to it is in view.
func (p *Probe) Around(r protocol.Range) protocol.Range {
	margin := min(max(r.Length()/4, 50*Millisecond), Second)
	return p.During(protocol.Range{From: r.From - margin, To: r.To + margin})
}

// Burst returns the shortest stretch that holds nearly all of a series.
func (p *Probe) Burst(series []float64) protocol.Range {
	var total, inside float64
	for _, v := range series {
		total += v
	}
	first, limit, from := 0, len(series), 0
	for i, v := range series {
		for inside += v; inside >= 0.97*total && from <= i; from++ {
			if i+1-from < limit-first {
				first, limit = from, i+1
			}
			inside -= series[from]
		}
	}
	if !(total > 0) {
		return protocol.Range{}
	}
	// Take in its thin edges, so that the selected range shows the same total.
	for range 1 + (limit-first)/8 {
		if first > 0 && series[first-1] > 0 {
			first--
		}
		if limit < len(series) && series[limit] > 0 {
			limit++
		}
	}
	return p.During(p.Stretch(first, limit, len(series)))
}

// Peak returns the largest bucket of a series.
func (p *Probe) Peak(series []float64) (value float64, when protocol.Range) {
	for i, v := range series {
		if v > value {
			value, when = v, p.Stretch(i, i+1, len(series))
		}
	}
	return value, when
}

// LongestRun returns the longest unbroken stretch of buckets that meet a condition.
func (p *Probe) LongestRun(n int, meets func(bucket int) bool) (from, to int) {
	start := 0
	for i := range n {
		if !meets(i) {
			start = i + 1
		} else if i+1-start > to-from {
			from, to = start, i+1
		}
	}
	return from, to
}

// Mean leaves out buckets without a reading.
func Mean(series []float64) float64 {
	sum, n := 0.0, 0.0
	for _, v := range series {
		if !math.IsNaN(v) {
			sum, n = sum+v, n+1
		}
	}
	return sum / n
}

// PauseShare returns the share of time that GC pauses took, overall and in the worst ten seconds.
func (p *Probe) PauseShare() (overall, worst float64, when protocol.Range) {
	perSecond := protocol.Measure{Op: protocol.OpSum, Path: "duration", PerSecond: true}
	q := Ask{Events: JDK("GCPhasePause"), Buckets: p.BucketsOf(10 * Second), Measures: Measures(perSecond, TimeTaken)}
	pauses := p.AllThreads().Run(q).All()
	worst, when = p.Peak(pauses.Buckets(0))
	return p.ShareOfTime(pauses.Int(1)), worst, when
}
