package query

import (
	"math/bits"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

const maxBuckets = 4096

// buckets divides a span of time evenly.
type buckets struct {
	span protocol.Range
	n    int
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

// add puts a value in the bucket where its event starts; time taken goes where it was spent.
func (b buckets) add(series []stat, m *measure, v protocol.Value, start, end protocol.Nanos) {
	if !m.clipped {
		series[b.of(start)].add(m, v, start)
		return
	}
	for bucket, last := b.of(start), b.of(end); bucket <= last; bucket++ {
		series[bucket].add(m, protocol.IntValue(b.at(bucket).Clip(start, end)), start)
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
			values[i] = s.result(m, b.at(i).Length()).Float()
		}
	}
	return values
}
