package tables

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func (c *chart) source() *source {
	if c.needs != nil {
		return &source{events: c.needs}
	}
	return &c.series[0].source
}

func (j *job) fillChart(ctx context.Context, c *chart, panel *protocol.Panel) error {
	panel.Title, panel.Span, panel.Top = c.title, j.span(), c.top
	if c.coarse {
		j.buckets = max(j.buckets/4, 1)
	}
	for i := range c.series {
		if err := j.addSeries(ctx, &c.series[i], panel); err != nil {
			return err
		}
	}
	if j.isWhole() {
		panel.Empty = c.none
	}
	if len(j.types(c.source())) == 0 {
		panel.Empty = j.advice(ctx, c.source().events)
	}
	if c.adjust != nil {
		return c.adjust(ctx, j, panel)
	}
	return nil
}

// addSeries adds nothing for events that the JVM did not record, and a level line for a setting.
func (j *job) addSeries(ctx context.Context, s *series, panel *protocol.Panel) error {
	if len(j.types(&s.source)) == 0 {
		return nil
	}
	groups, err := j.measure(ctx, &s.source, j.buckets, s.value, s.low)
	if err != nil || groups.Total.Events == 0 || groups.Total.Series == nil {
		return err
	}
	line := protocol.PanelSeries{Label: s.label, Shape: s.shape, Tone: s.tone, Stacked: s.stacked, Values: groups.Total.Series[0]}
	for i, value := range line.Values {
		// A counter seems to fall where the machine's clock jumped back.
		if value < 0 {
			line.Values[i] = math.NaN()
		}
	}
	if s.low != nil {
		line.Low = groups.Total.Series[1]
	}
	if s.keep == protocol.Latest {
		line.Values = []float64{groups.Total.Values[0].Float()}
	}
	panel.Series = append(panel.Series, line)
	if len(panel.Series) == 1 {
		panel.Unit = cmp.Or(groups.Columns[0].Unit, protocol.Count)
	}
	return nil
}

func (j *job) fillFigures(ctx context.Context, p *page, panel *protocol.Panel) error {
	panel.Notes = []string{p.note}
	for i := range p.figures {
		f := &p.figures[i]
		if len(j.types(&f.source)) == 0 {
			continue
		}
		shown, err := j.figure(ctx, f)
		if err != nil {
			return err
		}
		// A figure that a range has no reading for keeps its place, so that the page stays still.
		isCounter := f.value != nil && f.value.Op == protocol.OpDifference
		if shown.Value.Kind == protocol.Missing && isCounter {
			shown.Note = "takes two readings"
		} else if shown.Value.Kind == protocol.Missing && j.isWhole() {
			continue
		}
		reason, err := j.whyAtLeast(ctx, f)
		if err != nil {
			return err
		}
		if reason != "" && shown.Value.Float() == 0 {
			shown.Note = "none recorded"
		}
		shown.AtLeast = reason != "" && shown.Value.Float() > 0
		if shown.AtLeast && !slices.Contains(panel.Notes, reason) {
			panel.Notes = append(panel.Notes, reason)
		}
		panel.Figures = append(panel.Figures, shown)
	}
	return nil
}

// whyAtLeast is empty unless a figure is a lower bound.
func (j *job) whyAtLeast(ctx context.Context, f *figure) (string, error) {
	switch {
	case f.value == nil:
		return "", nil
	case f.value.Op == protocol.OpDifference && !f.value.PerSecond:
		return "counters run from their first reading to their last", nil
	}
	limits, err := j.limits(ctx, &f.source)
	if !f.value.Op.IsTotal() || limits == nil {
		return "", err
	}
	return cmp.Or(f.noun, strings.TrimPrefix(j.types(&f.source)[0], "jdk.")) + " events " + wordLimits(limits), err
}

func (j *job) figure(ctx context.Context, f *figure) (protocol.KeyFigure, error) {
	shown := protocol.KeyFigure{Label: f.label, Note: f.note}
	if f.compute != nil {
		err := f.compute(ctx, j, &shown)
		return shown, err
	}
	groups, err := j.measure(ctx, &f.source, 0, f.value, f.detail)
	if err != nil {
		return shown, err
	}
	values := groups.Total.Values
	shown.Value, shown.Unit = values[0], cmp.Or(groups.Columns[0].Unit, protocol.Count)
	if groups.Total.Events == 0 && f.value.Op == protocol.OpSum {
		shown.Value = protocol.IntValue(0)
	}
	if f.detail != nil {
		shown.Note = ""
		if values[1].Kind != protocol.Missing {
			shown.Note = strings.Replace(f.note, "#", units.Format(values[1], cmp.Or(groups.Columns[1].Unit, protocol.Count)), 1)
		}
	}
	return shown, nil
}

func noReadings(buckets int) []float64 { return slices.Repeat([]float64{math.NaN()}, buckets) }
