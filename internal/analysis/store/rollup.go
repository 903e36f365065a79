package store

import (
	"context"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A recording of every TLAB has millions of events on a few hundred stacks. Their
// columns are larger than the file, and nearly all that is asked of them is sums.
// So events that differ only in their numbers, and by a moment, are rolled up into
// one row. That stays in memory, and stands in for the columns. Sums and
// counts are exact; a chart can show an event up to one slice too early.
const (
	rollupSlices = 1024
	leastPerRow  = 4 // events per row, for a rollup to be worth keeping
	// Of a detail's number and delay. A larger number is no size anyway.
	largestRolledUp = math.MaxUint32
)

// A Rollup says how a scan may roll up events: see Scope.Rollup.
type Rollup struct {
	Sum string // an integer field, whose column then holds each row's sum
	By  string // a field, as for Scope.Labels, that the events of a row agree in
}

type rollup struct {
	Rollup
	slice   protocol.Nanos // no event of a row is later than its start by more
	columns *columns
	first   []int32 // by row: the event that stands for the others
	count   []int32
}

// event returns the first event of a row. Without a rollup, that is the row.
func (f *rollup) event(row int) int {
	if f == nil {
		return row
	}
	return int(f.first[row])
}

// rollupOf returns nil if the events of t must be visited one by one.
func (c *Chunk) rollupOf(ctx context.Context, t *typeData, how Rollup, within protocol.Range) (*rollup, error) {
	if how == (Rollup{}) || !t.bulk || t.noRollup || DurationField(t.declared) != nil {
		return nil, nil //nolint:nilnil // no rollup is no failure
	}
	f, ok := t.rollup.get(&c.rec.cache)
	if !ok {
		var err error
		f, err = c.makeRollup(ctx, t, how)
		if err != nil {
			return nil, err
		}
	}
	if f != nil && f.Rollup == how {
		if from, to := within.Bounds(); from <= t.first && t.last < to {
			return f, nil
		}
		if m, ok := t.details.get(&c.rec.cache); ok {
			return f.cut(m, within), nil
		}
	}
	return nil, nil //nolint:nilnil // as above
}

func (c *Chunk) makeRollup(ctx context.Context, t *typeData, how Rollup) (*rollup, error) {
	cache := &c.rec.cache
	_, wanted := t.columns.get(cache)
	all, err := c.columnsOf(ctx, t, nil, needs{stacks: true, fields: []string{how.Sum}, labels: []string{how.By}}, c.batch(ctx, t).load)
	if err != nil {
		return nil, err
	}
	f, ok := t.rollup.get(cache) // another question may have been sooner
	var m *details
	if !ok {
		f, m = rollUp(all, how, min((t.last-t.first)/rollupSlices, largestRolledUp))
		if f == nil {
			t.noRollup = true
			return nil, nil //nolint:nilnil // no rollup is no failure
		}
	}
	if !wanted {
		t.columns.drop(cache)
	}
	if !ok {
		t.rollup.put(cache, f, f.columns.size()+8*int64(len(f.count)), slimChunks)
		t.details.put(cache, m, m.size(), rollupDetails)
	}
	return f, nil
}

// rollUp returns nil if that would not make far fewer rows.
func rollUp(all *columns, how Rollup, slice protocol.Nanos) (*rollup, *details) {
	if all.stack == nil || all.thread == nil || all.ints[how.Sum] == nil || all.labels[how.By] == nil {
		return nil, nil
	}
	f := rollupBuilder{
		all: all, numbers: all.ints[how.Sum], labels: all.labels[how.By], slice: slice, most: len(all.start) / leastPerRow,
		rowOf: make([]int32, len(all.start)),
	}
	for from := 0; from < len(all.start); from += blockRows {
		if !f.add(from, min(from+blockRows, len(all.start))) {
			return nil, nil
		}
	}
	return &rollup{Rollup: how, slice: slice, first: slices.Clone(f.first), count: slices.Clone(f.count), columns: &columns{
		start: picked(all.start, f.first), thread: picked(all.thread, f.first), stack: picked(all.stack, f.first),
		ints:   map[string][]int64{how.Sum: slices.Clone(f.sums)},
		labels: map[string][]LabelID{how.By: picked(f.labels, f.first)},
	}}, f.details()
}

func picked[T any](column []T, rows []int32) []T {
	out := make([]T, len(rows))
	for i, row := range rows {
		out[i] = column[row]
	}
	return out
}

type rollupBuilder struct {
	all     *columns
	numbers []int64
	labels  []LabelID
	slice   protocol.Nanos
	most    int

	first, count []int32
	sums         []int64
	rowOf        []int32 // by event
	// One more than the latest row, by a hash of its stack and label. A thread's
	// events come in runs of rising time, so older rows would seldom match.
	latest [1 << 10]int32
}

func (f *rollupBuilder) add(from, to int) bool {
	starts, threads, stacks := f.all.start, f.all.thread, f.all.stack
	for event := from; event < to; event++ {
		number := f.numbers[event]
		if number <= 0 || number > largestRolledUp {
			return false
		}
		latest := &f.latest[(uint32(stacks[event])+uint32(f.labels[event])<<16)*0x9e3779b1>>22]
		if row := *latest - 1; row >= 0 && f.count[row] < 1<<20 {
			first := f.first[row]
			if stacks[first] == stacks[event] && threads[first] == threads[event] && f.labels[first] == f.labels[event] &&
				uint64(starts[event]-starts[first]) <= uint64(f.slice) {
				f.count[row]++
				f.sums[row] += number
				f.rowOf[event] = row
				continue
			}
		}
		if len(f.first) == f.most {
			return false
		}
		f.rowOf[event] = int32(len(f.first))
		f.first, f.count, f.sums = append(f.first, int32(event)), append(f.count, 1), append(f.sums, number)
		*latest = int32(len(f.first))
	}
	return true
}
