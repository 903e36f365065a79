package query

import (
	"math/bits"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const maxBuckets = 4096

// buckets divides a span of time evenly.
type buckets struct {
	span protocol.Range
	n    int
	// recorded has what each bucket's rate divides by: a gap in the recording must not thin it out.
	recorded []protocol.Nanos
}

// of returns the bucket of a moment, or the nearest to one outside the span.
func (b buckets) of(at protocol.Nanos) int {
	high, low := bits.Mul64(uint64(min(max(at, b.span.From), b.span.To-1)-b.span.From), uint64(b.n))
	if high == 0 {
		return int(low / uint64(b.span.Length()))
	}
	bucket, _ := bits.Div64(high, low, uint64(b.span.Length()))
	return int(bucket)
}

func (b buckets) start(bucket int) protocol.Nanos {
	whole, rest := b.span.Length()/int64(b.n), b.span.Length()%int64(b.n)
	return b.span.From + whole*int64(bucket) + (rest*int64(bucket)+int64(b.n)-1)/int64(b.n)
}

func (b buckets) at(bucket int) protocol.Range {
	return protocol.Range{From: b.start(bucket), To: b.start(bucket + 1)}
}

// addToSeries puts a value in the bucket where its event starts; time taken goes where it was spent.
func (e *engine) addToSeries(series []stat, m *measure, v protocol.Value, b *store.Batch, row int32) {
	start := b.Start[row]
	if !m.clipped {
		series[e.buckets.of(start)].add(m, v, start)
		return
	}
	for bucket, last := e.buckets.of(start), e.buckets.of(b.End(row)); bucket <= last; bucket++ {
		series[bucket].add(m, protocol.IntValue(e.timeWithin(e.buckets.at(bucket), b, row)), start)
	}
}

func (b buckets) results(series []stat, m *measure) []float64 {
	values := make([]float64, b.n)
	var before *reading
	for i := range series {
		s := series[i]
		if m.Op == protocol.OpDifference && s.n > 0 {
			if before != nil {
				s.first = *before
			}
			before = &series[i].last
		}
		if s.n > 0 || m.Op != protocol.OpSum {
			values[i] = s.result(m, b.recorded[i]).Float()
		}
	}
	return values
}
