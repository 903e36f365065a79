package threads

import (
	"math"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const (
	chartIcon widget.Icon = "M2.5 4h11M2.5 8h5M10 8h3.5M2.5 12h2.5M10 12h2"

	bucketWidth = 2
	rowBlock    = 8       // rows are asked for in blocks, so that not every scroll is a question
	tallest     = 4 << 20 // browsers cap an element's height; a taller list scrolls to scale
)

// lanes shows the rows in view as elements, under one canvas. Hover and selection
// are elements too, so that only time and scrolling make it draw.
type lanes struct {
	view  *view
	query app.Query[protocol.LaneWindow]
	picture
	legend *ui.Node

	scroller, canvas, head ui.Box
	brush, headBrush       widget.Brush
	cursor                 int
	moved, revealing       bool // the cursor has been placed; it is yet to be scrolled into view
	pointer                pointer
	hovered                app.Query[protocol.FoundEvent]
}

// moveTo puts the cursor on a row.
func (l *lanes) moveTo(row int) { l.cursor, l.moved, l.revealing = max(row, 0), true, true }

func (l *lanes) render() *ui.Node {
	v, a := l.view, l.view.app
	if window := l.query.Answer(); window != l.window {
		l.window, l.legend = window, legend(window, timebar.Blank(a.Selection))
	}
	l.scroll()
	l.clock, l.axis = a.Clock, widget.TimeAxis{Span: a.Span(), Width: l.canvas.Width}
	if l.canvas.Width > 0 {
		l.query.Ask(a, protocol.Lanes{
			List: v.list(), Range: a.Span(), Buckets: int(l.canvas.Width/bucketWidth/20+1) * 20,
			First: max(l.rowAtY(0)/rowBlock-1, 0) * rowBlock, Count: (int(l.scroller.Height/l.rowHeight())/rowBlock + 4) * rowBlock,
		})
	}
	if l.query.Err != nil {
		return l.query.Show(nil)
	}
	l.declareKeys()
	count := ""
	if l.window != nil {
		count = units.Plural(int64(l.window.Threads), "thread")
		v.describe(l.window, l.window.Notes)
	}

	picture := ui.Div("lanes-picture", ui.Canvas("", "What each thread was doing. The Totals tab has the figures.", &l.canvas, l.draw).
		Version(l.picture).State("aria-hidden", true)).Add(l.overlays()...)
	frame := ui.Div("lanes-window", l.rows(), l.listen(picture)).Px("height", l.scroller.Height)
	scroller := ui.Div("lanes-scroll", ui.Div("", frame).Px("height", max(min(l.height(), tallest), l.scroller.Height))).
		Role("tree").Label("Thread lanes").State("aria-multiselectable", true).Focusable().In(&l.scroller).
		On(ui.Scroll, func(*ui.Event) {}).On(ui.KeyDown, l.key).On(ui.ContextMenu, l.keyboardMenu)
	if y := l.rowY(l.cursor); rowAt(l.window, l.cursor) != nil && y > -l.rowHeight() && y < l.scroller.Height {
		scroller.Attr("aria-activedescendant", "lane-cursor")
	}
	ruler := ui.Div("lanes-ruler", ui.Canvas("", "Time, with GC pauses and safepoints", &l.head, l.drawRuler).Version(rulerVersion{l.window, l.axis, a.Clock}))
	l.tooltip()
	return l.query.Show(ui.Div("lanes", ui.Div("lanes-head", ui.Span("lanes-count", count), l.listenOnRuler(ruler).Px("width", l.canvas.Width)),
		scroller, ui.If(l.window != nil && l.window.Total == 0, ui.Tag("p", "table-empty", noThreads)), l.legend, l.announcement()))
}

type rulerVersion struct {
	window *protocol.LaneWindow
	axis   widget.TimeAxis
	clock  units.Clock
}

func (l *lanes) height() float64 {
	if l.window == nil {
		return 0
	}
	return float64(l.window.Total) * l.rowHeight()
}

// scroll takes up the scroll position, or moves it to the cursor.
func (l *lanes) scroll() {
	room := max(l.height()-l.scroller.Height, 0)
	scale := max(1, room/(tallest-l.scroller.Height))
	l.top = min(l.scroller.ScrollTop*scale, room)
	// A row's place means something only in the list that is asked for.
	asked, _ := l.query.Answered.(protocol.Lanes)
	if !l.revealing || l.window == nil || l.scroller.Height == 0 || string(protocol.Marshal(asked.List)) != string(protocol.Marshal(l.view.list())) {
		return
	}
	l.cursor, l.revealing = min(l.cursor, max(l.window.Total-1, 0)), false
	y, last := l.rowY(l.cursor), l.scroller.Height-l.rowHeight()
	if y < -l.rowHeight() || y > last+l.rowHeight() {
		y -= l.scroller.Height / 3
	} else {
		y -= min(max(y, 0), last)
	}
	if y != 0 {
		l.top = min(max(l.top+y, 0), room)
		l.scroller.ScrollTo(math.Round(l.top / scale))
	}
}

func (l *lanes) rows() *ui.Node {
	v, first := l.view, l.rowAtY(0)
	rows := ui.Div("lanes-rows").Px("top", l.rowY(first)).Px("--row", l.rowHeight())
	for index := first; l.rowY(index) < l.scroller.Height && l.window != nil && index < l.window.Total; index++ {
		row := rowAt(l.window, index)
		if row == nil {
			rows.Add(ui.Div("lane"))
			continue
		}
		// The keyboard has a key for this, and a tree's item may hold no control.
		opener := ui.Div("lane-opener", chartIcon.Render()).Tip("Open its stack chart (C)").OnClick(func() { v.openChart(row.Thread) })
		node := placeInTree(row, ui.Div("lane", v.nameNode(row).Add(ui.If(row.Threads == 0, opener)))).Role("treeitem").State("aria-selected", v.isSelected(row)).
			ClassIf(l.brush.Over && l.pointer.row == index, "hovered").
			On(ui.Click, func(e *ui.Event) { l.clickName(index, e) }).
			On(ui.PointerMove, func(e *ui.Event) {
				l.pointer.row, l.pointer.onName, l.pointer.pageX, l.pointer.pageY = index, true, e.PageX, e.PageY
			}).
			On(ui.PointerLeave, func(*ui.Event) { l.pointer.onName = false }).
			On(ui.ContextMenu, func(e *ui.Event) { l.openMenu(index, e) })
		if index == l.cursor {
			node.ClassIf(true, "cursor").ClassIf(l.moved, "moved").Attr("id", "lane-cursor").Attr("aria-description", strings.Join(v.figures(row), " "))
		}
		rows.Add(node)
	}
	return rows
}

// overlays returns the marks for the chosen events, a drag and the hovered moment.
func (l *lanes) overlays() (nodes []*ui.Node) {
	v, a := l.view, l.view.app
	across := func(class string, from, to protocol.Nanos) *ui.Node {
		left, right := max(l.axis.X(from), -4), min(l.axis.X(to), l.axis.Width+4)
		return ui.If(right >= left, ui.Div(class).Px("left", left).Px("width", right-left))
	}
	for _, event := range [...]*protocol.ThreadEvent{v.Explained, v.Shown} {
		for i := 0; event != nil && l.window != nil && i < len(l.window.Rows); i++ {
			if l.window.Rows[i].Thread != event.Thread || event.Thread == protocol.NoThread {
				continue
			}
			if node := across("lanes-chosen", event.Start, event.End); node != nil {
				top, height := band(event.State)
				nodes = append(nodes, node.Px("top", l.rowY(l.window.First+i)+top).Px("height", height))
			}
		}
	}
	for _, brush := range [...]*widget.Brush{&l.brush, &l.headBrush} {
		if dragged := brush.Range(a); dragged != a.Selection.Range {
			nodes = append(nodes, across("lanes-drag", dragged.From, dragged.To))
		}
	}
	if a.Hover.On {
		nodes = append(nodes, across("lanes-moment", a.Hover.At, a.Hover.At))
	}
	return nodes
}

// announcement reads out the event that an arrow key has reached.
func (l *lanes) announcement() *ui.Node {
	text := ""
	if event := l.pointer.stepped; event != nil {
		text = title(event) + ", at " + l.clock.Time(event.Start) + ", for " + units.Duration(event.End-event.Start)
	}
	return ui.Span("for-readers", text).Role("status")
}

// legend lists the states that the lanes in a window show.
func legend(window *protocol.LaneWindow, blank string) *ui.Node {
	node := ui.Div("legend")
	var shown [protocol.Span + 1]bool
	holds := false
	for _, lane := range append([]protocol.Lane{{Marks: window.Pauses}}, window.Lanes...) {
		for _, mark := range lane.Marks {
			_, _, state, _ := mark.Parts()
			shown[state] = true
		}
		for _, bar := range lane.Bars {
			shown[bar.State] = true
		}
		holds = holds || lane.Holds != nil
	}
	for _, state := range readingOrder {
		label := looks[state].Label
		if state == protocol.Span && len(window.Spans) == 1 {
			label = window.Spans[0]
		}
		if shown[state] {
			node.Add(widget.Swatch(looks[state].Color, label))
		}
		if state == protocol.Blocked && holds {
			node.Add(widget.Swatch(holdColor, "Holding the monitor").ClassIf(true, "outlined"))
		}
	}
	return node.Add(widget.Swatch(looks[protocol.Unexplained].Color, blank))
}
