package tables

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func (j *job) fillTable(ctx context.Context, t *table, panel *protocol.Panel) error {
	err := j.fillRows(ctx, t, panel)
	maskSecrets(panel, t.named)
	if len(panel.Rows) == 0 && len(j.types(&t.source)) == 0 {
		panel.Empty = cmp.Or(j.whyNoEvents(ctx, &t.source), panel.Empty)
	}
	return err
}

// fillRows leaves secrets as they are.
func (j *job) fillRows(ctx context.Context, t *table, panel *protocol.Panel) error {
	panel.Title = t.title
	if t.fill == nil {
		if err := j.aggregate(ctx, t, panel); err != nil {
			return err
		}
	} else if err := t.fill(ctx, j, t, panel); err != nil {
		return err
	}
	if t.note != "" {
		panel.Notes = append(panel.Notes, t.note)
	}
	limits, err := j.limits(ctx, &t.source)
	if limits != "" {
		panel.Notes = append(panel.Notes, "Totals are at least these (events "+limits+")")
	}
	if j.selection.Range.IsAll() && !j.filtered {
		panel.Empty = cmp.Or(panel.Empty, t.none)
	}
	return err
}

// aggregate is the usual way to fill a table.
func (j *job) aggregate(ctx context.Context, t *table, panel *protocol.Panel) error {
	q := protocol.Aggregate{Each: t.each, Ascending: t.rising, Limit: cmp.Or(t.limit, j.maxRows)}
	var labels, expressions []string
	for column := range strings.SplitSeq(t.columns, ";") {
		label, expression, _ := strings.Cut(strings.TrimSpace(column), ": ")
		if j.maxRows > 0 && !j.recorded(&t.source, expression) {
			continue // an export keeps its shape
		}
		labels, expressions = append(labels, label), append(expressions, expression)
		if m, ok := parseMeasure(expression); ok {
			q.Measures = append(q.Measures, m)
		} else {
			q.GroupBy = append(q.GroupBy, expression)
		}
	}
	q.SortBy = cmp.Or(slices.Index(labels, t.sort)+1, min(len(q.GroupBy)+1, len(labels)))
	groups, err := j.run(ctx, &t.source, q, true)
	if err != nil {
		return err
	}
	for i := range groups.Rows {
		if g := &groups.Rows[i]; g.Events > 0 {
			lead, err := j.leadOf(t, &groups, g)
			if err != nil {
				return err
			}
			addRow(panel, lead, g.Values...)
		}
	}
	for i, column := range groups.Columns {
		column.Label = labels[i]
		bar := i == q.SortBy-1 && !t.rising && len(q.GroupBy) > 0 && column.Unit != protocol.Instant
		panel.Columns = append(panel.Columns, protocol.PanelColumn{Column: column, Bar: bar, Code: isCode(expressions[i])})
		j.polish(panel, i, expressions[i], groups.Total.Values[i])
	}
	if groups.Count > len(groups.Rows) {
		panel.Notes = append(panel.Notes, "the first of "+units.Count(int64(groups.Count))+", by "+strings.ToLower(labels[q.SortBy-1]))
	}
	if groups.Approximate {
		panel.Notes = append(panel.Notes, "percentiles are within 0.4%")
	}
	return nil
}

func addRow(panel *protocol.Panel, lead protocol.RowLead, values ...protocol.Value) {
	panel.Rows, panel.Leads = append(panel.Rows, values), append(panel.Leads, lead)
}

func isCode(path string) bool {
	return strings.HasPrefix(path, "stackTrace.") || strings.HasSuffix(path, "Class") || strings.HasSuffix(path, "object") || path == "method" || path == "path"
}

// polish turns a column of the engine's values into those to show.
func (j *job) polish(panel *protocol.Panel, i int, expression string, total protocol.Value) {
	column := &panel.Columns[i]
	_, measured := parseMeasure(expression)
	share, setting := strings.HasSuffix(expression, "%"), strings.HasSuffix(expression, "value)")
	for _, row := range panel.Rows {
		switch v := &row[i]; {
		case share && total.Float() > 0:
			*v = protocol.FloatValue(v.Float() / total.Float())
		case share, column.Unit == protocol.Bytes && v.Kind == protocol.Int && v.Int() == -1 && !measured: // the end of a stream
			*v = protocol.Value{}
		case expression == "eventType":
			*v = protocol.TextValue(cmp.Or(j.rec.Type(v.Text).Label, v.Text))
		case setting && v.Kind != protocol.Missing:
			*v = protocol.TextValue(spell(*v))
		case measured && column.Unit == protocol.Plain && v.IsNumber():
			column.Unit = protocol.Count
		}
	}
	if share {
		column.Unit = protocol.Fraction
	}
}

