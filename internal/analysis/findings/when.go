package findings

import (
	"math"

	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// fine is how many buckets are used to tell when something happened.
const fine = 400

// bucketsOf returns how many buckets of at least the given length fit in the span.
func (p *probe) bucketsOf(length protocol.Nanos) int {
	return int(min(max(p.span.Length()/length, 1), 4096))
}

// stretch returns the time of buckets from up to, but without, to, out of n.
func (p *probe) stretch(from, to, n int) protocol.Range {
	at := func(bucket int) protocol.Nanos {
		return p.span.From + int64(float64(p.span.Length())*float64(bucket)/float64(n))
	}
	return protocol.Range{From: at(from), To: at(to)}
}

// during returns the part of r to point at, or the zero Range if that is most of the time.
func (p *probe) during(r protocol.Range) protocol.Range {
	r = protocol.Range{From: max(r.From, p.span.From), To: min(r.To, p.span.To)}
	if r.Length() <= 0 || ratio(r.Length(), p.span.Length()) > 0.75 {
		return protocol.Range{}
	}
	return r
}

// around widens the time of a single event, so that what led up to it is in view.
func (p *probe) around(r protocol.Range) protocol.Range {
	margin := max(r.Length()/4, 50*millisecond)
	return p.during(protocol.Range{From: r.From - margin, To: r.To + margin})
}

// burst returns the shortest stretch that holds nearly all of a series.
func (p *probe) burst(series []float64) protocol.Range {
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
	return p.during(p.stretch(first, limit, len(series)))
}

// peak returns the largest bucket of a series.
func (p *probe) peak(series []float64) (value float64, when protocol.Range) {
	for i, v := range series {
		if v > value {
			value, when = v, p.stretch(i, i+1, len(series))
		}
	}
	return value, when
}

// longestRun returns the longest unbroken stretch of buckets that meet a condition.
func (p *probe) longestRun(n int, meets func(bucket int) bool) (from, to int) {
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

// mean leaves out buckets without a reading.
func mean(series []float64) float64 {
	sum, n := 0.0, 0.0
	for _, v := range series {
		if !math.IsNaN(v) {
			sum, n = sum+v, n+1
		}
	}
	return sum / n
}

// distrustsIO explains that the durations of I/O calls cannot be right, or is empty. Some
// recordings have calls that all took the same seconds, on one thread at the same time.
func (p *probe) distrustsIO() string {
	threads := p.run(ask{
		Events: jdk("FileRead", "FileWrite", "SocketRead", "SocketWrite"), Where: "duration >= 250ms and eventThread.javaThreadId > 0",
		GroupBy: by("eventThread.javaThreadId"), Measures: measures(timeTaken),
	})
	for i := range threads.Rows {
		if thread := threads.row(i); thread.int(0) > 2*thread.Span.Length() {
			return "Slow calls of one thread overlap each other, so their recorded durations cannot be right."
		}
	}
	return ""
}

// unlessPaused takes the blame off a group of slow calls if the longest mostly sat out GC pauses.
func (p *probe) unlessPaused(calls row, o outcome) outcome {
	b, err := p.rec.BatchOf(p.ctx, calls.Longest)
	p.keep(err)
	if err != nil {
		return o
	}
	call := *p
	call.selection.Range = protocol.Range{From: b.Start[calls.Longest.Row], To: b.End(calls.Longest.Row)}
	paused := call.run(ask{Events: jdk("GCPhasePause"), Measures: measures(timeTaken)}).total().int(0)
	p.keep(call.err)
	if 2*paused < call.selection.Range.Length() {
		return o
	}
	o.Severity = protocol.Info
	return o.because("GC pauses account for %s of the longest, so the cause may lie there.", units.Duration(paused))
}

// A tally sums up some collections.
type tally struct {
	count   int64
	paused  protocol.Nanos
	longest vitals.Collection
	span    protocol.Range
}

func tallyOf(all []vitals.Collection, counts func(*vitals.Collection) bool) (t tally) {
	for i := range all {
		if c := &all[i]; counts(c) {
			t.count++
			if t.count == 1 {
				t.span, t.longest = protocol.Range{From: c.Start, To: c.End}, *c
			} else if c.LongestPause > t.longest.LongestPause {
				t.longest = *c
			}
			t.paused, t.span.To = t.paused+c.Paused, max(t.span.To, c.End)
		}
	}
	return t
}
