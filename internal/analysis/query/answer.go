package query

import (
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

// valueOf returns a group's value in a column.
func (e *engine) valueOf(g *group, column int) protocol.Value {
	if column < len(g.keys) {
		return g.keys[column]
	} else if column >= len(g.keys)+len(e.measures) {
		return protocol.IntValue(g.events)
	}
	m := e.measures[column-len(g.keys)]
	s := g.stats[m.stat]
	if e.Keep == protocol.Latest && e.Selection.Range.IsAll() && m.Op == protocol.OpLast {
		s.last = s.first
	}
	value := s.result(m, e.recorded)
	if m.Share {
		return shareOf(value, e.total.stats[m.stat].result(m, e.recorded))
	}
	return value
}

func shareOf(part, whole protocol.Value) protocol.Value {
	if whole.Float() > 0 {
		return protocol.FloatValue(part.Float() / whole.Float())
	}
	return protocol.Value{}
}

func (e *engine) setSortKey(g *group) { g.sortKey = e.valueOf(g, e.sortColumn()) }

func (e *engine) order(a, b *group) int {
	order := Order(a.sortKey, b.sortKey, e.Ascending)
	for i := 0; order == 0 && i < len(a.keys); i++ {
		order = Compare(a.keys[i], b.keys[i])
	}
	return order
}

// best sorts groups, and cuts them to the limit.
func (e *engine) best(groups []*group) []*group {
	for _, g := range groups {
		e.setSortKey(g)
	}
	slices.SortFunc(groups, e.order)
	if len(groups) > e.Limit {
		return groups[:e.Limit]
	}
	return groups
}

// keepIfAmongBest lets a list of single events with a limit run over any number of them.
func (e *engine) keepIfAmongBest(latest *group) {
	e.setSortKey(latest)
	if e.worstKept != nil && e.order(latest, e.worstKept) >= 0 {
		e.groups = e.groups[:len(e.groups)-1]
	} else if len(e.groups) >= 2*e.Limit {
		e.groups = e.best(e.groups)
		e.worstKept = e.groups[len(e.groups)-1]
	}
}

func (e *engine) answer(ctx context.Context, rows []*group, count int) (answer protocol.Groups, err error) {
	answer = protocol.Groups{
		Count: count, Span: e.buckets.span, Filtered: Applies(e.rec, e.Selection, e.Events...),
		HasThreads: slices.ContainsFunc(e.types, func(t *parser.Type) bool { return store.ThreadField(t) != nil }),
	}
	spellings := make([][]protocol.Column, len(e.GroupBy))
	var related []string
	for i, path := range e.GroupBy {
		answer.Columns = append(answer.Columns, e.fieldOf(path))
		for _, t := range e.types {
			field := e.keys[i].path.In(t)
			if field != nil && !slices.ContainsFunc(spellings[i], func(c protocol.Column) bool { return c.Name == field.Name }) {
				spellings[i], related = append(spellings[i], field.Column), append(related, field.RelatedType())
			}
		}
	}
	for _, m := range e.measures {
		answer.Columns = append(answer.Columns, m.column)
	}
	answer.Total = e.row(&e.total, nil)
	for _, g := range rows {
		answer.Rows = append(answer.Rows, e.row(g, spellings))
	}
	if e.histogram != nil {
		answer.Bins = e.histogram.bins()
	}
	answer.Approximate = e.budget.approximate
	answer.Notes, err = e.notesOnRelated(ctx, related)
	return answer, err
}

// notesOnRelated says which related events were thinned out. An event inside one that was not recorded looks like one outside any.
func (e *engine) notesOnRelated(ctx context.Context, types []string) (notes []string, err error) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(types))) {
		if name == "" {
			continue
		}
		settings, err := e.rec.Settings(ctx, protocol.Selection{JVM: e.Selection.JVM})
		if err != nil {
			return nil, err
		}
		switch limits := LimitsOf(settings, name); {
		case limits.Threshold > 0:
			notes = append(notes, "a dash includes the "+name+" events under "+units.Duration(limits.Threshold)+", which were not recorded")
		case limits.Throttle != "":
			notes = append(notes, "a dash includes the "+name+" events beyond "+limits.Throttle+", which were not recorded")
		}
	}
	return notes, nil
}

// row takes, for each key, the fields that its path stands for in the various types.
func (e *engine) row(g *group, spellings [][]protocol.Column) protocol.Group {
	row := protocol.Group{Events: g.events, Span: g.span, Longest: g.longest, Values: make([]protocol.Value, len(g.keys)+len(e.measures))}
	row.Thread = g.thread
	for i, name := range e.Events {
		if g.types&typeBit(i) != 0 {
			row.Types = append(row.Types, name)
		}
	}
	for column := range row.Values {
		row.Values[column] = e.valueOf(g, column)
	}
	conditions := []string{e.Where}
	for i, columns := range spellings {
		var either []string
		for _, column := range columns {
			either = append(either, protocol.Equals(column, g.keys[i]))
		}
		conditions = append(conditions, strings.Join(either, " or "))
	}
	row.Where = protocol.And(conditions...)
	if g.series != nil {
		for _, m := range e.measures {
			row.Series = append(row.Series, e.buckets.results(g.series[m.stat], m))
		}
	}
	return row
}
