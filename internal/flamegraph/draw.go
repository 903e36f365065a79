package flamegraph

import (
	"math"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// RowHeight is the height of a frame, with the gap under it.
const RowHeight = 18

const (
	labelPadding   = 4
	narrowestLabel = 22
	narrowestGap   = 3 // a narrower frame gives no pixel to the gap beside it
)

// A Viewport says where rows go, in CSS pixels.
type Viewport struct {
	X, Y, Width, Height float64
	Away                float64 // how far the root is scrolled out of view
	Upward              bool
}

func (v Viewport) Top(row int) float64 {
	fromRoot := float64(row)*RowHeight - v.Away
	if v.Upward {
		return v.Y + v.Height - fromRoot - RowHeight
	}
	return v.Y + fromRoot
}

func (v Viewport) RowAt(y float64) int {
	y -= v.Y
	if v.Upward {
		return int(math.Ceil((v.Height-y+v.Away)/RowHeight)) - 1
	}
	return int(math.Floor((y + v.Away) / RowHeight))
}

// visible returns the rows of which some part is in view.
func (v Viewport) visible() (first, end int) {
	return int(v.Away / RowHeight), int(math.Ceil((v.Away + v.Height) / RowHeight))
}

// A Picture draws one layout in one palette.
type Picture struct {
	*palette
	labels [][]label // by symbol, filled as symbols are drawn
}

type label struct {
	text  string
	width float64
}

// NewPicture colours a layout by package or, with byKind, by how its frames were running.
func NewPicture(l *Layout, byKind bool) *Picture {
	return &Picture{palette: newPalette(l, byKind), labels: make([][]label, len(l.Symbols))}
}

// Draw draws the rows in view.
func (p *Picture) Draw(list *paint.List, v Viewport) {
	first, end := v.visible()
	for row := max(first-1, 0); row < end; row++ {
		for _, node := range p.row(row) {
			p.drawNarrow(list, v, int(node))
		}
	}
	// Frames that are out of focus go first, to change the opacity only once.
	for _, faded := range [...]bool{true, false} {
		list.Alpha(1)
		if faded {
			list.Alpha(0.55)
		}
		for row := first; row < end; row++ {
			for _, node := range p.row(row) {
				if node := int(node); p.faded(node) == faded {
					p.drawBox(list, v, row, p.Left[node], p.Width[node], p.color(node))
				}
			}
		}
	}
	for row := first; row < end; row++ {
		for _, node := range p.row(row) {
			p.drawRestored(list, v, int(node))
			p.drawLabel(list, v, int(node))
		}
	}
}

func (p *Picture) faded(node int) bool {
	return !p.matches(node) && (node < int(p.Zoomed) || p.Matched > 0)
}

func (p *Picture) drawBox(list *paint.List, v Viewport, row int, left, width float64, color paint.Color) {
	width *= v.Width
	if width >= narrowestGap {
		width--
	}
	list.Rect(v.X+left*v.Width, v.Top(row), width, RowHeight-1, color)
}

// drawNarrow stands in for the callees that are too narrow to show, and for their matches.
func (p *Picture) drawNarrow(list *paint.List, v Viewport, node int) {
	row := int(p.Depth[node]) + 1
	if p.NarrowWidth[node]*v.Width >= 0.5 {
		p.drawBox(list, v, row, p.narrowLeft[node], p.NarrowWidth[node], narrow)
	}
	if p.NarrowWidth[node]*v.Width >= narrowestLabel {
		list.Text("…", v.X+p.narrowLeft[node]*v.Width+labelPadding, v.Top(row)+(RowHeight-1)/2.0, paint.Body, paint.Muted)
	}
	if p.HidesMatch(node) {
		share := float64(p.NarrowMatched[node]) / float64(p.Total[p.Zoomed])
		p.drawBox(list, v, row, p.narrowLeft[node], min(share, p.NarrowWidth[node]), MatchColor)
	}
}

// drawRestored underlines as much of a frame as comes from stacks that were put back.
func (p *Picture) drawRestored(list *paint.List, v Viewport, node int) {
	if len(p.Restored) == 0 || p.Restored[node] == 0 || node == 0 {
		return
	}
	width := p.Width[node] * v.Width * float64(p.Restored[node]) / float64(p.Total[node])
	if width >= narrowestGap {
		x, y := v.X+p.Left[node]*v.Width, v.Top(int(p.Depth[node]))+RowHeight-1.5
		list.MoveTo(x, y)
		list.LineTo(x+width-1, y)
		list.Stroke(softInk, 1, 3)
	}
}

func (p *Picture) drawLabel(list *paint.List, v Viewport, node int) {
	room := p.Width[node]*v.Width - 2*labelPadding
	if room < narrowestLabel-2*labelPadding {
		return
	}
	x, y := v.X+p.Left[node]*v.Width+labelPadding, v.Top(int(p.Depth[node]))+(RowHeight-1)/2.0
	name, color := p.label(list.Metrics, node, room), ink
	if p.faded(node) {
		color = softInk
	}
	list.Text(name.text, x, y, paint.Body, color)
	const figureRoom = 64
	if room-name.width >= figureRoom {
		figure := p.figure(node)
		if width := list.TextWidth(figure, paint.Small); width+labelPadding <= room-name.width {
			list.Text(figure, x+room-width, y, paint.Small, softInk)
		}
	}
}

// label returns the longest form of a node's name that fits, or else the shortest one, cut.
func (p *Picture) label(metrics *paint.Metrics, node int, room float64) label {
	forms := p.labels[p.Symbol[node]]
	if forms == nil {
		symbol := p.SymbolOf(node)
		texts := []string{symbol.Name}
		if symbol.IsCode() || symbol.Class == protocol.LeafValue || symbol.Class == protocol.GroupRoot {
			texts = withInnerClass(javaname.Shorter(symbol.Name))
		}
		for _, text := range texts {
			forms = append(forms, label{text, metrics.TextWidth(text, paint.Body)})
		}
		p.labels[p.Symbol[node]] = forms
	}
	for _, form := range forms {
		if form.width <= room {
			return form
		}
	}
	return label{metrics.Fit(forms[len(forms)-1].text, paint.Body, room), room}
}

// withInnerClass puts "Entry.hash" between "Map$Entry.hash" and "hash".
func withInnerClass(forms []string) []string {
	last := len(forms) - 1
	if last == 0 {
		return forms
	}
	class := strings.TrimSuffix(forms[last-1], forms[last])
	if at := strings.LastIndexByte(class, '$'); at > 0 && at+1 < len(class) && class[at-1] != '$' && class[at+1] >= 'A' && class[at+1] <= 'Z' {
		return slices.Insert(forms, last, forms[last-1][at+1:])
	}
	return forms
}

// figure returns the number at the far end of a wide frame.
func (p *Picture) figure(node int) string {
	switch figures := (Figures{&p.Summary}); {
	case figures.Compared() && p.Significant[node]:
		return figures.Change(p.Total[node], p.BaseTotal[node])
	case figures.Compared():
		return ""
	case node == 0:
		return figures.Amount(p.Total[0])
	default:
		return units.Share(p.Total[node], p.Summary.Total)
	}
}

// The margins of a saved picture.
const pageMargin, pageHead, pageFoot = 12, 48, 32

// PageHeight returns the height that [Picture.DrawPage] needs.
func (p *Picture) PageHeight() float64 { return pageHead + float64(p.Rows()+1)*RowHeight + pageFoot }

// DrawPage draws all rows, between a heading and the legend.
func (p *Picture) DrawPage(list *paint.List, title, subtitle string, upward bool) {
	width := list.Width - 2*pageMargin
	list.Text(list.Fit(title, paint.Bold, width), pageMargin, 16, paint.Bold, paint.Ink)
	list.Text(list.Fit(subtitle, paint.Small, width), pageMargin, 33, paint.Small, paint.Muted)
	p.Draw(list, Viewport{X: pageMargin, Y: pageHead, Width: width, Height: list.Height - pageHead - pageFoot, Upward: upward})
	x, y := float64(pageMargin), list.Height-pageFoot/2
	for _, swatch := range p.Legend {
		list.Rect(x, y-4, 8, 8, swatch.Color)
		list.Text(swatch.Label, x+13, y, paint.Small, paint.Muted)
		x += list.TextWidth(swatch.Label, paint.Small) + 25
	}
}
