package widget

import (
	"math"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// A TimeAxis lays a span of time across a stretch of a canvas.
type TimeAxis struct {
	Span        protocol.Range
	Left, Width float64
}

// X returns where a moment is, which may be outside the axis.
func (x TimeAxis) X(at protocol.Nanos) float64 {
	return x.Left + float64(at-x.Span.From)/float64(max(x.Span.Length(), 1))*x.Width
}

// At returns the moment of the span that is nearest to a position.
func (x TimeAxis) At(position float64) protocol.Nanos {
	return x.Span.From + protocol.Nanos(min(max((position-x.Left)/max(x.Width, 1), 0), 1)*float64(x.Span.Length()))
}

// PerPixel returns how much time a pixel covers.
func (x TimeAxis) PerPixel() protocol.Nanos { return x.Span.Length() / protocol.Nanos(max(x.Width, 1)) }

// DrawTicks draws a grid line from top to bottom at each round moment, and its label centred on labelY.
func (x TimeAxis) DrawTicks(a *app.App, c *paint.List, top, bottom, labelY float64) {
	labelWidth := c.TextWidth(a.Clock.TimeWithin(x.Span.To, x.Span.Length()/20), paint.Small)
	for _, tick := range a.Clock.Ticks(x.Span, int(x.Width/(labelWidth+28))) {
		at, width := x.X(tick.At), c.TextWidth(tick.Label, paint.Small)
		c.Rect(at, top, 0, bottom-top, paint.Grid)
		c.Text(tick.Label, max(min(at-width/2, c.Width-width), x.Left-4, 0), labelY, paint.Small, paint.Muted)
	}
}

// DrawSelection veils what lies outside a range, and marks its edges.
func (x TimeAxis) DrawSelection(c *paint.List, r protocol.Range, top, bottom float64) {
	if r.IsAll() || r.From <= x.Span.From && r.To >= x.Span.To {
		return
	}
	right := x.Left + x.Width
	from, to := min(max(x.X(r.From), x.Left), right), min(max(x.X(r.To), x.Left), right)
	veil := paint.Background.Faded(0.62)
	c.Rect(x.Left, top, from-x.Left, bottom-top, veil)
	c.Rect(to, top, right-to, bottom-top, veil)
	c.Rect(from, top, to-from, bottom-top, paint.Accent.Faded(0.06))
	c.Rect(from-1, top, 1, bottom-top, paint.Accent)
	c.Rect(to, top, 1, bottom-top, paint.Accent)
}

// DrawHover marks the moment that the pointer is at, in this or any other chart.
func (x TimeAxis) DrawHover(a *app.App, c *paint.List, top, bottom float64) {
	if x.hovered(a) {
		c.Rect(x.X(a.Hover.At), top, 1, bottom-top, paint.Ink.Faded(0.44))
	}
}

func (x TimeAxis) hovered(a *app.App) bool {
	return a.Hover.On && a.Hover.At >= x.Span.From && a.Hover.At <= x.Span.To
}

// A Brush lets the pointer select time on an axis: a drag selects, Shift + drag pans,
// Ctrl + wheel zooms, and a double click clears. It also shares the hovered moment.
type Brush struct {
	// Live is for an axis that does not zoom with the selection. The selection then
	// follows the drag at once, and its edges can be moved.
	Live bool
	// Over says that the pointer is over the axis, at PageX and PageY.
	Over         bool
	PageX, PageY float64

	pressed, moved, panning, onEdge bool
	pressX                          float64
	anchor                          protocol.Nanos
	before, dragged                 protocol.Range
	perPixel                        float64
}

// Range returns the range that is being dragged out, or else the selected one.
func (b *Brush) Range(a *app.App) protocol.Range {
	if b.moved && !b.panning {
		return b.dragged
	}
	return a.Selection.Range
}

// Attach adds the brush's handlers to the node that shows an axis.
func (b *Brush) Attach(a *app.App, node *ui.Node, axis TimeAxis) *ui.Node {
	if b.moved {
		a.OnEscape(app.Closes, func() {
			a.SelectRange(b.before)
			b.release(a)
		})
	}
	b.Over = b.Over && a.Hover.On
	return node.ClassIf(true, "brush").ClassIf(b.onEdge, "on-edge").
		On(ui.PointerDown, func(e *ui.Event) { b.press(a, axis, e) }).
		On(ui.PointerMove, func(e *ui.Event) { b.move(a, axis, e) }).
		On(ui.PointerUp, func(e *ui.Event) {
			if b.moved && !b.panning && e.Kind == ui.PointerUp {
				a.SelectRange(b.dragged)
			}
			b.release(a)
		}).
		On(ui.PointerLeave, func(*ui.Event) { b.Over, a.Hover = false, app.Hover{} }).
		On(ui.DoubleClick, func(*ui.Event) { a.SelectRange(protocol.Range{}) }).
		On(ui.Wheel, func(e *ui.Event) {
			if !e.Mod {
				e.Skip()
				return
			}
			e.Consume()
			Zoom(a, math.Exp(min(max(e.DeltaY, -40), 40)/120), axis.At(e.X))
		})
}

// AttachPanning is Attach for a picture that scrolls up and down, where a sideways wheel pans.
func (b *Brush) AttachPanning(a *app.App, node *ui.Node, axis TimeAxis) *ui.Node {
	return b.Attach(a, node, axis).On(ui.Wheel, func(e *ui.Event) {
		if !e.Mod && isSideways(e) {
			e.Outcome = ui.Outcome{Consumed: true}
			Pan(a, (e.DeltaX+e.DeltaY)/max(axis.Width, 1))
		}
	})
}

// AttachRuler is AttachPanning for the axis above such a picture. The plain wheel zooms there, as there is nothing to scroll.
func (b *Brush) AttachRuler(a *app.App, node *ui.Node, axis TimeAxis) *ui.Node {
	node.On(ui.Wheel, func(e *ui.Event) { e.Mod = e.Mod || !isSideways(e) })
	return b.AttachPanning(a, node, axis)
}

func isSideways(e *ui.Event) bool { return e.Shift || math.Abs(e.DeltaX) > math.Abs(e.DeltaY) }

// edgeAt returns the far edge of the selection, if x is on the other.
func (b *Brush) edgeAt(a *app.App, axis TimeAxis, x float64) (far protocol.Nanos, on bool) {
	const reach = 6
	r := a.Selection.Range
	toStart, toEnd := math.Abs(x-axis.X(r.From)), math.Abs(x-axis.X(r.To))
	far = r.From
	if toStart < toEnd {
		far = r.To
	}
	return far, b.Live && !r.IsAll() && min(toStart, toEnd) <= reach
}

func (b *Brush) press(a *app.App, axis TimeAxis, e *ui.Event) {
	if e.Button != 0 {
		return
	}
	e.Capture()
	b.pressed, b.panning, b.pressX, b.before = true, e.Shift, e.X, a.Selection.Range
	b.perPixel = float64(axis.Span.Length()) / max(axis.Width, 1)
	b.anchor, b.onEdge = b.edgeAt(a, axis, e.X)
	if !b.onEdge {
		b.anchor = axis.At(e.X)
	}
}

func (b *Brush) move(a *app.App, axis TimeAxis, e *ui.Event) {
	const slack = 3 // a click may wobble this far
	at := axis.At(e.X)
	b.Over, b.PageX, b.PageY = e.X >= axis.Left && e.X <= axis.Left+axis.Width, e.PageX, e.PageY
	a.Hover = app.Hover{At: at, On: b.Over}
	if b.pressed && !e.Pressed { // the release happened where it could not be heard
		b.release(a)
	}
	if !b.pressed {
		_, b.onEdge = b.edgeAt(a, axis, e.X)
		return
	}
	b.moved = b.moved || math.Abs(e.X-b.pressX) > slack
	if !b.moved {
		return
	}
	a.Dragging = true
	if b.panning {
		shift := protocol.Nanos((b.pressX - e.X) * b.perPixel)
		if b.Live {
			shift = -shift
		}
		selectWithin(a, b.before.Or(a.Whole()).From+shift, b.before.Or(a.Whole()).Length())
		return
	}
	b.dragged = protocol.Range{From: min(b.anchor, at), To: max(b.anchor, at, min(b.anchor, at)+1)}
	if b.Live {
		a.SelectRange(b.dragged)
	}
}

func (b *Brush) release(a *app.App) { b.pressed, b.moved, a.Dragging = false, false, false }

// Zoom multiplies the length of the selected range, keeping a moment where it is.
func Zoom(a *app.App, factor float64, about protocol.Nanos) {
	const shortest = 1000
	span := a.Span()
	factor = max(factor, shortest/float64(span.Length()))
	about = min(max(about, span.From), span.To)
	selectWithin(a, about-protocol.Nanos(float64(about-span.From)*factor), protocol.Nanos(float64(span.Length())*factor))
}

// Pan moves the selected range by a fraction of its length.
func Pan(a *app.App, fraction float64) {
	span := a.Span()
	selectWithin(a, span.From+protocol.Nanos(float64(span.Length())*fraction), span.Length())
}

func selectWithin(a *app.App, from, length protocol.Nanos) {
	whole := a.Whole()
	if length >= whole.Length() {
		a.SelectRange(protocol.Range{})
		return
	}
	from = min(max(from, whole.From), whole.To-length)
	a.SelectRange(protocol.Range{From: from, To: from + length})
}
