package regressions

import (
	"cmp"
	"math"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
)

const (
	buckets = 32
	// Hundreds of methods are tested at once, so a change must be this many standard deviations.
	noiseDeviations = 3.5
)

// A tally is what some stacks weigh on both sides. The baseline's weights are
// scaled, so they are what the other side would weigh if nothing had changed.
type tally [2]sum

type sum struct {
	weight, squares float64
	events          int64
	inRequests      float64 // of weight
	restored        float64 // the same
	byBucket        [buckets]float32
	example         example
}

// An example is the stack that holds most of a weight, as a running vote finds it.
type example struct {
	stack      store.StackID
	dependency *threadtime.Dependency // for a wait
	margin     float64
}

func (e *example) vote(other example) {
	switch {
	case other.stack == e.stack && e.margin > 0:
		e.margin += other.margin
	case other.margin > e.margin:
		other.margin -= e.margin
		*e = other
	default:
		e.margin -= other.margin
	}
}

// spread adds a weight that lies evenly over some buckets. A long wait counts as an event in each.
func (s *sum) spread(weight float64, events int64, first, last int) {
	parts := float64(last - first + 1)
	s.weight, s.events = s.weight+weight, s.events+events
	s.squares += weight * weight / float64(events) / parts
	for i := first; i <= last; i++ {
		s.byBucket[i] += float32(weight / parts)
	}
}

func (t *tally) add(other *tally) {
	for which := range t {
		s, o := &t[which], &other[which]
		s.weight, s.squares, s.events = s.weight+o.weight, s.squares+o.squares, s.events+o.events
		s.inRequests, s.restored = s.inRequests+o.inRequests, s.restored+o.restored
		for i, weight := range o.byBucket {
			s.byBucket[i] += weight
		}
	}
}

func (t *tally) change() float64 { return t[now].weight - t[before].weight }

// isPerRequest reports whether most of the change is on the threads that serve requests.
func (t *tally) isPerRequest() bool {
	inRequests := t[now].inRequests - t[before].inRequests
	return math.Abs(inRequests) > math.Abs(t.change()-inRequests)
}

// grain is the weight of a typical event, or zero without any.
func (s *sum) grain() float64 {
	if s.weight == 0 {
		return 0
	}
	return s.squares / s.weight
}

// unevenness estimates the variance of the weight from the steps between neighbouring buckets. Events
// that come in bursts, as when all threads wait for one lock, vary far more than their number suggests.
func (s *sum) unevenness() (variance float64) {
	for i := 1; i < buckets; i++ {
		step := float64(s.byBucket[i] - s.byBucket[i-1])
		variance += step * step / 2
	}
	return variance
}

// exceedsNoise reports whether chance could not give the change, if the baseline weighed drift times as
// much. An event of the baseline weighs scale times as much as one of the other side.
func (t *tally) exceedsNoise(drift, scale float64) bool {
	a, b := t[now].weight, t[before].weight*drift
	grainNow := cmp.Or(t[now].grain(), t[before].grain()/scale)
	grainBefore := cmp.Or(t[before].grain(), grainNow*scale) * drift
	// The first is how much the sides vary by themselves. The second is how much they would if nothing had changed.
	own := max(a*grainNow, t[now].unevenness()) + max(b*grainBefore, t[before].unevenness()*drift*drift)
	pooled := a*grainBefore + b*grainNow
	return math.Abs(a-b) > noiseDeviations*math.Sqrt(max(own, pooled))
}
