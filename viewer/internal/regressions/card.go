package regressions

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/document"
	"github.com/jfrscope/jfrscope/internal/findingtext"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/sourceview"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A card shows one change. It looks like a finding's.
type card struct {
	app  *app.App
	list *protocol.RegressionList
	*protocol.Change
}

func (c card) key() string { return c.Direction.String() + " " + c.ID + " " + c.Subject }

func (c card) open() *ui.Node {
	title := ui.Button("finding-title", c.Title, func() { c.app.Go(c.linkTo(c.Evidence[0])) })
	head := ui.Div("regression-head", ui.Span("finding-severity", strings.TrimSuffix(document.Badge(c.Severity).Text, ": ")), ui.El("h3", "", title))
	return ui.El("article", "finding fault "+c.Severity.String(), head, c.body()).Key(c.key())
}

func (c card) line(open bool, flip func()) *ui.Node {
	toggle := ui.Button("finding-line", "", flip).State("aria-expanded", open).
		Add(widget.RightIcon.Render(), ui.Span("finding-line-title", c.Title))
	node := ui.El("article", "finding brief", toggle).Key(c.key())
	if open {
		node.Add(ui.Div("finding-more", c.body()))
	}
	return node
}

func (c card) body() *ui.Node {
	words := ui.Div("regression-words", ui.Tag("p", "finding-detail", c.Detail))
	for _, symptom := range c.Symptoms {
		words.Add(ui.El("p", "regression-symptom", ui.Span("finding-label", "Also"), ui.Span("", symptom)))
	}
	words.Add(ui.If(c.Advice != "", ui.El("p", "finding-advice", ui.Span("finding-label", "Fix"), ui.Span("", c.Advice))),
		sourceview.StackPicture(c.app, &protocol.Finding{Stack: c.Stack, Evidence: c.Evidence}),
		ui.If(c.AcceptedReason != "", ui.Tag("p", "muted", "Accepted: "+c.AcceptedReason)), c.actions())
	return ui.Div("regression-body", words, c.amounts())
}

func (c card) actions() *ui.Node {
	a, actions := c.app, widget.Actions()
	for _, evidence := range c.Evidence {
		label := evidence.Label
		if evidence.Profile != "" {
			label += ", compared"
		}
		actions.Add(a.Link(label, c.linkTo(evidence)))
	}
	_, acceptedItself := a.Project().Accepts(c.ID, c.Subject)
	switch {
	case c.IsFault():
		accept := func() {
			a.SetProject(a.Project().WithAccepted(project.Accepted{ID: c.ID, Subject: c.Subject}))
			a.Notify("Accepted. To keep that, save " + project.FileName + " under Project.")
		}
		actions.Add(ui.Button("link muted", "Accept", accept).Tip("Keep it in the project file, so that it no longer fails a build"))
	case acceptedItself:
		actions.Add(ui.Button("link muted", "Stop accepting", func() { a.SetProject(a.Project().WithoutAccepted(c.ID, c.Subject)) }))
	}
	return actions
}

// amounts has a pair of bars for each: the baseline's, and under it the present one.
func (c card) amounts() *ui.Node {
	list := ui.El("ul", "amounts").Label("The baseline, and now")
	for _, amount := range c.Amounts {
		bar := func(class, side string, value float64) []*ui.Node {
			share := strconv.FormatFloat(value/max(amount.Before, amount.Now), 'f', 3, 64)
			return []*ui.Node{
				ui.Span("muted", side), ui.Span("amount-bar "+class, "").Style("--share", share),
				ui.Span("number", units.Number(value, amount.Unit)),
			}
		}
		class := "less"
		if amount.Now > amount.Before {
			class = "more"
		}
		head := ui.Div("amount-head", ui.Span("", amount.Label), ui.Span("change "+class, findingtext.Factor(amount)))
		list.Add(ui.El("li", "amount", head).Add(bar("", "Baseline", amount.Before)...).Add(bar(class, "Now", amount.Now)...))
	}
	return ui.If(c.Amounts != nil, list)
}

// linkTo leads to evidence with the selection that was compared. A profile opens as a differential flame graph.
func (c card) linkTo(evidence protocol.Evidence) app.Link {
	narrow := app.Narrow{Range: c.list.Selection.Range, JVM: c.list.Selection.JVM, Where: evidence.Where, Drop: app.FilterChip | app.DuringChip}
	switch {
	case evidence.Profile != "":
		return app.ShowProfile{
			Narrow: narrow, Kind: evidence.Profile, Method: evidence.Method, Compare: &c.list.Baseline, MyCode: protocol.HasOwnCode(c.Stack), Restore: c.Restored,
		}
	case evidence.Events != "":
		return app.ShowEvents{Narrow: narrow, Type: evidence.Events, GroupBy: evidence.GroupBy, SortBy: evidence.SortBy}
	default:
		return app.ShowView{Narrow: narrow, ID: evidence.View, Section: evidence.Section}
	}
}
