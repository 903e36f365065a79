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
// group that finds no room, the first scan keeps only the hash of its keys and a score: its count or sum,
// if that orders the rows. A second scan then knows each group's rank at first sight, and gathers only the best.
// For any other order, see partition.go.

// overflow is what the first scan knows of the groups that found no room.
type overflow struct {
	scored bool               // the rank of a group follows from its keys and its score
	by     *measure           // nil if keys or the number of events order the rows
	scores map[uint64]float64 // by hash; NaN is missing. If not scored, there is only a sample of the hashes
}

const (
	sampleOneIn = 256
	// fewestGroups is the room that a question with few rows gets. A second scan costs less than gathering many more.
	fewestGroups = 20_000
)

// planOverflow decides how the groups that find no room will be ranked.
func (e *engine) planOverflow() {
	e.overflow = overflow{scored: true, scores: map[uint64]float64{}}
	if at := e.sortColumn() - len(e.keys); at >= 0 && at < len(e.measures) {
		e.overflow.by = e.gathered[e.measures[at].stat]
		e.overflow.scored = e.overflow.by.Op.IsTotal()
	}
	if e.overflow.scored {
		e.maxGroups = min(e.maxGroups, max(e.Limit, fewestGroups))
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
	if !o.scored {
		if hash%sampleOneIn == 0 || len(o.scores) == 0 {
			o.scores[hash] = 0
		}
		return
	}
	score, known := o.scores[hash]
	switch amount := e.amountAt(b, row); {
	case !known || math.IsNaN(score):
		o.scores[hash] = amount
	case !math.IsNaN(amount):
		o.scores[hash] = score + amount
	}
}

// amountAt returns what an event adds to the score of its group.
func (e *engine) amountAt(b *store.Batch, row int32) float64 {
	m := e.overflow.by
	if m == nil {
		return float64(b.Count(row))
	}
	var one stat
	if v := e.measured(m, b, row); v.Kind != protocol.Missing {
		one.add(m, v, 0)
	}
	if m.Op == protocol.OpCount {
		return float64(one.n)
	}
	if one.n == 0 {
		return math.NaN()
	}
	return one.sum.value().Float()
}

// gatherBest adds to e.groups the best of the groups that found no room, and returns how many groups there are.
func (e *engine) gatherBest(ctx context.Context) (count int, err error) {
	count = len(e.groups) + len(e.overflow.scores)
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
