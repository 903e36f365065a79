package widget

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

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
func (s *Stack) Render(a *app.App, stack []protocol.Frame) *ui.Node {
	return s.RenderAs(a, "Stack", stack)
}

// RenderAs is Render under another heading.
func (s *Stack) RenderAs(a *app.App, heading string, stack []protocol.Frame) *ui.Node {
	const atFirst = 48
	frames, truncated := framesOf(stack)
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
	return ui.El("section", "section", Heading(heading, ui.If(len(frames) > 0, copyAll)), list,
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

var frameNotes = [protocol.FrameKinds]string{protocol.Inlined: "inlined", protocol.Native: "native", protocol.CPlusPlus: "C++", protocol.Kernel: "kernel"}

func framesOf(stack []protocol.Frame) (frames []StackFrame, truncated bool) {
	for _, frame := range stack {
		if frame.Class == "" && frame.Method == "[truncated]" {
			truncated = true
		} else if !frame.Hidden {
			frames = append(frames, StackFrame{
				Method: javaname.Method(frame.Class, frame.Method), Line: frame.Line, Note: frameNotes[frame.Kind],
				Own: !javaname.IsLibrary(frame.Class) && !javaname.IsPlatform(frame.Class),
			})
		}
	}
	return frames, truncated
}
