package tables

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const usualRows = 10

// Layout lists a page's panels. It does not follow the range, so a page keeps its shape during a drag.
func Layout(ctx context.Context, open store.Slots, q protocol.PageLayout) (layout protocol.PageBlocks, err error) {
	j, err := newJob(open, protocol.Selection{JVM: q.JVM})
	if err != nil {
		return layout, err
	}
	at := slices.IndexFunc(pages, func(p *page) bool { return p.id == q.View })
	if at < 0 {
		return layout, fmt.Errorf("there is no page %q", q.View)
	}
	p := pages[at]
	if slices.ContainsFunc(p.figures, func(f figure) bool { return len(j.types(&f.source)) > 0 }) {
		layout.Blocks = append(layout.Blocks, protocol.PageBlock{Kind: protocol.FiguresPanel, IDs: []string{p.id + "-figures"}})
	}
	for _, c := range p.charts {
		switch reason := j.whyNoEvents(ctx, c.source()); {
		case reason != "":
			addAbsent(&layout, c.title, reason)
		case c.none != "" && !slices.ContainsFunc(c.series, func(s series) bool { return j.hasEvents(ctx, &s.source) }):
			addAbsent(&layout, c.title, c.none)
		default:
			layout.Blocks = append(layout.Blocks, protocol.PageBlock{Kind: protocol.ChartPanel, Title: c.title, IDs: []string{c.id}})
		}
	}
	for i := range p.blocks {
		if err := j.addBlock(ctx, &p.blocks[i], &layout); err != nil {
			return layout, err
		}
	}
	return layout, ctx.Err()
}

// whyNoEvents is empty if a source has events, or needs none.
func (j *job) whyNoEvents(ctx context.Context, s *source) string {
	const fewSamples = 10_000 // of more, some are surely not a thread's first
	switch types := j.types(s); {
	case s.events != nil && len(types) == 0:
		return j.advice(ctx, s.events)
	case s.profile == "alloc" && j.rec.Count(j.selection.JVM, types...) < fewSamples && !j.hasEvents(ctx, s):
		return "Each thread has only its first sample, which can hold bytes from before the recording."
	default:
		return ""
	}
}

// hasEvents leaves an error for the panel itself to show.
func (j *job) hasEvents(ctx context.Context, s *source) bool {
	groups, err := j.measure(ctx, s, 0)
	return err != nil || groups.Total.Events > 0
}

func (j *job) addBlock(ctx context.Context, b *block, layout *protocol.PageBlocks) error {
	shown := protocol.PageBlock{Title: b.title, Rows: cmp.Or(b.rows, usualRows)}
	var absent [][2]string
	var only *table
	for _, t := range b.tables {
		reason, err := j.whyAbsent(ctx, t)
		if err != nil {
			return err
		}
		if reason != "" {
			absent = append(absent, [2]string{t.title, reason})
			continue
		}
		shown.IDs, shown.Tabs, only = append(shown.IDs, t.id), append(shown.Tabs, t.tab), t
	}
	if len(shown.IDs) == 1 {
		shown.Title = only.title
		if only.histogram {
			shown.Kind = protocol.HistogramPanel
		}
	}
	if only != nil {
		layout.Blocks = append(layout.Blocks, shown)
	} else if b.title != "" && !slices.ContainsFunc(absent, func(a [2]string) bool { return a[1] != absent[0][1] }) {
		absent = [][2]string{{b.title, absent[0][1]}}
	} else if b.tables[0].histogram {
		absent = nil // its tables say why
	}
	for _, a := range absent {
		addAbsent(layout, a[0], a[1])
	}
	return nil
}

func (j *job) whyAbsent(ctx context.Context, t *table) (string, error) {
	if reason := j.whyNoEvents(ctx, &t.source); reason != "" || t.none == "" {
		return reason, nil
	}
	if t.fill == nil {
		if j.hasEvents(ctx, &t.source) {
			return "", nil
		}
		return t.none, nil
	}
	var panel protocol.Panel
	if err := j.fillRows(ctx, t, &panel); err != nil || len(panel.Rows) > 0 {
		return "", err
	}
	return t.none, nil
}

func addAbsent(layout *protocol.PageBlocks, title, advice string) {
	at := slices.IndexFunc(layout.Absent, func(a protocol.AbsentPanels) bool { return a.Advice == advice })
	if at < 0 {
		at, layout.Absent = len(layout.Absent), append(layout.Absent, protocol.AbsentPanels{Advice: advice})
	}
	if titles := &layout.Absent[at].Titles; !slices.Contains(*titles, title) {
		*titles = append(*titles, title)
	}
}
