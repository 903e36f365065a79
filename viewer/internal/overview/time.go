package overview

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/rerecord"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/flame"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// quickBytes is the size up to which a recording opens on its thread time. A larger one
// shows its CPU samples first, which are indexed while it loads, and thread time when that is ready.
const quickBytes = 4 << 20

func (v *view) isQuick() bool { return !v.app.Partial && v.app.Recording.Bytes <= quickBytes }

func (v *view) askTime() *protocol.TimeBreakdown {
	v.time.Priority = app.Background
	if v.isQuick() && v.time.Answer() == nil {
		v.time.Priority = app.FirstPicture
	}
	return v.time.Ask(v.app, protocol.WorkingTime{Selection: v.app.Selection})
}

// workingTime is the bar of where the time of working threads went.
func (v *view) workingTime(time *protocol.TimeBreakdown) *ui.Node {
	a := v.app
	var content *ui.Node
	switch {
	case time == nil:
	case time.Time == 0:
		content = ui.Div("time-summary", widget.Prose("muted", timebar.Sentence(time)+" "+time.Caution))
	default:
		content = timebar.Summary(time, func(part string) { a.Go(app.ShowView{ID: "requests", Section: part}) }).Add(timebar.Caution(time))
	}
	return ui.El("section", "overview-time", v.time.Show(content)).Label("Where the time went")
}

// profile shows the Time profile if waiting outweighs running. Otherwise it shows CPU
// samples or, in a recording without any, the first kind that it has.
func (v *view) profile(time *protocol.TimeBreakdown) *ui.Node {
	a := v.app
	if time == nil && v.time.Err == nil && v.isQuick() {
		return ui.El("section", "overview-profile", v.time.Show(nil))
	}
	spec := protocol.ProfileSpec{Selection: a.Selection}
	if time != nil {
		spec.MyCode = slices.ContainsFunc(time.Entries, func(e protocol.EntryPoint) bool { return e.Own })
	}
	if time != nil && time.WaitsMore {
		spec.Kind = "time"
	}
	kind := v.kindOnShow()
	title := cmp.Or(kind.Label, "Stacks") + " profile"
	heading := widget.Heading(title, a.Link("Open in Profile", app.ShowProfile{Kind: kind.ID, MyCode: spec.MyCode}))
	return ui.El("section", "overview-profile", heading, v.graph.Render(a, flame.Options{Label: title, Spec: spec, Empty: v.noSamples()}))
}

func (v *view) kindOnShow() protocol.ProfileKind {
	a, tree := v.app, v.graph.Query.Answer()
	if tree != nil {
		a.Footer(tree.Summary.Notes...)
	}
	switch {
	case tree == nil || tree.Summary.Kind == "cpu":
		return protocol.ProfileKind{ID: "cpu", Label: "CPU"}
	case tree.Summary.Kind == "time":
		return protocol.ProfileKind{ID: "time", Label: "Time"}
	}
	if list := v.kinds.Ask(a, protocol.ProfileKinds{JVM: a.Selection.JVM}); list != nil {
		for _, kind := range list.Kinds {
			if kind.ID == tree.Summary.Kind {
				return kind
			}
		}
	}
	return protocol.ProfileKind{ID: tree.Summary.Kind}
}

func (v *view) noSamples() *ui.Node {
	a := v.app
	if s := a.Selection; !s.Range.IsAll() || s.HasThreads() || s.Where != "" || s.During.IsSet() {
		return widget.Empty("No samples in this selection", "Widen the selection.")
	}
	var jvm protocol.JVM
	if len(a.Recording.JVMs) > 0 {
		jvm = a.Recording.JVMs[a.MainJVM()-1]
	}
	return widget.Empty("No samples were recorded", rerecord.Advice(jvm, protocol.Need{Event: "jdk.ExecutionSample"}))
}
