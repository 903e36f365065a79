package widget

import (
	"math"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Shape is a way to draw a series.
type Shape uint8

// The shapes. Lines and areas run on across buckets without a reading, but not across gaps: see [Series.BreakAt].
const (
	Line Shape = iota
	Area
	Bars
	Dots
	Limit // a dashed line, held to both ends of the chart
)

// A Series is one quantity over time.
type Series struct {
	Label string
	Color paint.Color
	Shape Shape
	// Values has a number for each equal bucket of the span, or for each of At. NaN is no reading.
	Values []float64
	// Low, if set, has each bucket's smallest reading; a line then passes through both.
	Low []float64
	// At, if set, has the rising moments of the values.
	At []protocol.Nanos
	// Stacked puts bars or an area on top of the stacked series before it, of the same buckets.
	Stacked bool

	base []float64
	gaps []protocol.Range
	// resumes has the readings that follow a gap.
	resumes []int
}

// A Scale lays values from zero to Top upwards from Bottom.
type Scale struct{ Top, Bottom, Height float64 }

// Y returns where a value is.
func (s Scale) Y(value float64) float64 { return s.Bottom - min(max(value/s.Top, -1), 2)*s.Height }

func (s *Series) x(axis TimeAxis, i int) float64 {
	if s.At != nil {
		return axis.X(s.At[i])
	}
	return axis.Left + (float64(i)+0.5)*axis.Width/float64(len(s.Values))
}

func (s *Series) floor(i int) float64 {
	if i < len(s.base) {
		return s.base[i]
	}
	return 0
}

// Peak returns the highest point of the series, or zero.
func (s *Series) Peak() (peak float64) {
	for i, value := range s.Values {
		value += s.floor(i)
		if value > peak && !math.IsInf(value, 0) {
			peak = value
		}
	}
	return peak
}

// Near returns the index of the reading that stands for a moment, or -1.
func (s *Series) Near(axis TimeAxis, at protocol.Nanos) int {
	x, nearest, reach := axis.X(at), -1, math.Inf(1)
	if s.Shape == Bars || s.Shape == Dots || gapAt(s.gaps, at).Length() > 0 {
		reach = 5
		if s.At == nil {
			reach = max(reach, axis.Width/float64(len(s.Values))/2)
		}
	}
	for i, value := range s.Values {
		if distance := math.Abs(s.x(axis, i) - x); distance <= reach && !math.IsNaN(value) {
			nearest, reach = i, distance
		}
	}
	return nearest
}

// Draw draws the series.
func (s *Series) Draw(c *paint.List, axis TimeAxis, scale Scale) {
	switch s.Shape {
	case Bars, Dots:
		s.drawPoints(c, axis, scale)
	case Limit:
		if first, last := s.trace(c, axis, scale, 0, len(s.Values)); first >= 0 {
			c.LineTo(axis.Left+axis.Width, scale.Y(s.Values[last]))
			c.Stroke(s.Color, 1, 4)
		}
	case Area, Line:
		from := 0
		for _, to := range s.resumes {
			s.drawLine(c, axis, scale, from, to)
			from = to
		}
		s.drawLine(c, axis, scale, from, len(s.Values))
	}
}

// drawLine draws the values [from, to) as a line or an area, and a lone reading as a dot.
func (s *Series) drawLine(c *paint.List, axis TimeAxis, scale Scale, from, to int) {
	if s.Shape == Area {
		s.fill(c, axis, scale, from, to)
	}
	first, last := s.trace(c, axis, scale, from, to)
	c.Stroke(s.Color, 1.25, 0)
	if first >= 0 && first == last {
		c.Dot(s.x(axis, first), scale.Y(s.floor(first)+s.Values[first]), 2, s.Color)
	}
}

func (s *Series) drawPoints(c *paint.List, axis TimeAxis, scale Scale) {
	width := 2.0
	if s.At == nil {
		width = axis.Width / float64(len(s.Values))
		if width >= 4 {
			width--
		}
	}
	for i, value := range s.Values {
		x, y := s.x(axis, i), scale.Y(s.floor(i)+value)
		if s.Shape == Dots && !math.IsNaN(value) {
			c.Dot(x, y, 2, s.Color)
		} else if s.Shape == Bars && value > 0 {
			height := max(scale.Y(s.floor(i))-y, 1)
			c.Rect(x-width/2, scale.Y(s.floor(i))-height, width, height, s.Color)
		}
	}
}

func (s *Series) fill(c *paint.List, axis TimeAxis, scale Scale, from, to int) {
	first, last := s.trace(c, axis, scale, from, to)
	for i := last; i >= first && i >= 0; i-- {
		if i == first || i == last || s.base != nil && !math.IsNaN(s.Values[i]) {
			c.LineTo(s.x(axis, i), scale.Y(s.floor(i)))
		}
	}
	c.Fill(s.Color.Faded(0.2))
}

// trace makes the path through the readings of [from, to), and returns the first and last of them, or -1.
func (s *Series) trace(c *paint.List, axis TimeAxis, scale Scale, from, to int) (first, last int) {
	first, last = -1, -1
	for i := from; i < to; i++ {
		value := s.Values[i]
		if math.IsNaN(value) {
			continue
		}
		x, y := s.x(axis, i), scale.Y(s.floor(i)+value)
		switch {
		case first < 0 && s.Shape == Limit:
			c.MoveTo(axis.Left, y)
		case first < 0:
			c.MoveTo(x, y)
		case s.Shape == Limit:
			c.LineTo(x, scale.Y(s.Values[last]))
		}
		c.LineTo(x, y)
		if i < len(s.Low) && s.Low[i] < value {
			c.LineTo(x, scale.Y(s.floor(i)+s.Low[i]))
		}
		last = i
		if first < 0 {
			first = i
		}
	}
	return first, last
}

// stack gives each stacked series the sum of those before it.
func stack(all []Series) {
	var sum []float64
	for i := range all {
		s := &all[i]
		if !s.Stacked {
			continue
		}
		s.base, sum = sum, make([]float64, len(s.Values))
		for bucket, value := range s.Values {
			sum[bucket] = s.floor(bucket)
			if !math.IsNaN(value) {
				sum[bucket] += value
			}
		}
	}
}
