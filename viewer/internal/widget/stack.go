package widget

import (
	"slices"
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
	class  string // as it was recorded
}

// A Stack lists the frames of a stack trace, innermost first.
type Stack struct {
	// Kind is the profile that a click on a frame leads to; empty is the one on show.
	Kind   string
	all    bool
	folded app.Query[protocol.FoldedStack]
	opened []protocol.FrameRun // that "My code" would fold
}

// Render returns the list under a heading, with a button that copies all of it.
func (s *Stack) Render(a *app.App, stack []protocol.Frame) *ui.Node {
	return s.RenderAs(a, "Stack", stack)
}

// RenderAs is Render under another heading.
func (s *Stack) RenderAs(a *app.App, heading string, stack []protocol.Frame) *ui.Node {
	const atFirst = 48
	frames, truncated := framesOf(stack)
	rows := s.rows(a, frames)
	shown := rows
	if !s.all && len(rows) > atFirst+8 {
		shown = rows[:atFirst]
	}
	head := Heading(heading)
	if len(frames) > 0 {
		head.Add(MyCodeSwitch(a, a.MyCode, func() { a.MyCode, s.opened = !a.MyCode, nil }),
			IconButton(CopyIcon, "Copy the stack", func() { a.Copy(StackText(a, frames, truncated)) }))
	}
	return ui.El("section", "section", head, ui.El("ol", "stack", shown...),
		ui.If(len(frames) == 0, ui.Tag("p", "muted", "No stack was recorded.")),
		ui.If(len(shown) < len(rows), ui.Button("link", "Show all "+units.Plural(int64(len(frames)), "frame"), func() { s.all = true })),
		ui.If(truncated, Prose("muted", "The JVM cut this stack off here. Raise `-XX:FlightRecorderOptions:stackdepth` to record more.")))
}

// rows has an item for each frame, or with "My code" for each run of other frames.
func (s *Stack) rows(a *app.App, frames []StackFrame) (rows []*ui.Node) {
	runs := s.runsOf(a, frames)
	for i := 0; i < len(frames); i++ {
		if len(runs) > 0 && runs[0].End == i {
			runs = runs[1:]
		}
		own := len(runs) == 0 || i < runs[0].First
		if own || !a.MyCode || runs[0].Name == "" || slices.Contains(s.opened, runs[0]) {
			rows = append(rows, s.frameRow(a, frames[i], own))
			continue
		}
		run := runs[0]
		button := ui.Button("stack-frame stack-run", "", func() { s.opened = append(s.opened, run) }).Tip("Show these frames")
		button.Add(RightIcon.Render(), ui.Span("stack-run-name", run.Name), ui.Span("stack-note", units.Plural(int64(run.End-i), "frame")))
		rows, i = append(rows, ui.El("li", "", button)), run.End-1
	}
	return rows
}

// runsOf returns the frames that are not the application's. Until that is known, it takes all for one run without a name.
func (s *Stack) runsOf(a *app.App, frames []StackFrame) []protocol.FrameRun {
	var question protocol.FoldStack
	for _, frame := range frames {
		question.Classes = append(question.Classes, frame.class)
	}
	answer := s.folded.Ask(a, question)
	if answer == nil || s.folded.Busy() || s.folded.Err != nil {
		s.opened = nil
		return []protocol.FrameRun{{End: len(frames)}}
	}
	return answer.Runs
}

func (s *Stack) frameRow(a *app.App, frame StackFrame, own bool) *ui.Node {
	link := ui.Button("stack-frame", "", func() { a.Go(app.ShowProfile{Kind: s.Kind, Method: frame.Method, MyCode: a.MyCode && own}) })
	link.Add(Name(frame.Method), ui.Span("stack-note", frame.Note)).ClassIf(own, "own").Tip(frame.Method + frame.line())
	source, isJava := app.SourceOf(frame.Method, frame.Line, protocol.ProfileSpec{Kind: s.Kind})
	if !isJava {
		return ui.El("li", "", link)
	}
	line := ui.Button("stack-line", frame.line(), func() { a.Go(source) }).Label("Source of " + frame.Method + frame.line()).Tip("Show the source")
	return ui.El("li", "", link, ui.If(frame.Line > 0, line)).On(ui.ContextMenu, func(e *ui.Event) {
		e.Consume()
		a.OpenMenu(e.PageX, e.PageY, a.LinkCommand("Source", source),
			app.Command{Label: "Copy as a stack-trace line", Run: func() { a.Copy(a.TraceLine(source.Frame)) }})
	})
}

func (f StackFrame) line() string {
	if f.Line <= 0 {
		return ""
	}
	return ":" + strconv.Itoa(f.Line)
}

// StackText writes a stack for the clipboard. Frames that have a line read as in a stack trace, which IDEs make clickable.
func StackText(a *app.App, frames []StackFrame, truncated bool) string {
	var text strings.Builder
	for _, frame := range frames {
		source, isJava := app.SourceOf(frame.Method, frame.Line, protocol.ProfileSpec{})
		if isJava && source.Frame.Line > 0 {
			text.WriteString(a.TraceLine(source.Frame) + "\n")
		} else {
			text.WriteString("at " + frame.Method + "\n")
		}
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
				class: frame.Class,
			})
		}
	}
	return frames, truncated
}