// spell writes a value as an option or JSON does. It keeps all digits of a float, which units.Exact may not.
func spell(v protocol.Value) string {
	if v.Kind == protocol.Float {
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	}
	return units.Exact(v, protocol.Plain)
}

func (j *job) leadOf(t *table, groups *protocol.Groups, g *protocol.Group) (protocol.RowLead, error) {
	eventType, err := j.rec.TypeOf(g.Longest)
	if err != nil {
		return protocol.RowLead{}, err
	}
	lead := protocol.RowLead{Type: eventType.ModernName, Where: g.Where, Profile: t.profile, Several: g.Events > 1}
	if at := slices.IndexFunc(groups.Columns, func(c protocol.Column) bool { return c.Unit == protocol.Instant }); t.each && at >= 0 {
		lead.Where = protocol.Equals(groups.Columns[at], g.Values[at]) // a moment is enough to tell an event
	}
	if groups.Filtered {
		lead.Where = protocol.And(j.selection.Where, lead.Where)
	}
	if eventType.Field("stackTrace") != nil {
		example := g.Longest
		lead.Example, lead.Profile = &example, cmp.Or(t.profile, lead.Type)
	}
	if t.each && store.DurationField(eventType) != nil && t.keep == protocol.InRange && t.profile != "leak" {
		lead.Span = g.Span
	}
	for i, column := range groups.Columns {
		switch {
		case column.Name == "eventThread":
			lead.ThreadName = g.Values[i].Text
		case strings.HasPrefix(column.Name, "stackTrace."):
			lead.Method, _, _ = strings.Cut(g.Values[i].Text, "(")
		}
	}
	return lead, nil
}

func maskSecrets(panel *protocol.Panel, named bool) {
	for r, row := range panel.Rows {
		for i, v := range row {
			name := ""
			if named && i > 0 {
				name = row[0].Text
			}
			if v.Kind != protocol.Text || panel.Columns[i].Name == "last(origin)" {
				continue
			}
			if masked := vitals.Mask(name, v.Text); masked != v.Text {
				if panel.Leads[r].Unmasked == nil {
					panel.Leads[r].Unmasked = slices.Clone(row)
				}
				row[i].Text = masked
			}
		}
	}
}

// latencies fills a histogram of how long a source's events took.
func latencies(ctx context.Context, j *job, t *table, panel *protocol.Panel) error {
	groups, err := j.run(ctx, &t.source, protocol.Aggregate{Histogram: "duration"}, true)
	panel.Columns = []protocol.PanelColumn{column("Duration", protocol.Plain), column("Calls", protocol.Count), column("From", protocol.Duration), column("Under", protocol.Duration)}
	if err != nil || len(groups.Bins) == 0 {
		return err
	}
	eventType, err := j.rec.TypeOf(groups.Total.Longest)
	if err != nil {
		return err
	}
	// The quickest calls share a bar, if there would be too many to label.
	const mostBars = 10
	bins := groups.Bins
	for ; len(bins) > mostBars; bins = bins[1:] {
		bins[1].From, bins[1].Count = bins[0].From, bins[1].Count+bins[0].Count
		bins[1].Where = protocol.Compare(protocol.Column{Name: "duration", Unit: protocol.Duration}, "<", protocol.IntValue(bins[1].To))
	}
	for _, bin := range bins {
		if groups.Filtered {
			bin.Where = protocol.And(j.selection.Where, bin.Where)
		}
		addRow(panel, protocol.RowLead{Type: eventType.ModernName, Where: bin.Where}, protocol.TextValue("< "+roundDuration(bin.To)),
			protocol.IntValue(bin.Count), protocol.IntValue(bin.From), protocol.IntValue(bin.To))
	}
	return nil
}

func roundDuration(d protocol.Nanos) string {
	return strings.NewReplacer(".00 ", " ", ".0 ", " ").Replace(units.Duration(d))
}

func column(label string, unit protocol.Unit) protocol.PanelColumn {
	return protocol.PanelColumn{Column: protocol.Column{Label: label, Unit: unit}}
}

func textColumns(labels ...string) (columns []protocol.PanelColumn) {
	for _, label := range labels {
		columns = append(columns, column(label, protocol.Plain))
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
