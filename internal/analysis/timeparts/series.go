package timeparts

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Buckets divide a span evenly.
type Buckets struct {
	Span  protocol.Range
	Count int
}

func (b Buckets) position(at protocol.Nanos) float64 {
	return min(max(float64(at-b.Span.From)/float64(max(b.Span.Length(), 1)), 0), 1) * float64(b.Count)
}

// Start returns when a bucket begins.
func (b Buckets) Start(bucket int) protocol.Nanos {
	return b.Span.From + protocol.Nanos(float64(b.Span.Length())*float64(bucket)/float64(b.Count))
}

// Add spreads thread time evenly from one moment to another, over a series that holds the mean
// number of threads in each bucket. It makes the series if that is nil.
func (b Buckets) Add(series *[]float64, from, to, weight protocol.Nanos) {
	if *series == nil {
		*series = make([]float64, b.Count)
	}
	threads := float64(weight) * float64(b.Count) / float64(max(b.Span.Length(), 1))
	left, right := b.position(from), b.position(to)
	first, last := min(int(left), b.Count-1), min(int(right), b.Count-1)
	if first == last {
		(*series)[first] += threads
		return
	}
	for bucket := first; bucket <= last; bucket++ {
		inside := min(right, float64(bucket+1)) - max(left, float64(bucket))
		(*series)[bucket] += threads * inside / (right - left)
	}
}
