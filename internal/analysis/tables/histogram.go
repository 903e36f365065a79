package tables

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// latencies fills a histogram of how long a source's events took.
func latencies(ctx context.Context, j *job, t *table, panel *protocol.Panel) error {
	groups, err := j.run(ctx, &t.source, protocol.Aggregate{Histogram: "duration"}, true)
	panel.Columns = []protocol.PanelColumn{
		heading("Duration", protocol.Plain), heading("Calls", protocol.Count),
		heading("From", protocol.Duration), heading("Under", protocol.Duration),
	}
	// The quickest calls share a bar, if there would be too many to label.
	const mostBars = 10
	bins, duration := groups.Bins, protocol.Column{Name: "duration", Unit: protocol.Duration}
	for ; len(bins) > mostBars; bins = bins[1:] {
		bins[1].From, bins[1].Count = bins[0].From, bins[1].Count+bins[0].Count
		bins[1].Where = protocol.Compare(duration, "<", protocol.IntValue(bins[1].To))
	}
	for _, bin := range bins {
		if groups.Filtered {
			bin.Where = protocol.And(j.selection.Where, bin.Where)
		}
		addRow(panel, protocol.RowLink{Types: groups.Total.Types, Where: bin.Where}, protocol.TextValue("< "+roundDuration(bin.To)),
			protocol.IntValue(bin.Count), protocol.IntValue(bin.From), protocol.IntValue(bin.To))
	}
	return err
}
