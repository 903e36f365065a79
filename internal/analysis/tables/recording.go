package tables

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/events"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

var everyEvent = source{all: true, threaded: true}

// recorderTables are about the recording itself.
var recorderTables = []*table{
	&recorderSettings,
	{
		id: "active-recordings", title: "Recordings", tab: "Recordings",
		source: source{events: jdk("ActiveRecording"), keep: protocol.Latest}, sort: "ID", rising: true,
		columns: columns(
			"ID: id; Name: last(name); Destination: last(destination); Started: last(recordingStart)",
			"Maximum age: last(maxAge) if maxAge > 0; Maximum size: last(maxSize) if maxSize > 0",
		),
		note: "A dash is no limit",
	},
	{id: "events-by-count", title: "Event types by count", tab: "Types by count", source: everyEvent, fill: countTypes},
	{id: "events-by-name", title: "Event types by name", tab: "Types by name", source: everyEvent, fill: countTypes, rising: true},
	{id: "recording", title: "Recorded events", tab: "In all", source: everyEvent, fill: describeRecording},
}

func countTypes(ctx context.Context, j *job, t *table, panel *protocol.Panel) error {
	counts, err := events.Count(ctx, j.open, protocol.CountEvents{Selection: j.selection})
	if err != nil {
		return err
	}
	types := j.rec.Info.Types
	var order []int
	for i := range types {
		if counts.Counts[i] > 0 && (i == 0 || types[i].Name != types[i-1].Name) {
			order = append(order, i)
		}
	}
	title := func(i int) string { return cmp.Or(types[i].Label, types[i].Name) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(title(a), title(b)) })
	if !t.rising {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(counts.Counts[b], counts.Counts[a]) })
	}
	panel.Columns = append(textColumns("Event type", "Name"), heading("Count", protocol.Count))
	panel.Columns[1].Code, panel.Columns[2].Bar = true, true
	for _, i := range order {
		row := append(texts(title(i), types[i].Name), protocol.IntValue(counts.Counts[i]))
		addRow(panel, protocol.RowLink{Types: []string{types[i].Name}}, row...)
	}
	j.threaded, j.filtered = true, slices.Contains(counts.Filtered, true)
	return nil
}

var shutdownReason = newReading("Why the JVM ended", source{events: jdk("Shutdown")}, "last(reason)")

func describeRecording(ctx context.Context, j *job, t *table, panel *protocol.Panel) error {
	starts := []protocol.Measure{{Op: protocol.OpMin, Path: "startTime"}, {Op: protocol.OpMax, Path: "startTime"}}
	groups, err := j.run(ctx, &t.source, protocol.Aggregate{Measures: starts}, true)
	panel.Columns = []protocol.PanelColumn{
		heading("Events", protocol.Count), heading("First", protocol.Instant), heading("Last", protocol.Instant),
		heading("First to last", protocol.Duration), heading("Shutdown reason", protocol.Plain),
	}
	if err != nil || groups.Total.Events == 0 {
		return err
	}
	first, last := groups.Total.Values[0], groups.Total.Values[1]
	reason, err := j.read(ctx, shutdownReason)
	addRow(panel, protocol.RowLink{}, protocol.IntValue(groups.Total.Events), first, last, protocol.IntValue(last.Int()-first.Int()), reason[0])
	return err
}
