package threads

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/flame"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// why is the drawer that answers "Why was this slow?".
type why struct {
	split  app.Query[protocol.TimeParts]
	own    eventTable
	graph  flame.Graph
	chosen *protocol.State // whose stacks the graph shows; nil is the largest part

	event *protocol.ThreadEvent
	of    protocol.Selection // the event's thread and time
}

// alwaysListed are the parts that the legend has even if they are empty: that there was no pause is an answer too.
var alwaysListed = []protocol.State{protocol.Running, protocol.Blocked, protocol.Parked, protocol.GCPause, protocol.Unexplained}

// reset forgets the answers, which must never stand under another event's name.
func (w *why) reset() {
	w.split.Forget()
	w.own.query.Forget()
	w.own.table.Reset()
	w.graph.Query.Forget()
	w.graph.Reset()
	w.chosen = nil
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
	if event.Type != "" {
		heading, facts = "Why was this slow?", slices.Insert(facts, 0, strings.TrimSpace(event.Type+" "+event.Subject))
	}
	about := strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · ")
	return ui.Div("why-head", ui.Tag("h2", "", heading), ui.Span("why-about", about).Tip(about),
		ui.Button("link", "Show in its lane", func() { v.showInLane(event) }),
		ui.If(event.Type != "", ui.Button("link", "Fields", func() { v.Shown = event })),
		widget.IconButton(widget.CloseIcon, "Close “"+heading+"”", dismiss))
}

func (w *why) bar(split *protocol.TimeParts) *ui.Node {
	bar, legend := ui.Div("why-bar").State("aria-hidden", true), ui.El("ul", "legend why-parts")
	length := w.of.Range.Length()
	for _, state := range readingOrder {
		part, look := split.Parts[state], &looks[state]
		noIO := state == protocol.FileIO && part+split.Parts[protocol.SocketIO] == 0
		if part == 0 && !noIO && !slices.Contains(alwaysListed, state) {
			continue
		}
		label, amount := look.label, units.Duration(part)
		switch {
		case noIO:
			label, amount = "I/O", units.Missing
		case part == 0:
			amount = units.Missing
		case state.IsSampled():
			amount = "≈ " + amount
		}
		lines := []string{look.label + ": " + amount + " (" + units.Share(part, length) + ")"}
		for _, cause := range split.Causes {
			if cause.State == state && cause.Subject != "" {
				lines = append(lines, units.Duration(cause.Time)+"  "+cause.Subject+strings.ReplaceAll(heldBy(cause.Holder), "`", ""))
			}
		}
		tip := strings.Join(lines, "\n")
		legend.Add(ui.El("li", "", widget.Swatch(look.color, label+" "), ui.Span("why-amount", amount)).ClassIf(part == 0, "none").Tip(tip))
		if part > 0 {
			share := strconv.FormatFloat(1000*float64(part)/float64(length), 'f', 2, 64)
			bar.Add(ui.Div("").Style("flex-grow", share).Style("background", string(look.color)).Tip(tip))
		}
	}
	return ui.Div("why-split", bar, legend)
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

// stacks shows the flame graph of one part of the time.
func (w *why) stacks(a *app.App, split *protocol.TimeParts) *ui.Node {
	var options []widget.Option
	shown := protocol.Running
	for _, state := range readingOrder {
		if state == protocol.Running || split.Parts[state] > 0 && looks[state].profile != "" {
			options = append(options, widget.Option{Value: strconv.Itoa(int(state)), Label: looks[state].label})
			if split.Parts[state] > split.Parts[shown] {
				shown = state
			}
		}
	}
	if w.chosen != nil {
		shown = *w.chosen
	}
	kind := looks[shown].profile
	menu := widget.Select("Stacks while", strconv.Itoa(int(shown)), func(value string) {
		state, _ := strconv.Atoi(value)
		chosen := protocol.State(state)
		w.chosen = &chosen
		w.graph.Reset()
	}, options...)
	graph := w.graph.Render(a, flame.Options{
		Label: "The thread’s stacks", Spec: protocol.ProfileSpec{Selection: w.of, Kind: kind}, NoLegend: true,
		Empty: ui.Tag("p", "why-empty", "No stack was recorded in this time."),
	})
	if tree := w.graph.Query.Answer(); tree != nil {
		kind = tree.Summary.Kind
	}
	return ui.Div("why-stacks", ui.Div("heading", ui.Tag("h2", "", "Stacks while"), menu, widget.Spacer(),
		a.Link("Open in Profile", app.ShowProfile{Narrow: w.narrow(), Kind: kind})), graph)
}
