package widget

import (
	"math"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

const (
	cellPadding    = 18
	sortArrow      = 14
	barRoom        = 24
	narrowestText  = 140 // below this, a table scrolls sideways instead
	widestText     = 900
	manyColumns    = 32  // a table with more has cells only near those in view
	columnOverscan = 400 // pixels beyond each edge, for scrolling between frames
)

type widths struct {
	columns  []columnWidth
	resizing int // one more than the column whose edge is dragged
	grabbed  float64
	// The columns from firstShown up to endShown have cells.
	firstShown, endShown int
}

type columnWidth struct {
	label     string
	numeric   bool
	hasValues bool    // any were measured
	wanted    float64 // by the values seen; it only grows, so that nothing jitters
	dragged   float64
	width     float64
}

// fit gives numbers the room they need, and shares the rest among texts, cutting the
// widest first. Texts are measured only when settled, that is, not while scrolling.
func (w *widths) fit(a *app.App, columns []Column, rows [][]protocol.Value, room float64, settled bool) (template string, total float64) {
	if !slices.EqualFunc(w.columns, columns, func(c columnWidth, column Column) bool { return c.label == column.Label }) {
		w.columns = make([]columnWidth, len(columns))
	}
	var texts []*columnWidth
	for i, column := range columns {
		c := &w.columns[i]
		if !c.hasValues || i >= w.firstShown && i < w.endShown || len(columns) <= manyColumns {
			c.measure(a, column, rows, i, settled)
		}
		switch {
		case c.dragged > 0:
			c.width = c.dragged
		case column.Width > 0:
			c.width = column.Width
		case c.numeric:
			c.width = c.wanted
		default:
			texts = append(texts, c)
			continue
		}
		room -= c.width
	}
	spare := room
	for _, c := range texts {
		spare -= c.wanted
	}
	for i, column := range columns {
		if c := &w.columns[i]; c.numeric && c.dragged == 0 && column.Width == 0 && spare > 0 {
			extra := math.Floor(min(spare/float64(len(columns)), barRoom))
			if column.Bar > 0 {
				extra = math.Floor(min(spare/float64(len(columns)), 4*barRoom))
			}
			c.width, room = c.width+extra, room-extra
		}
	}
	for len(texts) > 0 {
		narrowest := 0
		for i, c := range texts {
			if c.wanted < texts[narrowest].wanted {
				narrowest = i
			}
		}
		c, share := texts[narrowest], math.Floor(room/float64(len(texts)))
		c.width = min(c.wanted, max(share, narrowestText))
		if len(texts) == 1 {
			// On a very wide screen, numbers should not end up far from their names.
			c.width = max(c.width, min(share-1, c.wanted+widestText/2))
		}
		room -= c.width
		texts = slices.Delete(texts, narrowest, narrowest+1)
	}
	lengths := make([]string, len(w.columns))
	for i, c := range w.columns {
		lengths[i] = ui.Px(c.width)
		total += c.width
	}
	return strings.Join(lengths, " "), total
}

func (w *widths) showColumns(view ui.Geometry) {
	w.firstShown, w.endShown = 0, len(w.columns)
	if len(w.columns) > manyColumns {
		w.firstShown, w.endShown = w.columnAt(view.ScrollLeft-columnOverscan), 1+w.columnAt(view.ScrollLeft+view.Width+columnOverscan)
	}
}

func (c *columnWidth) measure(a *app.App, column Column, rows [][]protocol.Value, i int, settled bool) {
	c.label, c.numeric = column.Label, c.numeric || column.Unit != protocol.Plain
	widest := a.Metrics.TextWidth(column.Label, paint.Bold) + sortArrow
	for _, row := range rows {
		if i >= len(row) {
			continue
		}
		c.hasValues = true
		switch value := row[i]; {
		case value.IsNumber():
			c.numeric = true
			// Figures are tabular, so none is narrower than a zero.
			text := []byte(a.Clock.Format(value, column.Unit))
			for at, char := range text {
				if char >= '1' && char <= '9' {
					text[at] = '0'
				}
			}
			width := a.Metrics.TextWidth(string(text), paint.Body) + 2
			if column.Bar > 0 {
				width += barRoom
			}
			widest = max(widest, width)
		case settled && column.Code:
			widest = max(widest, a.Metrics.TextWidth(cut(value.Text, longestCell), paint.Mono))
		case settled:
			widest = max(widest, a.Metrics.TextWidth(cut(value.Text, longestCell), paint.Body))
		}
	}
	c.wanted = max(c.wanted, math.Ceil(min(widest, widestText))+cellPadding)
}

func (w *widths) columnAt(x float64) int {
	for i, c := range w.columns {
		x -= c.width
		if x < 0 {
			return i
		}
	}
	return len(w.columns) - 1
}

// edge returns the handle that resizes a column. A double click fits it again.
func (w *widths) edge(i int) *ui.Node {
	c := &w.columns[i]
	return ui.Div("table-edge").On(ui.PointerDown, func(e *ui.Event) {
		e.Capture()
		w.resizing, w.grabbed = i+1, e.PageX-c.width
	}).On(ui.PointerMove, func(e *ui.Event) {
		if w.resizing == i+1 {
			c.dragged = max(math.Round(e.PageX-w.grabbed), 2*cellPadding)
		}
	}).On(ui.PointerUp, func(*ui.Event) { w.resizing = 0 }).On(ui.DoubleClick, func(*ui.Event) { c.dragged = 0 })
}
