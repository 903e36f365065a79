package threads

import (
	"math"

	"github.com/jfrscope/jfrscope/internal/protocol"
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
	return l.follow(l.brush.AttachPanning(l.view.app, picture, l.axis), locate).
		On(ui.ContextMenu, func(e *ui.Event) { l.openMenu(l.rowAtY(e.Y), e) })
}

func (l *lanes) listenOnRuler(ruler *ui.Node) *ui.Node {
	return l.follow(l.headBrush.AttachRuler(l.view.app, ruler, l.axis), func(*ui.Event) { l.pointer.row = onRuler })
}

// follow keeps track of the pointer over a node, and acts on a click that was no drag.
func (l *lanes) follow(node *ui.Node, locate func(*ui.Event)) *ui.Node {
	return node.On(ui.PointerMove, locate).
		On(ui.PointerDown, func(e *ui.Event) { l.pointer.pressX = e.X }).
		On(ui.Click, func(e *ui.Event) {
			const slack = 3
			locate(e)
			if math.Abs(e.X-l.pointer.pressX) <= slack {
				l.click(l.axis.At(e.X))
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
