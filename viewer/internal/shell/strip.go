package shell

import (
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// The left margin holds each lane's name and its highest value.
const stripLeft, stripRight, stripTop, stripBottom = 108, 20, 22, 2

// The strip shows the whole recording above every view.
type strip struct {
	timeline app.Query[protocol.TimelineData]
	own      app.Query[protocol.Groups]
	box      ui.Box
	brush    widget.Brush
}

// A lane is a row of the strip. Its series share a scale.
type lane struct {
	label  string
	unit   protocol.Unit
	weight float64 // its share of the height
	series []widget.Series
}

// jvm returns whose readings a lane has. Counts are summed over JVMs, and nothing else is.
func (l *lane) jvm(a *app.App) protocol.JVMID {
	if l.unit == protocol.Count {
		return a.Selection.JVM
	}
	return a.MainJVM()
}

func lanesOf(data *protocol.TimelineData) []lane {
	lanes := []lane{
		{"CPU", protocol.Fraction, 1.8, []widget.Series{
			{Label: "Machine CPU", Color: paint.Machine, Values: data.MachineCPU},
			{Label: "JVM CPU", Color: paint.CPU, Shape: widget.Area, Values: data.JVMCPU},
		}},
		{"Heap", protocol.Bytes, 1.8, []widget.Series{{Label: "Heap used", Color: paint.Heap, Shape: widget.Area, Values: data.HeapUsed, Low: data.HeapLow}}},
		{"GC", protocol.Duration, 1, []widget.Series{{Label: "Longest GC pause", Color: paint.GC, Shape: widget.Bars, Values: data.Pause}}},
		{"Samples", protocol.Count, 1, []widget.Series{{Label: "Samples", Color: paint.Samples, Shape: widget.Bars, Values: data.Samples}}},
	}
	kept := lanes[:0]
	for _, l := range lanes {
		l.series = slices.DeleteFunc(l.series, func(s widget.Series) bool { return s.Peak() == 0 })
		if len(l.series) > 0 {
			kept = append(kept, l)
		}
	}
	return kept
}

// ownEvents shows when the application was busy, in a recording that has nothing else for the strip.
func (s *strip) ownEvents(a *app.App, span protocol.Range, buckets int) []lane {
	types := a.OwnTypes()
	if types == nil {
		return nil
	}
	s.own.Priority = app.Background
	groups := s.own.Ask(a, protocol.Aggregate{
		Selection: protocol.Selection{JVM: a.Selection.JVM}, Events: types, Measures: []protocol.Measure{{}}, Buckets: buckets, Span: span,
	})
	if groups == nil || groups.Rows[0].Events == 0 {
		return nil
	}
	return []lane{{"Events", protocol.Count, 1, []widget.Series{
		{Label: "Application events", Color: paint.Samples, Shape: widget.Bars, Values: groups.Rows[0].Series[0]},
	}}}
}

func (s *strip) render(a *app.App) *ui.Node {
	axis := widget.TimeAxis{Span: a.Whole(), Left: stripLeft, Width: s.box.Width - stripLeft - stripRight}
	s.timeline.Priority = app.Normal
	if a.Partial {
		s.timeline.Priority = app.FirstPicture
	}
	var lanes []lane
	if axis.Width > 0 {
		buckets := max(int(axis.Width)/3/50*50, 100)
		if data := s.timeline.Ask(a, protocol.Timeline{JVM: a.Selection.JVM, Buckets: buckets}); data != nil {
			lanes, axis.Span = lanesOf(data), data.Span.Or(axis.Span)
			if len(lanes) == 0 {
				lanes = s.ownEvents(a, axis.Span, buckets)
			}
		}
	}
	for _, l := range lanes {
		for i := range l.series {
			l.series[i].BreakAt(a.Recording.Gaps(l.jvm(a)), axis.Span)
		}
	}
	canvas := ui.Canvas("", "Timeline. Arrow keys move the selected range, and with Shift its end.", &s.box,
		func(c *paint.List) { s.draw(a, c, axis, lanes) }).Focusable().On(ui.KeyDown, func(e *ui.Event) { stripKey(a, e) })
	s.brush.Live = true
	node := ui.Div("strip", s.brush.Attach(a, canvas, axis))

	var series []widget.Series
	var seriesUnits []protocol.Unit
	for _, l := range lanes {
		for _, one := range l.series {
			series, seriesUnits = append(series, one), append(seriesUnits, l.unit)
		}
	}
	unit := func(i int) protocol.Unit { return seriesUnits[i] }
	if s.brush.Over && !a.Dragging {
		a.Tooltip(s.brush.PageX, s.box.Top+s.box.Height-12, widget.Readings(a, axis, series, unit))
	}
	return node.Add(marks(a, axis), ui.If(len(series) > 0, widget.ReadingsTable(a, "Timeline", axis.Span, series, unit)))
}

// marks returns the findings' marks, with the shortest on top.
func marks(a *app.App, axis widget.TimeAxis) *ui.Node {
	const narrowest = 8
	row := ui.Div("marks")
	for _, mark := range a.Marks {
		r := mark.Range
		if r.IsAll() || r.To < axis.Span.From || r.From > axis.Span.To {
			continue
		}
		left, right := max(axis.X(r.From), axis.Left), min(axis.X(r.To), axis.Left+axis.Width)
		width := max(right-left, narrowest)
		row.Add(ui.Button("mark "+mark.Severity.Class(), "", func() {
			if mark.Link != nil {
				a.Go(mark.Link)
			} else {
				a.SelectRange(r)
			}
		}).Label(mark.Label).Tip(mark.Label).Px("left", (left+right-width)/2).Px("width", width).
			Style("z-index", units.Count(int64(100-99*width/max(axis.Width, width)))))
	}
	return row
}

func (s *strip) draw(a *app.App, c *paint.List, axis widget.TimeAxis, lanes []lane) {
	const gap, inset = 2, 12
	bottom := c.Height - stripBottom
	axis.DrawTicks(a, c, stripTop-4, bottom, 9)
	axis.DrawGaps(c, a.Recording.Gaps(a.Selection.JVM), stripTop, bottom)
	if len(lanes) > 0 && lanes[0].unit != protocol.Count {
		c.Text("peak", axis.Left-8-c.TextWidth("peak", paint.Small), stripTop-3, paint.Small, paint.Muted)
	}
	var weights float64
	for _, l := range lanes {
		weights += l.weight
	}
	y := float64(stripTop)
	for _, l := range lanes {
		height := math.Floor((bottom - stripTop) * l.weight / weights)
		var peak float64
		for i := range l.series {
			peak = max(peak, l.series[i].Peak())
		}
		c.Text(l.label, inset, y+height/2+1, paint.Small, paint.Ink)
		if top := units.Number(peak, l.unit); l.unit != protocol.Count { // a count per bucket would mean nothing
			c.Text(top, axis.Left-8-c.TextWidth(top, paint.Small), y+height/2+1, paint.Small, paint.Muted)
		}
		y += height
		c.Rect(axis.Left, y, axis.Width, 0, paint.Grid)
		for i := range l.series {
			l.series[i].Draw(c, axis, widget.Scale{Top: peak, Bottom: y, Height: height - gap})
		}
	}
	if len(lanes) == 0 && !s.timeline.Busy() && !s.own.Busy() {
		text := "No CPU load, heap readings or samples were recorded"
		if err := s.timeline.Err; err != nil {
			text = err.Error()
		}
		c.Text(c.Fit(text, paint.Body, axis.Width-inset), axis.Left+inset, (stripTop+bottom)/2, paint.Body, paint.Muted)
	}
	r := a.Selection.Range
	axis.DrawSelection(c, r, stripTop-4, c.Height)
	if !r.IsAll() {
		for _, edge := range [...]protocol.Nanos{r.From, r.To} {
			x := min(max(axis.X(edge), axis.Left), axis.Left+axis.Width)
			c.Rect(x-2, (stripTop+bottom)/2-10, 4, 20, paint.Accent)
		}
	}
	axis.DrawHover(a, c, stripTop-4, c.Height)
}

func stripKey(a *app.App, e *ui.Event) {
	span := a.Span()
	step := max(span.Length()/10, 1)
	switch e.Key {
	case "ArrowLeft", "ArrowRight":
		switch {
		case a.Selection.Range.IsAll():
			a.SelectRange(protocol.Range{From: span.From, To: span.From + step})
		case e.Key == "ArrowLeft":
			widget.Pan(a, -0.25)
		default:
			widget.Pan(a, 0.25)
		}
	case "Shift+ArrowLeft":
		a.SelectRange(protocol.Range{From: span.From, To: span.To - step})
	case "Shift+ArrowRight":
		a.SelectRange(protocol.Range{From: span.From, To: min(span.To+step, a.Whole().To)})
	default:
		return
	}
	e.Consume()
}
