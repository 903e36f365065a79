package events

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/eventpane"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// eventList is the table of one type's events.
type eventList struct {
	table widget.Table
	rows  app.Query[protocol.EventWindow]
	pane  eventpane.Pane

	sort, shownSort widget.Sort // they differ after a click on a column
	listed          string      // the question, without its window
	awaited         bool        // the selected row's event is to be shown once it is fetched
}

func (v *view) renderList(t *protocol.EventType, schema *protocol.EventSchema) (table, pane *ui.Node) {
	a, l, columns := v.app, &v.list, schema.Columns
	v.syncSort(columns)
	question := protocol.ListEvents{Selection: a.Selection, Type: t.Name, Others: v.state.Others}
	question.SortBy, question.Descending = v.state.SortBy, v.state.Descending
	if listed := string(protocol.Marshal(question)); listed != l.listed {
		l.listed, l.awaited = listed, false
		l.table.Reset()
	}
	question.First, question.Count = l.table.Window()
	if window := l.rows.Ask(a, question); window != nil {
		v.syncEvent(window)
		a.Footer(countNote(int64(window.Total), t))
		if window.Total == 0 {
			table = v.noneSelected(t, schema)
		} else {
			table = l.table.Render(a, v.listRows(columns, window))
			v.passFocus(&l.table)
		}
	}
	if v.state.Inspecting {
		pane = l.pane.Render(a, v.state.Event, func() { v.state.Inspecting = false })
	}
	return l.rows.Show(table), pane
}

// syncSort keeps the table's order by column, and the state's by name, the same.
func (v *view) syncSort(columns []protocol.EventColumn) {
	l := &v.list
	if l.sort != l.shownSort && l.sort.Column < len(columns) {
		v.state.SortBy, v.state.Descending = columns[l.sort.Column].Name, l.sort.Descending
	}
	column := indexOf(columns, v.state.SortBy)
	if v.state.SortBy == "" {
		column = indexOf(columns, "startTime")
	}
	l.sort = widget.Sort{On: column >= 0, Column: column, Descending: v.state.Descending}
	l.shownSort = l.sort
}

// syncEvent keeps the selected row and the event in the pane the same.
func (v *view) syncEvent(window *protocol.EventWindow) {
	l := &v.list
	switch row := l.table.Selected() - window.First; {
	case row < 0 || row >= len(window.Refs):
	case l.awaited:
		v.state.Inspecting, v.state.Event, l.awaited = true, window.Refs[row], false
	case v.state.Inspecting && v.state.Event != window.Refs[row]:
		l.table.Select(-1)
	}
}

func tableColumn(column protocol.EventColumn) widget.Column {
	tip := strings.TrimSpace(column.Label + " (" + column.Name + ")\n" + column.Description)
	return widget.Column{Label: column.Label, Unit: column.Unit, Code: column.Code, Tip: tip}
}

func (v *view) listRows(columns []protocol.EventColumn, window *protocol.EventWindow) widget.Rows {
	l := &v.list
	rows := widget.Rows{Label: "Events", Count: window.Total, Sort: &l.sort}
	for _, column := range columns {
		rows.Columns = append(rows.Columns, tableColumn(column))
	}
	rows.Row = func(row int) []protocol.Value {
		row -= window.First
		if row >= 0 && row < len(window.Rows) && len(window.Rows[row]) == len(columns) {
			return window.Rows[row]
		}
		return nil
	}
	rows.Cell = func(row, column int) *ui.Node {
		value := window.Rows[row-window.First][column]
		filter := func() { v.narrow(eventpane.Matching(columns[column].Column, value)) }
		if method, _, ok := strings.Cut(value.Text, "("); ok && columns[column].Code { // its class says more than its parameters
			return widget.FilterCell(v.app, rows.Columns[column], protocol.TextValue(method), filter).Tip(value.Text)
		}
		return widget.FilterCell(v.app, rows.Columns[column], value, filter)
	}
	rows.Decorate = func(row int, node *ui.Node) {
		node.ClassIf(v.state.Inspecting && v.state.Event == window.Refs[row-window.First], "current")
	}
	rows.OnSelect = func(int) { l.awaited = true }
	rows.OnOpen = rows.OnSelect
	rows.Menu = func(row, column int) []app.Command {
		return v.cellMenu(columns[column].Column, window.Rows[row-window.First][column])
	}
	return rows
}

func (v *view) cellMenu(column protocol.Column, value protocol.Value) []app.Command {
	by := func(label, comparison string) app.Command {
		return app.Command{Label: label, Run: func() { v.narrow(comparison) }}
	}
	matching := eventpane.Matching(column, value)
	menu := []app.Command{by("Filter by this value", matching), by("Leave out this value", "not "+matching)}
	if value.IsNumber() {
		menu = append(menu, by("This value or more", protocol.Compare(column, ">=", value)), by("This value or less", protocol.Compare(column, "<=", value)))
	}
	if column.Unit != protocol.Instant {
		menu = append(menu, app.Command{Label: "Group by " + column.Label, Run: func() { v.state.GroupBy = []string{column.Name} }})
	}
	source, isJava := app.SourceOf(value.Text, 0, protocol.ProfileSpec{Kind: v.state.Type})
	if isJava && namesMethod(column) {
		menu = append(menu, v.app.LinkCommand("Source", source))
	}
	return menu
}

func namesMethod(column protocol.Column) bool {
	key, ofStack := strings.CutPrefix(column.Name, "stackTrace.")
	return column.Name == "method" || ofStack && (key == "site" || strings.HasSuffix(key, "Frame") || strings.HasSuffix(key, "Site"))
}
