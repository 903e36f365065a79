package timeparts

import (
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Buckets divide a span evenly, for charts of the mean number of threads.
type Buckets struct {
	span protocol.Range
	// scales has each bucket's length over its recorded time: a gap in the recording must not thin out a mean.
	scales []float64
}

// NewBuckets divides a span of one JVM's time, or of that of all.
func NewBuckets(rec *store.Recording, jvm protocol.JVMID, span protocol.Range, count int) Buckets {
	series, gaps := threadtime.NewSeries(span, count), rec.Info.Gaps(jvm)
	for i := range series.Values {
		bucket := series.Stretch(i, i+1)
		recorded := bucket.Length()
		for _, gap := range gaps {
			recorded -= bucket.Clip(gap.From, gap.To)
		}
		if recorded > 0 {
			series.Values[i] = float64(bucket.Length()) / float64(recorded)
		}
	}
	return Buckets{span, series.Values}
}

// Add adds a slice to a series, which it makes if that is nil.
func (b Buckets) Add(series *[]float64, s *threadtime.Slice) {
	if *series == nil {
		*series = make([]float64, len(b.scales))
	}
	threadtime.Series{Span: b.span, Values: *series}.Add(s.From, s.To, s.Weight)
}

// Means returns a whole series as means over the recorded time.
func (b Buckets) Means(series []float64) (means []float64) {
	for i, threads := range series {
		means = append(means, threads*b.scales[i])
	}
	return means
}
