package threads

import (
	"math"

	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// onRuler stands in for a row, where the pointer finds pauses.
const onRuler = -1

// pointer is where the user points.
type pointer struct {
	row             int
	onName, onSpans bool
	pageX, pageY    float64
	pressX          float64
	stepped         *protocol.ThreadEvent // by the arrow keys
}

func (l *lanes) listen(picture *ui.Node) *ui.Node {
	locate := func(e *ui.Event) {
		l.pointer.row = l.rowAtY(e.Y)
		l.pointer.onSpans = l.hasSpans() && e.Y-l.rowY(l.pointer.row) >= spansTop
	}
	return l.attach(&l.brush, picture, locate).On(ui.ContextMenu, func(e *ui.Event) { l.openMenu(l.rowAtY(e.Y), e) })
}

// listenOnRuler lets the plain wheel zoom, as there is nothing to scroll.
func (l *lanes) listenOnRuler(ruler *ui.Node) *ui.Node {
	ruler.On(ui.Wheel, func(e *ui.Event) { e.Mod = e.Mod || !isSideways(e) })
	return l.attach(&l.headBrush, ruler, func(*ui.Event) { l.pointer.row = onRuler })
}

func isSideways(e *ui.Event) bool { return e.Shift || math.Abs(e.DeltaX) > math.Abs(e.DeltaY) }

func (l *lanes) attach(brush *widget.Brush, node *ui.Node, locate func(*ui.Event)) *ui.Node {
	a := l.view.app
	return brush.Attach(a, node, l.axis).
		On(ui.PointerMove, locate).
		On(ui.PointerDown, func(e *ui.Event) { l.pointer.pressX = e.X }).
		On(ui.Click, func(e *ui.Event) {
			const slack = 3
			locate(e)
			if math.Abs(e.X-l.pointer.pressX) <= slack {
				l.click(l.axis.At(e.X))
			}
		}).
		On(ui.Wheel, func(e *ui.Event) {
			if !e.Mod && isSideways(e) {
				e.Outcome = ui.Outcome{Consumed: true}
				widget.Pan(a, (e.DeltaX+e.DeltaY)/max(l.axis.Width, 1))
			}
		})
}

// eventUnder returns the question for the event at a moment of the row pointed at, unless that is a pool or none.
func (l *lanes) eventUnder(at protocol.Nanos) (question protocol.EventAt, ok bool) {
	question = protocol.EventAt{Selection: l.view.list().Selection, At: at, Reach: (bucketWidth + 1) * l.axis.PerPixel()}
	if row := rowAt(l.window, l.pointer.row); row != nil {
		question.Thread, question.Spans = row.Thread, l.pointer.onSpans
	}
	return question, question.Thread != protocol.NoThread || l.pointer.row == onRuler
}

func (l *lanes) click(at protocol.Nanos) {
	if rowAt(l.window, l.pointer.row) != nil {
		l.moveTo(l.pointer.row)
	}
	if question, ok := l.eventUnder(at); ok {
		app.AskOnce(l.view.app, question, func(found *protocol.FoundEvent) {
			l.pointer.stepped, l.revealing = found.Event, question.Thread != protocol.NoThread
			l.view.open(found.Event)
		})
	}
}

func (l *lanes) clickName(index int, e *ui.Event) {
	v := l.view
	if e.Shift {
		var threads []protocol.ThreadID
		first, last := min(index, l.cursor), max(index, l.cursor)
		app.AskOnce(v.app, protocol.Lanes{List: v.list(), First: first, Count: last - first + 1}, func(window *protocol.LaneWindow) {
			for _, row := range window.Rows {
				if row.Threads == 0 {
					threads = append(threads, row.Thread)
				}
			}
			v.selectThreads(threads)
		})
	} else if row := rowAt(l.window, index); row != nil {
		l.cursor = index
		v.selectRow(row, e.Mod)
	}
}

func (l *lanes) openMenu(index int, e *ui.Event) {
	a, row := l.view.app, rowAt(l.window, index)
	if row == nil {
		return
	}
	e.Consume()
	l.cursor, l.pointer.onName = index, false
	a.OpenMenu(e.PageX, e.PageY, append(l.view.menu(row), app.Command{}, app.Command{Label: "Copy the name", Run: func() { a.Copy(row.Name) }})...)
}

func (l *lanes) keyboardMenu(e *ui.Event) {
	if e.Direct {
		e.PageX, e.PageY = l.canvas.Left, l.canvas.Top+l.rowY(l.cursor+1)
		l.openMenu(l.cursor, e)
	}
}

func (l *lanes) declareKeys() {
	a := l.view.app
	a.Key("ArrowUp ArrowDown Home End", "Move between lanes", nil)
	a.Key("ArrowLeft ArrowRight", "Go to the thread’s previous or next event; close or open a pool", nil)
	a.Key("Enter Click", "Select only this thread or pool, in every view", nil)
	declareRowKeys(a)
	a.Key("z", "Zoom to the chosen event", func() {
		for _, event := range [...]*protocol.ThreadEvent{l.view.Explained, l.view.Shown} {
			if event != nil {
				l.view.zoomTo(event.Start, event.End)
			}
		}
	})
}

func (l *lanes) key(e *ui.Event) {
	if l.window == nil {
		return
	}
	row, page, last := rowAt(l.window, l.cursor), int(l.scroller.Height/l.rowHeight()), l.window.Total-1
	moves := map[string]int{"ArrowUp": -1, "ArrowDown": 1, "PageUp": -page, "PageDown": page, "Home": -l.cursor, "End": last}
	move, isMove := moves[e.Key]
	switch {
	case isMove:
		l.moveTo(min(l.cursor+move, last))
	case row == nil:
		return
	case l.view.rowKey(row, e.Key):
	case e.Key == "Enter":
		l.view.selectRow(row, false)
	case e.Key == "ArrowRight":
		l.step(row, 1)
	case e.Key == "ArrowLeft":
		l.step(row, -1)
	default:
		return
	}
	e.Consume()
}

// step opens a thread's next or previous event, and pans to it. It starts from the
// last one reached if that is in view, and otherwise from an edge.
func (l *lanes) step(row *protocol.ThreadRow, direction int) {
	v, span := l.view, l.axis.Span
	question := protocol.EventAt{Selection: v.list().Selection, Thread: row.Thread, Step: direction, At: span.From}
	if direction < 0 {
		question.At = span.To
	}
	if last := l.pointer.stepped; last != nil && span.Overlaps(last.Start, last.End) {
		question.At = max(last.Start, span.From)
		if last.Thread == row.Thread {
			question.After = last
		}
	}
	app.AskOnce(v.app, question, func(found *protocol.FoundEvent) {
		if event := found.Event; event != nil {
			if !span.Overlaps(event.Start, event.End) {
				widget.Pan(v.app, float64(event.Start-span.From)/float64(span.Length())-0.5)
			}
			l.pointer.stepped, v.Shown = event, event
		}
	})
}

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
			a.Tooltip(brush.PageX, brush.PageY, widget.Tip(row.Name, "At", moment, "Full height", units.Plural(int64(peak), "thread")+" of "+units.Count(int64(row.Threads))))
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
		what := "Nothing recorded"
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
	tip := widget.Tip(title(event), "Thread", event.ThreadName, "At", l.clock.TimeWithin(event.Start, min(l.axis.PerPixel(), 1e6)), "Duration", length,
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
