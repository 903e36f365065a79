package sourceview

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const (
	mostCalls = 8
	mostLines = 12
)

// details is the pane about the selected line. It needs no source.
func (v *view) details(f file) *ui.Node {
	title := shortName(f.frame)
	if f.list == nil {
		return v.pane.Render(v.app, title, nil, v.lines.Show(nil))
	}
	line := f.line(f.frame.Line)
	return v.pane.Render(v.app, title, nil, v.lines.Show(ui.Div("details", f.figures(line), v.actions(f),
		v.calls("This line calls", line.Calls, line.Total, false), v.calls("Called from", line.Callers, line.Total, true), v.heaviestLines(f))))
}

// shortName returns "Cart.add:57", or as much of it as is known.
func shortName(frame source.Frame) string {
	name := frame.Class[strings.LastIndexByte(frame.Class, '.')+1:]
	if frame.Method != "" {
		name += "." + frame.Method
	}
	if frame.Line > 0 {
		name += ":" + strconv.Itoa(frame.Line)
	}
	return name
}

func (f file) figures(line protocol.Line) *ui.Node {
	if line.Total+line.BaselineTotal == 0 {
		return ui.Tag("p", "muted", "No stack of this profile passes here in the selection.")
	}
	withShare := func(weight, whole int64) string {
		return f.amount(weight) + " · " + units.Share(weight, max(whole, 1))
	}
	figures := []string{"Total", withShare(line.Total, f.list.Total), "Self", withShare(line.Self, f.list.Total)}
	if f.compared {
		change := formatPoints(f.change(line)) + " points"
		if !line.Changed {
			change += ", within noise"
		}
		figures = append(figures, "Baseline", withShare(line.BaselineTotal, f.list.BaselineTotal), "Change", change)
	}
	return widget.Facts(figures...)
}

func (v *view) actions(f file) *ui.Node {
	a, frame := v.app, f.frame
	name := a.FileOf(frame.Class)
	actions := widget.Actions()
	if frame.Method != "" {
		actions.Add(ui.Button("link", "Copy as a stack-trace line", func() { a.Copy(a.TraceLine(frame)) }),
			a.Link("Show in the profile", app.ShowProfile{Kind: f.kind.ID, Method: frame.Name()}))
	}
	address := a.Project().Source.Link.To(project.Line{Path: source.Path(frame.Class, name), Class: frame.Class, Method: frame.Method, Number: frame.Line})
	if address == "" {
		return actions
	}
	link := ui.Tag("a", "link", "Open in your editor")
	if strings.HasPrefix(strings.ToLower(address), "http") {
		link = ui.Tag("a", "link", "Open in a new tab")
	}
	// In this tab, even an editor's address would make the browser ask whether to leave the recording.
	return actions.Add(link.Attr("href", address).Attr("target", "_blank").Attr("rel", "noopener noreferrer").Tip(address))
}

func (v *view) calls(title string, calls []protocol.LineCall, whole int64, withLines bool) *ui.Node {
	list := ui.El("ul", "shares").Label(title)
	for _, call := range calls[:min(len(calls), mostCalls)] {
		item, name := ui.Div("share"), call.Method
		frame, isJava := source.FrameOf(call.Method, call.Line)
		if isJava {
			item, name = ui.Button("share", "", func() { v.app.Go(app.ShowSource{Frame: frame}) }), frame.Name()
		}
		item.Add(widget.Name(name), ui.If(withLines && call.Line > 0, ui.Span("source-caller-line", ":"+strconv.Itoa(call.Line))))
		list.Add(shareItem(item.Tip(call.Method), call.Weight, whole))
	}
	return ui.If(len(calls) > 0, widget.Section(title, list).Key(title))
}

func (v *view) heaviestLines(f file) *ui.Node {
	lines := slices.SortedStableFunc(slices.Values(f.list.Lines), func(a, b protocol.Line) int { return cmp.Compare(b.Total, a.Total) })
	lines = slices.DeleteFunc(lines[:min(len(lines), mostLines)], func(line protocol.Line) bool { return line.Total == 0 })
	list := ui.El("ul", "shares").Label("Heaviest lines")
	for _, line := range lines {
		frame := f.frameAt(line.Number)
		item := ui.Button("share", "", func() { v.state.Frame = frame }).Add(ui.Span("share-label mono", frame.Method+":"+strconv.Itoa(line.Number)))
		list.Add(shareItem(item.Tip(frame.Name()), line.Total, f.list.Total))
	}
	return ui.If(len(lines) > 0, widget.Section("Heaviest lines of the file", list).Key("lines"))
}

func shareItem(item *ui.Node, part, whole int64) *ui.Node {
	return ui.El("li", "", item.Add(ui.Span("share-figure", units.Share(part, whole))).Style("--share", fraction(part, whole)))
}
