package findings

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	millisecond = protocol.Nanos(time.Millisecond)
	second      = protocol.Nanos(time.Second)
	minute      = protocol.Nanos(time.Minute)
	mebibyte    = 1 << 20

	// A rate or a share of less time than this says little.
	shortest = 2 * second
)

// A probe is how a rule looks at one JVM. It keeps its first error, and then
// answers as if nothing was recorded, so that rules need not check.
type probe struct {
	ctx       context.Context //nolint:containedctx // a probe lives only within one question
	rec       *store.Recording
	selection protocol.Selection
	jvm       protocol.JVM
	span      protocol.Range // the JVM's part of the selection's range
	settings  store.Settings
	err       error
}

func newProbe(ctx context.Context, rec *store.Recording, selection protocol.Selection) *probe {
	p := &probe{ctx: ctx, rec: rec, selection: protocol.Selection{Range: selection.Range, JVM: rec.OneJVM(selection).JVM}}
	if int(p.selection.JVM) > len(rec.Info.JVMs) {
		p.selection.JVM = rec.Info.MainJVM()
	}
	p.jvm = rec.Info.JVMs[p.selection.JVM-1]
	from, to := selection.Range.Bounds()
	p.span.From = max(from, p.jvm.Span.From)
	p.span.To = max(min(to, p.jvm.Span.To), p.span.From+1)
	p.settings, p.err = rec.Settings(ctx, p.selection)
	return p
}

func (p *probe) keep(err error) { p.err = cmp.Or(p.err, err) }

// ask is an aggregate in the making. Its selection is the probe's.
type ask = protocol.Aggregate

// jdk names some of the JDK's event types.
func jdk(names ...string) []string {
	for i := range names {
		names[i] = "jdk." + names[i]
	}
	return names
}

func by(paths ...string) []string { return paths }

func measures(list ...protocol.Measure) []protocol.Measure { return list }

func measure(op protocol.Op, path string) protocol.Measure {
	return protocol.Measure{Op: op, Path: path}
}

func countOf(where string) protocol.Measure { return protocol.Measure{Where: where} }

var (
	timeTaken   = measure(protocol.OpSum, "duration")
	longestTime = measure(protocol.OpMax, "duration")
	weight      = measure(protocol.OpSum, query.Weight)
)

// groups is an answer whose rows may be asked for whether they exist or not.
type groups struct {
	protocol.Groups
	keys int
}

// A row gives a group's keys and its measures, each counted from zero.
type row struct {
	protocol.Group
	keys int
}

func (g groups) row(i int) row {
	if i >= len(g.Rows) {
		return row{}
	}
	return row{g.Rows[i], g.keys}
}

func (g groups) top() row   { return g.row(0) }
func (g groups) total() row { return row{g.Total, g.keys} }

func (r row) key(i int) protocol.Value {
	if i >= len(r.Values) {
		return protocol.Value{}
	}
	return r.Values[i]
}

func (r row) value(i int) protocol.Value { return r.key(r.keys + i) }
func (r row) int(i int) int64            { return r.value(i).Int() }

func (r row) series(i int) []float64 {
	if i >= len(r.Series) {
		return nil
	}
	return r.Series[i]
}

func (p *probe) run(q ask) groups {
	q.Selection, q.Span = p.selection, q.Span.Or(p.span)
	answer, err := query.Run(p.ctx, p.rec, q)
	p.keep(err)
	return groups{answer, len(q.GroupBy)}
}

// weighed runs an aggregate over the events of a profile. It adds their weight as the first measure.
func (p *probe) weighed(kind string, q ask) groups {
	q.Selection, q.Measures = p.selection, append(measures(weight), q.Measures...)
	answer, err := query.RunOver(p.ctx, p.rec, q, profile.Source(p.ctx, p.rec, protocol.ProfileSpec{Selection: p.selection, Kind: kind}))
	p.keep(err)
	return groups{answer, len(q.GroupBy)}
}

// most returns the value of a path that most events have.
func (p *probe) most(events []string, where, path string) protocol.Value {
	return p.run(ask{Events: events, Where: protocol.And(where, path+" != missing"), GroupBy: by(path), Limit: 1}).top().key(0)
}

// latest returns the value of a configuration field.
func (p *probe) latest(event, path string) protocol.Value {
	return p.run(ask{Events: jdk(event), Keep: protocol.Latest, Measures: measures(measure(protocol.OpLast, path))}).total().value(0)
}

// lacks explains that none of the types was being recorded, or is empty. A type
// that is enabled and has no events counts as recorded: nothing happened.
func (p *probe) lacks(types []string) string {
	if p.rec.Count(p.selection.JVM, types...) > 0 || slices.ContainsFunc(types, func(name string) bool { return p.settings.Get(name, "enabled") == "true" }) {
		return ""
	}
	return "Needs " + strings.Join(types, " or ") + "."
}

// collections returns the garbage collections, or why there are none to judge.
func (p *probe) collections() (all []vitals.Collection, lacking string) {
	all, err := vitals.Collections(p.ctx, p.rec, p.selection)
	p.keep(err)
	return all, p.lacks(jdk("GarbageCollection"))
}

// age returns how long the JVM had run at a moment, or zero if that is unknown.
func (p *probe) age(at protocol.Nanos) protocol.Nanos {
	if p.jvm.Started == 0 {
		return 0
	}
	return p.rec.Info.Start + at - p.jvm.Started
}

// recorded returns the length of a range, without the gaps between dumps. It is never zero.
func (p *probe) recorded(r protocol.Range) protocol.Nanos {
	return max(p.rec.Recorded(p.selection.JVM, r), 1)
}

func (p *probe) perSecond(count int64) float64 {
	return float64(count) * 1e9 / float64(p.recorded(p.span))
}

func (p *probe) shareOfTime(time protocol.Nanos) float64 { return ratio(time, p.recorded(p.span)) }

func ratio(part, whole int64) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// grade picks the severity that the conditions earn.
func grade(warning, critical bool) protocol.Severity {
	switch {
	case critical:
		return protocol.Critical
	case warning:
		return protocol.Warning
	default:
		return protocol.Info
	}
}
