// Package events is the view of every event: the types, a table of one type's
// events or of their groups, and the details of one.
package events

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// Entry is the view's line in the list of views.
var Entry = app.Entry{ID: "events", Title: "Events", Group: app.Explore, New: newView}

// state is what Back undoes.
type state struct {
	Type       string
	SortBy     string
	Descending bool
	GroupBy    []string
	Amount     string // the field that groups and charts sum up; empty picks one
	Inspecting bool
	Event      protocol.EventRef
}

type view struct {
	app   *app.App
	state state

	shownType string
	schema    app.Query[protocol.EventSchema]
	types     typeTree
	filter    filterField
	list      eventList
	groups    groupList
	charts    charts
}

func newView(a *app.App) app.View {
	v := &view{app: a}
	v.list.pane.Filter = v.narrow
	a.Track(&v.state)
	return v
}

// Follow implements app.Follower.
func (v *view) Follow(link app.Link) {
	show, ok := link.(app.ShowEvents)
	if t := v.app.Type(show.Type); ok && t != nil {
		v.state = state{Type: t.Name, GroupBy: show.GroupBy, SortBy: show.SortBy, Descending: show.SortBy != "", Amount: show.SortBy}
		v.types.search = ""
		v.types.uncover(t)
	}
}

func (v *view) Render() *ui.Node {
	a := v.app
	t := a.Type(v.state.Type)
	if t == nil {
		t = firstType(a.Recording.Types)
		if t == nil {
			return widget.Empty("No events", "This recording holds no events.")
		}
		v.state.Type = t.Name
	}
	if t.Name != v.shownType {
		v.shownType = t.Name
		for _, query := range []*app.Status{&v.schema.Status, &v.list.rows.Status, &v.groups.rows.Status, &v.charts.data.Status} {
			query.Forget()
		}
	}
	main, pane := v.renderType(t)
	tree := v.types.render(a, t.Name, v.tableFirst(t), v.choose)
	return ui.Div("events", tree, widget.Split(main, pane)).ClassIf(pane != nil, "with-pane")
}

// tableFirst reports whether the counts and charts should wait: their scans would slow the table's.
func (v *view) tableFirst(t *protocol.EventType) bool {
	const many = 200_000
	table := &v.list.rows.Status
	if len(v.state.GroupBy) > 0 {
		table = &v.groups.rows.Status
	}
	return v.app.Recording.Events > many && !v.app.Dragging && (v.schema.Busy() || t.Count > 0 && table.Busy())
}

func (v *view) choose(eventType string) { v.state = state{Type: eventType} }

func (v *view) renderType(t *protocol.EventType) (main, pane *ui.Node) {
	main = ui.Div("events-main", v.heading(t))
	schema := v.schema.Ask(v.app, protocol.DescribeEvents{Selection: v.app.Selection, Type: t.Name})
	var table *ui.Node
	switch {
	case schema == nil:
		return main.Add(v.toolbar(t, &protocol.EventSchema{}), v.schema.Show(nil)), nil
	case t.Count == 0:
		return main.Add(notRecorded(t, schema)), nil
	case len(v.state.GroupBy) > 0:
		table, pane = v.renderGroups(t, schema)
	default:
		table, pane = v.renderList(t, schema)
	}
	v.declare(t, schema)
	return main.Add(v.toolbar(t, schema), v.renderCharts(t, schema), table), pane
}

func title(t *protocol.EventType) string { return cmp.Or(t.Label, t.Name) }

func (v *view) heading(t *protocol.EventType) *ui.Node {
	a, onward := v.app, widget.Actions()
	if t.HasStack && t.Count > 0 {
		onward.Add(a.Link("Flame graph", app.ShowProfile{Kind: t.Name}))
	}
	if t.HasThread && t.HasDuration && t.Count > 0 {
		onward.Add(ui.Button("link", "Profile during these events", func() { v.profileDuring("") }))
	}
	if toggle := func() { v.charts.hidden = !v.charts.hidden }; v.charts.shown(t) {
		onward.Add(widget.IconButton(widget.UpIcon, "Hide the charts", toggle))
	} else if t.Count >= fewestCharted {
		onward.Add(widget.IconButton(widget.DownIcon, "Show the charts", toggle))
	}
	names := ui.Div("events-names", ui.Tag("h2", "", title(t)).Tip(title(t)),
		ui.If(title(t) != t.Name, ui.Span("mono muted", t.Name).Tip(t.Name)))
	return ui.Div("events-heading", names, onward, ui.If(t.Description != "", ui.Tag("p", "muted", t.Description).Tip(t.Description)))
}

