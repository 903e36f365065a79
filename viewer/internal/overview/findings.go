package overview

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/findingtext"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

func (v *view) askWhole() *protocol.FindingList {
	return v.whole.Ask(v.app, protocol.Findings{Selection: protocol.Selection{JVM: v.app.MainJVM()}})
}

// Always marks the faults of the whole recording, so that they stay put while a range is selected.
func (v *view) Always() {
	a := v.app
	list := v.askWhole()
	if list == nil {
		return
	}
	for i := range list.Findings {
		if f := &list.Findings[i]; f.Severity > protocol.Info && !f.Range.IsAll() {
			a.Mark(app.Mark{Range: f.Range, Severity: app.Severity(f.Severity), Label: f.Title, Link: linkTo(list, f, f.Evidence[0])})
		}
	}
	if faults := list.Faults(); faults > 0 {
		a.Badge(Entry.ID, faults, app.Severity(list.Worst()))
	}
	a.OfferExport("Findings", "JSON", func() {
		a.Export(protocol.Export{Format: "findings", Selection: a.Selection}, "-findings.json")
	})
}

// Search offers the findings in the palette.
func (v *view) Search(string) (commands []app.Command) {
	if list := v.whole.Answer(); list != nil {
		for i := range list.Findings {
			f := &list.Findings[i]
			command := v.app.LinkCommand(f.Title, linkTo(list, f, f.Evidence[0]))
			command.Hint = "Finding"
			commands = append(commands, command)
		}
	}
	return commands
}

func linkTo(list *protocol.FindingList, f *protocol.Finding, e protocol.Evidence) app.Link {
	narrow := app.Narrow{Range: f.Range, JVM: list.Selection.JVM}
	switch {
	case e.Events != "":
		return app.ShowEvents{Narrow: narrow, Type: e.Events, GroupBy: e.GroupBy, SortBy: e.SortBy}
	case e.Profile != "":
		return app.ShowProfile{Narrow: narrow, Kind: e.Profile, Method: e.Method}
	default:
		return app.ShowView{Narrow: narrow, ID: e.View, Section: e.Section}
	}
}

func (v *view) findings() *ui.Node {
	a := v.app
	title, query, list := "Findings", &v.whole, v.askWhole()
	if r := a.Selection.Range; !r.IsAll() {
		title, query = "Findings in "+a.Clock.Range(r), &v.ranged
		list = query.Ask(a, protocol.Findings{Selection: protocol.Selection{JVM: a.MainJVM(), Range: r}})
	}
	section := ui.El("section", "overview-findings")
	if list == nil {
		return section.Add(widget.Heading(title), query.Show(ui.Tag("p", "muted", "Checking…")))
	}
	copyAll := func() {
		doc := findingtext.Document(a.Recording, a.Clock, list)
		a.Copy(doc.Markdown())
	}
	a.OfferCommand("Copy findings as Markdown", copyAll)
	body := ui.Div("findings",
		ui.If(a.Selection.HasThreads() || a.Selection.Where != "", ui.Tag("p", "findings-note muted", "Findings cover all threads, and ignore the filter.")),
		ui.If(list.Faults() == 0, ui.Tag("p", "findings-clear", findingtext.Verdict(list))))
	for i := range list.Findings {
		body.Add(v.finding(list, &list.Findings[i]))
	}
	body.Add(checks("ruled out", list.ChecksWith(protocol.RuledOut)), checks("cannot tell", list.ChecksWith(protocol.CannotTell)))
	return section.Add(widget.Heading(title, ui.Button("link", "Copy as Markdown", copyAll)), query.Show(body))
}

func (v *view) finding(list *protocol.FindingList, f *protocol.Finding) *ui.Node {
	a := v.app
	links := widget.Actions()
	for _, evidence := range f.Evidence {
		links.Add(a.Link(evidence.Label, linkTo(list, f, evidence)))
	}
	if !f.Range.IsAll() {
		links.Add(widget.Spacer(), ui.Button("link", a.Clock.Range(f.Range), func() { a.SelectRange(f.Range) }).Tip("Select this range"))
	}
	return ui.El("article", "finding "+f.Severity.String(),
		ui.Div("finding-head",
			ui.El("h3", "", ui.Button("finding-title", f.Title, func() { a.Go(linkTo(list, f, f.Evidence[0])) })),
			ui.Span("finding-severity", severityName(f.Severity))),
		ui.Tag("p", "finding-detail", f.Detail),
		ui.Tag("p", "finding-advice", f.Advice),
		links).Key(f.ID + " " + f.Subject)
}

func severityName(s protocol.Severity) string {
	return strings.ToUpper(s.String()[:1]) + s.String()[1:]
}

func checks(outcome string, list []protocol.Check) *ui.Node {
	var facts []string
	for _, check := range list {
		facts = append(facts, check.Title, check.Reason)
	}
	summary := ui.Tag("summary", "", units.Plural(int64(len(list)), "check")+" "+outcome)
	return ui.If(len(list) > 0, ui.El("details", "checks", summary, widget.Facts(facts...)).Key(outcome))
}
