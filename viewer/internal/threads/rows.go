package threads

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A column is something to know about a thread, and to sort by.
type column struct {
	label, sortsBy, tip string
	order               protocol.ThreadOrder
	unit                protocol.Unit
}

func timeIn(state protocol.State, sortsBy string) column {
	return column{looks[state].label, sortsBy, "", protocol.ByStateTime + protocol.ThreadOrder(state), protocol.Duration}
}

var columns = [...]column{
	{"Thread", "name", "", protocol.ByThreadName, protocol.Plain},
	{"Samples", "samples", "Samples that found the thread running", protocol.BySamples, protocol.Count},
	timeIn(protocol.Blocked, "time blocked"),
	{"Blocking", "time blocking", "How long it held a monitor that another thread waited for", protocol.ByHeld, protocol.Duration},
	timeIn(protocol.Parked, "time parked"),
	timeIn(protocol.Waiting, "time waiting"),
	timeIn(protocol.Sleeping, "time asleep"),
	timeIn(protocol.FileIO, "file I/O"),
	timeIn(protocol.SocketIO, "socket I/O"),
	{"Spans", "spans", "The application’s own events, traced methods, and pinning", protocol.BySpans, protocol.Count},
	{"Started", "start", "Empty for a thread that is older than the recording", protocol.ByThreadStart, protocol.Instant},
}

func (c *column) isFigure() bool { return c.order >= protocol.BySamples }

// value is missing where nothing was recorded, so that the figures stand out.
func (c *column) value(row *protocol.ThreadRow) protocol.Value {
	var n int64
	switch c.order {
	case protocol.ByThreadName:
		return protocol.TextValue(row.Name)
	case protocol.ByThreadStart:
		n = row.Life.From
	case protocol.BySamples:
		n = row.Samples
	case protocol.ByHeld:
		n = row.Held
	case protocol.BySpans:
		n = row.Spans
	default:
		n = row.Time[c.order-protocol.ByStateTime]
	}
	if n == 0 {
		return protocol.Value{}
	}
	return protocol.IntValue(n)
}

// figures returns a row's labels and values in turns.
func (v *view) figures(row *protocol.ThreadRow) (facts []string) {
	if row.Threads > 0 {
		facts = append(facts, "Threads", units.Count(int64(row.Threads)))
	}
	for i := 1; i < len(columns); i++ {
		if value := columns[i].value(row); value.Kind != protocol.Missing {
			facts = append(facts, columns[i].label, v.app.Clock.Format(value, columns[i].unit))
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

// threadText keeps a long name's first number in view, as that tells it from its pool's others.
func threadText(row *protocol.ThreadRow) *ui.Node {
	const longName, shortestStem = 24, 8
	number := strings.IndexAny(row.Name, "0123456789")
	if len(row.Name) < longName || number < shortestStem {
		return ui.Span("thread-text", row.Name)
	}
	return ui.El("span", "thread-text numbered", ui.Span("", row.Name[:number]), ui.Span("", row.Name[number:]))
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
	app.AskOnce(v.app, protocol.PoolThreads{List: v.list(), Pool: row.Name}, func(set *protocol.ThreadSet) {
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

// menu returns the ways onward from a row.
func (v *view) menu(row *protocol.ThreadRow) []app.Command {
	a := v.app
	narrowed := func(label string, link app.Link) app.Command {
		return app.Command{Label: label, Run: func() {
			v.withThreads(row, func(threads []protocol.ThreadID) {
				a.SelectThreads(row.Name, threads, nil)
				a.Go(link)
			})
		}}
	}
	commands := []app.Command{
		narrowed("Select only "+row.Name, app.ShowView{ID: Entry.ID}),
		narrowed("Show its profile", app.ShowProfile{}),
		narrowed("Show its events", app.ShowEvents{}),
		narrowed("Show its longest events", app.ShowView{ID: Entry.ID, Section: sections[longestTab]}),
	}
	if row.Threads == 0 {
		commands = append(commands, app.Command{Label: "Where did its time go?", Run: func() { v.explainThread(row) }})
	}
	return commands
}
