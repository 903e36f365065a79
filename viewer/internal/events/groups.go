package events

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/eventpane"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const mostGroups = 2000

// groupList is the table of one type's events, summed up by some of their fields.
type groupList struct {
	table widget.Table
	rows  app.Query[protocol.Groups]
	pane  widget.Pane
	keys  string // what the table's selection and order are about

	values   [][]protocol.Value
	valuesOf *protocol.Groups
}

func (v *view) toggleKey(name string) {
	keys := slices.DeleteFunc(slices.Clone(v.state.GroupBy), func(key string) bool { return key == name })
	if len(keys) == len(v.state.GroupBy) {
		keys = append(keys, name)
	}
	v.state.GroupBy, v.state.Inspecting = keys, false
}

func (v *view) groupMenu(schema *protocol.EventSchema) (menu []app.Command) {
	for _, key := range schema.Keys {
		menu = append(menu, app.Command{Label: key.Label, Hint: key.Name, Checked: slices.Contains(v.state.GroupBy, key.Name), Run: func() { v.toggleKey(key.Name) }})
	}
	menu = append(menu, app.Command{}, app.Command{Label: "A field of a related event…", Run: v.openRelated})
	if len(v.state.GroupBy) > 0 {
		menu = append(menu, app.Command{Label: "No groups", Run: func() { v.state.GroupBy = nil }})
	}
	return menu
}

func (v *view) keyLabel(schema *protocol.EventSchema, key string) string {
	if at := indexOf(schema.Keys, key); at >= 0 {
		return schema.Keys[at].Label
	}
	if groups := v.groups.rows.Answer(); groups != nil {
		if at := slices.IndexFunc(groups.Columns, func(c protocol.Column) bool { return c.Name == key }); at >= 0 {
			return groups.Columns[at].Label
		}
	}
	return key
}

// groupQuestion is the table on show, in the order that the user gave it.
func (v *view) groupQuestion(amount string) protocol.Aggregate {
	q := protocol.Aggregate{Events: v.state.types(), GroupBy: v.state.GroupBy, Measures: measures(amount)}
	if sort := v.groups.table.Sort; sort.On && (sort.Column != len(q.GroupBy) || !sort.Descending) {
		q.SortBy, q.Ascending = sort.Column+1, !sort.Descending
	}
	return q
}

func (v *view) offerGroups(t *protocol.EventType, amount string) {
	a := v.app
	a.OfferExport("Copy these groups", "for a spreadsheet", func() { a.Copy(v.groups.table.Text(a)) })
	for _, format := range [...]struct{ name, label, ending string }{{"table-csv", "CSV", ".csv"}, {"table", "JSON", ".json"}} {
		a.OfferExport("These groups as "+format.label, format.ending, func() {
			q := v.groupQuestion(amount)
			a.Export(protocol.Export{Format: format.name, Selection: a.Selection, View: q.Line()}, "-"+fileName(t.Name)+"-groups"+format.ending)
		})
	}
}

func measures(amount string) []protocol.Measure {
	if amount == "" {
		return []protocol.Measure{{Label: "Count"}}
	}
	return []protocol.Measure{
		{Label: "Count"},
		{Op: protocol.OpSum, Path: amount, Label: "Sum"},
		{Op: protocol.OpMin, Path: amount, Label: "Min"},
		{Op: protocol.OpMean, Path: amount, Label: "Mean"},
		{Op: protocol.OpPercentile, Path: amount, Percentile: 50, Label: "Median"},
		{Op: protocol.OpPercentile, Path: amount, Percentile: 90, Label: "p90"},
		{Op: protocol.OpPercentile, Path: amount, Percentile: 99, Label: "p99"},
		{Op: protocol.OpMax, Path: amount, Label: "Max"},
	}
}

func (v *view) askGroups(amount string) *protocol.Groups {
	g := &v.groups
	if about := v.shownType + " " + strings.Join(v.state.GroupBy, " "); about != g.keys {
		g.keys, g.table = about, widget.Table{Sort: widget.Sort{On: true, Descending: true, Column: len(v.state.GroupBy)}}
		g.rows.Forget()
	}
	question := v.groupQuestion(amount)
	question.Selection, question.Limit = v.app.Selection, mostGroups
	// The table can sort the groups itself, if it has them all.
	if last := g.rows.Answer(); last == nil || last.Count <= mostGroups {
		question.SortBy, question.Ascending = 0, false
	}
	groups := g.rows.Ask(v.app, question)
	if groups != nil && groups != g.valuesOf {
		g.values, g.valuesOf = nil, groups
		for _, group := range groups.Rows {
			g.values = append(g.values, group.Values)
		}
	}
	return groups
}

