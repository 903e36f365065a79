package sourceview

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A weighing is what the view keeps of the profile that a link came from. The selection stays the app's.
type weighing struct {
	Kind, Weight string
	Idle         bool
	WithRest     bool           // the selected range is compared with the rest,
	Swapped      bool           // or the rest with it,
	WithRange    protocol.Range // or it is compared with this one
}

func weighingOf(spec protocol.ProfileSpec) weighing {
	w := weighing{Kind: spec.Kind, Weight: spec.Weight, Idle: spec.Idle}
	other := spec.Baseline
	switch {
	case other == nil || other.Selection.Slot == protocol.Baseline:
	case other.Outside || spec.Outside:
		w.WithRest, w.Swapped = true, spec.Outside
	default:
		w.WithRange = other.Selection.Range
	}
	return w
}

func (w *weighing) spec(a *app.App, kind protocol.ProfileKind) protocol.ProfileSpec {
	spec := protocol.ProfileSpec{Selection: a.Selection, Kind: kind.ID, Idle: w.Idle}
	if kind.ID == w.Kind {
		spec.Weight = w.Weight
	}
	switch {
	case w.otherRange(a, kind) == "" && a.Baseline != nil:
		spec.Baseline = &protocol.Comparison{Selection: a.Selection.InBaseline()}
	case w.otherRange(a, kind) == "":
	case w.WithRest:
		spec.Outside, spec.Baseline = w.Swapped, &protocol.Comparison{Selection: a.Selection, Outside: !w.Swapped}
	default:
		spec.Baseline = &protocol.Comparison{Selection: a.Selection}
		spec.Baseline.Selection.Range = w.WithRange
	}
	return spec
}

// otherRange names the part of this recording that is compared with, if any.
func (w *weighing) otherRange(a *app.App, kind protocol.ProfileKind) string {
	switch {
	case kind.Timeless || w.WithRest && a.Selection.Range.IsAll():
		return ""
	case w.WithRest && w.Swapped:
		return "the selected range, as the baseline"
	case w.WithRest:
		return "the rest"
	case !w.WithRange.IsAll():
		return a.Clock.Range(w.WithRange)
	default:
		return ""
	}
}

func (w *weighing) chip(a *app.App, kind protocol.ProfileKind) *ui.Node {
	name := w.otherRange(a, kind)
	return ui.If(name != "", widget.Chip("Compared with", name, func() { w.WithRest, w.WithRange = false, protocol.Range{} }))
}
