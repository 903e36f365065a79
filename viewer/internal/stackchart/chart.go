// Package stackchart shows one thread in the order of time: time runs from left to right, and its stacks hang down.
package stackchart

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const columnWidth = 4

// Options say what a chart shows. They are plain data, for a view to keep in its history.
type Options struct {
	Thread          protocol.ThreadID // NoThread is the busiest
	MyCode, Restore bool
	Search          string
}

// A Chart fills its parent, a flex column. Its zero value is ready.
type Chart struct {
	query app.Query[protocol.StackBars]
	picture
	scroller, canvas, head ui.Box
	brush, headBrush       widget.Brush
	pointer                pointer
	cursor                 cursor
	pane                   widget.Pane
	startUp                app.Query[protocol.StartUpTime]
}

// Thread returns the thread on show.
func (c *Chart) Thread() protocol.NamedThread {
	if c.bars == nil {
		return protocol.NamedThread{}
	}
	return protocol.NamedThread{ID: c.bars.Thread, Name: c.bars.ThreadName}
}

// Render asks for the stacks, and returns the chart.
func (c *Chart) Render(a *app.App, options *Options) *ui.Node {
	c.adopt(c.query.Answer())
	c.axis, c.top = widget.TimeAxis{Span: a.Span(), Width: c.canvas.Width}, c.scroller.ScrollTop
	if c.canvas.Width > 0 {
		selection := a.OneJVM()
		selection.Range = a.Span()
		c.query.Ask(a, protocol.StackChart{
			Selection: selection, Thread: options.Thread, Columns: int(c.canvas.Width/columnWidth/20+1) * 20,
			MyCode: options.MyCode, Restore: options.Restore, Search: options.Search,
		})
	}
	if c.query.Err != nil {
		return c.query.Show(nil)
	}
	c.describe(a)
	c.declareKeys(a)
	c.tooltip(a)

	type headVersion struct {
		bars  *protocol.StackBars
		axis  widget.TimeAxis
		clock units.Clock
	}
	head := ui.Div("stack-chart-head", ui.Canvas("", "Time, the thread’s events and its state", &c.head, func(list *paint.List) { c.drawHead(a, list) }).
		Version(headVersion{c.bars, c.axis, a.Clock})).Px("height", c.headHeight()).Px("width", c.canvas.Width)
	frames := ui.Div("stack-chart-frames", ui.Canvas("", "The thread’s stacks over time", &c.canvas, c.drawFrames).Version(c.picture)).
		Add(c.overlays(a)...).Px("height", c.scroller.Height)
	// A row of room below the deepest frame keeps the last one clear of the edge.
	height := max(float64(c.depth()+1)*rowHeight, c.scroller.Height)
	scroller := ui.Div("stack-chart-scroll", ui.Div("stack-chart-rows", c.listen(a, frames)).Px("height", height)).
		Role("application").Label("Stack chart").Focusable().In(&c.scroller).
		On(ui.Scroll, func(*ui.Event) {}).On(ui.KeyDown, func(e *ui.Event) { c.key(a, e) })
	return c.query.Show(ui.Div("stack-chart", c.startUpSummary(a, options), c.listenOnHead(a, head), scroller, c.emptiness(), c.announcement(a)))
}

func (c *Chart) emptiness() *ui.Node {
	if c.bars == nil || c.bars.Slices > 0 {
		return nil
	}
	return ui.Tag("p", "table-empty", "No sample and no wait of "+cmp.Or(c.bars.ThreadName, "any thread")+" lies in this selection.")
}

func (c *Chart) describe(a *app.App) {
	bars := c.bars
	if bars == nil {
		return
	}
	if !bars.Filtered {
		a.Ignores(app.FilterChip)
	}
	a.Footer("Samples and waits cover "+units.Share(bars.Covered, a.Span().Length())+" of this time", "a sample is drawn as the time that it stands for")
	if len(bars.Restored) > 0 {
		a.Footer("dotted: truncated stacks, put back under their callers")
	}
	if bars.Truncated > 0 {
		a.Footer(units.Share(bars.Truncated, bars.Covered) + " is truncated")
	}
}

// SearchStatus tells what share of the thread's known time matches. It is empty without a search.
func (c *Chart) SearchStatus() string {
	asked, _ := c.query.Answered.(protocol.StackChart)
	switch {
	case c.bars == nil || asked.Search == "":
		return ""
	case c.bars.Matched == 0:
		return "No match"
	default:
		return units.Share(c.bars.Matched, c.bars.Covered)
	}
}

// overlays returns the marks for the hovered and the chosen frame, a drag and the hovered moment.
func (c *Chart) overlays(a *app.App) (nodes []*ui.Node) {
	across := func(class string, r protocol.Range) *ui.Node {
		left, width := c.extent(r.From, r.To)
		return ui.If(width >= 0, ui.Div(class).Px("left", left).Px("width", width))
	}
	outline := func(class string, row, index int) {
		if index == none {
			return
		}
		if node := across(class, rangeOf(&c.bars.Frames, index)); node != nil {
			nodes = append(nodes, node.Px("top", c.rowY(row)))
		}
	}
	if c.brush.Over && !a.Dragging {
		outline("flame-hover", c.pointer.row, c.frameAt(c.pointer.row, a.Hover.At))
	}
	outline("flame-cursor", c.cursor.row, c.chosen())
	for _, brush := range [...]*widget.Brush{&c.brush, &c.headBrush} {
		if dragged := brush.Range(a); dragged != a.Selection.Range {
			nodes = append(nodes, across("lanes-drag", dragged))
		}
	}
	if a.Hover.On {
		nodes = append(nodes, across("lanes-moment", protocol.Range{From: a.Hover.At, To: a.Hover.At}))
	}
	return nodes
}
