package threads

import (
	"slices"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/stackchart"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// chart is the tab with one thread's stack chart.
type chart struct {
	stackchart.Chart
	search  widget.Search
	busiest app.Query[protocol.LaneWindow]
}

func (v *view) openChart(thread protocol.ThreadID) {
	v.Tab, v.Chart.Thread, v.Shown = chartTab, thread, nil
}

func (c *chart) controls(v *view) []*ui.Node {
	a := v.app
	if v.Chart.Thread != protocol.NoThread {
		a.Ignores(app.ThreadsChip)
	}
	c.search.Status, c.search.Step = c.SearchStatus(), func(direction int) { c.Step(a, direction) }
	return []*ui.Node{
		c.threadMenu(v),
		widget.MyCodeSwitch(a, v.Chart.MyCode, func() { v.Chart.MyCode = !v.Chart.MyCode }),
		widget.Checkbox("Put back truncated", &v.Chart.Restore).Tip("Put truncated stacks back under their callers, where the other stacks leave only one way"),
		c.search.Render(a, "Search frames", &v.Chart.Search),
	}
}

// threadMenu offers the busiest threads. Any other opens from its lane.
func (c *chart) threadMenu(v *view) *ui.Node {
	const mostThreads = 100
	option := func(thread protocol.ThreadID, name string) widget.Option {
		return widget.Option{Value: strconv.Itoa(int(thread)), Label: name}
	}
	shown := option(c.Thread().ID, c.Thread().Name)
	list := protocol.ThreadList{Selection: protocol.Selection{JVM: v.app.MainJVM()}, OnlyActive: true}
	var options []widget.Option
	if window := c.busiest.Ask(v.app, protocol.Lanes{List: list, Count: mostThreads}); window != nil {
		for _, row := range window.Rows {
			options = append(options, option(row.Thread, row.Name))
		}
	}
	if !slices.ContainsFunc(options, func(o widget.Option) bool { return o.Value == shown.Value }) {
		options = slices.Insert(options, 0, shown)
	}
	return widget.Select("Thread", shown.Value, func(value string) {
		thread, _ := strconv.Atoi(value)
		v.openChart(protocol.ThreadID(thread))
	}, options...)
}
