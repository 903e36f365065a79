package stackchart

import (
	"math"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

type pointer struct {
	row, eventRow int
	pressX        float64
}

// A cursor is the chosen frame, as a place that outlasts any one answer.
type cursor struct {
	on  bool
	row int
	at  protocol.Nanos
}

func (c *Chart) chosen() int {
	if !c.cursor.on {
		return none
	}
	return c.frameAt(c.cursor.row, c.cursor.at)
}

func (c *Chart) listen(a *app.App, frames *ui.Node) *ui.Node {
	locate := func(e *ui.Event) { c.pointer.row = int((e.Y + c.top) / rowHeight) }
	return c.brush.AttachPanning(a, frames, c.axis).On(ui.PointerMove, locate).
		On(ui.PointerDown, func(e *ui.Event) { c.pointer.pressX = e.X }).
		On(ui.Click, func(e *ui.Event) {
			const slack = 3
			locate(e)
			if math.Abs(e.X-c.pointer.pressX) <= slack {
				c.cursor = cursor{true, c.pointer.row, c.axis.At(e.X)}
			}
		})
}

func (c *Chart) listenOnHead(a *app.App, head *ui.Node) *ui.Node {
	return c.headBrush.AttachRuler(a, head, c.axis).On(ui.PointerMove, func(e *ui.Event) {
		c.pointer.eventRow = int(math.Floor((e.Y - rulerHeight) / rowHeight))
	})
}

func (c *Chart) declareKeys(a *app.App) {
	a.Key("ArrowUp ArrowDown ArrowLeft ArrowRight", "Walk the frames of the stack chart", nil)
	a.Key("z", "Zoom to the chosen frame", func() { c.zoomToChosen(a) })
}

func (c *Chart) zoomToChosen(a *app.App) {
	if index := c.chosen(); index != none {
		r := rangeOf(&c.bars.Frames, index)
		a.SelectRange(protocol.Range{From: r.From - r.Length()/20, To: r.To + r.Length()/20})
	}
}

func (c *Chart) key(a *app.App, e *ui.Event) {
	if c.depth() == 0 {
		return
	}
	frames, index, row := &c.bars.Frames, c.chosen(), c.cursor.row
	first, end := frames.Row(row)
	switch {
	case e.Key == "Enter":
		c.zoomToChosen(a)
	case e.Key != "ArrowUp" && e.Key != "ArrowDown" && e.Key != "ArrowLeft" && e.Key != "ArrowRight":
		return
	case index == none:
		index, end = firstAfter(frames, 0, c.axis.Span.From)
		c.choose(a, 0, min(index, end-1))
	case e.Key == "ArrowUp" && row > 0:
		c.choose(a, row-1, c.frameAt(row-1, c.cursor.at))
	case e.Key == "ArrowDown":
		c.choose(a, row+1, c.widestCallee(row, index))
	case e.Key == "ArrowLeft":
		c.choose(a, row, max(index-1, first))
	case e.Key == "ArrowRight":
		c.choose(a, row, min(index+1, end-1))
	}
	e.Consume()
}

func (c *Chart) widestCallee(row, index int) int {
	frames, widest := &c.bars.Frames, none
	for i, end := firstAfter(frames, row+1, frames.From[index]); i < end && frames.From[i] < frames.To[index]; i++ {
		if widest == none || rangeOf(frames, i).Length() > rangeOf(frames, widest).Length() {
			widest = i
		}
	}
	return widest
}

// choose puts the cursor on a frame, and brings that into view.
func (c *Chart) choose(a *app.App, row, index int) {
	if index == none {
		return
	}
	r, span := rangeOf(&c.bars.Frames, index), c.axis.Span
	if span.Clip(r.From, r.To) > 0 {
		r = protocol.Range{From: max(r.From, span.From), To: min(r.To, span.To)}
	}
	c.cursor = cursor{true, row, r.From + r.Length()/2}
	if !span.Overlaps(c.cursor.at, c.cursor.at) {
		widget.Pan(a, float64(c.cursor.at-span.From)/float64(span.Length())-0.5)
	}
	if y := c.rowY(row); y < 0 || y > c.scroller.Height-rowHeight {
		c.scroller.ScrollTo(c.top + y - c.scroller.Height/2)
	}
}

// Step chooses the next frame on show that matches the search for 1, and the previous one for -1.
func (c *Chart) Step(a *app.App, direction int) {
	type place struct {
		from       protocol.Nanos
		row, index int
	}
	isBefore := func(x, y place) bool {
		if direction < 0 {
			x, y = y, x
		}
		return x.from < y.from || x.from == y.from && x.row < y.row
	}
	current, next, first := place{index: c.chosen()}, place{index: none}, place{index: none}
	if current.index != none {
		current.from, current.row = c.bars.Frames.From[current.index], c.cursor.row
	}
	for row := range c.depth() {
		frames := &c.bars.Frames
		for i, end := firstAfter(frames, row, c.axis.Span.From); i < end && frames.From[i] < c.axis.Span.To; i++ {
			here := place{frames.From[i], row, i}
			if !c.bars.Symbols[frames.Symbol[i]].Matches {
				continue
			}
			if first.index == none || isBefore(here, first) {
				first = here
			}
			if current.index != none && isBefore(current, here) && (next.index == none || isBefore(here, next)) {
				next = here
			}
		}
	}
	if next.index == none {
		next = first
	}
	c.choose(a, next.row, next.index)
}

func (c *Chart) tooltip(a *app.App) {
	if c.bars == nil || a.Dragging || a.Menu != nil {
		return
	}
	brush, rows, index := &c.brush, &c.bars.Frames, c.frameAt(c.pointer.row, a.Hover.At)
	if c.headBrush.Over {
		brush, rows = &c.headBrush, &c.bars.Events
		index = barAt(rows, c.pointer.eventRow, a.Hover.At)
	}
	switch {
	case !brush.Over:
	case index != none:
		a.Tooltip(brush.PageX, brush.PageY, widget.Tip(nameOf(&c.bars.Symbols[rows.Symbol[index]]), c.facts(a, rows, index)...))
	case c.headBrush.Over:
		a.Tooltip(brush.PageX, brush.PageY, widget.Tip(c.stateAt(a, a.Hover.At), "At", a.Clock.TimeWithin(a.Hover.At, c.axis.PerPixel())))
	}
}

func (c *Chart) stateAt(a *app.App, at protocol.Nanos) string {
	for _, bar := range c.bars.States {
		if at >= bar.From && at < bar.To {
			return timebar.Looks[bar.State].Label
		}
	}
	return timebar.Blank(a.Selection)
}

func nameOf(symbol *protocol.ChartSymbol) string {
	if symbol.Mixed {
		return "Several callees: zoom in to tell them apart"
	}
	return symbol.Name + symbol.Parameters
}

// facts gives a frame's length as an estimate, as it may be several calls in a row.
func (c *Chart) facts(a *app.App, rows *protocol.ChartRows, index int) []string {
	r, length := rangeOf(rows, index), "≈ "
	if rows == &c.bars.Events {
		length = ""
	} else if r.From < c.axis.Span.From || r.To > c.axis.Span.To {
		length = "at least "
	}
	return []string{"Time", a.Clock.Range(r), "Length", length + units.Duration(r.Length())}
}

// announcement reads out the chosen frame.
func (c *Chart) announcement(a *app.App) *ui.Node {
	text := ""
	if index := c.chosen(); index != none {
		frames := &c.bars.Frames
		text = nameOf(&c.bars.Symbols[frames.Symbol[index]]) + ", " + a.Clock.Range(rangeOf(frames, index))
	}
	return ui.Span("for-readers", text).Role("status")
}
