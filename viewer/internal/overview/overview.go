// Package overview is the view that a recording opens on: what is wrong, how the
// JVM fared, and where the time went, on one screen.
package overview

import (
	"cmp"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/flame"
	"github.com/jfrscope/jfrscope/viewer/internal/panel"
	"github.com/jfrscope/jfrscope/viewer/internal/sourceview"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// Entry is the view.
var Entry = app.Entry{ID: "overview", Title: "Overview", Group: app.Explore, New: newView}

type view struct {
	app *app.App

	findingsState
	snippets           sourceview.Snippets
	figures            panel.Figures
	cpu, heap, threads panel.Chart
	time               app.Query[protocol.TimeBreakdown]
	graph              flame.Graph
	kinds              app.Query[protocol.ProfileKindList]
	counts             app.Query[protocol.Groups]
}

func newView(a *app.App) app.View {
	v := &view{app: a, findingsState: newFindingsState()}
	v.graph.Query.Priority = app.FirstPicture
	return v
}

const chartHeight = 92 // and that of a blank one, in view-overview.css

func (v *view) Render() *ui.Node {
	a := v.app
	time := v.askTime()
	profile := v.profile(time)
	return ui.Div("overview-frame", ui.Div("overview",
		ui.Div("overview-side", v.findings(), v.ownEvents()),
		ui.Div("overview-main",
			v.workingTime(time),
			v.figures.Render(a, "key-figures"),
			ui.Div("overview-charts", v.chart(&v.cpu, "cpu"), v.chart(&v.heap, "heap"), v.chart(&v.threads, "threads")),
			profile)))
}

// chart wraps the reason why a chart is empty, which is too long for a line of so narrow a plot.
func (v *view) chart(c *panel.Chart, id string) *ui.Node {
	node := c.Render(v.app, id, chartHeight)
	if answer := c.Answer(); answer != nil && !slices.ContainsFunc(answer.Series, hasReadings) {
		why := widget.Prose("muted", cmp.Or(answer.Empty, "Nothing was recorded in this selection."))
		return c.Show(ui.Div("chart blank", ui.Div("chart-head", ui.Tag("h2", "", answer.Title)), why))
	}
	return node
}

func hasReadings(s protocol.PanelSeries) bool {
	return s.Shape != protocol.LimitSeries && slices.ContainsFunc(s.Values, func(v float64) bool { return !math.IsNaN(v) })
}

const largeBytes = 256 << 20

// ownEvents lists the application's event types that have events.
func (v *view) ownEvents() *ui.Node {
	a := v.app
	q := protocol.Aggregate{
		Selection: a.Selection, Events: a.OwnTypes(), GroupBy: []string{"eventType"},
		Measures: []protocol.Measure{{}, {Op: protocol.OpMax, Path: "duration"}},
	}
	if q.Events == nil {
		return nil
	}
	list := ui.Div("own-events")
	// In a large recording this list takes seconds, which the findings should have first.
	if a.Recording.Bytes > largeBytes && v.counts.Answer() == nil && v.whole.Busy() {
		return nil
	}
	if groups := v.counts.Ask(a, q); groups != nil {
		list.Add(ui.If(len(groups.Rows) == 0, ui.Tag("p", "muted", "None in this selection")))
		for _, row := range groups.Rows {
			name, label, longest := row.Values[0].Text, "", ""
			if t := a.Type(name); t != nil {
				label = t.Label
			}
			if row.Values[2].Int() > 0 {
				longest = "longest " + units.Duration(row.Values[2].Int())
			}
			list.Add(ui.Button("own-event", "", func() { a.Go(app.ShowEvents{Type: name}) }).Key(name).Add(
				ui.Span("own-event-label", cmp.Or(label, name)), ui.Span("own-event-name mono muted", name),
				ui.Span("muted", longest), ui.Span("number", units.Count(row.Events))))
		}
	}
	return ui.El("section", "overview-events", widget.Heading("Application events"), v.counts.Show(list))
}
