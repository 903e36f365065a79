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
}

const noThreads = "No thread matches."

func (t *totals) render(v *view) *ui.Node {
	a := v.app
	first, count := t.table.Window()
	window := t.query.Ask(a, protocol.Lanes{List: v.list(), First: first, Count: count})
	if window == nil {
		return t.query.Show(nil)
	}
	a.Footer(units.Plural(int64(window.Threads), "thread"), "times are sums of recorded events")
	v.describe(window, window.Notes[1:])
	rows := widget.Rows{Label: "Thread totals", Count: window.Total, Sort: &v.Sort, Tree: true, Empty: noThreads}
	for i := range columns {
		c := &columns[i]
		rows.Columns = append(rows.Columns, widget.Column{Label: c.label, Unit: c.unit, Tip: c.tip})
		if c.isFigure() {
			rows.Columns[i].Bar = float64(c.value(&window.Largest).Int())
		}
	}
	rows.Columns[0].Width = 240
	rows.Row = func(index int) (values []protocol.Value) {
		for i, row := 0, rowAt(window, index); row != nil && i < len(columns); i++ {
			values = append(values, columns[i].value(row))
		}
		return values
	}
	rows.Cell = func(index, column int) *ui.Node {
		if column > 0 {
			return nil
		}
		row := rowAt(window, index)
		return v.nameNode(row).ClassIf(v.isSelected(row), "chosen").Tip(row.Name)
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
	a.Key("y", "Where did the thread’s time go, in the selected range?", nil)
}

// rowKey acts on the keys that the lanes and the table share, and reports whether key is one.
func (v *view) rowKey(row *protocol.ThreadRow, key string) bool {
	switch pool := row.Threads > 0; {
	case key == " ":
		v.selectRow(row, true)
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
