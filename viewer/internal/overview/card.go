package overview

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// groupOf names the heading that a card stands under. Faults need none.
func groupOf(f *protocol.Finding) string {
	switch {
	case f.Accepted:
		return "Accepted"
	case f.Cost.Impact == protocol.Remark:
		return "Configuration and recording"
	case f.Severity == protocol.Info:
		return "Worth knowing"
	default:
		return ""
	}
}

// cards opens the faults that cost something, and gives each other finding a line that opens.
func (v *view) cards(list *protocol.FindingList) (nodes []*ui.Node) {
	group := ""
	for _, card := range list.Cards() {
		if groupOf(card.Cause) != group {
			group = groupOf(card.Cause)
			nodes = append(nodes, ui.Tag("h3", "findings-group", group).Key(group))
		}
		if group == "" {
			nodes = append(nodes, v.openCard(list, card))
		} else {
			nodes = append(nodes, v.line(list, card, "finding"))
		}
	}
	return nodes
}

func keyOf(f *protocol.Finding) string { return f.ID + " " + f.Subject }

func (v *view) openCard(list *protocol.FindingList, card protocol.Card) *ui.Node {
	f := card.Cause
	title := ui.Button("finding-title", f.Title, func() { v.app.Go(linkTo(list, f, f.Evidence[0])) })
	head := ui.Div("finding-head", severity(f), cost(f), widget.Spacer(), v.when(list, f))
	return ui.El("article", "finding fault "+f.Severity.String(), head, ui.El("h3", "", title)).Add(v.body(list, card)...).Key(keyOf(f))
}

// line is a finding that shows only its title until it is opened.
func (v *view) line(list *protocol.FindingList, card protocol.Card, class string) *ui.Node {
	f := card.Cause
	key := class + " " + keyOf(f)
	open := v.opened[key]
	toggle := ui.Button("finding-line", "", func() { v.opened[key] = !open }).State("aria-expanded", open)
	toggle.Add(widget.RightIcon.Render(), ui.Span("finding-line-title", f.Title), ui.If(f.IsFault() && f.PartOf == "", severity(f)))
	node := ui.El("article", class+" brief "+f.Severity.String(), toggle).Key(key)
	if open {
		head := ui.Div("finding-head", cost(f), widget.Spacer(), v.when(list, f))
		node.Add(ui.Div("finding-more", ui.If(f.Cost.Label != "" || !f.Range.IsAll(), head)).Add(v.body(list, card)...))
	}
	return node
}

func (v *view) body(list *protocol.FindingList, card protocol.Card) []*ui.Node {
	f := card.Cause
	links := widget.Actions()
	for _, evidence := range f.Evidence {
		links.Add(v.app.Link(evidence.Label, linkTo(list, f, evidence)))
	}
	if f.PartOf == "" {
		links.Add(widget.Spacer(), v.acceptButton(f))
	}
	symptoms := ui.Div("finding-symptoms", ui.Span("finding-label", "Also shows as"))
	for i := range card.Symptoms {
		symptoms.Add(v.line(list, protocol.Card{Cause: &card.Symptoms[i]}, "symptom"))
	}
	return []*ui.Node{
		ui.Tag("p", "finding-detail", f.Detail),
		v.pictures(f),
		ui.El("p", "finding-advice", ui.Span("finding-label", "Fix"), ui.Span("", f.Advice)),
		ui.If(card.Symptoms != nil, symptoms),
		ui.If(f.AcceptedReason != "", ui.Tag("p", "muted", "Accepted: "+f.AcceptedReason)),
		links,
	}
}

func (v *view) acceptButton(f *protocol.Finding) *ui.Node {
	a := v.app
	if f.Accepted {
		return ui.Button("link finding-accept", "Stop accepting", func() { a.SetProject(a.Project().WithoutAccepted(f.ID, f.Subject)) })
	}
	accept := func() {
		a.SetProject(a.Project().WithAccepted(project.Accepted{ID: f.ID, Subject: f.Subject}))
		a.Notify("Accepted. To keep that, save " + project.FileName + " under Project.")
	}
	return ui.Button("link finding-accept", "Accept", accept).Tip("This is known and meant: rank it last, and raise no alarm for it")
}

func severity(f *protocol.Finding) *ui.Node {
	return ui.Span("finding-severity", capitalised(f.Severity.String()))
}

func cost(f *protocol.Finding) *ui.Node {
	label := f.Cost.Label
	if label == "" {
		return nil
	}
	return ui.Span("finding-cost", capitalised(label))
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func (v *view) when(list *protocol.FindingList, f *protocol.Finding) *ui.Node {
	a := v.app
	when := ui.Div("finding-when muted", ui.If(list.Selection.HasThreads() && f.Scope != protocol.ThreadScope, ui.Span("", "whole JVM ·")))
	if f.Range.IsAll() {
		return when.Add(ui.Span("", "throughout"))
	}
	return when.Add(ui.Button("link", a.Clock.Range(f.Range), func() { a.SelectRange(f.Range) }).Tip("Select this range"))
}
