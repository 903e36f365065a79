// Package threads is the Threads view: a lane per thread, its stack chart, their pools, those that are stuck,
// their totals as a table, the longest events, and why one request was slow.
package threads

import (
	"slices"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/eventpane"
	"github.com/jfrscope/jfrscope/viewer/internal/stackchart"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// Entry is the view's line in the list of views.
var Entry = app.Entry{
	ID: "threads", Title: "Threads", Group: app.Explore, New: newView,
	HasData: func(r *protocol.Recording) bool {
		return slices.ContainsFunc(r.Types, func(t protocol.EventType) bool { return t.HasThread && t.Count > 0 })
	},
}

const (
	lanesTab = iota
	chartTab
	poolsTab
	stuckTab
	totalsTab
	longestTab
)

// sections are the tabs, as links name them.
var sections = []string{"lanes", "stack-chart", "pools", "stuck", "totals", "longest"}

// state is what Back undoes.
type state struct {
	Tab         int
	Text        string      // of the search
	Sort        widget.Sort // by a place in columns
	Pools       bool
	OnlyActive  bool
	Toggled     []string
	LongestType string
	Chart       stackchart.Options

	Shown     *protocol.ThreadEvent // in the pane
	Explained *protocol.ThreadEvent // in the drawer; without a Type, it is a stretch of one thread's time
}

type view struct {
	app *app.App
	state
	search   widget.Search
	lanes    lanes
	totals   totals
	longest  longest
	why      why
	pane     eventpane.Pane
	chart    chart
	pools    pools
	stuck    stuck
	headline headline
	matches  app.Query[protocol.LaneWindow]
}

func newView(a *app.App) app.View {
	v := &view{app: a, state: state{Pools: true, Chart: stackchart.Options{Restore: true}}, pane: eventpane.Pane{InThreads: true}}
	v.lanes.view = v
	a.Track(&v.state)
	return v
}

// repair undoes what no input can have made: a report brings a state from outside.
func (s *state) repair() {
	if s.Tab < 0 || s.Tab >= len(sections) {
		s.Tab = lanesTab
	}
	if s.Sort.Column < 0 || s.Sort.Column >= len(columns) {
		s.Sort = widget.Sort{}
	}
	for _, event := range [...]*protocol.ThreadEvent{s.Shown, s.Explained} {
		if event != nil && event.State > protocol.Span {
			event.State = protocol.Unexplained
		}
	}
}

func (v *view) Render() *ui.Node {
	v.repair()
	tabs := widget.Tabs("Show", v.Tab, func(tab int) { v.Tab = tab }, "Lanes", "Stack chart", "Pools", "Stuck", "Totals", "Longest events")
	toolbar := widget.Toolbar(tabs, widget.Spacer())
	drawer := v.why.render(v) // first, so that Esc closes the pane before it
	var content *ui.Node
	switch v.Tab {
	case lanesTab:
		toolbar.Add(v.sortMenu()).Add(v.listControls()...)
		content = ui.Div("fill", v.headline.render(v), v.lanes.render())
	case chartTab:
		content = v.chart.Render(v.app, &v.Chart)
		toolbar.Add(v.chart.controls(v)...)
	case poolsTab:
		content = v.pools.render(v)
	case stuckTab:
		content = v.stuck.render(v)
	case totalsTab:
		toolbar.Add(v.listControls()...)
		content = v.totals.render(v)
	default:
		toolbar.Add(v.longest.typeMenu(v))
		content = v.longest.render(v)
	}
	return ui.Div("view threads", toolbar, widget.Split(ui.Div("fill", content, drawer), v.details()))
}

func (v *view) listControls() []*ui.Node {
	return []*ui.Node{
		widget.Checkbox("Group", &v.Pools).Tip("Group the threads of each pool: those whose names differ only in their numbers"),
		widget.Checkbox("Only active", &v.OnlyActive).Tip("Leave out threads with nothing recorded in the selected range"),
		v.search.Render(v.app, "Search threads", &v.Text),
	}
}

func (v *view) sortMenu() *ui.Node {
	options, value := []widget.Option{{Value: "-1", Label: "Busiest first"}}, "-1"
	for i, column := range columns {
		options = append(options, widget.Option{Value: strconv.Itoa(i), Label: "By " + column.sortsBy})
	}
	if v.Sort.On {
		value = strconv.Itoa(v.Sort.Column)
	}
	return widget.Select("Sort threads", value, func(value string) {
		column, _ := strconv.Atoi(value)
		v.Sort = (widget.Sort{})
		if column >= 0 {
			v.Sort = widget.Sort{On: true, Column: column, Descending: columns[column].isFigure()}
		}
		v.lanes.moveTo(0)
	}, options...)
}

// list returns the rows to show. Lanes keep their order while the user zooms and
// pans, unless they are sorted or filtered by what is in the range.
func (v *view) list() protocol.ThreadList {
	a := v.app
	list := protocol.ThreadList{
		Selection: protocol.Selection{JVM: a.OneJVM().JVM, Where: a.Selection.Where, During: a.Selection.During},
		Search:    v.Text, Pools: v.Pools, OnlyActive: v.OnlyActive, Toggled: v.Toggled,
	}
	column := &columns[v.Sort.Column]
	if v.Sort.On {
		list.Order, list.Reversed = column.order, v.Sort.Descending != column.isFigure()
	}
	if v.Tab == totalsTab || v.OnlyActive || v.Sort.On && column.isFigure() {
		list.Selection.Range = a.Selection.Range
	}
	return list
}

// wholeJVM returns the selected range of all the threads of one JVM.
func (v *view) wholeJVM() protocol.Selection {
	return protocol.Selection{JVM: v.app.OneJVM().JVM, Range: v.app.Selection.Range}
}

func (v *view) toggle(pool string) {
	list := protocol.ThreadList{Toggled: v.Toggled}
	list.Toggle(pool)
	v.Toggled = list.Toggled
}

func (v *view) details() *ui.Node {
	event := v.Shown
	switch {
	case event == nil && v.Tab == chartTab:
		return v.chart.Details(v.app)
	case event == nil:
		return nil
	}
	return v.pane.Render(v.app, event.Ref, func() { v.Shown = nil }, v.owners(event))
}

// open shows a wait or a sample in the pane, and in the drawer a request or a wait that has no event.
func (v *view) open(event *protocol.ThreadEvent) {
	if event != nil && (event.Type == "" || event.State == protocol.Span && event.End > event.Start) {
		v.explain(event)
	} else {
		v.Shown = event
	}
}

func (v *view) explain(event *protocol.ThreadEvent) { v.Explained, v.Shown = event, nil }

// explainThread asks where a thread's time went in the selected range, as far as it lived.
func (v *view) explainThread(row *protocol.ThreadRow) {
	span := v.app.Span()
	if from, to := max(span.From, row.Life.From), min(span.To, row.Life.To); from < to {
		span = protocol.Range{From: from, To: to}
	}
	v.explain(&protocol.ThreadEvent{Thread: row.Thread, ThreadName: row.Name, Start: span.From, End: span.To})
}

// zoomTo selects a range with some room on both sides.
func (v *view) zoomTo(from, to protocol.Nanos) {
	room := max((to-from)/4, 1000)
	if to == from {
		room = 10e6
	}
	v.app.SelectRange(protocol.Range{From: max(from-room, min(from, 0)), To: min(to+room, max(to, v.app.Whole().To))})
}

// reveal shows the lanes, scrolled to a thread or else to those with a name.
func (v *view) reveal(thread protocol.ThreadID, name string) {
	a := v.app
	v.Tab = lanesTab
	if thread == protocol.NoThread && name == "" {
		return
	}
	app.AskOnce(a, protocol.FindLane{List: v.list(), Thread: thread, Name: name}, func(place *protocol.LanePlace) {
		if place.Thread == protocol.NoThread {
			a.Notify("Nothing that the lanes show was recorded for that thread.")
			return
		}
		if jvm := place.List.Selection.JVM; jvm != a.MainJVM() {
			a.SelectJVM(jvm)
		}
		v.Text, v.OnlyActive, v.Toggled = place.List.Search, place.List.OnlyActive, place.List.Toggled
		v.lanes.moveTo(place.Row)
	})
}

// Follow shows what a link leads to.
func (v *view) Follow(link app.Link) {
	switch link := link.(type) {
	case app.ShowView:
		if link.Thread != protocol.NoThread || link.ThreadName != "" {
			v.reveal(link.Thread, link.ThreadName)
		}
		if tab := slices.Index(sections, link.Section); tab >= 0 {
			v.Tab = tab
		}
	case app.ShowThreads:
		v.follow(link)
	}
}

func (v *view) follow(link app.ShowThreads) {
	if link.Lane == protocol.NoThread && link.LaneName == "" {
		link.Lane, link.LaneName = link.Thread, link.ThreadName
	}
	if !link.Span.IsAll() {
		v.zoomTo(link.Span.From, link.Span.To)
	}
	v.reveal(link.Lane, link.LaneName)
	if link.Entry != "" {
		v.explain(&protocol.ThreadEvent{
			State: protocol.Span, Entry: link.Entry, Thread: link.Lane, ThreadName: link.LaneName, Start: link.Span.From, End: link.Span.To,
		})
	}
	if link.Event == "" {
		return
	}
	of := protocol.Selection{Range: link.Span, JVM: v.app.Selection.JVM}
	if link.Lane != protocol.NoThread {
		of.JVM, of.Threads = protocol.AllJVMs, []protocol.ThreadID{link.Lane}
	} else if link.LaneName != "" {
		of.ThreadNames = []string{link.LaneName}
	}
	app.AskOnce(v.app, protocol.EventLike{Selection: of, Type: link.Event}, func(found *protocol.FoundEvent) {
		if event := found.Event; event != nil && event.End > event.Start {
			v.explain(event)
		} else {
			v.Shown = event
		}
	})
}

// Search offers threads to the command palette.
func (v *view) Search(text string) (commands []app.Command) {
	a := v.app
	list := protocol.ThreadList{Selection: protocol.Selection{JVM: a.MainJVM()}, Search: text}
	if window := v.matches.Ask(a, protocol.Lanes{List: list, Count: 20}); window != nil {
		for _, row := range window.Rows {
			commands = append(commands, app.Command{Label: row.Name, Hint: "Thread", Run: func() { a.Go(app.ShowThreads{Lane: row.Thread}) }})
		}
	}
	return commands
}
