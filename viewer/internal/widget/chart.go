package widget

import (
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// All charts have the same margins, so that a moment lines up across them.
const chartLeft, chartRight, chartTop, chartBottom = 64, 4, 8, 18

const bandColor paint.Color = "var(--critical)"

// A Plot is what a chart shows in one frame.
type Plot struct {
	Title  string
	Unit   protocol.Unit
	Span   protocol.Range // what the series cover; zero while there is no answer yet
	JVM    protocol.JVMID // whose readings they are: no line crosses the gaps in its recording
	Series []Series
	// Top is the least that the value axis reaches, such as 1 for all processors.
	Top float64
	// Height is that of the picture, 120 unless set.
	Height float64
	// Empty is shown if no series has a reading.
	Empty string
	// Controls go at the end of the title's row.
	Controls *ui.Node
	NoLegend bool
	// Bands are stretches of time to mark above the picture, and BandLabel says what they are.
	Bands     []protocol.Range
	BandLabel string
}

// A Chart draws series over time. A drag on it selects a range, and a click on its
// legend hides a series.
type Chart struct {
	box    ui.Box
	brush  Brush
	hidden []string
}

// Buckets returns how many buckets suit the chart's width, in coarse steps so that
// resizing seldom asks anew. Render the chart before it has an answer, to give it a width.
func (c *Chart) Buckets() int { return max(int(c.box.Width-chartLeft)/3/50*50, 100) }

// Render returns the chart under its title and legend.
func (c *Chart) Render(a *app.App, plot Plot) *ui.Node {
	legend := ui.Div("legend")
	var shown []Series
	recorded := 0
	for _, series := range plot.Series {
		if !slices.ContainsFunc(series.Values, func(value float64) bool { return !math.IsNaN(value) }) {
			continue
		}
		recorded++
		hidden := slices.Index(c.hidden, series.Label)
		if hidden < 0 {
			shown = append(shown, series)
		}
		legend.Add(ui.Button("legend-entry", "", func() {
			c.hidden = slices.DeleteFunc(c.hidden, func(label string) bool { return label == series.Label })
			if hidden < 0 {
				c.hidden = append(c.hidden, series.Label)
			}
		}).Add(Swatch(series.Color, series.Label).ClassIf(series.Shape == Limit, "dashed")).State("aria-pressed", hidden < 0))
	}
	if len(plot.Bands) > 0 {
		legend.Add(Swatch(bandColor, plot.BandLabel).ClassIf(true, "band"))
	}
	plot.Series = shown
	if recorded > 0 || plot.Span.IsAll() {
		plot.Empty = ""
	} else if plot.Empty == "" {
		plot.Empty = "Nothing recorded in this selection"
	}
	axis := TimeAxis{plot.Span.Or(a.Span()), chartLeft, c.box.Width - chartLeft - chartRight}
	gaps := a.Recording.Gaps(plot.JVM)
	for i := range shown {
		shown[i].BreakAt(gaps, axis.Span)
	}
	stack(shown)

	canvas := ui.Canvas("chart-canvas", plot.Title+" over time", &c.box, func(list *paint.List) { c.draw(a, list, &plot, axis) })
	picture := ui.Div("chart-picture", c.brush.Attach(a, canvas, axis))
	if plot.Height > 0 {
		picture.Px("height", plot.Height)
	}
	unit := func(int) protocol.Unit { return plot.Unit }
	if c.brush.Over && len(shown) > 0 {
		a.Tooltip(c.brush.PageX, c.brush.PageY, Readings(a, axis, shown, unit))
	}
	return ui.Div("chart", ui.Div("chart-head", ui.Tag("h2", "", plot.Title), ui.If(!plot.NoLegend, legend), plot.Controls), picture,
		ui.If(len(shown) > 0, ReadingsTable(a, plot.Title, axis.Span, shown, unit)))
}

func (c *Chart) draw(a *app.App, list *paint.List, plot *Plot, axis TimeAxis) {
	bottom := list.Height - chartBottom
	axis.DrawTicks(a, list, chartTop, bottom, bottom+chartBottom/2+2)
	list.Rect(axis.Left, bottom, axis.Width, 1, paint.Border)
	if len(plot.Series) == 0 {
		text := list.Fit(plot.Empty, paint.Body, axis.Width)
		list.Text(text, axis.Left+(axis.Width-list.TextWidth(text, paint.Body))/2, bottom/2, paint.Body, paint.Muted)
		return
	}
	axis.DrawGaps(list, a.Recording.Gaps(plot.JVM), chartTop, bottom)
	top := plot.Top
	for i := range plot.Series {
		top = max(top, plot.Series[i].Peak())
	}
	ticks := units.Axis(top, plot.Unit, max(int(bottom-chartTop)/20, 2))
	scale := Scale{ticks[len(ticks)-1].Value, bottom, bottom - chartTop}
	for i, tick := range ticks {
		y := scale.Y(tick.Value)
		if i > 0 {
			list.Rect(axis.Left, y, axis.Width, 0, paint.Grid)
		}
		list.Text(tick.Label, max(axis.Left-8-list.TextWidth(tick.Label, paint.Small), 0), y, paint.Small, paint.Muted)
	}
	list.Clip(axis.Left, 0, axis.Width, bottom+1)
	for _, shape := range [...]Shape{Bars, Limit, Line, Area, Dots} { // an area is the main series, and a line often runs along it
		for i := range plot.Series {
			if plot.Series[i].Shape == shape {
				plot.Series[i].Draw(list, axis, scale)
			}
		}
	}
	for _, band := range plot.Bands {
		list.Rect(axis.X(band.From), 1, axis.X(band.To)-axis.X(band.From), 3, bandColor)
	}
	list.Unclip()
	axis.DrawSelection(list, c.brush.Range(a), chartTop, bottom)
	axis.DrawHover(a, list, chartTop, bottom)
	if axis.hovered(a) {
		c.drawReadings(a, list, plot, axis, scale)
	}
}

// drawReadings marks the values at the hovered moment. A chart that the pointer is
// not over has no tooltip, so it writes them beside the line.
func (c *Chart) drawReadings(a *app.App, list *paint.List, plot *Plot, axis TimeAxis, scale Scale) {
	const lineHeight, width = 15, 76
	x, y := axis.X(a.Hover.At)+6, float64(chartTop)
	if x+width > list.Width {
		x -= width + 12
	}
	for _, s := range plot.Series {
		i := s.Near(axis, a.Hover.At)
		if i < 0 {
			continue
		}
		if s.Shape != Limit && s.Shape != Bars {
			list.Dot(s.x(axis, i), scale.Y(s.floor(i)+s.Values[i]), 3, s.Color)
		}
		if !c.brush.Over && y+lineHeight <= scale.Bottom {
			text := units.Number(s.Values[i], plot.Unit)
			list.Rect(x, y, list.TextWidth(text, paint.Small)+18, lineHeight, paint.Background.Faded(0.88))
			list.Rect(x+3, y+4, 7, 7, s.Color)
			list.Text(text, x+14, y+lineHeight/2+1, paint.Small, paint.Ink)
			y += lineHeight
		}
	}
}

// Readings returns a tooltip's content: the values of some series at the hovered moment.
func Readings(a *app.App, axis TimeAxis, all []Series, unit func(series int) protocol.Unit) *ui.Node {
	facts := ui.El("dl", "facts readings")
	for n, s := range all {
		text := units.Missing
		if i := s.Near(axis, a.Hover.At); i >= 0 {
			text = units.Number(s.Values[i], unit(n))
			if i < len(s.Low) && s.Low[i] < s.Values[i] {
				text = units.Number(s.Low[i], unit(n)) + " to " + text
			}
		}
		facts.Add(ui.El("dt", "", Swatch(s.Color, s.Label)), ui.Tag("dd", "", text))
	}
	return ui.Div("tip", ui.Tag("div", "tip-title", a.Clock.TimeWithin(a.Hover.At, axis.PerPixel())), facts)
}

// ReadingsTable says to a screen reader what a chart shows: each series' highest
// value in each of a few stretches of time.
func ReadingsTable(a *app.App, title string, span protocol.Range, all []Series, unit func(series int) protocol.Unit) *ui.Node {
	const stretches = 8
	axis := TimeAxis{Span: span, Width: stretches}
	head := ui.El("tr", "", ui.Tag("th", "", "Time"))
	body := ui.El("tbody", "")
	var rows [stretches]*ui.Node
	for i := range rows {
		rows[i] = ui.El("tr", "", ui.Tag("th", "", a.Clock.Range(protocol.Range{From: axis.At(float64(i)), To: axis.At(float64(i + 1))})))
		body.Add(rows[i])
	}
	for n, s := range all {
		head.Add(ui.Tag("th", "", s.Label))
		var highest [stretches]protocol.Value
		for i, value := range s.Values {
			if row := &highest[int(min(max(s.x(axis, i), 0), stretches-1))]; !math.IsNaN(value) && !(value <= row.Float()) {
				*row = protocol.FloatValue(value)
			}
		}
		for i, row := range rows {
			row.Add(ui.Tag("td", "", units.Number(highest[i].Float(), unit(n))))
		}
	}
	return ui.Div("for-readers", ui.El("table", "", ui.Tag("caption", "", title+", highest values"), ui.El("thead", "", head), body))
}
