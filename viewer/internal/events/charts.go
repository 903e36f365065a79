package events

import (
	"strconv"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/paint"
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
	data    app.Query[protocol.EventCharts]
}

func (c *charts) shown(t *protocol.EventType) bool { return !c.hidden && t.Count >= fewestCharted }

func (v *view) renderCharts(t *protocol.EventType, schema *protocol.EventSchema) *ui.Node {
	a, c := v.app, &v.charts
	if !c.shown(t) {
		return nil
	}
	amount := v.amount(schema)
	data := c.data.Ask(a, protocol.ChartEvents{Selection: a.Selection, Type: t.Name, Amount: amount.Name, Span: a.Span(), Buckets: c.time.Buckets()})
	if c.data.Err != nil {
		return nil // the table says why
	} else if data == nil {
		data = &protocol.EventCharts{}
	} else {
		amount = data.Amount
	}

	plot := widget.Plot{Title: "Events", Unit: protocol.Count, Span: data.Span, Height: chartHeight}
	if len(data.Counts) > 0 {
		plot.Title = "Events per " + units.Duration(data.Span.Length()/int64(len(data.Counts)))
		plot.Series = []widget.Series{{Label: "Events", Color: paint.Series(0), Shape: widget.Bars, Values: data.Counts}}
	}
	// Readings such as the CPU load come at a steady rate, so their count says nothing.
	readings := !t.HasDuration && !t.HasThread
	if amount.Name != "" {
		chosen := 0
		if readings != c.flipped {
			chosen, plot.Title, plot.Unit = 1, amount.Label, amount.Unit
			plot.Series = []widget.Series{
				{Label: "Largest", Color: paint.Series(0), Shape: widget.Dots, Values: data.Max},
				{Label: "Mean", Color: paint.Series(1), Shape: widget.Line, Values: data.Mean},
			}
		}
		plot.Controls = widget.Segmented("What the chart shows", chosen, func(choice int) { c.flipped = readings != (choice == 1) }, "Count", "Value")
	}
	return ui.Div("events-charts", c.time.Render(a, plot), v.histogram(amount, data.Bins)).Flag("aria-busy", c.data.Busy())
}

// histogram returns a bar per bin, which filters by it on a click.
func (v *view) histogram(amount protocol.Column, bins []protocol.EventBin) *ui.Node {
	if len(bins) < 2 {
		return nil
	}
	var highest int64
	for _, bin := range bins {
		highest = max(highest, bin.Count)
	}
	format := func(value protocol.Value) string { return units.Format(value, amount.Unit) }
	bars := ui.Div("histogram-bars")
	for _, bin := range bins {
		label := format(bin.From) + " to " + format(bin.To) + ": " + units.Plural(bin.Count, "event")
		bars.Add(ui.Button("histogram-bar", "", func() {
			v.narrow(protocol.And(protocol.Compare(amount, ">=", bin.From), protocol.Compare(amount, "<", bin.To)))
		}).Label(label).Tip(label).Flag("disabled", bin.Count == 0).Style("--share", strconv.FormatFloat(float64(bin.Count)/float64(highest), 'f', 3, 64)))
	}
	middle := len(bins) / 2
	axis := ui.Div("histogram-axis", ui.Span("", format(bins[0].From)),
		ui.If(len(bins) > 3, ui.Span("histogram-middle", format(bins[middle].From)).Style("left", strconv.Itoa(100*middle/len(bins))+"%")),
		ui.Span("", format(bins[len(bins)-1].To)))
	return ui.Div("histogram", ui.Div("chart-head", ui.Tag("h2", "", "Events by "+amount.Label)), bars, axis).Role("group").Label("Histogram of " + amount.Label)
}
