package panel

import (
	"slices"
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
	rows    [][]protocol.Value // the answer's, with the secrets that were clicked
	details details
}

// Render returns the table with the given id under a heading, to which it adds its
// controls. It shows up to fit rows, and calls selected when the user picks one.
func (t *Table) Render(a *app.App, id string, heading *ui.Node, fit int, selected func()) *ui.Node {
	export := func() {
		a.Export(protocol.Export{Format: "table", View: id, Selection: a.OneJVM()}, "-"+id+".json")
	}
	section := ui.El("section", "section panel-table", heading).Attr("data-table", id)
	answer := t.ask(a, id, 0)
	if answer == nil {
		return section.Add(t.Show(nil))
	}
	t.adopt(answer)
	a.OfferExport(answer.Title, "JSON", export)
	controls := ui.Div("panel-controls")
	heading.Add(controls)
	if len(t.rows) > 1 || t.text != "" {
		controls.Add(t.search.Render(a, "Search", &t.text))
	}
	controls.Add(widget.IconButton(widget.CopyIcon, "Copy the table", func() { a.Copy(t.table.Text(a)) }),
		widget.IconButton(widget.DownloadIcon, "Export the table as JSON", export))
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
	if len(t.rows) > fit {
		notes = append([]string{units.Plural(int64(len(t.rows)), "row")}, notes...)
	}
	return section.Label(answer.Title).Add(t.Show(grid), ui.If(len(notes) > 0, widget.Prose("panel-note", strings.Join(notes, " · "))))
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
	case link.Unmasked != nil && link.Unmasked[column] != value:
		return t.masked(row, value.Text)
	case t.shown.Columns[column].Varies:
		return ui.Span("", units.Format(value, link.Unit)).Tip(units.Exact(value, link.Unit))
	case t.shown.Columns[column].Signed && value.Float() > 0:
		return ui.Span("", "+"+units.Format(value, t.columns[column].Unit))
	default:
		return nil
	}
}

func (t *Table) masked(row int, text string) *ui.Node {
	return ui.Button("masked", text, func() {
		t.rows = slices.Clone(t.rows)
		t.rows[row] = t.shown.Leads[row].Unmasked
	}).Tip("This looks like a secret. Click to show it.")
}

// Deselect selects no row.
func (t *Table) Deselect() { t.table.Select(-1) }
