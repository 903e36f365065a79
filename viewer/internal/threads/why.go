package threads

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/flame"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// why is the drawer that answers "Why was this slow?".
type why struct {
	split app.Query[protocol.TimeParts]
	own   eventTable
	graph flame.Graph

	event *protocol.ThreadEvent
	of    protocol.Selection // the event's thread and time
}

// reset forgets the answers, which must never stand under another event's name.
func (w *why) reset() {
	w.split.Forget()
	w.own.query.Forget()
	w.own.table.Reset()
	w.graph.Query.Forget()
	w.graph.Reset()
}

func (w *why) render(v *view) *ui.Node {
	a, event := v.app, v.Explained
	if event == nil {
		return nil
	}
	if w.event == nil || *w.event != *event {
		w.reset()
	}
	span := protocol.Range{From: event.Start, To: event.End}
	w.event, w.of = event, protocol.Selection{Range: span, Threads: []protocol.ThreadID{event.Thread}}
	dismiss := func() { v.Explained = nil }
	a.OnEscape(app.Closes, dismiss)

	var body *ui.Node
	if split := w.split.Ask(a, protocol.TimeSplit{JVM: event.JVM, Thread: event.Thread, Range: span}); split != nil {
		body = ui.Div("why-body", widget.Prose("why-verdict", verdict(split, span.Length())).Role("status"), w.bar(split))
		if event.Thread != protocol.NoThread {
			body.Add(ui.Div("why-evidence", w.events(v), w.stacks(a, split)))
		}
	}
	return ui.El("section", "why", w.head(v, dismiss), w.split.Show(body)).Label("Why was this slow?")
}

func (w *why) head(v *view, dismiss func()) *ui.Node {
	event, heading := w.event, "Where did the time go?"
	facts := []string{units.Duration(event.End - event.Start), event.ThreadName, v.app.Clock.Range(w.of.Range)}
	switch {
	case event.Type != "":
		heading, facts = "Why was this slow?", slices.Insert(facts, 0, strings.TrimSpace(event.Type+" "+event.Subject))
	case event.Entry != "":
		heading, facts = "Why was this slow?", slices.Insert(facts, 0, event.Entry)
	}
	if event.Type == "" && event.State == protocol.Span && !event.Whole {
		facts = append(facts, "may be several calls in a row")
	}
	about := strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · ")
	return ui.Div("why-head", ui.Tag("h2", "", heading), ui.Span("why-about", about).Tip(about),
		ui.Button("link", "Show in its lane", func() { v.showInLane(event) }),
		ui.If(event.Thread != protocol.NoThread, ui.Button("link", "Stack chart", func() {
			v.zoomTo(event.Start, event.End)
			v.openChart(event.Thread)
			dismiss()
		})),
		ui.If(event.Type != "", ui.Button("link", "Fields", func() { v.Shown = event })),
		widget.IconButton(widget.CloseIcon, "Close “"+heading+"”", dismiss))
}

func (w *why) bar(split *protocol.TimeParts) *ui.Node {
	const mostParts = 7
	var known protocol.Spent
	var segments []timebar.Segment
	for i := range split.Causes {
		cause := &split.Causes[i]
		segment := timebar.Of(&cause.TimePart, cause.Spent)
		if cause.State == protocol.Idle {
			segment.Label = cause.Phrase
		}
		segments = append(segments, segment)
		known.Add(cause.Spent)
	}
	segments = timebar.Largest(segments, known, mostParts)
	if rest := split.Unexplained; rest > 0 {
		unexplained := protocol.Spent{Time: rest, Measured: rest}
		segments = append(segments, timebar.Segment{Spent: unexplained, Label: "unexplained", Color: paint.Grid})
	}
	length := w.of.Range.Length()
	return ui.Div("why-split time-summary", timebar.Bar(segments, length), timebar.Legend(segments, length))
}

var ownColumns = []widget.Column{
	{Label: "Event", Code: true},
	{Label: "Duration", Unit: protocol.Duration},
	{Label: "Start", Unit: protocol.Instant},
	{Label: "About", Code: true},
}

// events lists the thread's longest events in the span, and counts those with no duration.
func (w *why) events(v *view) *ui.Node {
	a, own := v.app, &w.own
	section := ui.Div("why-events", widget.Heading("The thread’s events", a.Link("Show all", app.ShowEvents{Narrow: w.narrow()})))
	if !own.ask(a, protocol.LongestEvents{Selection: w.of, PerType: 10, Own: true}, func(e *protocol.ThreadEvent, _ int64) []protocol.Value {
		if e.Ref == w.event.Ref && w.event.Type != "" {
			return nil
		}
		return []protocol.Value{text(strings.TrimPrefix(e.Type, "jdk.")), protocol.IntValue(e.End - e.Start), protocol.IntValue(e.Start), text(e.Subject)}
	}) {
		return section.Add(own.query.Show(nil))
	}
	more := ui.Div("why-more")
	for _, t := range own.list.Types {
		if t.Count > int64(len(t.Events)) {
			more.Add(a.Link(units.Count(t.Count)+" × "+strings.TrimPrefix(t.Type, "jdk."), app.ShowEvents{Narrow: w.narrow(), Type: t.Type}))
		}
	}
	return section.Add(own.query.Show(own.table.RenderLocal(a, widget.Rows{
		Label: "The thread’s events", Columns: ownColumns, Empty: "No other event with a duration.",
		OnSelect: func(row int) { v.Shown = own.events[row] },
	}, own.values, "")), more)
}

func (w *why) narrow() app.Narrow {
	return app.Narrow{Range: w.of.Range, Thread: w.event.Thread, ThreadName: w.event.ThreadName}
}

// stacks shows the Time profile of the thread, with its idle time if that is most of it.
func (w *why) stacks(a *app.App, split *protocol.TimeParts) *ui.Node {
	idle := len(split.Causes) > 0 && split.Causes[0].State == protocol.Idle
	graph := w.graph.Render(a, flame.Options{
		Label: "The thread’s stacks", Spec: protocol.ProfileSpec{Selection: w.of, Kind: "time", MyCode: true, Idle: idle}, NoLegend: true,
		Empty: ui.Tag("p", "why-empty", "No stack was recorded in this time."),
	})
	return ui.Div("why-stacks", widget.Heading("Its stacks, by time", a.Link("Open in Profile", app.ShowProfile{Narrow: w.narrow(), Kind: "time"})), graph)
}
