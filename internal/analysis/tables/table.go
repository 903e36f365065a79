package tables

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func (j *job) fillTable(ctx context.Context, t *table, panel *protocol.Panel) error {
	if err := j.fillRows(ctx, t, panel); err != nil {
		return err
	}
	if len(panel.Rows) == 0 && len(j.types(&t.source)) == 0 {
		panel.Empty = cmp.Or(j.whyNoEvents(ctx, &t.source), panel.Empty)
	}
	maskSecrets(panel, t.named)
	return nil
}

// fillRows leaves secrets as they are.
func (j *job) fillRows(ctx context.Context, t *table, panel *protocol.Panel) error {
	panel.Title = t.title
	fill := t.fill
	if fill == nil {
		fill = aggregate
	}
	if err := fill(ctx, j, t, panel); err != nil {
		return err
	}
	if t.note != "" {
		panel.Notes = append(panel.Notes, t.note)
	}
	limits, err := j.limits(ctx, &t.source)
	switch {
	case limits == nil:
	case t.each:
		panel.Notes = append(panel.Notes, "Only events "+wordLimits(limits))
	default:
		panel.Notes = append(panel.Notes, "Totals are at least these (events "+wordLimits(limits)+")")
	}
	if j.isWhole() {
		panel.Empty = cmp.Or(panel.Empty, t.none)
	}
	return err
}

// isWhole reports whether the selection has left nothing out so far.
func (j *job) isWhole() bool {
	return j.selection.Range.IsAll() && !j.filtered && !(j.threaded && (j.selection.HasThreads() || j.selection.During.IsSet()))
}

// question returns what a table with some of its columns asks of the engine, but for its source.
func (t *table) question(shown []column) (q protocol.Aggregate, err error) {
	q.Each, q.Ascending, q.Limit = t.each, t.rising, t.limit
	for _, c := range shown {
		switch {
		case c.measure != nil:
			q.Measures = append(q.Measures, *c.measure)
		case q.Measures != nil:
			return q, fmt.Errorf("%s: the path %s follows a measure", t.id, c.path)
		default:
			q.GroupBy = append(q.GroupBy, c.path)
		}
	}
	sorts := func(c column) bool { return t.sort != "" && (c.label == t.sort || c.expression() == t.sort) }
	if t.sort != "" && !slices.ContainsFunc(t.columns, sorts) {
		return q, fmt.Errorf("%s has no column %s to sort by", t.id, t.sort)
	}
	q.SortBy = cmp.Or(slices.IndexFunc(shown, sorts)+1, min(len(q.GroupBy)+1, len(shown)))
	return q, nil
}

// aggregate is the usual way to fill a table.
func aggregate(ctx context.Context, j *job, t *table, panel *protocol.Panel) error {
	shown := slices.DeleteFunc(slices.Clone(t.columns), func(c column) bool {
		path := c.field()
		return !j.allFields && !t.asked && path != "" && path != query.Weight && len(j.types(&t.source)) > 0 && j.fieldOf(&t.source, path) == nil
	})
	q, err := t.question(shown)
	if err != nil {
		return err
	}
	if j.maxRows > 0 {
		q.Limit = min(cmp.Or(q.Limit, j.maxRows), j.maxRows)
	}
	groups, err := j.run(ctx, &t.source, q, true)
	if err != nil {
		return err
	}
	for i := range groups.Rows {
		if g := &groups.Rows[i]; g.Events > 0 {
			link, err := j.linkOf(t, &groups, g)
			if err != nil {
				return err
			}
			addRow(panel, link, g.Values...)
		}
	}
	for i, head := range groups.Columns {
		head.Label = cmp.Or(shown[i].label, head.Label)
		bar := i == q.SortBy-1 && !t.rising && len(q.GroupBy) > 0 && head.Unit != protocol.Instant
		panel.Columns = append(panel.Columns, protocol.PanelColumn{Column: head, Bar: bar})
		j.polish(t, panel, i, &shown[i])
	}
	if groups.Count > len(groups.Rows) {
		by := strings.ToLower(panel.Columns[q.SortBy-1].Label)
		panel.Notes = append(panel.Notes, "the first "+units.Count(int64(len(groups.Rows)))+" of "+units.Count(int64(groups.Count))+", by "+by)
	}
	panel.Notes = append(panel.Notes, groups.Notes...)
	if groups.Approximate {
		panel.Notes = append(panel.Notes, "percentiles are within 0.4%")
	}
	if t.mostlyFrom {
		return j.addSites(ctx, t, q, panel)
	}
	return nil
}

// addSites adds a column that names, for each row, the application's line with most of it.
func (j *job) addSites(ctx context.Context, t *table, q protocol.Aggregate, panel *protocol.Panel) error {
	keys := len(q.GroupBy)
	bySite := protocol.Aggregate{GroupBy: append(slices.Clip(q.GroupBy), sitePath), Measures: q.Measures[q.SortBy-1-keys:][:1]}
	groups, err := j.run(ctx, &t.source, bySite, true)
	sites := map[string]protocol.Value{}
	for _, g := range slices.Backward(groups.Rows) {
		sites[string(protocol.Marshal(g.Values[:keys]))] = g.Values[keys]
	}
	for i, row := range panel.Rows {
		panel.Rows[i] = append(row, sites[string(protocol.Marshal(row[:keys]))])
	}
	panel.Columns = append(panel.Columns, protocol.PanelColumn{Column: protocol.Column{Label: "Mostly from"}, Code: true})
	return err
}

// polish turns a column of the engine's values into those to show.
func (j *job) polish(t *table, panel *protocol.Panel, i int, c *column) {
	head := &panel.Columns[i]
	if field := j.fieldOf(&t.source, c.field()); field != nil && (c.measure == nil || c.measure.Op.PicksAValue()) {
		head.Code = field.IsCode() || field.Name == "path"
	}
	for _, row := range panel.Rows {
		switch v := &row[i]; {
		case v.Kind == protocol.Missing:
		case c.measure == nil && head.Unit == protocol.Bytes && *v == protocol.IntValue(-1): // the end of a stream
			*v = protocol.Value{}
		case c.path == "eventType" && c.label != "":
			*v = protocol.TextValue(cmp.Or(j.rec.Type(v.Text).Label, v.Text))
		case i > 0 && i <= t.named:
			*v = protocol.TextValue(spell(*v))
		case c.measure != nil && head.Unit == protocol.Plain && v.IsNumber():
			head.Unit = protocol.Count
		}
	}
}

// spell writes a value as an option or JSON does. It keeps all digits of a float, which units.Exact may not.
func spell(v protocol.Value) string {
	if v.Kind == protocol.Float {
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	}
	return units.Exact(v, protocol.Plain)
}

func addRow(panel *protocol.Panel, link protocol.RowLink, values ...protocol.Value) {
	panel.Rows, panel.Leads = append(panel.Rows, values), append(panel.Leads, link)
}

func heading(label string, unit protocol.Unit) protocol.PanelColumn {
	return protocol.PanelColumn{Column: protocol.Column{Label: label, Unit: unit}}
}

func textColumns(labels ...string) (columns []protocol.PanelColumn) {
	for _, label := range labels {
		columns = append(columns, heading(label, protocol.Plain))
	}
	return columns
}

// texts returns a row of texts, of which the empty ones are missing.
func texts(cells ...string) []protocol.Value {
	row := make([]protocol.Value, len(cells))
	for i, cell := range cells {
		if cell != "" {
			row[i] = protocol.TextValue(cell)
		}
	}
	return row
}
