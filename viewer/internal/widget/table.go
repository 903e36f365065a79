package widget

import (
	"strconv"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// RowHeight is the height of a table's rows, and of its head.
const RowHeight = 24

// A Column describes a column of a Table.
type Column struct {
	Label string
	Unit  protocol.Unit
	Tip   string
	// Width is in pixels. Without one, the column is fitted to the values seen.
	Width float64
	// Bar, if positive, is the value that fills a bar behind the number.
	Bar float64
	// Code shows text as a [Name].
	Code     bool
	Unsorted bool
}

// Columns turns the columns of an answer into those of a table.
func Columns(columns []protocol.Column) []Column {
	converted := make([]Column, len(columns))
	for i, column := range columns {
		converted[i] = Column{Label: column.Label, Unit: column.Unit}
	}
	return converted
}

// Sort is the order that the user chose. The zero Sort is the rows' own order.
type Sort struct {
	On, Descending bool
	Column         int
}

// Rows is what a table shows in one frame. Only Label and Columns are required.
type Rows struct {
	Label   string
	Columns []Column
	// Count and Row give the rows, except to RenderLocal. Row returns nil for one that
	// has not been fetched: see [Table.Window].
	Count int
	Row   func(row int) []protocol.Value
	// Sort points to the order, to track it in history. If nil, [Table.Sort] is used.
	Sort *Sort
	// Fit, if positive, makes the table as high as its rows, up to this many.
	// Otherwise it fills its parent, a flex column.
	Fit int
	// Empty is shown in place of no rows.
	Empty string
	// Tree makes it a tree grid; Decorate then sets aria-level and aria-expanded.
	Tree bool

	// Cell returns a cell's content, or nil for the usual.
	Cell     func(row, column int) *ui.Node
	Decorate func(row int, node *ui.Node)
	// OnSelect is called on a click or an arrow key, and OnOpen on a double click or Enter.
	OnSelect, OnOpen func(row int)
	OnClick          func(row, column int, e *ui.Event)
	// OnKey hears keys first while a row is selected; it may consume them.
	OnKey func(row int, e *ui.Event)
	// Menu returns the entries of the context menu that come before those for copying.
	Menu func(row, column int) []app.Command
}

// A Table shows any number of rows and columns, with elements only for those in view.
type Table struct {
	Sort Sort

	selected int // one more than the place of the selected row
	scroll
	widths
	local
}

// Selected returns the selected row, or -1.
func (t *Table) Selected() int {
	if t.selected == 0 {
		return -1
	}
	return t.rowAt(t.selected - 1)
}

// Select selects a row and scrolls to it. -1 selects none.
func (t *Table) Select(row int) {
	t.selected = t.placeOf(row) + 1
	if t.selected > 0 {
		t.reveal = t.selected
	}
}

// Reset selects nothing and scrolls to the top, for when the rows become other rows.
func (t *Table) Reset() { t.selected, t.reveal = 0, 1 }

// Render returns the table, with rows in the order that Row gives.
func (t *Table) Render(a *app.App, rows Rows) *ui.Node {
	t.local = local{}
	return t.render(a, &rows)
}

func (t *Table) render(a *app.App, rows *Rows) *ui.Node {
	if rows.Sort == nil {
		rows.Sort = &t.Sort
	}
	if t.selected > rows.Count {
		t.selected = 0
	}
	first, end, offset := t.follow(rows.Count)
	values := make([][]protocol.Value, end-first)
	for i := range values {
		values[i] = rows.Row(t.rowAt(first + i))
	}
	t.showColumns(t.box.Geometry) // those to measure, which can move the others
	template, width := t.fit(a, rows.Columns, values, t.box.Width, t.top == 0)
	t.showColumns(t.box.Geometry)

	shown := ui.Div("table-rows").Role("rowgroup").Px("top", offset)
	table := ui.Div("table", t.head(rows), ui.Div("table-body", shown).Role("none").Px("height", t.height))
	for i := range values {
		row := t.row(a, rows, first+i, values[i])
		if first+i == t.selected-1 {
			id := "row-" + strconv.Itoa(t.id(a))
			row.Attr("id", id)
			table.Attr("aria-activedescendant", id)
		}
		shown.Add(row)
	}
	table.Role("grid").Label(rows.Label).AttrInt("aria-rowcount", rows.Count+1).Focusable().In(&t.box).
		Style("--columns", template).Px("--width", width).On(ui.Scroll, func(*ui.Event) {}).
		On(ui.KeyDown, func(e *ui.Event) { t.key(a, rows, e) }).
		On(ui.ContextMenu, func(e *ui.Event) {
			if t.selected > 0 && e.Direct { // the keyboard's menu key
				e.PageX, e.PageY = t.box.Left+2*RowHeight, t.box.Top+float64(t.selected+1)*RowHeight-t.top
				t.menu(a, rows, t.Selected(), 0, e)
			}
		})
	if t.scaled() {
		table.On(ui.Wheel, t.wheel)
	}
	if rows.Tree {
		table.Role("treegrid")
	}
	frame := ui.Div("table-frame", table).ClassIf(rows.Fit > 0, "fit")
	if rows.Fit > 0 {
		table.Px("max-height", float64(rows.Fit+1)*RowHeight)
	}
	if rows.Count == 0 && rows.Empty == "" {
		rows.Empty = "Nothing in this selection."
	}
	return frame.Add(ui.If(rows.Count == 0, Prose("table-empty", rows.Empty))).ClassIf(rows.Count == 0, "no-rows")
}

func (t *Table) head(rows *Rows) *ui.Node {
	head := ui.Div("table-columns").Role("row").AttrInt("aria-rowindex", 1)
	for i, column := range rows.Columns {
		cell := ui.Div("table-column").Role("columnheader").ClassIf(t.columns[i].numeric, "number").Tip(column.Label)
		if column.Tip != "" {
			cell.Tip(column.Tip)
		}
		title := ui.Span("", column.Label)
		if sort := rows.Sort; !column.Unsorted {
			title = ui.Button("", "", func() {
				descending := t.columns[i].numeric && column.Unit != protocol.Instant
				if sort.On && sort.Column == i {
					descending = !sort.Descending
				}
				*sort, t.reveal = Sort{true, descending, i}, 1
				if t.order == nil {
					t.selected = 0 // its place is about to hold another row
				}
			}).Add(title)
			if sort.On && sort.Column == i && sort.Descending {
				cell.Attr("aria-sort", "descending")
				title.Add(DownIcon.Render())
			} else if sort.On && sort.Column == i {
				cell.Attr("aria-sort", "ascending")
				title.Add(UpIcon.Render())
			}
		}
		head.Add(cell.Add(title, t.edge(i)))
	}
	return ui.Div("table-head", head).Role("rowgroup")
}

func (t *Table) row(a *app.App, rows *Rows, place int, values []protocol.Value) *ui.Node {
	row := t.rowAt(place)
	node := ui.Div("row").Key(strconv.Itoa(place)).Role("row").AttrInt("aria-rowindex", place+2).State("aria-selected", place == t.selected-1)
	for i := t.firstShown; i < t.endShown; i++ {
		cell := ui.Div("cell")
		if i < len(values) {
			cell = t.cell(a, rows, row, i, values[i])
		}
		if len(rows.Columns) > manyColumns {
			column := strconv.Itoa(i + 1)
			cell.Key(column).Attr("aria-colindex", column).Style("grid-column", column)
		}
		node.Add(cell.Role("gridcell"))
	}
	if values == nil {
		return node.ClassIf(true, "unfetched")
	}
	if rows.Decorate != nil {
		rows.Decorate(row, node)
	}
	return node.On(ui.Click, func(e *ui.Event) {
		t.choose(rows, place)
		if rows.OnClick != nil {
			rows.OnClick(row, t.columnAt(e.X), e)
		}
	}).On(ui.DoubleClick, func(*ui.Event) {
		if rows.OnOpen != nil {
			rows.OnOpen(row)
		}
	}).On(ui.ContextMenu, func(e *ui.Event) {
		t.choose(rows, place)
		t.menu(a, rows, row, t.columnAt(e.X), e)
	})
}

func (t *Table) cell(a *app.App, rows *Rows, row, i int, value protocol.Value) *ui.Node {
	column := &rows.Columns[i]
	var content, cell *ui.Node
	if rows.Cell != nil {
		content = rows.Cell(row, i)
	}
	switch {
	case content != nil:
		// No tip: the content may be there to hide the value.
		cell = ui.Div("cell", content)
	case column.Code && value.Kind == protocol.Text:
		cell = ui.Div("cell", Name(cut(value.Text, longestCell))).Tip(cut(value.Text, longestTip))
	default:
		cell = ui.Tag("div", "cell", cut(a.Clock.Format(value, column.Unit), longestCell)).
			Tip(cut(a.Clock.Exact(value, column.Unit), longestTip))
	}
	if share := value.Float() / column.Bar; column.Bar > 0 && share > 0 {
		cell.ClassIf(true, "bar").Style("--share", strconv.FormatFloat(min(share, 1), 'f', 3, 64))
	}
	return cell.ClassIf(t.columns[i].numeric, "number").ClassIf(value.Kind == protocol.Missing, "muted")
}

// A value can be a whole thread dump, and laying that out would stall scrolling.
const longestCell, longestTip = 400, 2000

func cut(text string, characters int) string {
	if len(text) <= characters {
		return text
	}
	for at := range text {
		characters--
		if characters < 0 {
			return text[:at] + "…"
		}
	}
	return text
}
