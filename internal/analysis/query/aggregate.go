package query

import (
	"context"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// maxGroups bounds a question's memory. Events of further groups count only in the total.
const maxGroups = 200_000

// Answer answers an Aggregate about the recording that it names.
func Answer(ctx context.Context, open store.Slots, q protocol.Aggregate) (protocol.Groups, error) {
	rec, err := open.Get(q.Selection.Slot)
	if err != nil {
		return protocol.Groups{}, err
	}
	return Run(ctx, rec, q)
}

// Run groups and sums events, chunk by chunk.
func Run(ctx context.Context, rec *store.Recording, q protocol.Aggregate) (protocol.Groups, error) {
	e := engine{Aggregate: q, rec: rec, budget: budget{left: exactValues}, maxGroups: maxGroups}
	return e.run(ctx)
}

type engine struct {
	protocol.Aggregate
	rec       *store.Recording
	types     []*parser.Type
	budget    budget
	maxGroups int

	keys      grouper
	measures  []*measure
	gathered  []*measure // those with a stat of their own
	histogram *histogram
	buckets   buckets
	clip      protocol.Range
	only      *protocol.Nanos // the start of the batch to keep

	total     group
	groups    []*group
	worstKept *group // with Each and a limit: what an event must beat
	ungrouped int64
}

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

func (e *engine) run(ctx context.Context) (answer protocol.Groups, err error) {
	if err := e.prepare(ctx); err != nil {
		return answer, err
	}
	if err := e.scan(ctx, e.gather); err != nil {
		return answer, err
	}
	rows := slices.Clone(e.groups)
	if len(e.keys) == 0 && !e.Each {
		rows = []*group{&e.total}
	}
	count := len(rows)
	if e.Each {
		count = int(e.total.events - e.ungrouped)
	}
	rows = e.best(rows)
	// Which groups deserve series is known only now.
	if e.buckets.n > 0 && len(e.keys) > 0 && !e.Each {
		for _, g := range rows[:min(len(rows), protocol.MaxSeriesRows)] {
			g.series = e.newSeries()
		}
		if err := e.scan(ctx, e.gatherSeries); err != nil {
			return answer, err
		}
	}
	return e.answer(rows, count), nil
}

func (e *engine) prepare(ctx context.Context) error {
	e.Events = slices.Compact(slices.Sorted(slices.Values(e.Events)))
	for _, t := range filter.Types(e.rec) {
		if slices.Contains(e.Events, t.ModernName) {
			e.types = append(e.types, t)
		}
	}
	whole := e.rec.Info.Span()
	if jvm := int(e.Selection.JVM); jvm > 0 && jvm <= len(e.rec.Info.JVMs) {
		whole = e.rec.Info.JVMs[jvm-1].Span
	}
	e.clip, e.buckets.span = e.Selection.Range, e.Span.Or(e.Selection.Range.Or(whole))
	if e.buckets.span.Length() > 0 {
		e.buckets.n = min(max(e.Buckets, 0), maxBuckets)
	}
	if err := e.keepInTime(ctx); err != nil {
		return err
	}
	for _, spec := range e.Measures {
		if err := e.addMeasure(spec); err != nil {
			return err
		}
	}
	if e.Histogram != "" {
		field, _ := fieldOf(e.types, e.Histogram)
		e.histogram = newHistogram(filter.NewPath(e.rec, e.Histogram), field.Column)
	}
	e.keys = newGrouper(e.rec, e.GroupBy)
	e.total = group{keys: make([]protocol.Value, len(e.keys)), stats: make([]stat, len(e.gathered)), series: e.newSeries()}
	return nil
}

// keepInTime turns Latest and LastBatch into a range to scan.
func (e *engine) keepInTime(ctx context.Context) error {
	if e.Keep == protocol.InRange {
		return nil
	}
	_, to := e.Selection.Range.Bounds()
	before, after := int64(math.MinInt64), int64(math.MaxInt64)
	err := e.rec.Scan(ctx, store.Scope{Selection: protocol.Selection{JVM: e.Selection.JVM}, Types: e.Events}, func(b *store.Batch) error {
		for _, row := range b.Rows {
			if start := b.Start[row]; start < to {
				before = max(before, start)
			} else {
				after = min(after, start)
			}
		}
		return nil
	})
	e.clip, e.Selection.Range = protocol.Range{}, protocol.Range{From: math.MinInt64, To: to}
	if before == math.MinInt64 {
		before, e.Selection.Range = after, protocol.Range{}
	}
	if e.Keep == protocol.LastBatch {
		e.only = &before
	}
	return err
}

func (e *engine) newSeries() (series [][]stat) {
	if e.buckets.n > 0 {
		for range e.gathered {
			series = append(series, make([]stat, e.buckets.n))
		}
	}
	return series
}

func (e *engine) scan(ctx context.Context, visit func(*store.Batch) error) error {
	return ScanWhere(ctx, e.rec, store.Scope{Selection: e.Selection, Types: e.Events}, e.Where, func(b *store.Batch) error {
		if e.only != nil {
			if b.Rows = slices.DeleteFunc(b.Rows, func(row int32) bool { return b.Start[row] != *e.only }); len(b.Rows) == 0 {
				return nil
			}
		}
		for _, k := range e.keys {
			if err := k.bind(b); err != nil {
				return err
			}
		}
		for _, m := range e.gathered {
			if err := m.bind(b); err != nil {
				return err
			}
		}
		return visit(b)
	})
}

func (e *engine) gather(b *store.Batch) error {
	for _, row := range b.Rows {
		g, start, end := e.groupAt(row), b.Start[row], b.End(row)
		if e.total.note(b, row, start, end); g != nil {
			g.note(b, row, start, end)
		}
		for i, m := range e.gathered {
			v := m.valueAt(row)
			if v.Kind == protocol.Missing {
				continue
			}
			if e.total.series != nil && e.buckets.span.Overlaps(start, end) {
				e.buckets.add(e.total.series[i], m, v, start, end)
			}
			if m.clipped {
				v = protocol.IntValue(e.clip.Clip(start, end))
			}
			if e.total.stats[i].add(m, v, start); g != nil {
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
				e.buckets.add(series, e.gathered[i], v, start, end)
			}
		}
	}
	return nil
}

// groupAt returns nil for an event that counts in the total alone.
func (e *engine) groupAt(row int32) *group {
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
		e.ungrouped++
		return nil
	} else if number > len(e.groups) {
		e.groups = append(e.groups, &group{keys: e.keys.valuesAt(row), stats: make([]stat, len(e.gathered))})
	}
	return e.groups[number-1]
}

func (g *group) note(b *store.Batch, row int32, start, end protocol.Nanos) {
	if g.events++; g.events == 1 {
		g.span, g.length = protocol.Range{From: start, To: end + 1}, -1
	}
	g.span.From, g.span.To = min(g.span.From, start), max(g.span.To, end+1)
	if end-start > g.length {
		g.longest, g.length = b.Ref(row), end-start
	}
}
