// Package panel shows the figures, charts and tables that package tables declares.
package panel

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// rowsOnScreen bounds an answer. An export has the rest.
const rowsOnScreen = 5000

// A Source holds the question and the latest answer of a panel.
type Source struct {
	app.Query[protocol.Panel]
	// AllJVMs is for a question of the user's own. Other panels are about one JVM.
	AllJVMs bool
}

func (s *Source) selection(a *app.App) protocol.Selection {
	if s.AllJVMs {
		return a.Selection
	}
	return a.OneJVM()
}

// Ignored returns the parts of the selection that do not narrow a panel.
func Ignored(answer *protocol.Panel) (chips app.Chip) {
	if !answer.Threaded {
		chips |= app.ThreadsChip | app.DuringChip
	}
	if !answer.Filtered {
		chips |= app.FilterChip
	}
	return chips
}

func (s *Source) ask(a *app.App, id string, buckets int) *protocol.Panel {
	return s.Ask(a, protocol.PanelQuestion{Selection: s.selection(a), ID: id, Buckets: buckets, MaxRows: rowsOnScreen})
}

// Figures is a row of key figures.
type Figures struct{ Source }

// Render returns the figures with the given id.
func (f *Figures) Render(a *app.App, id string) *ui.Node {
	answer := f.ask(a, id, 0)
	if answer == nil {
		return f.Show(nil)
	}
	row := ui.Div("figures")
	for _, figure := range answer.Figures {
		node := ui.Div("figure", ui.Span("figure-label", figure.Label),
			ui.El("span", "figure-value", ui.If(figure.AtLeast, ui.Span("at-least", "at least ")), ui.Text(units.Format(figure.Value, figure.Unit))),
			ui.Span("figure-note", figure.Note))
		row.Add(node.Tip(strings.TrimSpace(units.Exact(figure.Value, figure.Unit) + "\n" + figure.Note)))
	}
	return f.Show(row)
}

// A Chart is a panel of series over time.
type Chart struct {
	Source
	chart widget.Chart
}

var shapes = [...]widget.Shape{
	protocol.LineSeries: widget.Line, protocol.AreaSeries: widget.Area, protocol.BarSeries: widget.Bars,
	protocol.DotSeries: widget.Dots, protocol.LimitSeries: widget.Limit,
}

// Render returns the chart with the given id. Its height is that of [widget.Plot].
func (c *Chart) Render(a *app.App, id string, height float64) *ui.Node {
	plot := widget.Plot{Height: height, JVM: a.MainJVM()}
	if answer := c.ask(a, id, c.chart.Buckets()); answer != nil {
		plot.Title, plot.Unit, plot.Span, plot.Top = answer.Title, answer.Unit, answer.Span, answer.Top
		plot.Empty = strings.ReplaceAll(answer.Empty, "`", "")
		for _, s := range answer.Series {
			color := paint.Series(int(s.Tone))
			if s.Tone >= protocol.Grey {
				color = [...]paint.Color{paint.Machine, "var(--state-blocked)", "var(--state-parked)"}[s.Tone-protocol.Grey]
			}
			plot.Series = append(plot.Series, widget.Series{Label: s.Label, Color: color, Shape: shapes[s.Shape], Values: s.Values, Low: s.Low, Stacked: s.Stacked})
		}
	}
	return c.Show(c.chart.Render(a, plot))
}

// A Histogram shows a table of labels and counts as bars, which lead to their events.
type Histogram struct{ Source }

// Render returns the histogram with the given id.
func (h *Histogram) Render(a *app.App, id string) *ui.Node {
	answer := h.ask(a, id, 0)
	if answer == nil {
		return h.Show(nil)
	}
	bars := ui.Div("latency", ui.If(len(answer.Rows) == 0, ui.Tag("p", "muted", "Nothing in this selection")))
	most := largest(answer.Rows, 1)
	for i, row := range answer.Rows {
		count, link := row[1].Int(), &answer.Leads[i]
		bar := ui.Button("latency-bar", "", func() { a.Go(eventsOf(a, link)) }).Flag("disabled", count == 0).
			Add(ui.Span("", units.Count(count)), ui.Div("latency-fill").Px("height", 84*float64(count)/most), barLabel(row[0].Text))
		bars.Add(bar.Tip(units.Plural(count, "call") + " from " + units.Duration(row[2].Int()) + " to under " + units.Duration(row[3].Int())))
	}
	return h.Show(ui.Div("chart", ui.Div("chart-head", ui.Tag("h2", "", answer.Title)), bars))
}

// barLabel puts the unit on a line of its own, where a narrow bar has room for it.
func barLabel(text string) *ui.Node {
	at := strings.LastIndexByte(text, ' ') + 1
	return ui.El("span", "latency-label", ui.Span("", text[:at]), ui.Span("", text[at:]))
}

func largest(rows [][]protocol.Value, column int) (most float64) {
	for _, row := range rows {
		if value := row[column].Float(); value > most {
			most = value
		}
	}
	return most
}
