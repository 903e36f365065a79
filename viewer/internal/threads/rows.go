package threads

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A column is something to know about a thread, and to sort by.
type column struct {
	label, sortsBy, tip string
	order               protocol.ThreadOrder
	unit                protocol.Unit
}

func figure(label, sortsBy, tip string, figure protocol.Figure) column {
	return column{label, sortsBy, tip, protocol.ByFigure + protocol.ThreadOrder(figure), protocol.Duration}
}

func timeIn(state protocol.State, sortsBy string) column {
	return figure(looks[state].Label, sortsBy, "", protocol.FigureOf(state))
}

var columns = [...]column{
	{"Thread", "name", "", protocol.ByThreadName, protocol.Plain},
	figure("Working", "working time", "All its time but the idle and the unexplained", protocol.WorkingFigure),
	timeIn(protocol.Running, "time running"),
	timeIn(protocol.Blocked, "time at locks"),
	figure("Blocking", "time blocking", "How long it held a monitor that another thread waited for", protocol.HeldFigure),
	timeIn(protocol.PoolWait, "time at pools"),
	timeIn(protocol.SocketIO, "time on the network"),
	timeIn(protocol.FileIO, "file I/O"),
	timeIn(protocol.OtherThreads, "time waiting for threads"),
	timeIn(protocol.Sleeping, "time asleep"),
	timeIn(protocol.Waiting, "other waits"),
	timeIn(protocol.GCPause, "time in GC pauses"),
	timeIn(protocol.Idle, "idle time"),
	{
		"Spans", "spans", "The application’s own events or, without any, the calls of its entry points",
		protocol.ByFigure + protocol.ThreadOrder(protocol.SpansFigure), protocol.Count,
	},
	{"Started", "start", "Empty for a thread that is older than the recording", protocol.ByThreadStart, protocol.Instant},
}

func (c *column) isFigure() bool { return c.order >= protocol.ByFigure }

func (c *column) figure() protocol.Figure { return protocol.Figure(c.order - protocol.ByFigure) }

// value is missing where nothing was recorded, so that the figures stand out.
func (c *column) value(row *protocol.ThreadRow) protocol.Value {
	n := row.Life.From
	switch {
	case c.order == protocol.ByThreadName:
		return protocol.TextValue(row.Name)
	case c.isFigure():
		n = row.Values[c.figure()]
	}
	if n == 0 {
		return protocol.Value{}
	}
	return protocol.IntValue(n)
}

// text writes a value, with a mark if it is an estimate.
func (c *column) text(clock units.Clock, row *protocol.ThreadRow) string {
	if c.unit == protocol.Duration {
		return timebar.Amount(row.Spent(c.figure()))
	}
	return clock.Format(c.value(row), c.unit)
}

// figures returns a row's labels and values in turns.
func (v *view) figures(row *protocol.ThreadRow) (facts []string) {
	if row.Threads > 0 {
		facts = append(facts, "Threads", units.Count(int64(row.Threads)))
	}
	for i := 1; i < len(columns); i++ {
		if c := &columns[i]; c.value(row).Kind != protocol.Missing {
			facts = append(facts, c.label, c.text(v.app.Clock, row))
		}
	}
	return facts
}

// describe says what a window rests on.
func (v *view) describe(window *protocol.LaneWindow, notes []string) {
	a := v.app
	a.Footer(notes...)
	if len(a.Recording.JVMs) > 1 && a.Selection.JVM == protocol.AllJVMs {
		a.Footer("these are the threads of one JVM: choose another in the header")
	}
	if !window.Filtered {
		a.Ignores(app.FilterChip)
	}
}

func rowAt(window *protocol.LaneWindow, index int) *protocol.ThreadRow {
	if window == nil || index < window.First || index >= window.First+len(window.Rows) {
		return nil
	}
	return &window.Rows[index-window.First]
}

// nameNode returns a row's name, and for a pool its size and the arrow that opens it.
func (v *view) nameNode(row *protocol.ThreadRow) *ui.Node {
	arrow, size := ui.Div("thread-arrow"), (*ui.Node)(nil)
	if row.Threads > 0 {
		icon := widget.RightIcon
		if row.Open {
			icon = widget.DownIcon
		}
		arrow.Add(icon.Render()).OnClick(func() { v.toggle(row.Name) })
		size = ui.Span("thread-count", units.Count(int64(row.Threads)))
	}
	return ui.Div("thread-name", arrow, threadText(row), size).ClassIf(row.InPool, "in-pool").ClassIf(row.Threads > 0, "pool")
}