func (v *view) noteGroups(t *protocol.EventType, amount protocol.Column, groups *protocol.Groups) {
	a := v.app
	a.Footer(countNote(groups.Total.Events, t) + " in " + units.Plural(int64(groups.Count), "group"))
	if groups.Count > len(groups.Rows) {
		a.Footer("the first " + units.Count(int64(len(groups.Rows))) + " are shown")
	}
	a.Footer(groups.Notes...)
	if groups.Approximate {
		a.Footer("percentiles within 0.4%")
	}
	if amount.Name == "duration" && (!a.Selection.Range.IsAll() || a.Selection.During.IsSet()) {
		a.Footer("sums are cut to the selected time")
	}
}

func (v *view) renderGroups(t *protocol.EventType, schema *protocol.EventSchema) (table, pane *ui.Node) {
	a, g, keys, amount := v.app, &v.groups, len(v.state.GroupBy), v.amount(schema)
	groups := v.askGroups(amount.Name)
	if groups == nil {
		return g.rows.Show(nil), nil
	}
	v.noteGroups(t, amount, groups)
	if len(groups.Rows) == 0 {
		return g.rows.Show(v.noneSelected(t, schema)), nil
	}
	v.offerGroups(t, amount.Name)
	v.passFocus(&g.table)

	rows := widget.Rows{Label: "Groups", Columns: widget.Columns(groups.Columns)}
	for i, column := range groups.Columns {
		if at := indexOf(schema.Keys, column.Name); i < keys && at >= 0 {
			rows.Columns[i] = tableColumn(schema.Keys[at])
		} else if i > keys {
			rows.Columns[i].Tip = column.Label + " of " + amount.Label
		}
	}
	rows.Columns[keys].Bar = float64(groups.Total.Events)
	rows.Cell = func(row, column int) *ui.Node {
		if column >= keys {
			return nil
		}
		value := g.values[row][column]
		return widget.FilterCell(a, rows.Columns[column], value, func() { v.narrow(eventpane.Matching(groups.Columns[column], value)) })
	}
	rows.OnOpen = func(row int) { v.openGroup(groups, row, "") }
	rows.Menu = func(row, _ int) []app.Command { return v.groupLinks(t, schema, groups, row) }
	table = g.table.RenderLocal(a, rows, g.values, "")
	if row := g.table.Selected(); row >= 0 {
		pane = v.groupPane(t, schema, groups, row)
	}
	return g.rows.Show(table), pane
}

func (v *view) openGroup(groups *protocol.Groups, row int, largestFirst string) {
	v.narrow(groups.Rows[row].Where)
	v.state.GroupBy, v.state.SortBy, v.state.Descending = nil, largestFirst, largestFirst != ""
	v.focusTable = true
}

func (v *view) passFocus(table *widget.Table) {
	if v.focusTable {
		v.focusTable = false
		table.Focus()
	}
}

func (v *view) groupLinks(t *protocol.EventType, schema *protocol.EventSchema, groups *protocol.Groups, row int) []app.Command {
	links := []app.Command{{Label: "Show its events", Run: func() { v.openGroup(groups, row, "") }}}
	if amount := v.amount(schema); amount.Name != "" {
		label := "Largest first"
		if amount.Name == "duration" {
			label = "Slowest first"
		}
		links = append(links, app.Command{Label: label, Run: func() { v.openGroup(groups, row, amount.Name) }})
	}
	matching := groups.Rows[row].Where
	if t.HasStack {
		links = append(links, v.app.LinkCommand("Its flame graph", app.ShowProfile{Kind: t.Name, Narrow: app.Narrow{Where: v.with(matching)}}))
	}
	if t.HasThread && t.HasDuration {
		links = append(links, app.Command{Label: "Profile during its events", Run: func() { v.profileDuring(matching) }})
	}
	return links
}

func (v *view) groupPane(t *protocol.EventType, schema *protocol.EventSchema, groups *protocol.Groups, row int) *ui.Node {
	a, links := v.app, widget.Actions()
	for _, link := range v.groupLinks(t, schema, groups, row) {
		links.Add(ui.Button("link", link.Label, link.Run))
	}
	var facts []string
	for i, column := range groups.Columns {
		facts = append(facts, column.Label, widget.Short(a, groups.Rows[row].Values[i], column.Unit))
	}
	facts = append(facts, "Share of events", units.Share(groups.Rows[row].Events, groups.Total.Events))
	return v.groups.pane.Render(a, "Group", func() { v.groups.table.Select(-1) }, links, widget.Facts(facts...))
}
