package stackchart

import (
	"hash/crc32"
	"sort"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const (
	rowHeight                 = flamegraph.RowHeight
	rulerHeight, statesHeight = 24, 12
	narrowestLabel            = 26
	none                      = -1

	ink   paint.Color = "var(--flame-ink)"
	match paint.Color = "var(--flame-match)"
)

// A picture is all that the canvas of frames depends on. Its bars may be of another range
// than the axis: they are then stretched into place until the next ones come.
type picture struct {
	bars  *protocol.StackBars
	looks *[]look // by symbol, filled as symbols are drawn
	axis  widget.TimeAxis
	top   float64 // how far the rows are scrolled
}

type look struct {
	color  paint.Color
	labels []string // ever shorter
	widths []float64
}

func (p *picture) adopt(bars *protocol.StackBars) {
	if bars != p.bars && bars != nil {
		looks := make([]look, len(bars.Symbols))
		p.looks = &looks
	}
	p.bars = bars
}

func (p *picture) depth() int {
	if p.bars == nil {
		return 0
	}
	return len(p.bars.Frames.Ends)
}

func (p *picture) headHeight() float64 {
	if p.bars == nil {
		return rulerHeight + statesHeight
	}
	return rulerHeight + float64(len(p.bars.Events.Ends))*rowHeight + statesHeight
}

func (p *picture) rowY(row int) float64 { return float64(row)*rowHeight - p.top }

// extent returns the part of a stretch of time that is on the canvas. Its width is negative if there is none.
func (p *picture) extent(from, to protocol.Nanos) (left, width float64) {
	left = max(p.axis.X(from), -2)
	return left, min(p.axis.X(to), p.axis.Width+2) - left
}

func rangeOf(rows *protocol.ChartRows, index int) protocol.Range {
	return protocol.Range{From: rows.From[index], To: rows.To[index]}
}

// firstAfter returns the first bar of a row that ends after a moment, and the end of the row.
func firstAfter(rows *protocol.ChartRows, row int, at protocol.Nanos) (index, end int) {
	first, end := rows.Row(row)
	return first + sort.Search(end-first, func(i int) bool { return rows.To[first+i] > at }), end
}

func barAt(rows *protocol.ChartRows, row int, at protocol.Nanos) int {
	if index, end := firstAfter(rows, row, at); index < end && rows.From[index] <= at {
		return index
	}
	return none
}

func (p *picture) frameAt(row int, at protocol.Nanos) int {
	if p.bars == nil {
		return none
	}
	return barAt(&p.bars.Frames, row, at)
}

func (p *picture) lookOf(index int32) *look {
	l, symbol := &(*p.looks)[index], &p.bars.Symbols[index]
	switch {
	case l.color != "":
	case symbol.Matches:
		l.color = match
	case symbol.Mixed:
		l.color = "var(--flame-narrow)"
	case symbol.State != protocol.Unexplained:
		l.color = timebar.Looks[symbol.State].Color
	default:
		l.color = colorOf(symbol.Symbol)
	}
	return l
}

// colorOf tints a package's colour by method, as what follows what can only be seen if neighbours differ.
func colorOf(symbol protocol.Symbol) paint.Color {
	color := flamegraph.SymbolSwatch(symbol).Color
	if symbol.Class > protocol.NativeCode {
		return color
	}
	const hues = 10
	hue := crc32.ChecksumIEEE([]byte(symbol.Name)) % hues
	return color.Mix(paint.Color("var(--flame-"+strconv.Itoa(int(hue))+")"), 0.3)
}

func (p *picture) label(list *paint.List, index int32, room float64) string {
	l, symbol := p.lookOf(index), &p.bars.Symbols[index]
	if l.labels == nil {
		l.labels = javaname.Shorter(symbol.Name)
		for _, text := range l.labels {
			l.widths = append(l.widths, list.TextWidth(text, paint.Body))
		}
	}
	for i, width := range l.widths {
		if width <= room {
			return l.labels[i]
		}
	}
	return list.Fit(l.labels[len(l.labels)-1], paint.Body, room)
}

func (p *picture) drawFrames(list *paint.List) {
	for row := int(p.top / rowHeight); row < p.depth() && p.rowY(row) < list.Height; row++ {
		p.drawRow(list, &p.bars.Frames, row, p.rowY(row))
	}
}

func (p *picture) drawRow(list *paint.List, rows *protocol.ChartRows, row int, y float64) {
	const narrowestGap, padding = 3, 4
	first, end := firstAfter(rows, row, p.axis.Span.From)
	last := first
	for ; last < end && rows.From[last] < p.axis.Span.To; last++ {
		x, width := p.extent(rows.From[last], rows.To[last])
		if width >= narrowestGap {
			width--
		}
		list.Rect(x, y, width, rowHeight-1, p.lookOf(rows.Symbol[last]).color)
	}
	for i := first; i < last; {
		next := p.endOfRun(rows, i, last)
		if x, width := p.extent(rows.From[i], rows.To[next-1]); width >= narrowestLabel {
			list.Text(p.label(list, rows.Symbol[i], width-2*padding), max(x, 0)+padding, y+(rowHeight-1)/2.0, paint.Body, ink)
		}
		i = next
	}
}

// endOfRun returns the end of the frames that share a label: those of one method that are more frame than gap.
// A thread that has to share a processor leaves so many gaps that no single frame has room for a name.
func (p *picture) endOfRun(rows *protocol.ChartRows, first, last int) int {
	const widestGap = 28
	end, gap, covered := first+1, widestGap*p.axis.PerPixel(), rangeOf(rows, first).Length()
	for next := end; rows == &p.bars.Frames && next < last; next++ {
		covered += rangeOf(rows, next).Length()
		if rows.Symbol[next] != rows.Symbol[first] || rows.From[next]-rows.To[next-1] >= gap || 2*covered < rows.To[next]-rows.From[first] {
			break
		}
		end++
	}
	return end
}

// drawHead draws the time axis, the application's events, and a band with the thread's state, its samples and the matches.
func (p *picture) drawHead(a *app.App, list *paint.List) {
	p.axis.DrawTicks(a, list, rulerHeight-5, list.Height, rulerHeight/2-2)
	if p.bars == nil {
		return
	}
	for row := range p.bars.Events.Ends {
		p.drawRow(list, &p.bars.Events, row, rulerHeight+float64(row)*rowHeight)
	}
	const thickness = 6
	y := list.Height - statesHeight + 2
	for _, bar := range p.bars.States {
		x, width := p.extent(bar.From, bar.To)
		list.Rect(x, y, width, thickness, timebar.Looks[bar.State].Color)
	}
	for _, r := range p.bars.Matches {
		x, width := p.extent(r.From, r.To)
		list.Rect(x, y, width, thickness, "var(--state-safepoint)")
	}
	for _, at := range p.bars.Samples {
		list.Rect(p.axis.X(at), y-1, 1, thickness+2, paint.Ink)
	}
	for _, r := range p.bars.Restored {
		if x, width := p.extent(r.From, r.To); width >= 0 {
			list.MoveTo(x, y+thickness+2)
			list.LineTo(x+max(width, 1), y+thickness+2)
		}
	}
	list.Stroke(paint.Muted, 2, 2)
}
