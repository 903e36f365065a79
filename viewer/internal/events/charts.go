package events

import (
	"math"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const (
	fewestCharted = 5
	chartHeight   = 84
)

// charts shows a type's events over time, and a histogram of one of their fields.
type charts struct {
	hidden  bool
	flipped bool // the chart over time shows what is less usual for the type
	time    widget.Chart
	data    app.Query[protocol.Groups]
	amount  protocol.Column // that data is about
}

func (c *charts) shown(t *protocol.EventType) bool { return !c.hidden && t.Count >= fewestCharted }

func (v *view) renderCharts(t *protocol.EventType, schema *protocol.EventSchema) *ui.Node {
	a, c := v.app, &v.charts
	if !c.shown(t) {
		return nil
	}
	amount := v.amount(schema)
	// Readings such as the CPU load come at a steady rate, so their count says nothing.
	readings := !t.HasDuration && !t.HasThread
	showsValues := amount.Name != "" && readings != c.flipped
	question := protocol.Aggregate{Selection: a.Selection, Events: v.state.types(), Measures: []protocol.Measure{{}}}
	question.Span, question.Buckets = a.Span(), c.time.Buckets()
	if showsValues {
		question.Measures = []protocol.Measure{{Op: protocol.OpMax, Path: amount.Name}, {Op: protocol.OpMean, Path: amount.Name}}
	}
	if amount.Unit != protocol.Fraction { // bins have whole numbers for edges
		question.Histogram = amount.Name
	}
	if !v.tableFirst(t) {
		c.data.Ask(a, question)
	}
	answered, _ := c.data.Answered.(protocol.Aggregate)
	data, stale := c.data.Answer(), differ(answered, question)
	if c.data.Err != nil {
		return nil // the table says why
	}
	if !stale {
		c.amount = amount
	}
	plot := c.plot(data)
	if amount.Name != "" {
		chosen := 0
		if showsValues {
			chosen = 1
		}
		plot.Controls = widget.Segmented("What the chart shows", chosen, func(choice int) { c.flipped = readings != (choice == 1) }, "Count", "Value")
	}
	row := ui.Div("events-charts", c.time.Render(a, plot)).Flag("aria-busy", stale)
	if data != nil && len(data.Bins) > 1 {
		row.Add(v.histogram(c.amount, data.Bins))
	}
	return row
}

func (c *charts) plot(data *protocol.Groups) widget.Plot {
	plot := widget.Plot{Title: "Events", Unit: protocol.Count, Height: chartHeight}
	if data == nil || len(data.Rows) == 0 {
		return plot
	}
	plot.Span = data.Span
	switch series := data.Rows[0].Series; len(series) {
	case 1:
		plot.Title = "Events per " + units.Duration(data.Span.Length()/int64(len(series[0])))
		plot.Series = []widget.Series{{Label: "Events", Color: paint.Series(0), Shape: widget.Bars, Values: series[0]}}
	case 2:
		plot.Title, plot.Unit = c.amount.Label, c.amount.Unit
		plot.Series = []widget.Series{
			{Label: "Max", Color: paint.Series(0), Shape: widget.Dots, Values: series[0]},
			{Label: "Mean", Color: paint.Series(1), Shape: widget.Line, Values: series[1]},
		}
	}
	return plot
}

// histogram returns a bar per bin, which filters by it on a click.
func (v *view) histogram(amount protocol.Column, bins []protocol.Bin) *ui.Node {
	var highest int64
	for _, bin := range bins {
		highest = max(highest, bin.Count)
	}
	format := func(edge int64) string {
		switch edge {
		case math.MinInt64:
			return "less"
		case math.MaxInt64:
			return "more"
		}
		return strings.Replace(strings.Replace(units.Format(protocol.IntValue(edge), amount.Unit), ".00 ", " ", 1), ".0 ", " ", 1)
	}
	bars := ui.Div("histogram-bars")
	for _, bin := range bins {
		label := format(bin.From) + " to " + format(bin.To) + ": " + units.Plural(bin.Count, "event")
		share := math.Log1p(float64(bin.Count)) / math.Log1p(float64(highest)) // the few slow ones matter most
		bars.Add(ui.Button("histogram-bar", "", func() { v.narrow(bin.Where) }).
			Label(label).Tip(label).Flag("disabled", bin.Count == 0).Style("--share", strconv.FormatFloat(share, 'f', 3, 64)))
	}
	middle := len(bins) / 2
	axis := ui.Div("histogram-axis", ui.Span("", format(bins[0].From)),
		ui.If(len(bins) > 3, ui.Span("histogram-middle", format(bins[middle].From)).Style("left", strconv.Itoa(100*middle/len(bins))+"%")),
		ui.Span("", format(bins[len(bins)-1].To)))
	head := ui.Div("chart-head", ui.Tag("h2", "", "By "+amount.Label), ui.Span("muted", "log scale"))
	return ui.Div("histogram", head, bars, axis).Role("group").Label("Histogram of " + amount.Label)
}
