package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	// A table tests thousands of methods at once, so a change must be this many
	// standard deviations: one in two thousand passes by chance.
	noiseDeviations = 3.5
	// With enough samples any two runs differ. Less than this part of the larger
	// side is what the JIT and the machine vary by.
	leastChange = 0.1
	fewEvents   = 100
)

// A comparison puts two sides on one scale, and tells change from noise.
type comparison struct {
	scale   [2]float64
	grain   [2]float64 // the weight of a typical event, scaled
	byTotal bool
}

// change returns how much a weight grew. Nothing changes without a comparison.
func (c *comparison) change(w weights) float64 {
	if c == nil {
		return 0
	}
	return float64(w[now])*c.scale[now] - float64(w[before])*c.scale[before]
}

// prominence is the size of a change times its part of the larger side. New work
// thus ranks above its callers, which grew by as much.
func (c *comparison) prominence(w weights) float64 {
	change := c.change(w)
	if change == 0 {
		return 0
	}
	return change * change / max(float64(w[now])*c.scale[now], float64(w[before])*c.scale[before])
}

// significant takes events to arrive at random, at one rate on both sides, and
// asks whether that could give so large a change.
func (c *comparison) significant(w weights) bool {
	if c == nil || c.grain[now] == 0 && c.grain[before] == 0 {
		return false
	}
	grainNow, grainBefore := cmp.Or(c.grain[now], c.grain[before]), cmp.Or(c.grain[before], c.grain[now])
	a, b := float64(w[now])*c.scale[now], float64(w[before])*c.scale[before]
	pooled := (a*grainBefore + b*grainNow) / (grainNow + grainBefore)
	variance := pooled * (grainNow + grainBefore)
	if c.byTotal {
		variance *= max(0, 1-pooled)
	}
	return math.Abs(a-b) > max(noiseDeviations*math.Sqrt(variance), leastChange*max(a, b))
}

// compare adds the baseline's side to the tree.
func (p *profile) compare(ctx context.Context, main *gathered, rec *store.Recording, k *kind) (err error) {
	spec, with := main.spec, main.spec.Baseline
	spec.Selection, spec.Outside = with.Selection, with.Outside
	if k.timeless && rec == main.rec {
		return errors.New(k.label + " describe the end of the recording alone, so two of its ranges cannot be compared")
	}
	if rec != main.rec {
		spec.Selection = WithCounterparts(with.Selection, main.rec, rec)
	}
	base, err := gather(ctx, rec, p.table, k, spec)
	if err != nil {
		return err
	}
	if err := p.addSide(ctx, before, base); err != nil {
		return err
	}
	p.summary.Notes = append(p.summary.Notes, "baseline: "+base.counted(k))
	c := &comparison{byTotal: with.By == protocol.ByTotal}
	var picked [2][]limits
	for side, g := range []*gathered{now: main, before: base} {
		divisor, err := g.divisor(ctx, with, p.summary.Filtered)
		if err != nil {
			return err
		}
		if divisor > 0 && g.total > 0 {
			c.scale[side], c.grain[side] = 1/divisor, g.squares/float64(g.total)/divisor
		}
		picked[side], err = g.limits(ctx, k)
		if err != nil {
			return err
		}
	}
	if main.count(k) < fewEvents || base.count(k) < fewEvents {
		p.summary.Warnings = append(p.summary.Warnings,
			fmt.Sprintf("With %s here and %s in the baseline, only large changes can show.", main.counted(k), base.counted(k)))
	}
	if !slices.Equal(picked[now], picked[before]) {
		const unknown = "with no known limit"
		p.summary.Warnings = append(p.summary.Warnings, "The two sides were recorded differently, so their amounts may not compare: "+
			cmp.Or(spell(picked[now]), unknown)+" here, and "+cmp.Or(spell(picked[before]), unknown)+" in the baseline.")
	}
	p.comparison, p.summary.Scale, p.summary.BaseScale = c, c.scale[now], c.scale[before]
	p.summary.ScaledUnit, p.summary.ScaledPer = k.unit, "per second"
	switch with.By {
	case protocol.ByTotal:
		p.summary.ScaledUnit, p.summary.ScaledPer = protocol.Fraction, "of total"
	case protocol.ByEvent:
		p.summary.ScaledPer = "per " + with.Event
	case protocol.ByRequest:
		p.summary.ScaledPer = "per request"
	case protocol.BySecond:
	}
	return nil
}

// divisor returns what a side's weights are divided by.
func (g *gathered) divisor(ctx context.Context, with *protocol.Comparison, filtered bool) (float64, error) {
	selection := g.spec.Selection
	switch with.By {
	case protocol.BySecond:
		length := g.rec.Recorded(selection.JVM, selection.Range)
		if g.spec.Outside {
			length = g.rec.Recorded(selection.JVM, protocol.Range{}) - length
		}
		return float64(length) / 1e9, nil
	case protocol.ByEvent:
		count, err := g.countEvents(ctx, with.Event, filtered)
		if err == nil && count == 0 {
			err = errors.New("one side of the comparison has no " + with.Event + " events to divide by: compare by total or per second")
		}
		return float64(count), err
	case protocol.ByRequest:
		requests, err := CountRequests(ctx, g.rec, g.spec, "")
		if err == nil && requests.Count == 0 {
			err = errors.New("the requests of one side cannot be counted, as " + requests.Obstacle + ": compare by total or per second")
		}
		return float64(requests.Count), err
	default:
		return float64(g.total), nil
	}
}

// countEvents counts the events that a side's weight is shared among. The filter
// narrows them only if it narrows the profile: all CPU over some requests is no cost.
func (g *gathered) countEvents(ctx context.Context, eventType string, filtered bool) (count int, err error) {
	if eventType == g.spec.Selection.During.Event && g.during != nil {
		return g.during.Events, nil
	}
	scope := store.Scope{Selection: g.spec.Selection, Types: []string{eventType}}
	scope.Selection.Range, scope.Selection.During = protocol.Range{}, protocol.During{}
	if !filtered {
		scope.Selection.Where = ""
	}
	err = query.Scan(ctx, g.rec, scope, func(b *store.Batch) error {
		for _, row := range b.Rows {
			// A request counts if the time that During keeps lies anywhere within it.
			thread, start, end := b.ThreadAt(row), b.Start[row], b.End(row)
			if g.selects(thread, start, end) || g.during != nil && g.selectedTime(thread, start, end) > 0 {
				count++
			}
		}
		return nil
	})
	return count, err
}
