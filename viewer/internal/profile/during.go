package profile

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

var slowest = []float64{0, 0.1, 0.01}

// A duringDialog edits a draft, and shows what the draft would keep.
type duringDialog struct {
	*view
	types   []widget.Option
	draft   protocol.During
	preview app.Query[protocol.FlameTree]
}

func (v *view) openDuring() {
	d := &duringDialog{view: v, draft: v.app.Selection.During}
	d.types = v.eventOptions("", func(t protocol.EventType) bool { return t.HasDuration && t.HasThread })
	if d.draft.Event == "" && len(d.types) > 0 {
		d.draft.Event = d.types[0].Value
	}
	v.app.OpenDialog("Select only the time during an event", "during", d.render)
}

func (d *duringDialog) render() *ui.Node {
	a := d.app
	if len(d.types) == 0 {
		return widget.Empty("No event here lasts for some time on a thread",
			"Have the application commit a `jdk.jfr.Event` around each request, and record again.")
	}
	spec := d.spec()
	spec.Selection.During, spec.Baseline, spec.Transforms = d.draft, nil, nil
	kept := d.preview.Ask(a, protocol.Flame{Spec: spec, MinShare: 2})
	refused, outcome := d.preview.Err != nil && !d.preview.Busy(), " "
	if refused {
		outcome = d.preview.Err.Error()
	} else if kept != nil {
		outcome = d.kind().Label + ": " + flamegraph.Figures{ProfileSummary: &kept.Summary}.Amount(kept.Summary.Total) + " in that time."
	}
	apply := func() {
		a.SetDuring(d.draft)
		a.CloseDialog()
	}
	where := widget.Field("Filter", &d.draft.Where).Attr("placeholder", `Optional: endpoint = "/checkout"`).Flag("aria-invalid", refused).
		On(ui.KeyDown, func(e *ui.Event) {
			if e.Key == "Enter" && !refused {
				e.Consume()
				apply()
			}
		})
	return ui.Div("during-form",
		ui.Tag("p", "muted", "Keeps what a thread did while it was inside one of these events."),
		ui.Span("", "Event"), widget.Select("Event type", d.draft.Event, func(name string) { d.draft.Event = name }, d.types...),
		ui.Span("", "Where"), where,
		ui.Span("", "Which"), widget.Segmented("Which events", slices.Index(slowest, d.draft.Slowest),
			func(chosen int) { d.draft.Slowest = slowest[chosen] }, "All", "Slowest 10%", "Slowest 1%"),
		ui.Tag("p", "during-outcome", outcome).Role("status").ClassIf(!refused, "muted"),
		ui.Div("dialog-actions", ui.Button("button", "Cancel", a.CloseDialog), ui.Button("button primary", "Apply", apply).Flag("disabled", refused)))
}
