package threads

import (
	"cmp"
	"math"
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A lane has a band of states, a pixel for each level, over a band of spans if the recording has any.
const (
	statesTop, statesHeight = 3, protocol.LaneLevels
	spansTop, spansHeight   = statesTop + statesHeight + 1, 11
	pausesHeight            = 6 // on the ruler

	holdColor paint.Color = "var(--state-holding)"
	stateInk  paint.Color = "var(--state-ink)"
)

// colorOf pales the time that no event measured. A notch in it marks a sample's own moment.
func colorOf(bar protocol.Bar) paint.Color {
	color := looks[bar.State].Color
	if bar.State != protocol.Idle && (bar.Basis == protocol.FromSample || bar.Basis == protocol.Inferred) {
		return color.Mix(paint.Background, 0.36)
	}
	return color
}

func band(state protocol.State) (top, height float64) {
	if state == protocol.Span {
		return spansTop, spansHeight
	}
	return statesTop, statesHeight
}

// A picture is all that the canvas depends on. The window may be of another range than
// the axis: it is then stretched into place until the next one comes.
type picture struct {
	window *protocol.LaneWindow
	axis   widget.TimeAxis
	clock  units.Clock
	top    float64 // how far the list is scrolled
}

func (p *picture) hasSpans() bool { return p.window != nil && p.window.Spans != nil }

func (p *picture) rowHeight() float64 {
	if p.hasSpans() {
		return spansTop + spansHeight + 3
	}
	return statesTop + statesHeight + 4
}

func (p *picture) rowY(row int) float64 { return float64(row)*p.rowHeight() - p.top }

func (p *picture) rowAtY(y float64) int { return int((y + p.top) / p.rowHeight()) }

// A scale places the buckets of a window.
type scale struct{ left, width, pixels float64 }

func (p *picture) scale(c *paint.List) scale {
	left := p.axis.X(p.window.Range.From)
	return scale{left, (p.axis.X(p.window.Range.To) - left) / float64(p.window.Buckets), c.Scale}
}

// extent has both edges on device pixels, or neighbours would leave seams.
func (s scale) extent(from, to int) (x, width float64) {
	x = math.Floor((s.left+float64(from)*s.width)*s.pixels+0.5) / s.pixels
	return x, math.Floor((s.left+float64(to)*s.width)*s.pixels+0.5)/s.pixels - x
}

func (l *lanes) draw(c *paint.List) {
	const offCanvas = -100 // the ruler has the labels
	l.axis.DrawTicks(l.view.app, c, 0, c.Height, offCanvas)
	if l.window == nil {
		return
	}
	for i := range l.window.Lanes {
		if y := l.rowY(l.window.First + i); y > -l.rowHeight() && y < c.Height {
			l.drawLane(c, &l.window.Rows[i], &l.window.Lanes[i], y)
		}
	}
	// A pause that fills its pixels hides the lanes, and one that is a sliver of them only tints them.
	scale := l.scale(c)
	for _, mark := range l.window.Pauses {
		from, to, state, level := mark.Parts()
		x, width := scale.extent(from, to)
		c.Alpha(0.14 + 0.5*float64(level)/protocol.LaneLevels)
		c.Rect(x, 0, width, min(c.Height, l.rowY(l.window.Total)), looks[state].Color)
	}
	c.Alpha(1)
}

func (l *lanes) drawRuler(c *paint.List) {
	l.axis.DrawTicks(l.view.app, c, c.Height-pausesHeight, c.Height, (c.Height-pausesHeight)/2+1)
	if l.window == nil {
		return
	}
	scale := l.scale(c)
	for _, mark := range l.window.Pauses {
		from, to, state, _ := mark.Parts()
		x, width := scale.extent(from, to)
		c.Rect(x, c.Height-pausesHeight, width, pausesHeight, looks[state].Color)
	}
}

// extent returns the part of a stretch of time that is on the canvas.
func (p *picture) extent(from, to protocol.Nanos) (left, width float64) {
	left = max(p.axis.X(from), -2)
	return left, min(p.axis.X(to), p.axis.Width+2) - left
}

func (p *picture) drawLane(c *paint.List, row *protocol.ThreadRow, lane *protocol.Lane, y float64) {
	if x, width := p.extent(row.Life.From, row.Life.To); width >= 0 {
		c.Rect(x, y+statesTop, width, statesHeight, looks[protocol.Unexplained].Color)
	}
	for i, bar := range lane.Bars {
		free := bar.To // its label ends where a span within it begins
		if i+1 < len(lane.Bars) && lane.Bars[i+1].State == bar.State {
			free = min(free, lane.Bars[i+1].From)
		}
		p.drawBar(c, bar, free, y)
	}
	for _, sample := range lane.Samples {
		c.Rect(p.axis.X(sample.From)-1, y+statesTop+statesHeight-4, 2, 4, looks[sample.State].Color.Mix(paint.Ink, 0.3))
	}
	p.drawMarks(c, lane, y)
	p.drawHolds(c, lane.Holds, y)
}

func (p *picture) drawMarks(c *paint.List, lane *protocol.Lane, y float64) {
	scale := p.scale(c)
	for _, mark := range lane.Marks {
		from, to, state, level := mark.Parts()
		top, height := statesTop+statesHeight-float64(level), float64(level)
		if state == protocol.Span {
			top, height = spansTop+3, spansHeight-6
		}
		x, width := scale.extent(from, to)
		c.Rect(x, y+top, width, height, looks[state].Color)
	}
}

func (p *picture) drawBar(c *paint.List, bar protocol.Bar, free protocol.Nanos, y float64) {
	x, width := p.extent(bar.From, bar.To)
	if width <= 0 {
		return
	}
	top, height := band(bar.State)
	c.Rect(x, y+top, width, height, colorOf(bar))
	if bar.State == protocol.Idle {
		return
	}
	c.Rect(x, y+top, 0, height, paint.Background) // parts it from an equal neighbour
	const leastForText = 44
	if _, room := p.extent(bar.From, free); room >= leastForText {
		c.Text(p.barLabel(c, bar, room-8), max(x, 0)+4, y+top+height/2+0.5, paint.Small, stateInk)
	}
}

// barLabel returns the longest label that fits. A stump of a name would be only noise.
func (p *picture) barLabel(c *paint.List, bar protocol.Bar, room float64) string {
	name, state := p.window.Labels[bar.Label], looks[bar.State].Label
	shortest := state
	if bar.Basis == protocol.Calls {
		shortest, _, _ = strings.Cut(name, ".") // the class says more than doGet or run
	} else if bar.State == protocol.Span {
		shortest = name[strings.LastIndexAny(name, "./")+1:]
	}
	name = cmp.Or(name, state)
	monitor, _, _ := strings.Cut(name, ", ")
	longest := name
	switch bar.Basis {
	case protocol.FromEvent:
		longest += " · " + units.Duration(bar.To-bar.From)
	case protocol.Unfinished:
		longest += " · no end recorded"
	case protocol.FromSample, protocol.Inferred:
		longest += " · ≈ " + units.Duration(bar.To-bar.From)
	}
	for _, label := range [...]string{longest, name, monitor, shortest} {
		if c.TextWidth(label, paint.Small) <= room {
			return label
		}
	}
	if room < 120 && bar.Basis != protocol.Calls {
		return ""
	}
	return c.Fit(shortest, paint.Small, room)
}

// drawHolds outlines the times when a thread held up others, and names the longest.
func (p *picture) drawHolds(c *paint.List, holds []protocol.Bar, y float64) {
	const leastShown, leastForOutline, leastForText = 0.5, 8, 40 // less than the first is a hand-over within a queue
	var longestX, longest float64
	label := ""
	for _, hold := range holds {
		x, width := p.extent(hold.From, hold.To)
		if width >= leastForOutline {
			c.Outline(x, y+statesTop-2, width, statesHeight+4, 2, holdColor)
		} else if width >= leastShown {
			c.Rect(x, y+statesTop-3, width, 3, holdColor)
		}
		if width > longest {
			longestX, longest, label = x, width, "holds "+p.window.Labels[hold.Label]
		}
	}
	if longest < leastForText {
		return
	}
	// The label lies beside the outline if it can, and must not look like a span itself.
	width, right := c.TextWidth("← "+label, paint.Bold)+8, longestX+longest
	x := min(right, c.Width) - width - 2
	switch {
	case len(holds) > 1 && longest > width:
	case right+width <= c.Width:
		x, label = right, "← "+label
	case longestX >= width:
		x, label = longestX-width, label+" →"
	}
	c.Rect(x, y+statesTop, width, statesHeight, paint.Background.Faded(0.9))
	c.Text(label, x+(width-c.TextWidth(label, paint.Bold))/2, y+statesTop+statesHeight/2+1, paint.Bold, holdColor)
}
