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
	Others     []string // types that a link asked to see with it
	Question   string   // a line that the user wrote, whose answer takes the place of the type's table
	SortBy     string
	Descending bool
	GroupBy    []string
	Amount     string // the field that groups and charts sum up; empty picks one
	Inspecting bool
	Event      protocol.EventRef
}

func (s *state) types() []string { return append([]string{s.Type}, s.Others...) }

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
	question  questionField

	offered    *protocol.EventSchema // whose fields the palette offers
	focusTable bool                  // the next table to be shown takes the focus
}

func newView(a *app.App) app.View {
	v := &view{app: a}
	v.list.pane.Filter, v.list.pane.FollowsSelection = v.narrow, true
	a.Track(&v.state)
	return v
}

// Follow implements app.Follower.
func (v *view) Follow(link app.Link) {
	show, ok := link.(app.ShowEvents)
	if t := v.app.Type(show.Type); ok && t != nil {
		v.state = state{Type: t.Name, Others: show.Others, GroupBy: show.GroupBy}
		v.state.SortBy, v.state.Descending, v.state.Amount = show.SortBy, show.SortBy != "", show.SortBy
		v.types.search, v.focusTable = "", true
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
	if shown := strings.Join(v.state.types(), " "); shown != v.shownType {
		v.shownType = shown
		for _, query := range []*app.Status{&v.schema.Status, &v.list.rows.Status, &v.groups.rows.Status, &v.charts.data.Status} {
			query.Forget()
		}
	}
	a.Key("/ Mod+f", "Search the types", v.searchTypes)
	var main, pane *ui.Node
	current := t.Name
	if v.state.Question != "" {
		main, pane = v.renderQuestion()
		current = ""
	} else {
		main, pane = v.renderType(v.combined(t))
	}
	tree := v.types.render(a, current, v.tableFirst(t), v.choose)
	return ui.Div("events", tree, widget.Split(main, pane)).ClassIf(pane != nil, "with-pane")
}

// searchTypes closes the details first: a narrow window has no room for them beside the types.
func (v *view) searchTypes() {
	v.state.Inspecting = false
	v.groups.table.Select(-1)
	v.question.answer.Deselect()
	v.types.field.Box.SelectText()
}

// combined describes the types on show as one.
func (v *view) combined(t *protocol.EventType) *protocol.EventType {
	if v.state.Others == nil {
		return t
	}
	all := *t
	all.Label, all.Description, all.HasStack, all.HasDuration = title(t), "", false, false // a profile and During take one type
	for _, name := range v.state.Others {
		if other := v.app.Type(name); other != nil {
			all.Label, all.Count = all.Label+", "+title(other), all.Count+other.Count
		}
	}
	return &all
}

// tableFirst reports whether the counts and charts should wait: their scans would slow the table's.
func (v *view) tableFirst(t *protocol.EventType) bool {
	const many = 200_000
	table := &v.list.rows.Status
	if len(v.state.GroupBy) > 0 {
		table = &v.groups.rows.Status
	}
	busy := v.schema.Busy() || t.Count > 0 && table.Busy()
	if v.state.Question != "" {
		busy = v.question.answer.Busy()
	}
	return v.app.Recording.Events > many && !v.app.Dragging && busy
}

func (v *view) choose(eventType string) { v.state = state{Type: eventType} }

func (v *view) renderType(t *protocol.EventType) (main, pane *ui.Node) {
	main = ui.Div("events-main", v.heading(t))
	schema := v.schema.Ask(v.app, protocol.DescribeEvents{Selection: v.app.Selection, Type: t.Name, Others: v.state.Others})
	var table, line *ui.Node
	switch {
	case schema == nil:
		return main.Add(v.toolbar(t, &protocol.EventSchema{}), v.schema.Show(nil)), nil
	case t.Count == 0:
		return main.Add(v.notRecorded(t, schema)), nil
	case len(v.state.GroupBy) > 0:
		table, pane = v.renderGroups(t, schema)
		line = v.questionBar(v.lineOf(v.groupQuestion(v.amount(schema).Name)))
	default:
		table, pane = v.renderList(t, schema)
	}
	v.declare(t, schema)
	return main.Add(v.toolbar(t, schema), line, v.renderCharts(t, schema), table), pane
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
		ui.If(title(t) != t.Name && v.state.Others == nil, ui.Span("mono muted", t.Name).Tip(t.Name)))
	return ui.Div("events-heading", names, onward, ui.If(t.Description != "", ui.Tag("p", "muted", t.Description).Tip(t.Description)))
}

func (v *view) toolbar(t *protocol.EventType, schema *protocol.EventSchema) *ui.Node {
	bar := widget.Toolbar(v.filter.render(v.app, t.Name, schema.Columns),
		widget.MenuButton(v.app, "button", "Group by", func() []app.Command { return v.groupMenu(schema) }))
	for _, key := range v.state.GroupBy {
		label := v.keyLabel(schema, key)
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
	return bar.Add(widget.MenuButton(v.app, "button quiet", "Questions", v.questionMenu))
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
	link := app.ShowProfile{Narrow: app.Narrow{During: protocol.During{Event: v.state.Type, Where: v.with(comparison)}}}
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
		a.Ignores(app.ThreadsChip | app.DuringChip)
	}
	if a.Selection.Where != "" && !schema.Filtered && !v.schema.Busy() {
		a.Ignores(app.FilterChip)
		a.Footer("not filtered: this type lacks the filter's fields")
	}
	v.offerCommands(schema)
	v.offerExports(t)
}
