// Package heatmap is the heat map of a profile: seconds across, and the time within
// each second upwards, so that work which repeats lines up.
package heatmap

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const narrowestColumn = 4

// A Map fills its parent, a flex column. It shows the selected range instead of
// following it, and a drag on it selects. Its zero value is ready.
type Map struct {
	query app.Query[protocol.HeatCells]
	box   ui.Box
	zoom  protocol.Range // the time on the map; zero is all
	picture

	cursor, anchor int // cells
	pointing       bool
	pressed, keyed bool
	pageX, pageY   float64
}

// Render asks for the cells of a profile, and returns the map.
func (m *Map) Render(a *app.App, spec protocol.ProfileSpec) *ui.Node {
	selected := a.Selection.Range
	if selected.IsAll() || selected.From < m.zoom.From || selected.To > m.zoom.To {
		m.zoom = protocol.Range{}
	}
	m.selected, m.clock = selected, a.Clock
	m.width, m.height = m.box.Width, m.box.Height
	if m.width > 0 {
		spec = protocol.ProfileSpec{Selection: spec.Selection, Kind: spec.Kind, Weight: spec.Weight}
		spec.Selection.Range = m.zoom
		if a.Whole() != a.Recording.Span() {
			spec.Selection.Range = m.zoom.Or(a.Whole())
		}
		m.cells = m.query.Ask(a, protocol.HeatMap{Spec: spec, Columns: int(m.width/narrowestColumn/20) * 20})
	}
	if m.query.Err != nil {
		return m.query.Show(nil)
	}
	area := ui.Div("heat-area", ui.Canvas("", "Heat map", &m.box, m.draw).Version(m.picture))
	head, status := ui.Div("heat-head"), ""
	if m.cells != nil {
		m.cursor, m.anchor = min(m.cursor, len(m.cells.Cells)-1), min(m.anchor, len(m.cells.Cells)-1)
		m.listen(a, area)
		m.describe(a, head)
		when, weight := a.Clock.Range(m.cells.Cell(m.cursor)), m.weight(m.cells.Cells[m.cursor])
		if x, y, width, height := m.cell(m.cursor); m.pointing || m.keyed {
			area.Add(ui.Div("heat-cursor").Px("left", x).Px("top", y).Px("width", width).Px("height", height))
		}
		if m.keyed {
			status = when + ": " + weight
		} else if m.pointing {
			a.Tooltip(m.pageX, m.pageY, widget.Tip(weight, "In", when))
		}
	}
	return m.query.Show(ui.Div("heat", head.Add(ui.Span("heat-status", status).Role("status"), m.legend()), area))
}

func (m *Map) weight(weight int64) string {
	if m.cells.Noun != "" {
		return units.Plural(weight, m.cells.Noun)
	}
	return units.Format(protocol.IntValue(weight), m.cells.Unit)
}

func (m *Map) describe(a *app.App, head *ui.Node) {
	head.Add(ui.Span("heat-about", "A column is "+units.Duration(m.cells.Period)+" and a cell "+units.Duration(m.cells.Cell(0).Length())+". Drag to select."))
	if selected := a.Selection.Range; !selected.IsAll() && selected != m.zoom {
		head.Add(ui.Button("link", "Zoom to the selection", func() { m.zoom = selected }))
	}
	if !m.zoom.IsAll() {
		zoomOut := func() { m.zoom = protocol.Range{} }
		head.Add(ui.Button("link", "Show all", zoomOut))
		a.OnEscape(app.Unzooms, zoomOut)
	}
}

func (m *Map) legend() *ui.Node {
	if m.cells == nil || m.cells.Scale == 0 {
		return nil
	}
	return ui.Div("heat-legend", ui.Span("", "0"), ui.Div("heat-ramp"), ui.Span("", "≥ "+m.weight(m.cells.Scale)))
}

func (m *Map) listen(a *app.App, area *ui.Node) {
	a.Key("Shift+ArrowUp Shift+ArrowRight", "Select a range on the heat map, from the cell that the arrow keys reached", nil)
	area.Role("application").Label("Heat map. Arrow keys move between cells, and with Shift they select a range.").Focusable().
		On(ui.PointerDown, func(e *ui.Event) {
			if cell, inside := m.cellAt(e.X, e.Y); inside && e.Button == 0 {
				e.Capture()
				m.anchor, m.cursor, m.pressed, m.keyed = cell, cell, true, false
				m.selectCells(a)
			}
		}).
		On(ui.PointerMove, func(e *ui.Event) {
			m.cursor, m.pointing = m.cellAt(e.X, e.Y)
			m.pageX, m.pageY, m.keyed = e.PageX, e.PageY, false
			a.Hover = (app.Hover{At: m.cells.Cell(m.cursor).From, On: m.pointing})
			if m.pressed {
				a.Dragging = true
				m.selectCells(a)
			} else {
				m.anchor = m.cursor
			}
		}).
		On(ui.PointerUp, func(*ui.Event) { m.pressed, a.Dragging = false, false }).
		On(ui.PointerLeave, func(*ui.Event) { m.pointing, a.Hover = false, app.Hover{} }).
		On(ui.DoubleClick, func(*ui.Event) { a.SelectRange(protocol.Range{}) }).
		On(ui.Blur, func(*ui.Event) { m.keyed = false }).
		On(ui.KeyDown, func(e *ui.Event) { m.key(a, e) })
}

func (m *Map) key(a *app.App, e *ui.Event) {
	rows := m.cells.Rows
	moves := map[string]int{"ArrowUp": 1, "ArrowDown": -1, "ArrowRight": rows, "ArrowLeft": -rows, "Enter": 0}
	move, isMove := moves[strings.TrimPrefix(e.Key, "Shift+")]
	if !isMove {
		return
	}
	e.Consume()
	m.cursor, m.keyed = min(max(m.cursor+move, 0), len(m.cells.Cells)-1), true
	if !e.Shift {
		m.anchor = m.cursor
	}
	if e.Shift || move == 0 {
		m.selectCells(a)
	}
}

// selectCells selects all the time from the anchor to the cursor, both included.
func (m *Map) selectCells(a *app.App) {
	from, to, span := m.cells.Cell(min(m.anchor, m.cursor)).From, m.cells.Cell(max(m.anchor, m.cursor)).To, m.cells.Span
	if from < span.To && to > span.From {
		a.SelectRange(protocol.Range{From: max(from, span.From), To: min(to, span.To)})
	}
}
