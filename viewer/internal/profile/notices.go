package profile

import (
	"sort"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// notices stand under the picture, so that it stays in place as they come and go.
func (v *view) notices(summary *protocol.ProfileSummary) *ui.Node {
	if summary == nil {
		return nil
	}
	notices := ui.Div("profile-notices", v.truncation(summary), v.mostlyWaiting(summary))
	if len(summary.Warnings) > 0 {
		notices.Add(ui.Div("profile-notice", widget.Prose("", strings.Join(summary.Warnings, " "))).Role("note"))
	}
	return notices
}

func (v *view) truncation(summary *protocol.ProfileSummary) *ui.Node {
	const worthANotice = 0.05 // less is left to the footer
	share := float64(summary.Truncated) / float64(max(summary.Gathered, 1))
	if share < worthANotice || v.hideTruncation {
		return nil
	}
	text := units.Percent(share) + " of this profile is in stacks that lost their outer frames, gathered under `[truncated]`. " +
		"Self weights are right, but totals of outer methods are too low. To keep more, raise `-XX:FlightRecorderOptions:stackdepth`, up to 2048."
	offer := share > 0.5 && !v.Inverted
	restore := ui.Button("button", "Put them back", func() { v.Restore = true }).
		Tip("Puts each under its callers, if the other stacks of its thread pool leave only one way there")
	return ui.Div("profile-notice", widget.Prose("", text), ui.If(!v.Restore, restore),
		ui.If(offer, ui.Button("button", "Show the inverted graph", func() {
			v.Tab = graphTab
			v.invert()
		}).Tip("It starts from the innermost calls, which truncation does not harm")),
		widget.IconButton(widget.CloseIcon, "Dismiss", func() { v.hideTruncation = true })).Role("note")
}

// empty says why there are no stacks, and offers the ways to get some.
func (v *view) empty() *ui.Node {
	a, kind := v.app, v.kind()
	if v.allKinds() == nil {
		return ui.Div("placeholder")
	}
	var ways []*ui.Node
	offer := func(possible bool, label string, run func()) {
		if possible {
			ways = append(ways, ui.Button("button", label, run))
		}
	}
	if kind.Events == 0 {
		for _, other := range alternatives(v.allKinds()) {
			offer(len(ways) < 4, "Show "+other.Label, func() { v.setKind(other.ID) })
		}
		return widget.Empty(kind.Label+": nothing was recorded", kind.Enable, ways...)
	}
	offer(kind.ID == timeKind && !v.Idle, "Show idle time", func() { v.Idle = true })
	offer(len(v.Steps) > 0, "Undo all steps", func() { v.Steps = nil })
	offer(a.Selection.During.IsSet(), "Not only during "+a.Selection.During.String(), func() { a.SetDuring(protocol.During{}) })
	offer(a.Selection.Where != "", "Clear the filter", func() { a.SetFilter("") })
	offer(a.Selection.HasThreads(), "Select all threads", func() { a.SelectThreads("", nil, nil) })
	offer(!a.Selection.Range.IsAll(), "Select all the time", func() { a.SelectRange(protocol.Range{}) })
	advice := "The recording has " + units.Plural(kind.Events, "event") + " of this kind, but none of them counts here."
	return widget.Empty(kind.Label+": nothing in this selection", advice, ways...)
}

// alternatives returns the built-in kinds that have events, and then the application's own, most frequent first.
func alternatives(kinds []protocol.ProfileKind) []protocol.ProfileKind {
	var builtIn, own []protocol.ProfileKind
	for _, kind := range kinds {
		switch {
		case kind.Events == 0:
		case kind.BuiltIn:
			builtIn = append(builtIn, kind)
		case kind.Custom:
			own = append(own, kind)
		}
	}
	sort.SliceStable(own, func(i, j int) bool { return own[i].Events > own[j].Events })
	return append(builtIn, own...)
}
