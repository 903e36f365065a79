package overview

import (
	"math"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/sourceview"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// pictures shows a finding's evidence: its stack, its chart, or both.
func (v *view) pictures(f *protocol.Finding) *ui.Node {
	if f.Stack == nil && f.Chart == nil {
		return nil
	}
	return ui.Div("with-snippet", ui.Div("finding-pictures", sourceview.StackPicture(v.app, f), v.chartPicture(f)), v.snippets.Render(v.app, f))
}

func (v *view) chartPicture(f *protocol.Finding) *ui.Node {
	chart := f.Chart
	if chart == nil {
		return nil
	}
	if v.chartBoxes[keyOf(f)] == nil {
		v.chartBoxes[keyOf(f)] = new(ui.Box)
	}
	peak := highest(chart.Values)
	figures := "up to " + units.Number(peak, chart.Unit)
	if chart.Limit > 0 {
		figures += " of " + units.Number(chart.Limit, chart.Unit)
	}
	clock := v.app.Clock
	draw := func(l *paint.List) { drawChart(l, chart, max(peak, chart.Limit)) }
	return ui.Div("finding-chart",
		ui.Div("finding-chart-words", ui.Span("", chart.Label), ui.Span("muted", figures)),
		ui.Div("finding-plot", ui.Canvas("", chart.Label+", "+figures, v.chartBoxes[keyOf(f)], draw).Version(chart)),
		ui.Div("finding-chart-words muted", ui.Span("", axisEnd(clock, chart.Span, chart.Span.From)), ui.Span("", axisEnd(clock, chart.Span, chart.Span.To))))
}

func axisEnd(clock units.Clock, span protocol.Range, at protocol.Nanos) string {
	return clock.TimeWithin(at, span.Length()/10)
}

func highest(values []float64) (peak float64) {
	for _, value := range values {
		if value > peak {
			peak = value
		}
	}
	return peak
}

// drawChart draws from zero up to top, so that a rise is never larger than it is.
func drawChart(l *paint.List, chart *protocol.Chart, top float64) {
	const margin = 2
	floor, step := l.Height-1, l.Width/float64(len(chart.Values))
	y := func(value float64) float64 {
		return floor - (floor-margin)*max(value, 0)/max(top, math.SmallestNonzeroFloat64)
	}
	var points [][2]float64
	for i, value := range chart.Values {
		if chart.Bars && value > 0 {
			l.Rect(float64(i)*step, y(value), max(step-1, 1), floor-y(value), paint.Accent)
		} else if !chart.Bars && !math.IsNaN(value) {
			points = append(points, [2]float64{(float64(i) + 0.5) * step, y(value)})
		}
	}
	if points != nil {
		first, last := points[0], points[len(points)-1]
		trace(l, [2]float64{first[0], floor}, points)
		l.LineTo(last[0], floor)
		l.Fill(paint.Accent.Faded(0.14))
		trace(l, first, points)
		l.Stroke(paint.Accent, 1.5, 0)
		l.Dot(last[0], last[1], 2, paint.Accent)
	}
	if chart.Limit > 0 {
		trace(l, [2]float64{0, y(chart.Limit)}, [][2]float64{{l.Width, y(chart.Limit)}})
		l.Stroke(paint.Muted, 1, 3)
	}
	l.Rect(0, floor, l.Width, 1, paint.Border)
}

func trace(l *paint.List, from [2]float64, through [][2]float64) {
	l.MoveTo(from[0], from[1])
	for _, point := range through {
		l.LineTo(point[0], point[1])
	}
}
