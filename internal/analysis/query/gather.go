package query

import (
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A group gathers the events of one row.
type group struct {
	keys    []protocol.Value
	stats   []stat   // by engine.gathered
	series  [][]stat // the same, by bucket; nil unless wanted
	events  int64
	span    protocol.Range
	longest protocol.EventRef
	length  protocol.Nanos // of the longest
	sortKey protocol.Value
	types   uint64            // a typeBit for each type of its events
	thread  protocol.ThreadID // if all its events are of one
}

// typeBit stands for a place in Aggregate.Events. Those past the 63rd share one.
func typeBit(index int) uint64 { return 1 << min(max(index, 0), 63) }

func (e *engine) gather(b *store.Batch) error {
	for _, row := range b.Rows {
		g := e.groupAt(b, row)
		e.add(&e.total, b, row)
		if e.total.series != nil {
			e.chart(&e.total, b, row)
		}
		if g == nil {
			continue
		}
		e.add(g, b, row)
		if e.Each {
			e.keepIfAmongBest(g)
		}
	}
	if e.histogram != nil {
		return e.histogram.add(b)
	}
	return nil
}

func (e *engine) add(g *group, b *store.Batch, row int32) {
	start := b.Start[row]
	g.note(b, row, start, b.End(row))
	g.types |= e.batchType
	for i, m := range e.gathered {
		if v := e.measured(m, b, row); v.Kind != protocol.Missing {
			g.stats[i].add(m, v, start)
		}
	}
}

// measured is an event's value for a measure, cut to the selected time if it sums durations.
func (e *engine) measured(m *measure, b *store.Batch, row int32) protocol.Value {
	v := m.valueAt(row)
	if m.clipped && v.Kind != protocol.Missing {
		return protocol.IntValue(e.timeWithin(e.clip, b, row))
	}
	return v
}

func (e *engine) chart(g *group, b *store.Batch, row int32) {
	if !e.buckets.span.Overlaps(b.Start[row], b.End(row)) {
		return
	}
	for i, series := range g.series {
		if v := e.gathered[i].valueAt(row); v.Kind != protocol.Missing {
			e.addToSeries(series, e.gathered[i], v, b, row)
		}
	}
}

func (e *engine) gatherSeries(b *store.Batch) error {
	for _, row := range b.Rows {
		if number := e.keys.numberAt(row, false); number != 0 {
			e.chart(e.groups[number-1], b, row)
		}
	}
	return nil
}

// groupAt returns nil for an event that counts in the total alone.
func (e *engine) groupAt(b *store.Batch, row int32) *group {
	switch {
	case e.Each:
		return e.groupNumbered(uint32(len(e.groups)+1), row)
	case len(e.keys) == 0:
		return nil
	}
	number := e.keys.numberAt(row, len(e.groups) < e.room)
	if number == 0 {
		e.noteOverflow(b, row)
		return nil
	}
	return e.groupNumbered(number, row)
}

// groupNumbered starts a group with the row's keys, if the number is the next one.
func (e *engine) groupNumbered(number uint32, row int32) *group {
	if int(number) > len(e.groups) {
		e.groups = append(e.groups, &group{keys: e.keys.valuesAt(row), stats: make([]stat, len(e.gathered))})
	}
	return e.groups[number-1]
}

func (g *group) note(b *store.Batch, row int32, start, end protocol.Nanos) {
	if g.events == 0 {
		g.span, g.length = protocol.Range{From: start, To: end + 1}, -1
		g.thread = b.ThreadAt(row)
	} else if g.thread != b.ThreadAt(row) {
		g.thread = protocol.NoThread
	}
	g.events += b.Count(row)
	g.span.From, g.span.To = min(g.span.From, start), max(g.span.To, end+1)
	if end-start > g.length {
		g.longest, g.length = b.Ref(row), end-start
	}
}

// timeWithin returns how much of an event's time lies in a range, and in the time that During keeps.
func (e *engine) timeWithin(within protocol.Range, b *store.Batch, row int32) protocol.Nanos {
	if e.during == nil || b.Thread == nil {
		return within.Clip(b.Start[row], b.End(row))
	}
	from, to := within.Bounds()
	return e.during.Clip(b.Thread[row], max(b.Start[row], from), min(b.End(row), to))
}
