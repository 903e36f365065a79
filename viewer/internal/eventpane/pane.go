// Package eventpane shows all about one event: its fields, its stack, and where to go from it.
package eventpane

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A Pane is the details of one event, for [widget.Split]. Its zero value is ready.
type Pane struct {
	// Filter narrows the events by a comparison. If nil, the pane leads to the Events view with it.
	Filter func(comparison string)
	// InThreads leaves out the link to the Threads view.
	InThreads bool
	// FollowsSelection closes the pane once the selection leaves its event out.
	FollowsSelection bool

	frame   widget.Pane
	stack   widget.Stack
	facts   app.Query[protocol.EventFacts]
	toggled []string // kept from event to event, to compare a nested value
	whole   string   // the path of the long text that is shown in full
	ref     protocol.EventRef
}

// Render returns the pane for an event of the selected recording. What is extra stands above the fields.
func (p *Pane) Render(a *app.App, ref protocol.EventRef, dismiss func(), extra ...*ui.Node) *ui.Node {
	if ref != p.ref {
		p.ref, p.whole = ref, ""
	}
	question := protocol.InspectEvent{Slot: a.Selection.Slot, Ref: ref, Toggled: slices.Clone(p.toggled)}
	if selection := a.Selection; p.FollowsSelection {
		question.Within = &selection
	}
	facts := p.facts.Ask(a, question)
	if facts != nil && facts.Outside && !p.facts.Busy() {
		dismiss()
		a.Invalidate()
		return nil
	}
	if facts == nil {
		return p.frame.Render(a, "Event", dismiss, p.facts.Show(nil))
	}
	t := cmp.Or(a.Type(facts.Type), &protocol.EventType{Name: facts.Type})
	copyAs := func(json bool) func() {
		return func() {
			app.AskOnce(a, protocol.PrintEvent{Slot: a.Selection.Slot, Ref: ref, JSON: json}, func(event *protocol.PrintedEvent) { a.Copy(event.Text) })
		}
	}
	copyMenu := widget.MenuButton(a, "button quiet", "Copy", func() []app.Command {
		return []app.Command{{Label: "Copy as text", Run: copyAs(false)}, {Label: "Copy as JSON", Run: copyAs(true)}}
	})
	content := ui.Div("event-details", p.links(a, facts)).Add(extra...).
		Add(ui.El("section", "section", widget.Heading("Fields", copyMenu), p.fields(a, facts)))
	if t.HasStack {
		p.stack.Kind = facts.Type
		content.Add(p.stack.Render(a, facts.Stack))
	}
	return p.frame.Render(a, cmp.Or(t.Label, t.Name), dismiss, p.facts.Show(content))
}

func (p *Pane) links(a *app.App, facts *protocol.EventFacts) *ui.Node {
	span, lasts, hasThread := facts.Span, facts.Span.Length() > 0, facts.Thread != protocol.NoThread
	margin := max(span.Length(), a.Whole().Length()/200, 1)
	around := protocol.Range{From: span.From - margin, To: span.To + margin}
	if !lasts {
		span = around
	}
	return widget.Actions(
		ui.If(lasts, ui.Button("button", "Why was this slow?", func() { a.Go(app.ShowThreads{Lane: facts.Thread, Span: span, Event: facts.Type}) })),
		ui.If(hasThread && !p.InThreads, a.Link("Show in Threads", app.ShowThreads{Lane: facts.Thread, Span: around})),
		ui.Button("link", "Select its time", func() { a.SelectRange(span) }),
		ui.If(hasThread, ui.Button("link", "Select its thread", func() { a.SelectThreads(facts.ThreadName, []protocol.ThreadID{facts.Thread}, nil) })))
}
