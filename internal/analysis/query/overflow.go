package query

import (
	"cmp"
	"context"
	"hash/maphash"
	"maps"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A question can have more groups than fit in memory, and the largest may be the last to appear. Of a
// group that finds no room, the first scan keeps only the hash of its keys, and what it takes to work out
// its score: the value that orders the rows. A second scan then knows each group's rank at first sight, and
// gathers only the best. Where a score is not to be had, see partition.go.

// overflow is what the first scan knows of the groups that found no room.
type overflow struct {
	by       *measure           // nil if keys or the number of events order the rows
	scores   map[uint64]float64 // by hash; NaN is missing
	readings []hashedReading    // of each event, unless the score is a count or a sum
	unscored bool               // the scores are void, and only count the groups
}

type hashedReading struct {
	hash  uint64
	value float64
}

const (
	// fewestGroups is the room that a question with few rows gets. A second scan costs less than gathering many more.
	fewestGroups = 20_000
	mostReadings = 4 << 20
	largestExact = 1 << 53 // of the integers that a float64 can tell apart
)

// planOverflow decides how many groups find room, and how the others will be ranked.
func (e *engine) planOverflow() {
	e.overflow = overflow{scores: map[uint64]float64{}}
	e.room = min(e.maxGroups, max(e.Limit, fewestGroups))
	if at := e.sortColumn() - len(e.keys); at >= 0 && at < len(e.measures) {
		e.overflow.by = e.measures[at]
		e.overflow.unscored = e.overflow.by.Op > protocol.OpPercentile // those need times, or the values themselves
	}
}

var hashSeed = maphash.MakeSeed()

func (g grouper) hashAt(row int32) (hash uint64) {
	for _, k := range g {
		hash = hash*0x9e3779b97f4a7c15 + maphash.Comparable(hashSeed, k.reader.At(row))
	}
	return hash
}

func (e *engine) noteOverflow(b *store.Batch, row int32) {
	o, hash := &e.overflow, e.keys.hashAt(row)
	v := protocol.IntValue(b.Count(row))
	if o.by != nil {
		v = e.measured(e.gathered[o.by.stat], b, row)
	}
	score, known := o.scores[hash]
	if !known {
		score = math.NaN()
	}
	switch {
	case o.unscored:
	case o.by == nil || o.by.Op == protocol.OpCount:
		score = orZero(score) + countOf(o.by, v)
	case v.Kind == protocol.Missing:
	case !v.IsNumber() || math.Abs(v.Float()) > largestExact || len(o.readings) == mostReadings:
		o.unscored, o.readings = true, nil
	case o.by.Op == protocol.OpSum:
		score = orZero(score) + v.Float()
	default:
		o.readings = append(o.readings, hashedReading{hash, v.Float()})
	}
	o.scores[hash] = score
}

func orZero(score float64) float64 {
	if math.IsNaN(score) {
		return 0
	}
	return score
}

// countOf returns what a value adds to a count. Without a path, it is the number of events that a row stands for.
func countOf(m *measure, v protocol.Value) float64 {
	switch {
	case v.Kind == protocol.Missing:
		return 0
	case m == nil || m.Path == "":
		return v.Float()
	default:
		return 1
	}
}

// scoreReadings turns the readings of each group into its score.
func (o *overflow) scoreReadings() {
	slices.SortFunc(o.readings, func(a, b hashedReading) int { return cmp.Compare(a.hash, b.hash) })
	for rest := o.readings; len(rest) > 0; {
		m := measure{Measure: protocol.Measure{Op: o.by.Op, Percentile: o.by.Percentile}, budget: &budget{left: mostReadings}}
		var s stat
		hash := rest[0].hash
		for ; len(rest) > 0 && rest[0].hash == hash; rest = rest[1:] {
			s.add(&m, protocol.FloatValue(rest[0].value), 0)
		}
		o.scores[hash] = s.result(&m, 0).Float()
	}
	o.readings = nil
}

// gatherBest adds to e.groups the best of the groups that found no room, and returns how many groups there are.
func (e *engine) gatherBest(ctx context.Context) (count int, err error) {
	count = len(e.groups) + len(e.overflow.scores)
	e.overflow.scoreReadings()
	c := contest{engine: e, entrants: map[uint64]*group{}, next: group{keys: make([]protocol.Value, len(e.keys))}}
	err = e.scan(ctx, func(b *store.Batch) error {
		for _, row := range b.Rows {
			if g := c.groupAt(row); g != nil {
				e.add(g, b, row)
			}
		}
		return nil
	})
	e.overflow.scores = nil
	e.keepOnly(e.best(slices.AppendSeq(e.groups, maps.Values(c.entrants))))
	return count, err
}

// A contest holds the groups that can still be among the best. Their sort keys are their scores.
type contest struct {
	*engine
	entrants map[uint64]*group
	toBeat   *group
	next     group // saves allocating one for each loser
}

// groupAt returns nil for an event whose group has found room already, or is out.
func (c *contest) groupAt(row int32) *group {
	hash := c.keys.hashAt(row)
	score, overflowed := c.overflow.scores[hash]
	if g := c.entrants[hash]; g != nil || !overflowed {
		return g
	}
	for i, k := range c.keys {
		c.next.keys[i] = k.reader.At(row)
	}
	c.next.sortKey = protocol.FloatValue(score)
	if column := c.sortColumn(); column < len(c.keys) {
		c.next.sortKey = c.next.keys[column]
	}
	if len(c.entrants) >= 2*c.Limit {
		c.thinOut()
	}
	if c.toBeat != nil && c.order(&c.next, c.toBeat) > 0 {
		return nil
	}
	c.entrants[hash] = &group{keys: slices.Clone(c.next.keys), sortKey: c.next.sortKey, stats: make([]stat, len(c.gathered))}
	return c.entrants[hash]
}

func (c *contest) thinOut() {
	c.toBeat = slices.SortedFunc(maps.Values(c.entrants), c.order)[c.Limit-1]
	maps.DeleteFunc(c.entrants, func(_ uint64, g *group) bool {
		out := c.order(g, c.toBeat) > 0
		if out {
			c.budget.left += valuesHeld([]*group{g})
		}
		return out
	})
}

// sortColumn counts from zero. Past the last column comes the number of events.
func (e *engine) sortColumn() int { return cmp.Or(max(e.SortBy, 0), len(e.keys)+1) - 1 }

// keepOnly drops all other groups, and numbers those that can have series.
func (e *engine) keepOnly(kept []*group) {
	e.keys, e.groups = newGrouper(e.rec, e.GroupBy), kept
	for _, g := range kept[:min(len(kept), protocol.MaxSeriesRows)] {
		e.keys.admit(g.keys)
	}
}
