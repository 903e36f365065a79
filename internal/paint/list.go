// Package paint builds display lists: all that a canvas shows in one frame, as
// flat data that crosses into JavaScript in one call (see site/js/player.js).
// Coordinates are CSS pixels from the canvas's top left corner.
package paint

import (
	"slices"
	"strings"
)

// An op is followed in the list by its operands. The player has the same numbers.
type op uint8

const (
	opColor  op = iota // string
	opFont             // string
	opAlpha            // opacity
	opRect             // x, y, width, height
	opText             // string, x, y
	opMove             // x, y
	opLine             // x, y
	opStroke           // width, dash
	opFill             //
	opDot              // x, y, radius
	opClip             // x, y, width, height
	opUnclip           //
)

var operands = [...]int{1, 1, 1, 4, 3, 2, 2, 2, 0, 3, 4, 0}

// A List is a picture being drawn.
type List struct {
	*Metrics
	Width, Height float64
	Scale         float64 // device pixels per CSS pixel

	ops     []float32
	strings []string
	names   map[string]int // of the colours and fonts in strings
	color   Color
	font    string
}

// Reset empties the list for a new picture, and keeps its memory.
func (l *List) Reset(width, height, scale float64, metrics *Metrics) {
	if l.names == nil {
		l.names = map[string]int{}
	}
	clear(l.names)
	*l = List{Metrics: metrics, Width: width, Height: height, Scale: scale, ops: l.ops[:0], strings: l.strings[:0], names: l.names}
}

// Equal reports whether two lists give the same picture.
func (l *List) Equal(other *List) bool {
	return l.Width == other.Width && l.Height == other.Height && l.Scale == other.Scale &&
		slices.Equal(l.ops, other.ops) && slices.Equal(l.strings, other.strings)
}

// Encoded returns the ops, and the strings that they number, parted by line feeds.
func (l *List) Encoded() (ops []float32, texts string) { return l.ops, strings.Join(l.strings, "\n") }

func (l *List) add(code op, a, b, c, d float64) {
	l.ops = append(l.ops, float32(code), float32(a), float32(b), float32(c), float32(d))
	l.ops = l.ops[:len(l.ops)-4+operands[code]]
}

func (l *List) name(code op, name string) {
	index, known := l.names[name]
	if !known {
		index = len(l.strings)
		l.names[name], l.strings = index, append(l.strings, name)
	}
	l.add(code, float64(index), 0, 0, 0)
}

func (l *List) use(color Color) {
	if color != l.color {
		l.color = color
		l.name(opColor, string(color))
	}
}

// Rect fills a rectangle, snapped to device pixels and at least one of them wide
// and high. It may reach far outside the canvas. Use it for hairlines too.
func (l *List) Rect(x, y, width, height float64, color Color) {
	left, top := max(x, -1), max(y, -1)
	right, bottom := min(x+width, l.Width+1), min(y+height, l.Height+1)
	if right >= left && bottom >= top {
		l.use(color)
		l.add(opRect, left, top, right-left, bottom-top)
	}
}

// Outline draws a border inside a rectangle.
func (l *List) Outline(x, y, width, height, thickness float64, color Color) {
	l.Rect(x, y, width, thickness, color)
	l.Rect(x, y+height-thickness, width, thickness, color)
	l.Rect(x, y, thickness, height, color)
	l.Rect(x+width-thickness, y, thickness, height, color)
}

// Text draws one line that starts at x and is centred on y. To centre it on x or
// end it there, subtract from x what [Metrics.TextWidth] gives.
func (l *List) Text(text string, x, y float64, font Font, color Color) {
	if text == "" || y < -20 || y > l.Height+20 || x > l.Width {
		return
	}
	l.use(color)
	if css := font.CSS(); css != l.font {
		l.font = css
		l.name(opFont, css)
	}
	l.add(opText, float64(len(l.strings)), x, y, 0)
	l.strings = append(l.strings, strings.Map(printable, text))
}

// printable keeps out what would break the player's string table or an SVG file.
func printable(r rune) rune {
	if r < ' ' || r == 0xFFFE || r == 0xFFFF {
		return ' '
	}
	return r
}

// MoveTo starts a piece of the path that the next Stroke or Fill draws.
func (l *List) MoveTo(x, y float64) { l.add(opMove, x, y, 0, 0) }

// LineTo extends the path.
func (l *List) LineTo(x, y float64) { l.add(opLine, x, y, 0, 0) }

// Stroke draws the path as a line, in dashes of the given length unless that is zero.
func (l *List) Stroke(color Color, width, dash float64) {
	l.use(color)
	l.add(opStroke, width, dash, 0, 0)
}

// Fill draws the inside of the path.
func (l *List) Fill(color Color) {
	l.use(color)
	l.add(opFill, 0, 0, 0, 0)
}

// Dot fills a circle.
func (l *List) Dot(x, y, radius float64, color Color) {
	l.use(color)
	l.add(opDot, x, y, radius, 0)
}

// Alpha sets the opacity of what follows, from 0 to 1.
func (l *List) Alpha(opacity float64) { l.add(opAlpha, opacity, 0, 0, 0) }

// Clip keeps what follows inside a rectangle, until Unclip.
func (l *List) Clip(x, y, width, height float64) { l.add(opClip, x, y, width, height) }

// Unclip undoes the last Clip, and any Alpha since.
func (l *List) Unclip() {
	l.color, l.font = "", ""
	l.add(opUnclip, 0, 0, 0, 0)
}

func (l *List) each(visit func(code op, operands []float32)) {
	for rest := l.ops; len(rest) > 0; {
		code := op(rest[0])
		visit(code, rest[1:1+operands[code]])
		rest = rest[1+operands[code]:]
	}
}

// A Label is a text in a picture, with the point that it was drawn at.
type Label struct {
	Text string
	X, Y float64
}

// Labels returns the texts of the picture, in the order of drawing.
func (l *List) Labels() (labels []Label) {
	l.each(func(code op, n []float32) {
		if code == opText {
			labels = append(labels, Label{l.strings[int(n[0])], float64(n[1]), float64(n[2])})
		}
	})
	return labels
}
