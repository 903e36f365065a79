package widget

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

func (t *Table) choose(rows *Rows, place int) {
	if rows.Count == 0 {
		return
	}
	place = min(max(place, 0), rows.Count-1)
	t.selected, t.reveal = place+1, place+1
	if rows.OnSelect != nil {
		rows.OnSelect(t.rowAt(place))
	}
}

func (t *Table) key(a *app.App, rows *Rows, e *ui.Event) {
	row, place := t.Selected(), t.selected-1
	if !e.Direct {
		return
	}
	if row >= 0 && rows.OnKey != nil {
		rows.OnKey(row, e)
		if e.Outcome.Consumed {
			return
		}
	}
	page := max(int(t.box.Height/RowHeight)-2, 1)
	switch {
	case e.Key == "ArrowDown":
		t.choose(rows, place+1)
	case e.Key == "ArrowUp":
		t.choose(rows, place-1)
	case e.Key == "PageDown":
		t.choose(rows, place+page)
	case e.Key == "PageUp":
		t.choose(rows, place-page)
	case e.Key == "Home":
		t.choose(rows, 0)
	case e.Key == "End":
		t.choose(rows, rows.Count-1)
	case e.Key == "Enter" && row >= 0 && rows.OnOpen != nil:
		rows.OnOpen(row)
	case e.Key == "Mod+c" && row >= 0:
		a.Copy(rowText(a, rows.Columns, rows.Row(row)))
	default:
		return
	}
	e.Consume()
}

func (t *Table) menu(a *app.App, rows *Rows, row, column int, e *ui.Event) {
	e.Consume()
	values := rows.Row(row)
	if column >= len(values) {
		return
	}
	var items []app.Command
	if rows.Menu != nil {
		items = rows.Menu(row, column)
		if len(items) > 0 {
			items = append(items, app.Command{})
		}
	}
	items = append(items,
		app.Command{Label: "Copy value", Run: func() { a.Copy(a.Clock.Exact(values[column], rows.Columns[column].Unit)) }},
		app.Command{Label: "Copy row", Run: func() { a.Copy(rowText(a, rows.Columns, values)) }})
	if t.order != nil {
		items = append(items, app.Command{Label: "Copy table", Run: func() { a.Copy(t.Text(a)) }})
	}
	a.OpenMenu(e.PageX, e.PageY, items...)
}

// Focus moves the keyboard's focus to the table, as soon as it is on the page.
func (t *Table) Focus() { t.box.Focus() }

// Text returns the rows of the last RenderLocal as they are searched and sorted, for a spreadsheet:
// cells are parted by tabs, and numbers are bare, under labels that name their units.
func (t *Table) Text(a *app.App) string {
	labels, bare := make([]protocol.Value, len(t.described)), slices.Clone(t.described)
	for i, column := range t.described {
		labels[i] = protocol.TextValue(protocol.Column{Label: column.Label, Unit: column.Unit}.RawHeading())
		if column.Unit != protocol.Instant && column.Unit != protocol.Address {
			bare[i].Unit = protocol.Plain
		}
	}
	lines := []string{rowText(a, bare, labels)}
	for _, row := range t.order {
		lines = append(lines, rowText(a, bare, t.all[row]))
	}
	return strings.Join(lines, "\n") + "\n"
}

var oneLine = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ")

func rowText(a *app.App, columns []Column, values []protocol.Value) string {
	cells := make([]string, min(len(values), len(columns)))
	for i := range cells {
		cells[i] = oneLine.Replace(a.Clock.Exact(values[i], columns[i].Unit))
		// Such text is meant for a spreadsheet, which would run it as a formula.
		if values[i].Kind == protocol.Text && strings.IndexAny(cells[i], "=+-@") == 0 {
			cells[i] = "'" + cells[i]
		}
	}
	return strings.Join(cells, "\t")
}
