package regressions

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/pace"
)

const (
	// A change of less than this share of the whole is not worth a line. A sample of allocation
	// stands for all that its thread allocated since the last, so a small site's weight follows the large ones.
	leastShareOfTime, leastShareOfOthers = 0.02, 0.1

	mostCauses = 12 // of a measure
	// So many of the most prominent methods are held against the noise, each time.
	mostTested = 40
	// A path says how all work changed if the baseline has this many of its events.
	steadyEvents = 10
)

// A cause is the change of a measure in the stacks through one method.
type cause struct {
	measure *measure
	method  methodID
	rows    []*row
	tally
	whole *tally // of which its share is taken
}

// larger returns the side on which it weighs more.
func (c *cause) larger() int {
	if c.change() < 0 {
		return before
	}
	return now
}

// share returns the change as a part of the larger of the two wholes.
func (c *cause) share() float64 { return c.shareOf(c.whole) }

func (c *cause) shareOf(whole *tally) float64 {
	return math.Abs(c.change()) / max(whole[now].weight, whole[before].weight, c.tally[c.larger()].weight)
}

// purity is the part of the larger side that is change.
func (c *cause) purity() float64 { return math.Abs(c.change()) / c.tally[c.larger()].weight }

// A search takes the causes out of a measure, one by one.
type search struct {
	*comparison
	measure *measure
	whole   *tally
	left    []*row
	// drift is the factor by which most work changed, as with the load or the machine's speed. A cause must stand out from it.
	drift float64
}

func (c *comparison) findCauses(ctx context.Context) error {
	time := c.threadTime()
	var causes []*cause
	for _, m := range c.measures {
		s := search{comparison: c, measure: m, whole: &m.total, left: slices.Clone(m.rows), drift: c.driftOf(m)}
		if m.quantity == waiting {
			s.whole = &time
		}
		for range mostCauses {
			if err := pace.Step(ctx); err != nil {
				return err
			}
			found := s.next()
			if found == nil {
				break
			}
			causes = append(causes, found)
			s.left = slices.DeleteFunc(s.left, func(r *row) bool { return s.passes(r, found.method) })
		}
		if m.quantity == cpu {
			c.addSpreadChange(&s)
		}
	}
	c.addCauses(causes)
	return nil
}

// driftOf returns the median change of the paths that the baseline has often. Per request
// only CPU time drifts. Per second everything follows the load, which CPU time and allocation tell.
func (c *comparison) driftOf(m *measure) float64 {
	perRequest := c.basis.requests[now] != nil
	var factors []float64
	for _, other := range c.measures {
		tells := other.quantity == cpu && (m == other || !perRequest) || other.quantity == allocation && !perRequest
		for _, r := range other.rows {
			if tells && r.tally[before].events >= steadyEvents && r.tally[now].events > 0 {
				factors = append(factors, r.tally[now].weight/r.tally[before].weight)
			}
		}
	}
	if len(factors) < 2 {
		return 1
	}
	slices.Sort(factors)
	// Of two middle values, the one nearer to no change.
	return min(max(factors[(len(factors)-1)/2], 1), factors[len(factors)/2])
}

func (s *search) passes(r *row, method methodID) bool {
	return slices.Contains(s.paths.list[r.path].methods, method)
}

// next returns the method that best explains what is left of the change, or nil if that is noise.
func (s *search) next() *cause {
	for _, method := range s.byProminence(s.left) {
		if found := s.through(s.left, method); s.counts(found) {
			return s.through(s.left, s.innermost(found))
		}
	}
	return nil
}

// byProminence ranks methods by their change times its part of their weight, so new work comes before its callers, which grew as much.
func (s *search) byProminence(rows []*row) []methodID {
	weights := map[methodID][2]float64{}
	for _, r := range rows {
		for _, method := range s.paths.list[r.path].methods {
			weights[method] = [2]float64{weights[method][now] + r.tally[now].weight, weights[method][before] + r.tally[before].weight}
		}
	}
	prominence := map[methodID]float64{}
	for method, w := range weights {
		if change := s.beyond(s.drift, w[now], w[before]); change != 0 {
			prominence[method] = change * change / max(w[now], w[before])
		}
	}
	ranked := slices.SortedFunc(maps.Keys(prominence), func(a, b methodID) int {
		x, y := s.paths.methods[a], s.paths.methods[b]
		return cmp.Or(cmp.Compare(prominence[b], prominence[a]), cmp.Compare(x.Class, y.Class), cmp.Compare(x.Method, y.Method))
	})
	return ranked[:min(len(ranked), mostTested)]
}

// beyond returns the part of a change that a drift does not explain, or zero if the factor is too small to count.
func (s *search) beyond(drift, weight, expected float64) float64 {
	least := s.measure.leastFactor
	if differ(drift, 1, least) { // then it is only a rough guide
		least *= least
	}
	switch {
	case weight > least*expected*max(drift, 1):
		return weight - expected*max(drift, 1)
	case weight*least < expected*min(drift, 1):
		return weight - expected*min(drift, 1)
	default:
		return 0
	}
}

func (s *search) through(rows []*row, method methodID) *cause {
	return s.causeOf(method, slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !s.passes(r, method) }))
}

func (s *search) causeOf(method methodID, rows []*row) *cause {
	found := &cause{measure: s.measure, method: method, rows: rows, whole: s.whole}
	for _, r := range rows {
		found.add(&r.tally)
	}
	return found
}

func (s *search) counts(c *cause) bool {
	leastShare := leastShareOfOthers
	if s.measure.isThreadTime() {
		leastShare = leastShareOfTime
	}
	scale := s.divisor(now, c.isPerRequest()) / s.divisor(before, c.isPerRequest())
	drifts := []float64{1, s.drift}
	if s.basis.requests[now] != nil && !c.isPerRequest() { // other threads may work for the requests all the same
		drifts = append(drifts, s.divisor(now, true)/s.divisor(before, true)/scale)
	}
	return c.share() >= leastShare && !slices.ContainsFunc(drifts, func(drift float64) bool {
		return s.beyond(drift, c.tally[now].weight, c.tally[before].weight) == 0 || !c.exceedsNoise(drift, scale)
	})
}

// innermost follows a chain of methods that changed together to its end. It leaves a method that is
// new only for a callee with most of its change: the several things that new code does are one cause.
func (s *search) innermost(outer *cause) methodID {
	const ofOld, ofNew, leastPurity = 0.25, 0.6, 0.8
	least := ofOld
	if outer.tally[1-outer.larger()].events == 0 {
		least = ofNew
	}
	for _, method := range s.byProminence(outer.rows) {
		inner := s.through(outer.rows, method)
		if s.isCalledBy(inner, outer.method) && inner.change()/outer.change() >= least && inner.purity() >= leastPurity*outer.purity() &&
			s.counts(inner) && s.isAlone(inner) {
			return s.innermost(inner)
		}
	}
	return outer.method
}

// isCalledBy reports whether a cause's method lies below another in all its stacks.
func (s *search) isCalledBy(inner *cause, caller methodID) bool {
	return !slices.ContainsFunc(inner.rows, func(r *row) bool {
		methods := s.paths.list[r.path].methods
		return slices.Index(methods, inner.method) >= slices.Index(methods, caller)
	})
}

// isAlone reports whether a method changed as much for its other callers. A helper that did not is only called more.
func (s *search) isAlone(inner *cause) bool {
	const leastPurity = 0.8
	all := s.through(s.left, inner.method)
	return all.larger() == inner.larger() && all.purity() >= leastPurity*inner.purity()
}
