package threads

import (
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// tooltip describes what is under the pointer.
func (l *lanes) tooltip() {
	v, a := l.view, l.view.app
	row, brush := rowAt(l.window, l.pointer.row), &l.brush
	if l.pointer.row == onRuler {
		brush = &l.headBrush
	}
	if l.pointer.onName && row != nil && a.Menu == nil {
		scope := "the whole recording"
		if r := v.list().Selection.Range; !r.IsAll() {
			scope = a.Clock.Range(r)
		}
		a.Tooltip(l.pointer.pageX, l.pointer.pageY, widget.Tip(row.Name, append(v.figures(row), "In", scope)...))
		return
	}
	if !brush.Over || a.Dragging || a.Menu != nil {
		return
	}
	moment := a.Clock.TimeWithin(a.Hover.At, l.axis.PerPixel())
	question, ok := l.eventUnder(a.Hover.At)
	if !ok {
		if row != nil {
			peak := l.window.Lanes[l.pointer.row-l.window.First].Peak
			height := units.Plural(int64(peak), "thread") + " of " + units.Count(int64(row.Threads))
			a.Tooltip(brush.PageX, brush.PageY, widget.Tip(row.Name, "At", moment, "Full height", height))
		}
		return
	}
	found := l.hovered.Ask(a, question)
	if asked, _ := l.hovered.Answered.(protocol.EventAt); found == nil || asked.Thread != question.Thread {
		return
	}
	if found.Event != nil {
		a.Tooltip(brush.PageX, brush.PageY, l.eventTip(found))
	} else if row != nil && !l.pointer.onSpans {
		what := timebar.Blank(a.Selection)
		if a.Hover.At < row.Life.From {
			what = "Not started yet"
		} else if a.Hover.At > row.Life.To {
			what = "Ended"
		}
		a.Tooltip(brush.PageX, brush.PageY, widget.Tip(what, "Thread", row.Name, "At", moment, "Holding", l.holding()))
	}
}

// holding returns the monitor that the thread under the pointer kept others waiting for.
func (l *lanes) holding() string {
	if rowAt(l.window, l.pointer.row) != nil {
		for _, hold := range l.window.Lanes[l.pointer.row-l.window.First].Holds {
			if at := l.view.app.Hover.At; at >= hold.From && at <= hold.To {
				return l.window.Labels[hold.Label] + ", while others waited"
			}
		}
	}
	return ""
}

func (l *lanes) eventTip(found *protocol.FoundEvent) *ui.Node {
	const mostFrames = 6
	event, length, holder := found.Event, "", ""
	if event.End > event.Start {
		length = units.Duration(event.End - event.Start)
	}
	if event.Holder.Thread != event.Previous {
		holder = event.Holder.Name
	}
	entry, basis := event.Entry, bases[event.Basis]
	if event.State == protocol.Span {
		entry = ""
	}
	if event.State == protocol.Span && event.Type == "" && !event.Whole {
		basis = "The stacks in this time: it may be several calls in a row"
	}
	tip := widget.Tip(title(event), "Thread", event.ThreadName, "At", l.clock.TimeWithin(event.Start, min(l.axis.PerPixel(), 1e6)),
		"Duration", length, "Known from", basis, "Entry point", entry,
		"Previous owner", event.PreviousName, "Held longest by", holder, "Holding", l.holding())
	stack, shown := ui.Div("tip-stack"), 0
	for _, frame := range found.Stack {
		if !frame.Hidden && shown < mostFrames {
			stack.Add(widget.Name(javaname.Method(frame.Class, frame.Method)))
			shown++
		}
	}
	return tip.Add(ui.If(shown > 0, stack))
}
