package query

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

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
	if q.Profile != "" {
		return protocol.Groups{}, errors.New("a question about a profile needs that profile as its source")
	}
	e := engine{Aggregate: q, rec: rec, budget: budget{left: exactValues}, maxGroups: protocol.MaxRows}
	return e.run(ctx)
}

// Weight is the path of what a Source says that an event weighs.
const Weight = "[weight]"

// A Source hands out batches that it has picked itself, and a weight for each of their rows.
type Source struct {
	Unit protocol.Unit
	Scan SourceScan
	// ScanFolded, if set, may give rows that stand for many events with one thread, stack and objectClass.
	ScanFolded SourceScan
}

// A SourceScan visits the batches of a Source.
type SourceScan func(visit func(b *store.Batch, weight func(row int32) int64) error) error

// RunOver is Run over a source, which takes the place of q's selection and Keep.
func RunOver(ctx context.Context, rec *store.Recording, q protocol.Aggregate, source Source) (protocol.Groups, error) {
	e := engine{Aggregate: q, rec: rec, source: source, budget: budget{left: exactValues}, maxGroups: protocol.MaxRows}
	return e.run(ctx)
}

type engine struct {
	protocol.Aggregate
	rec       *store.Recording
	source    Source
	types     []*parser.Type
	budget    budget
	maxGroups int // that one scan gathers
	room      int // for groups in the first scan

	keys      grouper
	measures  []*measure
	gathered  []*measure // those with a stat of their own
	histogram *histogram
	buckets   buckets
	clip      protocol.Range
	during    *Spans          // cuts sums of time, as clip does
	recorded  protocol.Nanos  // what a rate divides by
	only      *protocol.Nanos // the start of the batch to keep

	batchType uint64 // the typeBit of the batch at hand
	total     group
	groups    []*group
	worstKept *group // with Each and a limit: what an event must beat
	overflow  overflow
}

func (e *engine) run(ctx context.Context) (answer protocol.Groups, err error) {
	if err := e.prepare(ctx); err != nil {
		return answer, err
	}
	if err := e.scan(ctx, e.gather); err != nil {
		return answer, err
	}
	count := len(e.groups)
	switch {
	case e.Each:
		count = int(e.total.events)
	case len(e.keys) == 0:
		count, e.groups = 1, []*group{&e.total}
	case len(e.overflow.scores) == 0:
	case e.overflow.unscored:
		count, err = e.gatherInParts(ctx)
	default:
		count, err = e.gatherBest(ctx)
	}
	if err != nil {
		return answer, err
	}
	rows := e.best(slices.Clone(e.groups))
	// Which groups deserve series is known only now.
	if e.buckets.n > 0 && len(e.keys) > 0 && !e.Each {
		for _, g := range rows[:min(len(rows), protocol.MaxSeriesRows)] {
			g.series = e.newSeries()
		}
		if err := e.scan(ctx, e.gatherSeries); err != nil {
			return answer, err
		}
	}
	return e.answer(ctx, rows, count)
}

func (e *engine) prepare(ctx context.Context) error {
	e.Events = slices.Compact(slices.Sorted(slices.Values(e.Events)))
	e.types = filter.Forms(e.rec, e.Events...)
	if e.Limit <= 0 || e.Limit > protocol.MaxRows {
		e.Limit = protocol.MaxRows
	}
	whole := e.rec.Info.SpanOf(e.Selection.JVM)
	e.clip, e.buckets.span = e.Selection.Range, e.Span.Or(e.Selection.Range.Or(whole))
	if e.buckets.span.Length() > 0 {
		e.buckets.n = min(max(e.Buckets, 0), maxBuckets)
	}
	if err := e.keepInTime(ctx); err != nil {
		return err
	}
	during, err := FindSpans(ctx, e.rec, e.Selection, false)
	if err != nil {
		return err
	}
	e.during = during
	e.recorded = e.rec.Recorded(e.Selection.JVM, e.clip.Or(e.buckets.span))
	for i := range e.buckets.n {
		e.buckets.recorded = append(e.buckets.recorded, e.rec.Recorded(e.Selection.JVM, e.buckets.at(i)))
	}
	for _, spec := range e.Measures {
		if err := e.addMeasure(spec); err != nil {
			return err
		}
	}
	if e.Histogram != "" {
		e.histogram = newHistogram(filter.NewPath(e.rec, e.Histogram), e.fieldOf(e.Histogram))
	}
	e.keys = newGrouper(e.rec, e.GroupBy)
	e.planOverflow()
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
	own, err := filter.Parse(e.rec, e.Where)
	if err != nil {
		return err
	}
	bindAndVisit := func(b *store.Batch, weight func(int32) int64) error {
		if err := own.Keep(b); err != nil || len(b.Rows) == 0 {
			return err
		}
		if e.only != nil {
			b.Rows = slices.DeleteFunc(b.Rows, func(row int32) bool { return b.Start[row] != *e.only })
			if len(b.Rows) == 0 {
				return nil
			}
		}
		e.batchType = typeBit(slices.Index(e.Events, b.Type.ModernName))
		for _, k := range e.keys {
			if err := k.bind(b); err != nil {
				return err
			}
		}
		for _, m := range e.gathered {
			if err := m.bind(b, weight); err != nil {
				return err
			}
		}
		return visit(b)
	}
	if e.source.ScanFolded != nil && e.canFold() {
		return e.source.ScanFolded(bindAndVisit)
	} else if e.source.Scan != nil {
		return e.source.Scan(bindAndVisit)
	}
	scope := store.Scope{Selection: e.Selection, Types: e.Events}
	return scanWithin(ctx, e.rec, scope, e.during, "", func(b *store.Batch) error { return bindAndVisit(b, nil) })
}

// canFold reports whether the question asks only for counts and summed weights, by what folded events share.
func (e *engine) canFold() bool {
	for _, m := range e.Measures {
		if m.Where != "" || (m.Op != protocol.OpCount || m.Path != "") && (m.Op != protocol.OpSum || m.Path != Weight) {
			return false
		}
	}
	for _, path := range e.GroupBy {
		if !strings.HasPrefix(path, "stackTrace.") && path != "eventThread" && path != "objectClass" || strings.Contains(path, "@") {
			return false
		}
	}
	return !e.Each && e.histogram == nil && e.only == nil && e.Where == ""
}
