// Package regressions is the ranked list of what changed against a baseline, which the
// view What changed and the Profile view both show.
package regressions

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/findingtext"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A List holds the answer, and which of its lines are open. Its zero value is ready.
type List struct {
	query  app.Query[protocol.RegressionList]
	opened []string
}

// AgainstBaseline renders the list for the selection against all of the open baseline.
func (l *List) AgainstBaseline(a *app.App) *ui.Node {
	other := protocol.Comparison{Selection: a.Selection.InBaseline()}
	return l.Render(a, protocol.ProfileSpec{Selection: a.Selection, Baseline: &other}, a.Baseline.Name)
}

// Render returns the list for the two sides of a spec, whatever its kind and shape.
func (l *List) Render(a *app.App, spec protocol.ProfileSpec, baselineName string) *ui.Node {
	other := *spec.Baseline
	other.Selection = protocol.ThreadScope.Narrow(other.Selection)
	sides := protocol.ProfileSpec{Selection: protocol.ThreadScope.Narrow(spec.Selection), Outside: spec.Outside, Baseline: &other}
	list := l.query.Ask(a, protocol.Regressions{Selection: sides.Selection, Outside: sides.Outside, Baseline: other})
	section := ui.El("section", "regressions").Label("Causes")
	if list == nil || l.query.Err != nil {
		return section.Add(widget.Heading("Causes"), l.query.Show(nil))
	}
	copyAll := func() {
		name := a.Recording.Name
		if !a.Selection.Range.IsAll() && !spec.Outside {
			name += " (" + a.Clock.Range(a.Selection.Range) + ")"
		}
		a.Copy(findingtext.RegressionDocument(name, baselineName, list).Markdown())
	}
	a.OfferCommand("Copy what changed as Markdown", copyAll)
	a.OfferExport("What regressed", ".json", func() { a.Export(protocol.Export{Format: "regressions", Spec: &sides}, "-regressions.json") })
	body := ui.Div("regressions-list", ui.Tag("p", "muted regressions-basis", list.Basis), verdict(list)).Add(l.changes(a, list)...)
	for _, note := range list.Notes {
		body.Add(ui.Tag("p", "muted regressions-note", note))
	}
	return section.Add(widget.Heading("Causes", ui.Button("link", "Copy as Markdown", copyAll)), l.query.Show(body))
}

func verdict(list *protocol.RegressionList) *ui.Node {
	text := findingtext.RegressionVerdict(list)
	return ui.If(text != "", ui.Div("findings-clear", ui.Tag("h3", "", text)))
}

// changes opens the faults, and gives each other change a line that opens.
func (l *List) changes(a *app.App, list *protocol.RegressionList) (nodes []*ui.Node) {
	group := ""
	for i := range list.Changes {
		c := card{a, list, &list.Changes[i]}
		if c.IsFault() {
			nodes = append(nodes, c.open())
			continue
		}
		if heading := groupOf(c.Change); heading != group {
			group, nodes = heading, append(nodes, ui.Tag("h3", "findings-group", heading).Key(heading))
		}
		at := slices.Index(l.opened, c.key())
		nodes = append(nodes, c.line(at >= 0, func() {
			if at >= 0 {
				l.opened = slices.Delete(l.opened, at, at+1)
			} else {
				l.opened = append(l.opened, c.key())
			}
		}))
	}
	return nodes
}

func groupOf(c *protocol.Change) string {
	if c.Direction == protocol.Worse {
		return "Smaller or accepted regressions"
	}
	return findingtext.DirectionHeading(c.Direction)
}
