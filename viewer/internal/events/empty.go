package events

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/rerecord"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

func (v *view) notRecorded(t *protocol.EventType, schema *protocol.EventSchema) *ui.Node {
	const title = "No events of this type"
	switch {
	case schema.Disabled:
		jvm := v.app.Recording.JVMs[v.app.MainJVM()-1]
		return widget.Empty(title, "It was switched off. "+rerecord.Advice(jvm, protocol.Need{Event: fileName(t.Name)}))
	case len(schema.Limits) > 0:
		return widget.Empty(title, "None happened, or the recorder left them out: "+strings.Join(schema.Limits, "; ")+".")
	default:
		return widget.Empty(title, "None happened, or the type was not switched on.")
	}
}

// noneSelected stands in for an empty table, and leads to the types that do match the filter.
func (v *view) noneSelected(t *protocol.EventType, schema *protocol.EventSchema) *ui.Node {
	const mostOffered = 6
	if !schema.Filtered {
		return widget.Empty("Nothing in this selection", "The whole recording has "+units.Plural(t.Count, "event")+" of this type.")
	}
	types, counts := v.app.Recording.Types, v.types.counts.Answer()
	var matching []int
	if counts != nil && !v.types.isStale(v.app) && len(counts.Counts) == len(types) {
		for i := range types {
			if counts.Filtered[i] && counts.Counts[i] > 0 && types[i].Name != t.Name {
				matching = append(matching, i)
			}
		}
	}
	slices.SortFunc(matching, func(i, j int) int { return cmp.Or(cmp.Compare(counts.Counts[j], counts.Counts[i]), i-j) })
	advice, links := "", []*ui.Node{}
	for _, i := range matching[:min(len(matching), mostOffered)] {
		advice = "Events of other types do:"
		links = append(links, ui.Button("link", title(&types[i])+" ("+units.Count(counts.Counts[i])+")", func() { v.choose(types[i].Name) }))
	}
	return widget.Empty("No event of this type matches the filter", advice, links...)
}

// countNote says how many of a type's events the selection holds.
func countNote(count int64, t *protocol.EventType) string {
	if count == t.Count {
		return units.Plural(count, "event")
	}
	return units.Count(count) + " of " + units.Plural(t.Count, "event")
}