// threadText keeps a long name's last number in view, as that tells it from its pool's others.
func threadText(row *protocol.ThreadRow) *ui.Node {
	const longName, shortestStem, numbers = 24, 8, "0123456789*"
	end := strings.LastIndexAny(row.Name, numbers) + 1
	stem := strings.TrimRight(row.Name[:end], numbers)
	if len(row.Name) < longName || len(stem) < shortestStem {
		return ui.Span("thread-text", row.Name)
	}
	return ui.El("span", "thread-text numbered", ui.Span("", stem), ui.Span("", row.Name[len(stem):]))
}

// isSelected reports whether a row is among the threads that narrow every view.
func (v *view) isSelected(row *protocol.ThreadRow) bool {
	selection := &v.app.Selection
	if row.Threads > 0 {
		return v.app.ThreadLabel == row.Name
	}
	_, found := slices.BinarySearch(selection.Threads, row.Thread)
	return found || slices.Contains(selection.ThreadNames, row.Name)
}

// withThreads calls use with a row's thread, or with all those of its pool.
func (v *view) withThreads(row *protocol.ThreadRow, use func([]protocol.ThreadID)) {
	if row.Threads == 0 {
		use([]protocol.ThreadID{row.Thread})
		return
	}
	list := v.list()
	if v.Tab == poolsTab {
		list = protocol.ThreadList{Selection: protocol.Selection{JVM: list.Selection.JVM}, Pools: true}
	}
	app.AskOnce(v.app, protocol.PoolThreads{List: list, Pool: row.Name}, func(set *protocol.ThreadSet) {
		slices.Sort(set.Threads)
		use(set.Threads)
	})
}

// selectRow selects a row alone, or adds it to the selection. If it is all that is
// selected, or is to be added again, it is taken out instead.
func (v *view) selectRow(row *protocol.ThreadRow, add bool) {
	a := v.app
	v.withThreads(row, func(threads []protocol.ThreadID) {
		before := a.Selection.Threads
		others := slices.DeleteFunc(slices.Clone(before), func(thread protocol.ThreadID) bool {
			_, found := slices.BinarySearch(threads, thread)
			return found
		})
		switch {
		case len(before)-len(others) == len(threads) && (add || len(others) == 0):
			v.selectThreads(others)
		case add && len(others) > 0:
			v.selectThreads(append(others, threads...))
		default:
			a.SelectThreads(row.Name, threads, nil)
		}
	})
}

func (v *view) selectThreads(threads []protocol.ThreadID) {
	slices.Sort(threads)
	v.app.SelectThreads("", slices.Compact(threads), nil)
}

// goWith selects a row's threads, and follows a link.
func (v *view) goWith(row *protocol.ThreadRow, link app.Link) {
	v.withThreads(row, func(threads []protocol.ThreadID) {
		v.app.SelectThreads(row.Name, threads, nil)
		v.app.Go(link)
	})
}

// menu returns the ways onward from a row.
func (v *view) menu(row *protocol.ThreadRow) []app.Command {
	narrowed := func(label string, link app.Link) app.Command {
		return app.Command{Label: label, Run: func() { v.goWith(row, link) }}
	}
	commands := []app.Command{
		narrowed("Select only "+row.Name, app.ShowView{ID: Entry.ID}),
		narrowed("Show its profile", app.ShowProfile{}),
		narrowed("Show its requests", app.ShowView{ID: "requests"}),
		narrowed("Show its events", app.ShowEvents{}),
		narrowed("Show its longest events", app.ShowView{ID: Entry.ID, Section: sections[longestTab]}),
	}
	if row.Threads == 0 {
		commands = append(commands,
			app.Command{Label: "Open its stack chart", Hint: "C", Run: func() { v.openChart(row.Thread) }},
			app.Command{Label: "Where did its time go?", Hint: "Y", Run: func() { v.explainThread(row) }})
	}
	return commands
}