func (v *view) toolbar(t *protocol.EventType, schema *protocol.EventSchema) *ui.Node {
	bar := widget.Toolbar(v.filter.render(v.app, t.Name, schema.Columns),
		widget.MenuButton(v.app, "button", "Group by", func() []app.Command { return v.groupMenu(schema) }))
	for _, key := range v.state.GroupBy {
		label := key
		if at := indexOf(schema.Keys, key); at >= 0 {
			label = schema.Keys[at].Label
		}
		bar.Add(ui.Button("button group-key", "", func() { v.toggleKey(key) }).Add(ui.Span("", label), widget.CloseIcon.Render()).
			Label("Stop grouping by " + label).Tip("Stop grouping by " + label))
	}
	var amounts []widget.Option
	for _, column := range schema.Columns {
		if column.Amount {
			amounts = append(amounts, widget.Option{Value: column.Name, Label: "Measure " + column.Label})
		}
	}
	if amount := v.amount(schema); len(amounts) > 0 && (len(v.state.GroupBy) > 0 || v.charts.shown(t)) {
		if amount.Name == "" {
			amounts = slices.Insert(amounts, 0, widget.Option{Label: "Count only"})
		}
		bar.Add(widget.Select("The field to measure", amount.Name, func(name string) { v.state.Amount = name }, amounts...))
	}
	return bar
}

func indexOf(columns []protocol.EventColumn, name string) int {
	return slices.IndexFunc(columns, func(column protocol.EventColumn) bool { return column.Name == name })
}

// amount returns the field to sum up: the chosen one, or else the first that has a unit.
func (v *view) amount(schema *protocol.EventSchema) (amount protocol.Column) {
	for _, column := range schema.Columns {
		if column.Amount && (column.Name == v.state.Amount || amount.Name == "" && column.Unit != protocol.Plain) {
			amount = column.Column
		}
	}
	return amount
}

// with returns the filter that the shown events pass, and one more comparison.
func (v *view) with(comparison string) string {
	if schema := v.schema.Answer(); schema != nil && schema.Filtered {
		return protocol.And(v.app.Selection.Where, comparison)
	}
	return comparison
}

func (v *view) narrow(comparison string) { v.app.SetFilter(v.with(comparison)) }

// profileDuring moves the filter into the link: it picks the events, not the samples.
func (v *view) profileDuring(comparison string) {
	link := app.ShowProfile{During: protocol.During{Event: v.state.Type, Where: v.with(comparison)}}
	if v.app.Recording.Count("jdk.ExecutionSample", "datadog.ExecutionSample") > 0 {
		link.Kind = "cpu"
	}
	v.app.SetFilter("")
	v.app.Go(link)
}

func (v *view) declare(t *protocol.EventType, schema *protocol.EventSchema) {
	a := v.app
	a.Footer(schema.Limits...)
	if !t.HasThread {
		a.Ignores(app.ThreadsChip)
	}
	if a.Selection.Where != "" && !schema.Filtered && !v.schema.Busy() {
		a.Ignores(app.FilterChip)
		a.Footer("not filtered: this type lacks the filter's fields")
	}
	for _, format := range [...]struct{ name, label, ending string }{{"csv", "CSV", ".csv"}, {"json", "JSON", ".json"}, {"text", "text", ".txt"}} {
		a.OfferExport("These events as "+format.label, format.ending, func() {
			a.Export(protocol.Export{Format: format.name, Selection: a.Selection, Events: []string{t.Name}, StackDepth: -1}, "-"+fileName(t.Name)+format.ending)
		})
	}
	a.OfferExport("Events of all types as JSON", "5 frames a stack", func() {
		a.Export(protocol.Export{Format: "json", Selection: a.Selection, StackDepth: printedDepth}, "-events.json")
	})
}

// printedDepth is the stack depth of jfr print. Whole stacks of all events would be gigabytes.
const printedDepth = 5

func fileName(typeName string) string {
	return strings.Map(func(r rune) rune {
		if r == '.' || r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' {
			return r
		}
		return '_'
	}, typeName[:min(len(typeName), 80)])
}
