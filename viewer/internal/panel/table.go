package panel

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A Table is a panel of rows, which sorts, searches, copies and exports.
type Table struct {
	Source
	table  widget.Table
	search widget.Search
	text   string

	shown   *protocol.Panel // what columns and rows were made from
	columns []widget.Column
	rows    [][]protocol.Value
	details details
}

// Render returns the table with the given id under a heading, to which it adds its
// controls. It shows up to fit rows, or fills its parent if fit is zero, and calls selected when the user picks one.
func (t *Table) Render(a *app.App, id string, heading *ui.Node, fit int, selected func()) *ui.Node {
	section := ui.El("section", "section panel-table", heading).Attr("data-table", id)
	answer := t.ask(a, id, 0)
	if answer == nil {
		return section.Add(t.Show(nil))
	}
	t.adopt(answer)
	exports := t.exports(a, id)
	for _, export := range exports {
		a.OfferExport(answer.Title+" as "+export.Label, export.Hint, export.Run)
	}
	controls := ui.Div("panel-controls")
	heading.Add(controls)
	if len(t.rows) > 1 || t.text != "" {
		controls.Add(t.search.Render(a, "Search", &t.text))
	}
	controls.Add(widget.IconButton(widget.CopyIcon, "Copy the table", func() { a.Copy(t.table.Text(a)) }),
		widget.MenuIcon(a, widget.DownloadIcon, "Export the table", func() []app.Command { return exports }))
	grid := t.table.RenderLocal(a, widget.Rows{
		Label: answer.Title, Columns: t.columns, Fit: fit, Empty: answer.Empty, Cell: t.cell,
		OnSelect: func(int) { selected() },
		OnOpen: func(row int) {
			if list := commands(a, &answer.Leads[row]); len(list) > 0 {
				list[0].Run()
			}
		},
		Menu: func(row, _ int) []app.Command { return commands(a, &answer.Leads[row]) },
	}, t.rows, t.text)
	notes := answer.Notes
	if len(t.rows) > max(fit, 1) {
		notes = append([]string{units.Plural(int64(len(t.rows)), "row")}, notes...)
	}
	if fit == 0 { // it is the whole view
		a.Footer(notes...)
		notes = nil
	}
	return section.Label(answer.Title).Add(t.Show(grid), ui.If(len(notes) > 0, widget.Prose("panel-note", strings.Join(notes, " · "))))
}

// exports offers every row of the table, searched and sorted as it is on screen.
func (t *Table) exports(a *app.App, id string) (list []app.Command) {
	for _, format := range [...]struct{ name, label, ending string }{{"table-csv", "CSV", ".csv"}, {"table", "JSON", ".json"}} {
		list = append(list, app.Command{Label: format.label, Hint: format.ending, Run: func() {
			order, name := protocol.RowOrder{Search: t.text}, id
			if sort := t.table.Sort; sort.On && sort.Column < len(t.columns) {
				order.SortBy, order.Descending = t.columns[sort.Column].Label, sort.Descending
			}
			if t.AllJVMs {
				name = "answer"
			}
			a.Export(protocol.Export{Format: format.name, View: id, Selection: t.selection(a), Order: order}, "-"+name+format.ending)
		}})
	}
	return list
}

func (t *Table) adopt(answer *protocol.Panel) {
	if t.shown == answer {
		return
	}
	t.shown, t.rows, t.columns = answer, answer.Rows, nil
	for i, column := range answer.Columns {
		shown := widget.Column{Label: column.Label, Unit: column.Unit, Code: column.Code}
		if column.Bar {
			shown.Bar = largest(answer.Rows, i)
		}
		t.columns = append(t.columns, shown)
	}
}

func (t *Table) cell(row, column int) *ui.Node {
	link, value := &t.shown.Leads[row], t.rows[row][column]
	switch {
	case t.shown.Columns[column].Varies:
		return ui.Span("", units.Format(value, link.Unit)).Tip(units.Exact(value, link.Unit))
	case t.shown.Columns[column].Signed && value.Float() > 0:
		return ui.Span("", units.Plus(units.Format(value, t.columns[column].Unit)))
	default:
		return nil
	}
}

// Deselect selects no row.
func (t *Table) Deselect() { t.table.Select(-1) }
