package requests

import (
	"slices"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const chartHeight = 104

// charts show the working threads over time, in both ways of dividing them.
type charts struct{ byEntry, byPart widget.Chart }

func (c *charts) render(a *app.App, b *protocol.TimeBreakdown) *ui.Node {
	var entries, parts []widget.Series
	for i := range b.Entries {
		if entry := &b.Entries[i]; isCharted(b, entry.Spent, entry.Threads) {
			entries = append(entries, widget.Series{Label: shortName(entry), Color: entryColor(b, i), Values: entry.Threads})
		}
	}
	for i := range b.Parts {
		if part := &b.Parts[i]; isCharted(b, part.Spent, part.Threads) {
			parts = append(parts, widget.Series{Label: part.Name, Color: timebar.Color(&part.TimePart), Values: part.Threads})
		}
	}
	// The tables below have the same colours, and serve as the legends.
	plot := func(title string, series []widget.Series) widget.Plot {
		return widget.Plot{
			Title: title, Unit: protocol.Count, Span: b.Span, JVM: a.Selection.JVM, Height: chartHeight, NoLegend: true,
			Series: timebar.Stacked(series, b.Threads), Top: slices.Max(b.Threads),
		}
	}
	return ui.Div("requests-charts",
		c.byEntry.Render(a, plot("Working threads, by entry point", entries)),
		c.byPart.Render(a, plot("Working threads, by where the time went", parts)))
}

func isCharted(b *protocol.TimeBreakdown, spent protocol.Spent, threads []float64) bool {
	return threads != nil && spent.Time >= b.Time/500
}

func entryColor(b *protocol.TimeBreakdown, index int) paint.Color {
	if entry := &b.Entries[index]; !isCharted(b, entry.Spent, entry.Threads) {
		return timebar.Rest
	}
	return paint.Color("var(--entry-" + strconv.Itoa(index) + ")")
}

// shortName leaves out the package.
func shortName(entry *protocol.EntryPoint) string {
	forms := javaname.Shorter(entry.Name)
	if !entry.Own || len(forms) < 2 {
		return entry.Name
	}
	return forms[len(forms)-2]
}
