package store

import "github.com/jfrscope/jfrscope/internal/protocol"

// details holds what the events of a rollup differ in, row after row. It takes under
// a third of their columns, and spares reading the chunk when a range ends inside it.
type details struct{ events []detail }

type detail struct {
	delay  uint32 // after the start of its row
	number uint32
}

func (m *details) size() int64 { return 8 * int64(len(m.events)) }

func picked[T any](column []T, rows []int32) []T {
	out := make([]T, len(rows))
	for i, row := range rows {
		out[i] = column[row]
	}
	return out
}

// cut returns the rollup of the events within a range, in slices that suit its length.
func (r *rollup) cut(m *details, within protocol.Range) *rollup {
	c := cutter{Range: within, slice: min(r.slice, protocol.Nanos(uint64(within.Length())/rangeSlices)), sums: []int64{}}
	rest, sums := m.events, r.columns.ints[r.Sum]
	for row, start := range r.columns.start {
		events := rest[:r.count[row]]
		rest = rest[len(events):]
		switch {
		case !within.Overlaps(start, start+r.slice):
		case c.slice == r.slice && within.From <= start && start+r.slice < within.To:
			c.add(int32(row), start, r.count[row], sums[row])
		default:
			c.split(int32(row), start, events)
		}
	}
	return &rollup{Rollup: r.Rollup, slice: c.slice, first: picked(r.first, c.rows), count: c.count, columns: &columns{
		start: c.start, thread: picked(r.columns.thread, c.rows), stack: picked(r.columns.stack, c.rows),
		ints:   map[string][]int64{r.Sum: c.sums},
		labels: map[string][]LabelID{r.By: picked(r.columns.labels[r.By], c.rows)},
	}}
}

type cutter struct {
	protocol.Range
	slice protocol.Nanos

	rows, count []int32 // rows says which of the uncut rollup each comes from
	start, sums []int64
}

func (c *cutter) add(row int32, start protocol.Nanos, count int32, sum int64) {
	c.rows, c.count, c.start, c.sums = append(c.rows, row), append(c.count, count), append(c.start, start), append(c.sums, sum)
}

func (c *cutter) split(row int32, start protocol.Nanos, events []detail) {
	last := -1
	for _, event := range events {
		switch at := start + int64(event.delay); {
		case at < c.From || at >= c.To:
		case last >= 0 && uint64(at-c.start[last]) <= uint64(c.slice):
			c.count[last]++
			c.sums[last] += int64(event.number)
		default:
			last = len(c.rows)
			c.add(row, at, 1, int64(event.number))
		}
	}
}
