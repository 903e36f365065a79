package widget

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// Split returns main, filling the view, with a [Pane] beside it unless that is nil.
func Split(main, pane *ui.Node) *ui.Node { return ui.Div("split", ui.Div("split-main", main), pane) }

// A Pane shows the details of what is selected. The user can drag its edge.
type Pane struct {
	width    float64 // zero leaves it to the style sheet
	box      ui.Box
	dragging bool
}

// Render returns the pane. Its button and Esc call dismiss, unless that is nil.
func (p *Pane) Render(a *app.App, title string, dismiss func(), content ...*ui.Node) *ui.Node {
	head := ui.Div("pane-head", ui.Tag("h2", "", title))
	if dismiss != nil {
		a.OnEscape(app.Closes, dismiss)
		head.Add(IconButton(CloseIcon, "Close the details", dismiss))
	}
	edge := ui.Div("pane-edge").On(ui.PointerDown, func(e *ui.Event) {
		e.Capture()
		e.Consume()
		p.dragging = true
	}).On(ui.PointerMove, func(e *ui.Event) {
		if p.dragging {
			p.width = max(p.box.Left+p.box.Width-e.PageX, 1)
		}
	}).On(ui.PointerUp, func(*ui.Event) { p.dragging = false })
	pane := ui.El("section", "pane", edge, head, ui.Div("pane-body", content...).Focusable()).Label("Details").In(&p.box)
	if p.width > 0 {
		pane.Px("width", p.width)
	}
	return pane
}

// A StackFrame is a line of a [Stack].
type StackFrame struct {
	Method string // "java.util.HashMap.put"
	Line   int    // not shown unless it is positive
	Note   string // "inlined"
	Own    bool   // the application's code, which stands out
}

// A Stack lists the frames of a stack trace, innermost first.
type Stack struct {
	// Kind is the profile that a click on a frame leads to; empty is the one on show.
	Kind string
	all  bool
}

// Render returns the list under a heading, with a button that copies all of it.
func (s *Stack) Render(a *app.App, frames []StackFrame, truncated bool) *ui.Node {
	const atFirst = 48
	shown := frames
	if !s.all && len(frames) > atFirst+8 {
		shown = frames[:atFirst]
	}
	list := ui.El("ol", "stack")
	for _, frame := range shown {
		link := ui.Button("stack-frame", "", func() { a.Go(app.ShowProfile{Kind: s.Kind, Method: frame.Method}) })
		link.Add(Name(frame.Method), ui.Span("stack-line", frame.line()), ui.Span("stack-note", frame.Note))
		list.Add(ui.El("li", "", link.ClassIf(frame.Own, "own").Tip(frame.Method+frame.line())))
	}
	copyAll := IconButton(CopyIcon, "Copy the stack", func() { a.Copy(StackText(frames, truncated)) })
	return ui.El("section", "section", Heading("Stack", ui.If(len(frames) > 0, copyAll)), list,
		ui.If(len(frames) == 0, ui.Tag("p", "muted", "No stack was recorded.")),
		ui.If(len(shown) < len(frames), ui.Button("link", "Show all "+units.Plural(int64(len(frames)), "frame"), func() { s.all = true })),
		ui.If(truncated, Prose("muted", "The JVM cut this stack off here. Raise `-XX:FlightRecorderOptions:stackdepth` to record more.")))
}

func (f StackFrame) line() string {
	if f.Line <= 0 {
		return ""
	}
	return ":" + strconv.Itoa(f.Line)
}

// StackText writes a stack for the clipboard.
func StackText(frames []StackFrame, truncated bool) string {
	var text strings.Builder
	for _, frame := range frames {
		text.WriteString("at " + frame.Method + frame.line() + "\n")
	}
	if truncated {
		text.WriteString("[truncated]\n")
	}
	return text.String()
}
