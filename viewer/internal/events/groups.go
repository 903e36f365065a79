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

// groupList is the table of one type's events, summed up by some of their fields.
type groupList struct {
	table widget.Table
	rows  app.Query[protocol.EventGroups]
	pane  widget.Pane
	keys  string // what the table's selection and order are about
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
	if len(v.state.GroupBy) > 0 {
		menu = append(menu, app.Command{}, app.Command{Label: "No groups", Run: func() { v.state.GroupBy = nil }})
	}
	return menu
}

func (v *view) renderGroups(t *protocol.EventType, schema *protocol.EventSchema) (table, pane *ui.Node) {
	a, g, keys := v.app, &v.groups, len(v.state.GroupBy)
	if about := t.Name + " " + strings.Join(v.state.GroupBy, " "); about != g.keys {
		g.keys, g.table = about, widget.Table{Sort: widget.Sort{On: true, Descending: true, Column: keys}}
		g.rows.Forget()
	}
	groups := g.rows.Ask(a, protocol.GroupEvents{Selection: a.Selection, Type: t.Name, By: v.state.GroupBy, Amount: v.amount(schema).Name})
	if groups == nil {
		return g.rows.Show(nil), nil
	}
	a.Footer(countNote(groups.Events, t) + " in " + units.Plural(int64(groups.Groups), "group"))
	if groups.Groups > len(groups.Rows) {
		a.Footer("the " + units.Count(int64(len(groups.Rows))) + " most frequent are shown")
	}
	a.Footer(groups.Notes...)
	a.OfferExport("Copy these groups", "tab-separated", func() { a.Copy(g.table.Text(a)) })

	rows := widget.Rows{Label: "Groups", Columns: widget.Columns(groups.Columns), Empty: v.nothing(t)}
	for i := range keys {
		if at := indexOf(schema.Keys, groups.Columns[i].Name); at >= 0 {
			rows.Columns[i] = tableColumn(schema.Keys[at])
		}
	}
	if len(groups.Rows) > 0 {
		rows.Columns[keys].Bar = groups.Rows[0][keys].Float()
	}
	rows.Cell = func(row, column int) *ui.Node {
		if column >= keys {
			return nil
		}
		value := groups.Rows[row][column]
		return widget.FilterCell(a, rows.Columns[column], value, func() { v.narrow(eventpane.Matching(groups.Columns[column], value)) })
	}
	rows.OnOpen = func(row int) { v.openGroup(groups, row, "") }
	rows.Menu = func(row, _ int) []app.Command { return v.groupLinks(t, schema, groups, row) }
	table = g.table.RenderLocal(a, rows, groups.Rows, "")
	if row := g.table.Selected(); row >= 0 {
		pane = v.groupPane(t, schema, groups, row)
	}
	return g.rows.Show(table), pane
}

// matching spells the filter for the events of a group.
func (v *view) matching(groups *protocol.EventGroups, row int) string {
	var comparisons []string
	for i := range v.state.GroupBy {
		comparisons = append(comparisons, eventpane.Matching(groups.Columns[i], groups.Rows[row][i]))
	}
	return protocol.And(comparisons...)
}

func (v *view) openGroup(groups *protocol.EventGroups, row int, largestFirst string) {
	v.narrow(v.matching(groups, row))
	v.state.GroupBy, v.state.SortBy, v.state.Descending = nil, largestFirst, largestFirst != ""
}

func (v *view) groupLinks(t *protocol.EventType, schema *protocol.EventSchema, groups *protocol.EventGroups, row int) []app.Command {
	links := []app.Command{{Label: "Show its events", Run: func() { v.openGroup(groups, row, "") }}}
	if amount := v.amount(schema); amount.Name != "" {
		label := "Largest first"
		if amount.Name == "duration" {
			label = "Slowest first"
		}
		links = append(links, app.Command{Label: label, Run: func() { v.openGroup(groups, row, amount.Name) }})
	}
	matching := v.matching(groups, row)
	if t.HasStack {
		links = append(links, v.app.LinkCommand("Its flame graph", app.ShowProfile{Kind: t.Name, Narrow: app.Narrow{Where: v.with(matching)}}))
	}
	if t.HasThread && t.HasDuration {
		links = append(links, app.Command{Label: "Profile during its events", Run: func() { v.profileDuring(matching) }})
	}
	return links
}

func (v *view) groupPane(t *protocol.EventType, schema *protocol.EventSchema, groups *protocol.EventGroups, row int) *ui.Node {
	a, links := v.app, widget.Actions()
	for _, link := range v.groupLinks(t, schema, groups, row) {
		links.Add(ui.Button("link", link.Label, link.Run))
	}
	var facts []string
	for i, column := range groups.Columns {
		facts = append(facts, column.Label, a.Clock.Format(groups.Rows[row][i], column.Unit))
	}
	facts = append(facts, "Share of events", units.Share(groups.Rows[row][len(v.state.GroupBy)].Int(), groups.Events))
	return v.groups.pane.Render(a, "Group", func() { v.groups.table.Select(-1) }, links, widget.Facts(facts...))
}
