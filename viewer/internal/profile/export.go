package profile

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/flame"
)

// offerExports offers the profile as it is on screen.
func (v *view) offerExports(summary *protocol.ProfileSummary) {
	a := v.app
	if v.Tab.showsGraph() && v.graph.Shown() {
		for _, format := range [...]string{"SVG", "PNG"} {
			ending := "-" + summary.Kind + "." + strings.ToLower(format)
			a.OfferExport("Flame graph as "+format, "."+strings.ToLower(format), func() {
				v.graph.SavePicture(a, ending, v.kind().Label+" · "+a.Recording.Name, v.caption(summary))
			})
		}
	}
	offer := func(label, format, extension string) {
		a.OfferExport(label, extension, func() {
			spec := v.spec()
			export := protocol.Export{Format: format, Spec: &spec, Inverted: v.Inverted}
			if tree := v.graph.Query.Answer(); v.Tab.showsGraph() && v.graph.Shown() {
				export.Zoom = flame.Frame{Tree: tree, Node: int(tree.Zoomed)}.Path()
			}
			a.Export(export, "-"+summary.Kind+extension)
		})
	}
	offer("Collapsed stacks", "collapsed", ".collapsed")
	offer("Profile for pprof", "pprof", ".pb")
	if v.otherSide() != nil {
		offer("Changes by method", "diff", ".json")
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
	add(!a.Selection.Range.IsAll(), a.Clock.Range(a.Span()))
	add(a.Selection.HasThreads(), "threads: "+a.SelectedThreads())
	add(a.Selection.Where != "" && summary.Filtered, "where "+a.Selection.Where)
	add(v.During.Event != "", "during "+describeDuring(v.During))
	add(v.otherSide() != nil, "compared with "+v.otherSideName()+", "+summary.ScaledPer)
	add(v.Inverted, "inverted")
	for _, step := range v.Steps {
		add(true, strings.ToLower(stepNames[step.Transform.Op])+": "+step.label())
	}
	add(v.Pattern.Text != "", "search: "+v.Pattern.Text)
	return strings.Join(append(parts, summary.Notes...), " · ")
}
