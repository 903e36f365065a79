package heatmap

import (
	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// The margins hold the axes.
const (
	left, right = 64, 12
	top, bottom = 6, 20

	shades             = 12
	cool   paint.Color = "var(--heat-low)"
	hot    paint.Color = "var(--heat-high)"
)

// A picture is all that the canvas depends on.
type picture struct {
	cells         *protocol.HeatCells
	selected      protocol.Range
	clock         units.Clock
	width, height float64
}

func (p *picture) columns() int { return len(p.cells.Cells) / p.cells.Rows }

func (p *picture) cell(index int) (x, y, width, height float64) {
	rows := p.cells.Rows
	width, height = (p.width-left-right)/float64(p.columns()), (p.height-top-bottom)/float64(rows)
	return left + float64(index/rows)*width, top + float64(rows-1-index%rows)*height, width, height
}

// cellAt returns the nearest cell to a point, and whether the point is on the map.
func (p *picture) cellAt(x, y float64) (index int, inside bool) {
	_, _, width, height := p.cell(0)
	column, row := min(max(int((x-left)/width), 0), p.columns()-1), min(max(int((y-top)/height), 0), p.cells.Rows-1)
	return (column+1)*p.cells.Rows - 1 - row, x >= left && x <= p.width-right && y >= top && y <= p.height-bottom
}

// runs calls draw with a rectangle for each column of the cells from first to last.
func (p *picture) runs(first, last int, draw func(x, y, width, height float64)) {
	for first <= last {
		end := min(last, (first/p.cells.Rows+1)*p.cells.Rows-1)
		x, y, width, height := p.cell(end)
		draw(x, y, width, height*float64(end-first+1))
		first = end + 1
	}
}

func (m *Map) draw(c *paint.List) {
	cells := m.cells
	if cells == nil {
		return
	}
	gap := 0.0
	if _, _, width, _ := m.cell(0); width >= 8 {
		gap = 1
	}
	first, last := cells.Index(cells.Span.From), cells.Index(cells.Span.To-1)
	m.runs(first, last, func(x, y, width, height float64) { c.Rect(x, y, width-gap, height, paint.Surface) })
	var byShade [shades][]int
	for index, weight := range cells.Cells {
		if weight > 0 {
			shade := int(float64(min(weight, cells.Scale)) / float64(cells.Scale) * (shades - 1))
			byShade[shade] = append(byShade[shade], index)
		}
	}
	for shade, indexes := range byShade {
		color := cool.Mix(hot, float64(shade)/(shades-1))
		for _, index := range indexes {
			x, y, width, height := m.cell(index)
			c.Rect(x, y, width-gap, height, color)
		}
	}
	m.drawAxes(c)
	if r := m.selected; !r.IsAll() && (r.From > cells.Span.From || r.To < cells.Span.To) {
		from, to, veil := cells.Index(r.From), cells.Index(r.To-1), paint.Background.Faded(0.56)
		cover := func(x, y, width, height float64) { c.Rect(x, y, width, height, veil) }
		m.runs(first, from-1, cover)
		m.runs(to+1, last, cover)
		m.drawEdges(c, from, to)
	}
}

// drawEdges outlines a run of cells.
func (p *picture) drawEdges(c *paint.List, first, last int) {
	leftX, lowY, width, height := p.cell(first)
	rightX, highY, _, _ := p.cell(last)
	lowY, floor := lowY+height, p.height-bottom
	if leftX == rightX {
		c.Outline(leftX, highY-1, width, lowY-highY+2, 2, paint.Accent)
		return
	}
	c.MoveTo(leftX, top)
	for _, corner := range [...][2]float64{{leftX, lowY}, {leftX + width, lowY}, {leftX + width, floor}, {rightX + width, floor}, {rightX + width, highY}, {rightX, highY}, {rightX, top}, {leftX, top}} {
		c.LineTo(corner[0], corner[1])
	}
	c.Stroke(paint.Accent, 2, 0)
}

func (p *picture) drawAxes(c *paint.List) {
	const steps = 5
	for step := range protocol.Nanos(steps + 1) {
		label := "0"
		if step > 0 {
			label = "+" + units.Duration(p.cells.Period*step/steps)
		}
		c.Text(label, left-6-c.TextWidth(label, paint.Small), p.height-bottom-(p.height-top-bottom)*float64(step)/steps, paint.Small, paint.Muted)
	}
	span, room := protocol.Range{From: p.cells.From, To: p.cells.Cell(len(p.cells.Cells)).From}, p.width-left-right
	for _, tick := range p.clock.Ticks(span, min(int(room/110), p.columns())) {
		x, width := left+float64(tick.At-span.From)/float64(span.Length())*room, c.TextWidth(tick.Label, paint.Small)
		c.Rect(x, p.height-bottom, 0, 3, paint.Muted)
		c.Text(tick.Label, min(x-width/2, p.width-width), p.height-bottom/2+1, paint.Small, paint.Muted)
	}
}
