package threads

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// totals is the table that says in figures what the lanes show.
type totals struct {
	query app.Query[protocol.LaneWindow]
	table widget.Table
	shown []int // the places in columns of those that have any value
	// sort is the view's order, by a place in shown. The table changes it, and it then differs from given.
	sort, given widget.Sort
}

const noThreads = "No thread matches."

func (t *totals) render(v *view) *ui.Node {
	a := v.app
	if t.sort != t.given {
		v.Sort, t.given = widget.Sort{On: true, Column: t.shown[t.sort.Column], Descending: t.sort.Descending}, t.sort
	}
	first, count := t.table.Window()
	window := t.query.Ask(a, protocol.Lanes{List: v.list(), First: first, Count: count})
	if window == nil {
		return t.query.Show(nil)
	}
	a.Footer(units.Plural(int64(window.Threads), "thread"), "≈ marks an estimate")
	v.describe(window, window.Notes)
	t.choose(v, &window.Largest)
	rows := widget.Rows{Label: "Thread totals", Count: window.Total, Sort: &t.sort, Tree: true, Empty: noThreads}
	for _, i := range t.shown {
		c := &columns[i]
		column := widget.Column{Label: c.label, Unit: c.unit, Tip: c.tip}
		if c.unit == protocol.Duration {
			column.Width = 112
		}
		if c.isFigure() {
			column.Bar = float64(window.Largest.Values[c.figure()])
		}
		rows.Columns = append(rows.Columns, column)
	}
	rows.Columns[0].Width = 240
	rows.Row = func(index int) (values []protocol.Value) {
		for i, row := 0, rowAt(window, index); row != nil && i < len(t.shown); i++ {
			values = append(values, columns[t.shown[i]].value(row))
		}
		return values
	}
	rows.Cell = func(index, column int) *ui.Node {
		row, c := rowAt(window, index), &columns[t.shown[column]]
		switch {
		case column == 0:
			return v.nameNode(row).ClassIf(v.isSelected(row), "chosen").Tip(row.Name)
		case c.unit == protocol.Duration && row.Spent(c.figure()).IsEstimate():
			return ui.Span("", c.text(a.Clock, row))
		default:
			return nil
		}
	}
	rows.Decorate = func(index int, node *ui.Node) { placeInTree(rowAt(window, index), node) }
	rows.OnOpen = func(index int) {
		if row := rowAt(window, index); row != nil && row.Threads > 0 {
			v.toggle(row.Name)
		} else if row != nil {
			v.reveal(row.Thread, "")
		}
	}
	rows.OnKey = func(index int, e *ui.Event) {
		if row := rowAt(window, index); row != nil && v.rowKey(row, e.Key) {
			e.Consume()
		}
	}
	rows.Menu = func(index, _ int) []app.Command {
		if row := rowAt(window, index); row != nil {
			return v.menu(row)
		}
		return nil
	}
	a.Key("Enter", "Show the thread’s lane", nil)
	declareRowKeys(a)
	return t.query.Show(t.table.Render(a, rows))
}

// choose leaves out the columns in which no thread has anything.
func (t *totals) choose(v *view, largest *protocol.Figures) {
	t.shown, t.sort = t.shown[:0], v.Sort
	for i := range columns {
		if i == v.Sort.Column {
			t.sort.Column = len(t.shown)
		}
		if c := &columns[i]; !c.isFigure() || largest.Values[c.figure()] > 0 || i == v.Sort.Column {
			t.shown = append(t.shown, i)
		}
	}
	t.given = t.sort
}

func placeInTree(row *protocol.ThreadRow, node *ui.Node) *ui.Node {
	if row.Threads > 0 {
		node.State("aria-expanded", row.Open)
	}
	if row.InPool {
		return node.AttrInt("aria-level", 2)
	}
	return node.AttrInt("aria-level", 1)
}

func declareRowKeys(a *app.App) {
	a.Key("Space Mod+Click", "Add a thread or pool to the selection, or take it out", nil)
	a.Key("c", "Open the thread’s stack chart", nil)
	a.Key("y", "Where did the thread’s time go, in the selected range?", nil)
}

// rowKey acts on the keys that the lanes and the table share, and reports whether key is one.
func (v *view) rowKey(row *protocol.ThreadRow, key string) bool {
	switch pool := row.Threads > 0; {
	case key == " ":
		v.selectRow(row, true)
	case key == "c" && !pool:
		v.openChart(row.Thread)
	case key == "y" && !pool:
		v.explainThread(row)
	case pool && (key == "ArrowLeft" || key == "ArrowRight"):
		if row.Open == (key == "ArrowLeft") {
			v.toggle(row.Name)
		}
	default:
		return false
	}
	return true
}
