package shell

import (
	"strconv"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// selectionBar shows the selection as chips. It is there without any, so that nothing jumps.
func (s *Shell) selectionBar() *ui.Node {
	a := s.App
	selection, chips := a.Selection, ui.Div("chips").Role("group").Label("Selection")
	empty := true
	add := func(part app.Chip, node *ui.Node) {
		if a.Ignored&part != 0 {
			node.ClassIf(true, "ignored").Tip("This does not apply to what the view shows")
		}
		chips.Add(node)
		empty = false
	}
	if r := selection.Range; !r.IsAll() {
		add(app.RangeChip, widget.Chip("Time", a.Clock.Range(r)+" ("+units.Duration(r.Length())+")", func() { a.SelectRange(protocol.Range{}) }))
	}
	if selection.HasThreads() {
		add(app.ThreadsChip, widget.Chip("Threads", a.SelectedThreads(), func() { a.SelectThreads("", nil, nil) }))
	}
	if selection.Where != "" {
		add(app.FilterChip, widget.Chip("Filter", selection.Where, func() { a.SetFilter("") }))
	}
	if selection.During.IsSet() {
		add(app.DuringChip, widget.Chip("During", selection.During.String(), func() { a.SetDuring(protocol.During{}) }))
	}
	if len(a.Recording.JVMs) > 1 && selection.JVM != protocol.AllJVMs {
		add(0, widget.Chip("Only", s.jvmName(selection.JVM), func() { a.SelectJVM(protocol.AllJVMs) }))
	} else if len(a.Recording.JVMs) > 1 && a.UsesOneJVM {
		add(0, ui.Span("chips-hint", "Heaps, collections and findings are those of "+s.jvmName(a.MainJVM())+"."))
	}
	if a.Partial {
		chips.Add(ui.Span("chips-hint", "Only what has been read so far. Tables and findings wait for the rest."))
	} else if empty {
		chips.Add(ui.Span("chips-hint", "The whole recording. Drag across the timeline to select a range."))
	}
	pin := widget.IconButton(pinIcon, "Pin this place, with a note", s.pin)
	return ui.Div("selection", chips, pin, widget.Select("Show times", strconv.Itoa(int(a.Clock.Mode)), func(value string) {
		mode, _ := strconv.Atoi(value)
		a.Clock.Mode = units.TimeMode(mode)
	}, timeModes[:]...))
}

// timeModes is in the order of units.TimeMode.
var timeModes = [...]widget.Option{{Value: "0", Label: "Time since start"}, {Value: "1", Label: "Local time"}, {Value: "2", Label: "UTC"}}
