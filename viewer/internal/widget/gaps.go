package widget

import (
	"math"
	"slices"
	"sort"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// gapsFrom returns the gaps that end after a moment.
func gapsFrom(gaps []protocol.Range, at protocol.Nanos) []protocol.Range {
	return gaps[sort.Search(len(gaps), func(i int) bool { return gaps[i].To > at }):]
}

// gapAt returns the gap that holds a moment, or the zero Range.
func gapAt(gaps []protocol.Range, at protocol.Nanos) protocol.Range {
	if later := gapsFrom(gaps, at); len(later) > 0 && later[0].From <= at {
		return later[0]
	}
	return protocol.Range{}
}

// BreakAt keeps a series over a span out of the times when nothing was recorded. A bucket
// that lies in a gap has no reading, not even a zero, and no line crosses it.
func (s *Series) BreakAt(gaps []protocol.Range, span protocol.Range) {
	if len(gaps) == 0 || s.Shape == Limit {
		return
	}
	s.gaps, s.resumes, s.Values = gaps, nil, slices.Clone(s.Values)
	buckets := TimeAxis{Span: span, Width: float64(len(s.Values))}
	reached := protocol.Nanos(math.MaxInt64) // the end of the last reading
	for i, value := range s.Values {
		from, to := buckets.At(float64(i)), buckets.At(float64(i+1))
		if s.At != nil {
			from, to = s.At[i], s.At[i]
		}
		if gap := gapAt(gaps, from); value == 0 && gap.Length() > 0 && to <= gap.To {
			s.Values[i] = math.NaN()
		}
		if math.IsNaN(s.Values[i]) {
			continue
		}
		if later := gapsFrom(gaps, reached); from > reached && len(later) > 0 && later[0].From < from {
			s.resumes = append(s.resumes, i)
		}
		reached = to
	}
}

// DrawGaps shades the times when nothing was recorded, and says so where there is room.
func (x TimeAxis) DrawGaps(c *paint.List, gaps []protocol.Range, top, bottom float64) {
	const label, narrowest = "Not recorded", 2
	for _, gap := range gapsFrom(gaps, x.Span.From) {
		left, right := max(x.X(gap.From), x.Left), min(x.X(gap.To), x.Left+x.Width)
		if right-left < narrowest {
			continue
		}
		c.Rect(left, top, right-left, bottom-top, paint.Muted.Faded(0.08))
		if width := c.TextWidth(label, paint.Small); width+16 < right-left {
			c.Text(label, (left+right-width)/2, (top+bottom)/2, paint.Small, paint.Muted)
		}
	}
}
