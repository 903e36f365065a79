package threads

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// How many events are listed of each type, and of one.
const ofEachType, ofOneType = 3, 100

// An eventTable is an answer's events as the rows of a table.
type eventTable struct {
	query  app.Query[protocol.LongestList]
	table  widget.Table
	list   *protocol.LongestList
	events []*protocol.ThreadEvent
	values [][]protocol.Value
}

// ask reports whether there is an answer. cells makes the row of an event, or nil to leave it out.
func (t *eventTable) ask(a *app.App, question protocol.LongestEvents, cells func(*protocol.ThreadEvent, int64) []protocol.Value) bool {
	if list := t.query.Ask(a, question); list != t.list {
		t.list, t.events, t.values = list, nil, nil
		for i := 0; list != nil && i < len(list.Types); i++ {
			for j := range list.Types[i].Events {
				event := &list.Types[i].Events[j]
				if values := cells(event, list.Types[i].Count); values != nil {
					t.events, t.values = append(t.events, event), append(t.values, values)
				}
			}
		}
	}
	return t.list != nil
}

func text(s string) protocol.Value {
	if s == "" {
		return protocol.Value{}
	}
	return protocol.TextValue(s)
}

// longest lists the longest events of every type, for services without an event for a request.
type longest struct{ eventTable }

var longestColumns = []widget.Column{
	{Label: "Type", Width: 240, Code: true},
	{Label: "Duration", Unit: protocol.Duration},
	{Label: "Start", Unit: protocol.Instant},
	{Label: "Thread", Width: 180},
	{Label: "Events", Unit: protocol.Count, Tip: "How many events of this type the selection has"},
	{Label: "About", Code: true},
}

func (l *longest) typeMenu(v *view) *ui.Node {
	options := []widget.Option{{Label: "Every type"}}
	for i := range v.app.Recording.Types {
		if t := &v.app.Recording.Types[i]; t.Count > 0 && t.HasDuration && options[len(options)-1].Value != t.Name {
			options = append(options, widget.Option{Value: t.Name, Label: t.Name})
		}
	}
	return widget.Select("Event type", v.LongestType, func(name string) {
		v.LongestType = name
		l.table.Reset()
	}, options...)
}

func (l *longest) render(v *view) *ui.Node {
	a := v.app
	question := protocol.LongestEvents{Selection: a.Selection, Type: v.LongestType, PerType: ofEachType}
	if v.LongestType != "" {
		question.PerType = ofOneType
	}
	if !l.ask(a, question, func(e *protocol.ThreadEvent, count int64) []protocol.Value {
		return []protocol.Value{text(e.Type), protocol.IntValue(e.End - e.Start), protocol.IntValue(e.Start), text(e.ThreadName), protocol.IntValue(count), text(e.Subject)}
	}) {
		return l.query.Show(nil)
	}
	if split := v.why.split.Answer(); split != nil && v.Explained != nil {
		a.Footer(split.Notes...)
	} else {
		a.Footer("The "+units.Count(int64(question.PerType))+" longest of "+cmp.Or(v.LongestType, "each type")+" that overlap the selection", "choose one to see why it was slow")
	}
	a.Key("Enter", "Show the event in its lane", nil)
	return l.query.Show(l.table.RenderLocal(a, widget.Rows{
		Label: "Longest events", Columns: longestColumns, Empty: "No event with a duration is in this selection.",
		OnSelect: func(row int) { v.explain(l.events[row]) },
		OnOpen:   func(row int) { v.showInLane(l.events[row]) },
		Menu: func(row, _ int) []app.Command {
			event := l.events[row]
			return []app.Command{
				{Label: "Show it in its lane", Run: func() { v.showInLane(event) }},
				{Label: "Show its fields", Run: func() { v.Shown = event }},
				{Label: "List the longest of this type", Run: func() { v.LongestType = event.Type }},
				a.LinkCommand("Show all events of this type", app.ShowEvents{Type: event.Type, SortBy: "duration"}),
			}
		},
	}, l.values, ""))
}

func (v *view) showInLane(event *protocol.ThreadEvent) {
	v.zoomTo(event.Start, event.End)
	v.reveal(event.Thread, "")
}
