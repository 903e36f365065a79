package profile

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/flame"
)

// offerExports offers the profile as it is on screen.
func (v *view) offerExports(summary *protocol.ProfileSummary) {
	export := protocol.Export{Spec: new(protocol.ProfileSpec)}
	*export.Spec = v.spec()
	shown := protocol.MethodRow{Total: summary.Total, BaseTotal: summary.BaseTotal}
	switch {
	case v.shown.showsGraph() && v.graph.Shown():
		v.offerPicture(&v.graph, "Flame graph", summary.Kind, summary)
		tree := v.graph.Query.Answer()
		zoomed := flame.Frame{Tree: tree, Node: int(tree.Zoomed)}
		export.Zoom, export.Inverted, shown = zoomed.Path(), v.Inverted, zoomed.Row()
	case v.shown == callsTab && v.Centre.Key != "" && v.calls.callers.Shown() && v.calls.callees.Shown():
		v.offerPicture(&v.calls.callers, "Callers", summary.Kind+"-callers", summary)
		v.offerPicture(&v.calls.callees, "Callees", summary.Kind+"-callees", summary)
		export.Spec.Transforms = append(export.Spec.Transforms, protocol.Transform{Op: protocol.Through, Target: v.Centre.Key})
		shown = flame.Frame{Tree: v.calls.callers.Query.Answer()}.Row()
	}
	offer := func(possible bool, export protocol.Export, label, format, ending, extension string) {
		if possible {
			export.Format = format
			v.app.OfferExport(label, extension, func() { v.app.Export(export, "-"+summary.Kind+ending+extension) })
		}
	}
	offer(shown.Total > 0, export, "Collapsed stacks", "collapsed", "", ".collapsed")
	offer(shown.Total > 0, export, "Profile for pprof", "pprof", "", ".pb")
	offer(export.Spec.Baseline != nil, export, "Changes by method", "diff", "", ".json")
	export.OtherSide = true
	offer(shown.BaseTotal > 0, export, "The baseline’s collapsed stacks", "collapsed", "-baseline", ".collapsed")
	offer(shown.BaseTotal > 0, export, "The baseline’s profile for pprof", "pprof", "-baseline", ".pb")
}

func (v *view) offerPicture(graph *flame.Graph, label, ending string, summary *protocol.ProfileSummary) {
	a := v.app
	for _, format := range [...]string{"SVG", "PNG"} {
		extension := "." + strings.ToLower(format)
		a.OfferExport(label+" as "+format, extension, func() {
			graph.SavePicture(a, "-"+ending+extension, v.kind().Label+" · "+a.Recording.Name, v.caption(summary))
		})
	}
}

// caption tells whoever is sent a picture what is in it.
func (v *view) caption(summary *protocol.ProfileSummary) string {
	a := v.app
	var parts []string
	add := func(applies bool, text string) {
		if applies {
			parts = append(parts, text)
		}
	}
	add(!a.Selection.Range.IsAll() && !summary.Timeless, a.Clock.Range(a.Span()))
	add(a.Selection.HasThreads(), "threads: "+a.SelectedThreads())
	add(a.Selection.Where != "" && summary.Filtered, "where "+a.Selection.Where)
	add(a.Selection.During.IsSet() && !summary.Timeless, "during "+a.Selection.During.String())
	add(v.otherSide() != nil, "compared with "+v.otherSideName()+", "+summary.ScaledPer)
	add(v.MyCode, "my code")
	add(v.Idle && summary.Time != nil, "with idle time")
	add(v.Inverted && v.shown != callsTab, "inverted")
	for _, step := range v.Steps {
		add(true, strings.ToLower(stepNames[step.Transform.Op])+": "+step.label())
	}
	add(v.Pattern.Text != "", "search: "+v.Pattern.Text)
	add(summary.Time != nil, basisText(summary))
	return strings.Join(append(parts, summary.Notes...), " · ")
}
