package store

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A recording of every TLAB has millions of events on a few hundred stacks. Their
// columns are larger than the file, and nearly all that is asked of them is sums.
// So events that differ only in their numbers, and by a moment, are rolled up into
// one row. The rows stay in memory, and stand in for the columns. Sums and counts
// are exact; a chart can show an event up to one slice too early.
const (
	rangeSlices     = 1024  // in a chunk, and in any range that is asked for
	recordingSlices = 16384 // in a long recording, whose chunks then have fewer
)

// A Rollup says how a scan may roll up events: see Scope.Rollup.
type Rollup struct {
	Sum string // an integer field, whose column then holds each row's sum
	By  string // a field, as for Scope.Labels, that the events of a row agree in
}

// usualRollups are those of the allocation profile, which the overview always needs.
var usualRollups = map[string]Rollup{
	"jdk.ObjectAllocationInNewTLAB":   {Sum: "tlabSize", By: "objectClass"},
	"jdk.ObjectAllocationOutsideTLAB": {Sum: "allocationSize", By: "objectClass"},
}

func sliceOf(chunkLength, least protocol.Nanos) protocol.Nanos {
	return min(max(chunkLength/rangeSlices, least), largestRolledUp)
}

type rollup struct {
	Rollup
	slice   protocol.Nanos // no event of a row is later than its start by more
	columns *columns
	first   []int32 // by row: the event that stands for the others
	count   []int32
}

// rollupSlots is what a chunk keeps for one way of rolling up one type.
type rollupSlots struct {
	rows     slot[*rollup]
	details  slot[*details]
	declined bool // it would not make far fewer rows
}

func (t *typeData) rollupSlots(how Rollup) *rollupSlots {
	if t.rollups == nil {
		t.rollups = map[Rollup]*rollupSlots{}
	}
	if t.rollups[how] == nil {
		t.rollups[how] = new(rollupSlots)
	}
	return t.rollups[how]
}

// event returns the first event of a row. Without a rollup, that is the row.
func (r *rollup) event(row int) int {
	if r == nil {
		return row
	}
	return int(r.first[row])
}

// covers reports whether the rows serve a range as they are.
func (r *rollup) covers(t *typeData, within protocol.Range) bool {
	return within.IsAll() || within.From <= t.first && t.last < within.To && r.slice <= within.Length()/rangeSlices
}

// rollupOf returns nil if the events of t must be visited one by one. What it
// returns does not depend on what the cache holds.
func (c *Chunk) rollupOf(ctx context.Context, t *typeData, how Rollup, within protocol.Range) (*rollup, error) {
	if how == (Rollup{}) || !t.bulk || t.rollupSlots(how).declined {
		return nil, nil //nolint:nilnil // no rollup is no failure
	}
	cache, slots := &c.rec.cache, t.rollupSlots(how)
	rows, known := slots.rows.get(cache)
	if known && rows.covers(t, within) {
		return rows, nil
	}
	events, detailed := slots.details.get(cache)
	if !known || !detailed {
		p, err := c.holding(t)
		if err != nil {
			return nil, err
		}
		declared, list, err := p.eventsOf(t)
		if err != nil {
			return nil, err
		}
		var made RollupRows
		made, events = rollUp(p.Chunk, declared, how, sliceOf(c.length, c.task.LeastSlice), true)
		rows = c.keepRollup(p, t, list.Pick(made.First), &made)
		if rows == nil {
			return nil, nil //nolint:nilnil // as above
		}
		slots.details.put(cache, events, events.size(), rollupDetails)
	}
	if !rows.covers(t, within) {
		rows = rows.cut(events, within)
	}
	return rows, pace.Step(ctx)
}

// keepRollup builds the columns of a rollup from the first event of each row.
func (c *Chunk) keepRollup(p *parsed, t *typeData, firsts parser.EventList, made *RollupRows) *rollup {
	slots := t.rollupSlots(made.Rollup)
	if len(made.First) == 0 {
		slots.declined = true
		return nil
	}
	b := newBuilder(p, firsts, nil, needs{stacks: true, labels: []string{made.By}})
	b.fill(firsts.Len())
	b.out.ints = map[string][]int64{made.Sum: made.Sums}
	t.first, t.last, t.bounded = c.start+made.Earliest, c.start+made.Latest, true
	rows := &rollup{Rollup: made.Rollup, slice: made.Slice, columns: b.out, first: made.First, count: made.Counts}
	slots.rows.put(&c.rec.cache, rows, b.out.size()+8*int64(len(rows.count)), slimChunks)
	return rows
}
