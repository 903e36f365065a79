// Package heatmap cuts a profile's weight over time into columns, so that work
// which repeats shows as a pattern.
package heatmap

import (
	"context"
	"slices"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	rows         = 50
	leastColumns = 5
	mostColumns  = 2048
)

// Cells returns the heat map of a profile. Its cells add up to the profile's total.
func Cells(ctx context.Context, open store.Slots, q protocol.HeatMap) (heat protocol.HeatCells, err error) {
	rec, err := open.Get(q.Spec.Selection.Slot)
	if err != nil {
		return heat, err
	}
	span := q.Spec.Selection.Range.Or(rec.Info.Span())
	span.To = max(span.To, span.From+1)
	heat = protocol.HeatCells{Span: span, Rows: rows, Period: period(span.Length(), min(max(q.Columns, 2*leastColumns), mostColumns))}
	heat.From = span.From - (span.From%heat.Period+heat.Period)%heat.Period
	heat.Cells = make([]int64, (span.To-heat.From+heat.Period-1)/heat.Period*rows)

	q.Spec.Outside = false
	heat.Unit, err = profile.Each(ctx, rec, q.Spec, func(b *profile.Weighed) {
		for i, row := range b.Rows {
			start, weight := b.Start[row], b.Weights[i]
			end := max(b.End(row), start+b.Spread(row))
			if end == start || b.Spread(row) == 0 && weight != q.Spec.Selection.Range.Clip(start, end) {
				heat.Cells[heat.Index(max(start, span.From))] += weight // bytes or a count: it has no extent
			} else {
				spread(&heat, max(start, span.From), min(end, span.To), weight)
			}
		}
	})
	heat.Scale, heat.Noun = scale(heat.Cells), profile.Noun(ctx, rec, q.Spec)
	return heat, err
}

// period returns a second if that gives a sensible number of columns, and else another round time.
func period(length protocol.Nanos, columns int) protocol.Nanos {
	period := protocol.Nanos(time.Second)
	for period > protocol.Nanos(time.Microsecond) && length < leastColumns*period {
		period /= 10
	}
	if period < protocol.Nanos(time.Second) {
		return period
	}
	for _, seconds := range []protocol.Nanos{1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800} {
		if length/(seconds*period) < protocol.Nanos(columns) {
			return seconds * period
		}
	}
	return (length/protocol.Nanos(columns)/protocol.Nanos(time.Hour) + 1) * protocol.Nanos(time.Hour)
}

// spread shares out a weight by time, and loses none of it to rounding.
func spread(heat *protocol.HeatCells, from, to protocol.Nanos, weight int64) {
	last, given := heat.Index(max(to-1, from)), int64(0)
	for cell := heat.Index(from); cell < last; cell++ {
		soFar := int64(float64(weight)*float64(heat.Cell(cell).To-from)/float64(to-from) + 0.5)
		heat.Cells[cell] += soFar - given
		given = soFar
	}
	heat.Cells[last] += weight - given
}

// scale leaves out the heaviest hundredth, so that one spike does not make all else pale.
func scale(cells []int64) int64 {
	weights := slices.DeleteFunc(slices.Clone(cells), func(weight int64) bool { return weight == 0 })
	if len(weights) == 0 {
		return 0
	}
	slices.Sort(weights)
	return weights[len(weights)-1-len(weights)/100]
}
