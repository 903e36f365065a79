package sourceview

import (
	"math"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

const (
	rowHeight   = 20 // as in the style sheet, which gives the head the same
	spareRows   = 20
	longestLine = 2000 // bytes; only generated code has more
)

// A listing has rows only for the lines on screen.
type listing struct {
	box      ui.Box
	selected int
	revealed place // the selected line, once it has been scrolled to
}

type place struct {
	text *source.Text
	line int
}

func (l *listing) render(v *view, f file) *ui.Node {
	count := len(f.text.Lines)
	l.selected = f.frame.Line
	l.reveal(f)
	first := min(max(int(l.box.ScrollTop/rowHeight)-spareRows, 0), count)
	last := min(first+int(l.box.Height/rowHeight)+2*spareRows, count)
	heaviest := f.heaviest()
	rows := ui.Div("source-rows").Px("padding-top", float64(first*rowHeight)).Px("height", float64(count*rowHeight))
	for number := first + 1; number <= last; number++ {
		row := ui.Div("source-line", f.gutter(f.line(number), heaviest), code(f.text, number, 0)).ClassIf(v.finder.matches(number), "source-match")
		rows.Add(row.Key(strconv.Itoa(number)).Attr("id", rowID(number)).Role("option").State("aria-selected", number == f.frame.Line).
			OnClick(func() { l.choose(v, f, number) }))
	}
	head := ui.Div("source-gutter", ui.Span("", "Total"), ui.Span("", "Self"), ui.If(f.compared, ui.Span("source-change", "Change")), ui.Span("source-number", "Line"))
	list := ui.Div("source-listing", ui.Div("source-head", head).State("aria-hidden", true), rows).In(&l.box).
		Role("listbox").Label(f.text.Name()).Focusable().Flag("aria-busy", v.lines.Busy()).
		On(ui.Scroll, func(*ui.Event) {}).On(ui.KeyDown, func(e *ui.Event) { l.key(v, f, e) })
	if f.frame.Line > first && f.frame.Line <= last {
		list.Attr("aria-activedescendant", rowID(f.frame.Line))
	}
	v.app.Key("ArrowUp ArrowDown", "Select a line; with Shift, the next one that has weight", nil)
	v.app.Key("Enter", "Go to what the line calls most", nil)
	return list
}

func rowID(number int) string { return "source-line-" + strconv.Itoa(number) }

// reveal scrolls to a line that a link, a key or Back has selected. One that is far away goes to the upper third.
func (l *listing) reveal(f file) {
	wanted := place{f.text, min(f.frame.Line, len(f.text.Lines))}
	if wanted == l.revealed || l.box.Height == 0 {
		return
	}
	top, room := float64((wanted.line-1)*rowHeight), l.box.Height-2*rowHeight
	nearest := min(max(l.box.ScrollTop, top-room), top)
	if wanted.text != l.revealed.text || math.Abs(nearest-l.box.ScrollTop) > 2*rowHeight {
		nearest = top - room/3
	}
	l.box.ScrollTo(min(nearest, float64((len(f.text.Lines)+1)*rowHeight)-l.box.Height))
	l.revealed = wanted
}

func (l *listing) choose(v *view, f file, number int) {
	l.selected = min(max(number, 1), len(f.text.Lines))
	v.state.Frame = f.frameAt(l.selected)
}

func (l *listing) key(v *view, f file, e *ui.Event) {
	f.frame.Line = l.selected // keys may come faster than frames
	switch e.Key {
	case "ArrowUp":
		l.choose(v, f, f.frame.Line-1)
	case "ArrowDown":
		l.choose(v, f, f.frame.Line+1)
	case "Shift+ArrowUp":
		l.choose(v, f, f.nextWeighed(-1))
	case "Shift+ArrowDown":
		l.choose(v, f, f.nextWeighed(1))
	case "Enter":
		for _, call := range f.line(f.frame.Line).Calls {
			callee, isJava := source.FrameOf(call.Method, call.Line)
			if isJava {
				v.app.Go(app.ShowSource{Frame: callee})
				break
			}
		}
	default:
		return
	}
	e.Consume()
}

func (f file) nextWeighed(step int) int {
	for number := f.frame.Line + step; number >= 1 && number <= len(f.text.Lines); number += step {
		if f.line(number).Total > 0 {
			return number
		}
	}
	return f.frame.Line
}

func (f file) heaviest() (weight int64) {
	if f.list != nil {
		for _, line := range f.list.Lines {
			weight = max(weight, line.Total)
		}
	}
	return weight
}

func (f file) total(line protocol.Line, heaviest int64) *ui.Node {
	if line.Total == 0 {
		return ui.Span("source-total", "")
	}
	return ui.Span("source-total weighed", units.Share(line.Total, f.list.Total)).Tip(f.amount(line.Total)).Style("--share", fraction(line.Total, heaviest))
}

func fraction(part, whole int64) string {
	return strconv.FormatFloat(float64(part)/float64(max(whole, 1)), 'f', 3, 64)
}

func (f file) gutter(line protocol.Line, heaviest int64) *ui.Node {
	self, change := ui.Span("", ""), ui.El("span", "source-change")
	if line.Self > 0 {
		self = ui.Span("", units.Share(line.Self, f.list.Total)).Tip(f.amount(line.Self))
	}
	if f.compared && line.Total+line.BaselineTotal > 0 {
		points := f.change(line)
		change.Add(ui.Span("change", formatPoints(points)).ClassIf(line.Changed && points > 0, "more").ClassIf(line.Changed && points < 0, "less"))
	}
	return ui.Div("source-gutter", f.total(line, heaviest), self, ui.If(f.compared, change), ui.Span("source-number", strconv.Itoa(line.Number)))
}

// change returns by how many percentage points a line's share of the profile differs from the baseline's.
func (f file) change(line protocol.Line) float64 {
	return 100 * (float64(line.Total)/float64(max(f.list.Total, 1)) - float64(line.BaselineTotal)/float64(max(f.list.BaselineTotal, 1)))
}

func formatPoints(points float64) string {
	digits := strconv.FormatFloat(math.Abs(points), 'f', 1, 64)
	switch {
	case digits == "0.0":
		return digits
	case points > 0:
		return "+" + digits
	default:
		return "−" + digits
	}
}

var tokenClasses = map[source.Kind]string{
	source.Keyword: "code-keyword", source.Literal: "code-literal", source.Number: "code-number",
	source.Annotation: "code-annotation", source.Comment: "code-comment",
}

// code returns a line in colours, without the first bytes of its indent. Neighbours of one colour share an element.
func code(text *source.Text, number, outdent int) *ui.Node {
	line := ui.El("code", "source-text")
	var run strings.Builder
	class, room := "", longestLine
	flush := func() {
		if run.Len() > 0 {
			line.Add(ui.Span(class, run.String()))
		}
		run.Reset()
	}
	for _, token := range text.Tokens(number) {
		skipped := min(outdent, len(token.Text))
		token.Text, outdent = token.Text[skipped:], outdent-skipped
		if token.Kind != source.Blank && tokenClasses[token.Kind] != class {
			flush()
			class = tokenClasses[token.Kind]
		}
		if len(token.Text) > room {
			run.WriteString(strings.ToValidUTF8(token.Text[:room], "") + "…")
			break
		}
		run.WriteString(token.Text)
		room -= len(token.Text)
	}
	flush()
	return line
}
