package overview

import (
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/findingtext"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

type findingsState struct {
	whole, ranged app.Query[protocol.FindingList]
	opened        map[string]bool    // the lines that the user has opened
	chartBoxes    map[string]*ui.Box // by finding
}

func newFindingsState() findingsState {
	s := findingsState{opened: map[string]bool{}, chartBoxes: map[string]*ui.Box{}}
	s.whole.Priority, s.ranged.Priority = app.Background, app.Background
	return s
}

// patience spares the page a new layout for each family of rules that is quick, and finds no fault.
const patience = protocol.Nanos(300 * time.Millisecond)

// askWhole asks for more families of rules with each answer, so that results show as they are ready.
func (v *view) askWhole() *protocol.FindingList {
	next := protocol.Findings{Selection: protocol.Selection{JVM: v.app.Selection.JVM}, Families: 1, Patience: patience}
	last, _ := v.whole.Answered.(protocol.Findings)
	list := v.whole.Answer()
	switch {
	case list == nil:
	case last.Selection.JVM != next.Selection.JVM:
		v.whole.Forget()
	case list.Pending > 0:
		next.Families = list.Families + 1
	default:
		next.Families = last.Families
	}
	return v.whole.Ask(v.app, next)
}

// Always marks the faults of the whole recording, so that they stay put while a range is selected.
func (v *view) Always() {
	a := v.app
	list := v.askWhole()
	if list == nil {
		return
	}
	for _, card := range list.Cards() {
		f := card.Cause
		if f.IsFault() && !f.Range.IsAll() {
			a.Mark(app.Mark{Range: f.Range, Severity: app.Severity(f.Severity), Label: f.Title, Link: linkTo(list, f, f.Evidence[0])})
		}
	}
	if list.Faults() > 0 {
		a.Badge(Entry.ID, list.Faults(), app.Severity(list.Worst()))
	}
	for _, format := range [][2]string{{"Findings", "findings"}, {"Checks", "checks"}} {
		a.OfferExport(format[0], "JSON", func() {
			a.Export(protocol.Export{Format: format[1], Selection: protocol.ThreadScope.Narrow(a.Selection)}, "-"+format[1]+".json")
		})
	}
}

// Search offers the findings in the palette.
func (v *view) Search(string) (commands []app.Command) {
	list := v.whole.Answer()
	if list == nil {
		return nil
	}
	for i := range list.Findings {
		f := &list.Findings[i]
		command := v.app.LinkCommand(f.Title, linkTo(list, f, f.Evidence[0]))
		command.Hint = "Finding"
		commands = append(commands, command)
	}
	return commands
}

// linkTo leads to what the rule saw, and so drops each part of the selection that the rule did not follow.
func linkTo(list *protocol.FindingList, f *protocol.Finding, e protocol.Evidence) app.Link {
	judged := f.Scope.Narrow(list.Selection)
	narrow := app.Narrow{Range: f.Range.Or(judged.Range), JVM: judged.JVM, Where: e.Where}
	narrow.Drop = app.RangeChip | app.FilterChip | app.DuringChip
	if !judged.HasThreads() {
		narrow.Drop |= app.ThreadsChip
	}
	switch {
	case e.Events != "":
		return app.ShowEvents{Narrow: narrow, Type: e.Events, GroupBy: e.GroupBy, SortBy: e.SortBy}
	case e.Profile != "":
		return app.ShowProfile{Narrow: narrow, Kind: e.Profile, Method: e.Method, MyCode: protocol.HasOwnCode(f.Stack)}
	default:
		return app.ShowView{Narrow: narrow, ID: e.View, Section: e.Section}
	}
}

func (v *view) findings() *ui.Node {
	a := v.app
	title, query, list := "Findings", &v.whole, v.askWhole()
	selection := protocol.ThreadScope.Narrow(a.Selection)
	if !selection.Range.IsAll() {
		title += " in " + a.Clock.Range(selection.Range)
	}
	if !selection.Range.IsAll() || selection.HasThreads() {
		query, list = &v.ranged, v.ranged.Ask(a, protocol.Findings{Selection: selection})
	}
	section := ui.El("section", "overview-findings")
	if list == nil || query.Err != nil {
		return section.Add(widget.Heading(title), query.Show(ui.Tag("p", "muted", "Checking…")))
	}
	body := ui.Div("findings", v.scopeNote(list))
	if list.Pending > 0 {
		return section.Add(widget.Heading(title), body.ClassIf(true, "pending").Add(v.cards(list)...).Add(pending(list)))
	}
	copyAll := func() {
		doc := findingtext.Document(a.Recording, a.Clock, list)
		a.Copy(doc.Markdown())
	}
	a.OfferCommand("Copy findings as Markdown", copyAll)
	body.Add(v.verdict(list)).Add(v.cards(list)...).Add(v.checks(list))
	return section.Add(widget.Heading(title, ui.Button("link", "Copy as Markdown", copyAll)), query.Show(body))
}

// scopeNote says where the findings are about less, or more, than what is selected.
func (v *view) scopeNote(list *protocol.FindingList) *ui.Node {
	a := v.app
	var notes []*ui.Node
	if a.Selection.JVM == protocol.AllJVMs && len(a.Recording.JVMs) > 1 {
		notes = append(notes, ui.Span("", findingtext.Unjudged(a.Recording, list)))
	}
	if len(list.OtherJVMs) > 0 {
		notes = append(notes, widget.MenuButton(a, "link", "Check another", func() (items []app.Command) {
			for _, jvm := range list.OtherJVMs {
				label := findingtext.JVMName(a.Recording, jvm) + ", " + a.Clock.Range(a.Recording.SpanOf(jvm))
				items = append(items, app.Command{Label: label, Run: func() { a.SelectJVM(jvm) }})
			}
			return items
		}))
	}
	if a.Selection.HasThreads() {
		notes = append(notes, ui.Span("", "Findings follow the selected threads, but for those marked “whole JVM”."))
	}
	var ignored []string
	if a.Selection.Where != "" {
		ignored = append(ignored, "the filter")
	}
	if a.Selection.During.IsSet() {
		ignored = append(ignored, "During")
	}
	if ignored != nil {
		notes = append(notes, ui.Span("", "Findings ignore "+strings.Join(ignored, " and ")+"."))
	}
	return ui.If(notes != nil, ui.Div("findings-note muted", notes...))
}
