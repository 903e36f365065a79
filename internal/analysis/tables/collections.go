package tables

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func listCollections(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	all, err := javaheap.Collections(ctx, j.rec, j.selection)
	if j.maxRows > 0 && len(all) > j.maxRows {
		panel.Notes = []string{"those with the longest pauses, of " + units.Count(int64(len(all)))}
		slices.SortFunc(all, func(a, b javaheap.Collection) int { return cmp.Compare(b.LongestPause, a.LongestPause) })
		all = all[:j.maxRows]
		slices.SortFunc(all, func(a, b javaheap.Collection) int { return cmp.Compare(a.Start, b.Start) })
	}
	panel.Columns = []protocol.PanelColumn{
		heading("Start", protocol.Instant), heading("GC ID", protocol.Plain), heading("Collector", protocol.Plain), heading("Cause", protocol.Plain),
		heading("Heap before", protocol.Bytes), heading("Heap after", protocol.Bytes), heading("Elapsed", protocol.Duration),
		heading("Paused", protocol.Duration), heading("Longest pause", protocol.Duration),
	}
	panel.Columns[len(panel.Columns)-1].Bar = true
	for i := range all {
		c := &all[i]
		id := protocol.IntValue(c.ID)
		link := protocol.RowLink{
			Types: collections.events, Where: protocol.Equals(protocol.Column{Name: "gcId"}, id), Span: protocol.Range{From: c.Start, To: c.End + 1},
		}
		addRow(panel, link, protocol.IntValue(c.Start), id, protocol.TextValue(c.Name), protocol.TextValue(c.Cause), c.Before, c.After,
			protocol.IntValue(c.End-c.Start), protocol.IntValue(c.Paused), protocol.IntValue(c.LongestPause))
	}
	return err
}
