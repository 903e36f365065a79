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
}

func (e *engine) gather(b *store.Batch) error {
	for _, row := range b.Rows {
		g, start, end := e.groupAt(row, b.Count(row)), b.Start[row], b.End(row)
		e.total.note(b, row, start, end)
		if g != nil {
			g.note(b, row, start, end)
		}
		for i, m := range e.gathered {
			v := m.valueAt(row)
			if v.Kind == protocol.Missing {
				continue
			}
			if e.total.series != nil && e.buckets.span.Overlaps(start, end) {
				e.addToSeries(e.total.series[i], m, v, b, row)
			}
			if m.clipped {
				v = protocol.IntValue(e.timeWithin(e.clip, b, row))
			}
			e.total.stats[i].add(m, v, start)
			if g != nil {
				g.stats[i].add(m, v, start)
			}
		}
		if e.Each && g != nil {
			e.keepIfAmongBest(g)
		}
	}
	if e.histogram != nil {
		return e.histogram.add(b)
	}
	return nil
}

func (e *engine) gatherSeries(b *store.Batch) error {
	for _, row := range b.Rows {
		number, start, end := e.keys.numberAt(row, false), b.Start[row], b.End(row)
		if number == 0 || !e.buckets.span.Overlaps(start, end) {
			continue
		}
		for i, series := range e.groups[number-1].series {
			if v := e.gathered[i].valueAt(row); v.Kind != protocol.Missing {
				e.addToSeries(series, e.gathered[i], v, b, row)
			}
		}
	}
	return nil
}

// groupAt returns nil for an event that counts in the total alone.
func (e *engine) groupAt(row int32, events int64) *group {
	room, number := len(e.groups) < e.maxGroups, 0
	switch {
	case e.Each && room:
		number = len(e.groups) + 1
	case e.Each:
	case len(e.keys) == 0:
		return nil
	default:
		number = int(e.keys.numberAt(row, room))
	}
	if number == 0 {
		e.ungrouped += events
		return nil
	} else if number > len(e.groups) {
		e.groups = append(e.groups, &group{keys: e.keys.valuesAt(row), stats: make([]stat, len(e.gathered))})
	}
	return e.groups[number-1]
}

func (g *group) note(b *store.Batch, row int32, start, end protocol.Nanos) {
	if g.events == 0 {
		g.span, g.length = protocol.Range{From: start, To: end + 1}, -1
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
