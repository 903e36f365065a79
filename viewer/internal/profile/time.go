package profile

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const timeKind = "time"

// basisText says how much of a Time profile is measured, estimated and unknown.
func basisText(summary *protocol.ProfileSummary) string {
	t := summary.Time
	if t == nil {
		return ""
	}
	text := units.Share(t.Measured, summary.Gathered) + " is measured and " + units.Share(t.Estimated, summary.Gathered) + " estimated."
	switch {
	case t.Unknown < 0:
		text += " How much more left no trace cannot be told for this selection."
	case t.Unknown > 0:
		text += " Another " + units.Duration(t.Unknown) + " is unknown: idle or working, it left no trace."
	}
	return text
}

func basisLine(summary *protocol.ProfileSummary, withIdle bool) *ui.Node {
	amount, idle := units.Duration(summary.Gathered)+" of working threads.", ""
	switch t := summary.Time; {
	case withIdle:
		amount = units.Duration(summary.Gathered) + " of all threads."
	case t.Idle > 0:
		idle = " " + units.Duration(t.Idle) + " of idle time is left out."
	}
	if summary.Time.LowerBound {
		amount = "At least " + amount
	}
	return ui.El("p", "profile-measures", ui.Tag("strong", "", amount), ui.Text(" "+basisText(summary)+idle)).
		Tip("Waits over their thresholds are events, and exact. The rest is estimated from samples and thread dumps.")
}

// mostlyWaiting points to the Time profile where the CPU profile, which the view opens on, explains little.
func (v *view) mostlyWaiting(summary *protocol.ProfileSummary) *ui.Node {
	if v.Kind != "" || summary.Kind != "cpu" || v.app.Partial {
		return nil
	}
	time := v.working.Ask(v.app, protocol.WorkingTime{Selection: protocol.Selection{JVM: v.app.Selection.JVM}})
	if time == nil || !hardlyRuns(time) {
		return nil
	}
	return ui.Div("profile-notice", widget.Prose("", "In this recording, working threads spent most of their time waiting, which CPU samples do not show."),
		ui.Button("button", "Show the Time profile", func() { v.setKind(timeKind) })).Role("note")
}

func hardlyRuns(time *protocol.TimeBreakdown) bool {
	var waiting protocol.Nanos
	for i := range time.Parts {
		if time.Parts[i].Dependency {
			waiting += time.Parts[i].Time
		}
	}
	return time.WaitsMore && waiting > time.Time-time.Time/10
}
