package rule

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Ask is an aggregate in the making. Its selection is the probe's.
type Ask = protocol.Aggregate

// JDK names some of the JDK's event types.
func JDK(names ...string) []string {
	types := make([]string, len(names))
	for i, name := range names {
		types[i] = "jdk." + name
	}
	return types
}

// By lists the paths to group by.
func By(paths ...string) []string { return paths }

// Measures lists what to work out for each group.
func Measures(list ...protocol.Measure) []protocol.Measure { return list }

// Measure applies an op to a path.
func Measure(op protocol.Op, path string) protocol.Measure {
	return protocol.Measure{Op: op, Path: path}
}

// CountOf counts the events that match a filter.
func CountOf(where string) protocol.Measure { return protocol.Measure{Where: where} }

// Measures that many rules take.
var (
	TimeTaken   = Measure(protocol.OpSum, "duration")
	LongestTime = Measure(protocol.OpMax, "duration")
)

// Groups is an answer whose rows may be asked for whether they exist or not.
type Groups struct {
	protocol.Groups
	keys int
}

// A Row gives a group's keys and its measures, each counted from zero.
type Row struct {
	protocol.Group
	keys int
}

func (g Groups) Row(i int) Row {
	if i >= len(g.Rows) {
		return Row{}
	}
	return Row{g.Rows[i], g.keys}
}

// Top is the first row.
func (g Groups) Top() Row { return g.Row(0) }

// All has the measures over all events.
func (g Groups) All() Row { return Row{g.Total, g.keys} }

func (r Row) Key(i int) protocol.Value {
	if i >= len(r.Values) {
		return protocol.Value{}
	}
	return r.Values[i]
}

func (r Row) Value(i int) protocol.Value { return r.Key(r.keys + i) }
func (r Row) Int(i int) int64            { return r.Value(i).Int() }

// Buckets returns a measure over time.
func (r Row) Buckets(i int) []float64 {
	if i >= len(r.Series) {
		return nil
	}
	return r.Series[i]
}

// Run answers an aggregate.
func (p *Probe) Run(q Ask) Groups {
	q.Selection, q.Span = p.Selection, q.Span.Or(p.Span)
	p.declare(q)
	var answer protocol.Groups
	var err error
	if q.Profile != "" {
		answer, err = query.RunOver(p.Ctx, p.Rec, q, p.Source(q.Profile))
	} else {
		answer, err = query.Run(p.Ctx, p.Rec, q)
	}
	p.Keep(err)
	return Groups{answer, len(q.GroupBy)}
}

func (p *Probe) declare(q Ask) {
	if p.runner.OnAsk != nil {
		p.runner.OnAsk(q)
	}
}

// Weighed runs an aggregate over the events of a profile. It adds their weight as the first measure.
func (p *Probe) Weighed(kind string, q Ask) Groups {
	q.Profile, q.Measures = kind, slices.Concat(Measures(Measure(protocol.OpSum, query.Weight)), q.Measures)
	return p.Run(q)
}

// Source hands out the events of a profile, with their weights.
func (p *Probe) Source(kind string) query.Source {
	return profile.Source(p.Ctx, p.Rec, protocol.ProfileSpec{Selection: p.Selection, Kind: kind})
}

// Most returns the value of a path that most events have.
func (p *Probe) Most(events []string, where, path string) protocol.Value {
	return p.Run(Ask{Events: events, Where: protocol.And(where, path+" != missing"), GroupBy: By(path), Limit: 1}).Top().Key(0)
}

// Latest returns the value of a configuration field of one of the JDK's events.
func (p *Probe) Latest(event, path string) protocol.Value {
	q := Ask{Events: JDK(event), Keep: protocol.Latest, Measures: Measures(Measure(protocol.OpLast, path))}
	return p.AllThreads().Run(q).All().Value(0)
}

var flags = Shared(func(p *Probe) map[string]protocol.Value {
	values := map[string]protocol.Value{}
	for _, event := range JDK("BooleanFlag", "IntFlag", "UnsignedIntFlag", "LongFlag", "UnsignedLongFlag", "DoubleFlag", "StringFlag") {
		q := Ask{Events: []string{event}, GroupBy: By("name"), Measures: Measures(Measure(protocol.OpLast, "value"))}
		p.declare(q)
		groups, err := query.RunOver(p.Ctx, p.Rec, q, p.latestChunkOf(event))
		p.Keep(err)
		for _, row := range groups.Rows {
			values[row.Values[0].Text] = row.Values[1]
		}
	}
	return values
})

// latestChunkOf is for a type that each chunk has in full. It hands out the last chunk that
// has it and begins before the selection ends, or else the first that has it.
func (p *Probe) latestChunkOf(event string) query.Source {
	_, end := p.Selection.Range.Bounds()
	latest := []*store.Chunk{}
	for _, c := range p.Rec.Chunks {
		if c.BelongsTo(p.Selection.JVM) && c.Count(event) > 0 && (len(latest) == 0 || c.Span.From < end) {
			latest = append(latest[:0], c)
		}
	}
	return query.Source{Scan: func(visit func(*store.Batch, func(int32) int64) error) error {
		return p.Rec.Scan(p.Ctx, store.Scope{Types: []string{event}, Chunks: latest}, func(b *store.Batch) error { return visit(b, nil) })
	}}
}

// Flag returns the value of a -XX flag, which is missing if it was not recorded.
func (p *Probe) Flag(name string) protocol.Value { return flags.Of(p.AllThreads())[name] }
