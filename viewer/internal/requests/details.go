package requests

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// details is the pane about the chosen row.
type details struct {
	pane  widget.Pane
	facts app.Query[protocol.TimeFacts]
	stack widget.Stack
	about choice
}

func (c choice) narrow() app.Narrow {
	return app.Narrow{During: protocol.During{Entry: c.Entry, Part: c.Part}}
}

func (c choice) flameGraph() app.Link { return app.ShowProfile{Narrow: c.narrow(), Kind: "time"} }

// commands lists where a row leads. Each narrows all views to the row's time, until its chip is removed.
func (c choice) commands(a *app.App) []app.Command {
	withFacts := func(label string, link func(*protocol.TimeFacts) app.Link) app.Command {
		return app.Command{Label: label, Run: func() {
			app.AskOnce(a, c.question(a), func(facts *protocol.TimeFacts) { a.Go(link(facts)) })
		}}
	}
	return []app.Command{
		a.LinkCommand("Flame graph", c.flameGraph()),
		withFacts("Lanes", func(facts *protocol.TimeFacts) app.Link {
			return app.ShowThreads{Narrow: c.narrow(), Lane: facts.Thread}
		}),
		withFacts("Events", func(facts *protocol.TimeFacts) app.Link {
			if facts.EventType == "" { // the waits never ended
				return app.ShowView{ID: "threads", Section: "stuck"}
			}
			return app.ShowEvents{Narrow: c.narrow(), Type: facts.EventType}
		}),
	}
}

func (c choice) question(a *app.App) protocol.TimeDetail {
	return protocol.TimeDetail{Selection: a.Selection, Entry: c.Entry, Part: c.Part}
}

// find returns the row of a choice, listed or not.
func find(b *protocol.TimeBreakdown, c choice) (row, bool) {
	found := row{choice: c}
	found.entry = slices.IndexFunc(b.Entries, func(e protocol.EntryPoint) bool { return e.Name == c.Entry })
	found.part = slices.IndexFunc(b.Parts, func(p protocol.PartTime) bool { return p.Name == c.Part })
	for i := range b.Cells {
		cell := &b.Cells[i]
		if (c.Entry == "" || cell.Entry == found.entry) && (c.Part == "" || cell.Part == found.part) {
			found.cells = append(found.cells, cell)
		}
	}
	switch {
	case found.cells == nil || c.Entry == "" && c.Part == "":
		return found, false
	case c.Part == "":
		found.Spent = b.Entries[found.entry].Spent
	case c.Entry == "":
		found.Spent = b.Parts[found.part].Spent
	default:
		found = childOf(b, found.cells[0], c.ByPart)
	}
	return found, true
}

func (d *details) render(v *view, b *protocol.TimeBreakdown) *ui.Node {
	a := v.app
	r, found := find(b, v.Chosen)
	if !found {
		return nil
	}
	if d.about != r.choice {
		d.about, d.stack = r.choice, widget.Stack{Kind: "time"}
		d.facts.Forget()
	}
	links := widget.Actions()
	for _, command := range r.commands(a) {
		links.Add(ui.Button("link", command.Label, command.Run))
	}
	content := []*ui.Node{widget.Prose("requests-verdict", verdict(b, &r)).Role("status"), links}
	if r.cell == nil {
		r.open = true // a click on the bar leaves the table's rows as they are
		parts := segments(v, b, &r)
		content = append(content, ui.Div("time-summary", timebar.Bar(parts, r.Time), timebar.Legend(parts, r.Time)))
	}
	content = append(content, figures(b, &r))
	var evidence *ui.Node
	if facts := d.facts.Ask(a, r.question(a)); facts != nil {
		evidence = ui.Div("requests-evidence", slowest(a, &r, facts), sites(a, &r, facts), d.stack.RenderAs(a, "Heaviest stack", facts.Stack))
	}
	return d.pane.Render(a, title(b, &r), func() { v.Chosen = choice{} }, append(content, d.facts.Show(evidence))...)
}

func title(b *protocol.TimeBreakdown, r *row) string {
	switch {
	case r.entry < 0:
		return r.Part
	case r.part < 0:
		return shortName(&b.Entries[r.entry])
	default:
		return shortName(&b.Entries[r.entry]) + " → " + r.Part
	}
}

// verdict says in a sentence where a row's time went.
func verdict(b *protocol.TimeBreakdown, r *row) string {
	if r.entry < 0 {
		part := &b.Parts[r.part]
		return "Working threads spent " + timebar.Share(r.Spent, b.Time) + " of their time " + timebar.Doing(part, r.cells[0]) + "."
	}
	cell := r.cell
	if cell == nil {
		cell = r.cells[0]
	}
	part := protocol.PartTime{Spent: cell.Spent, TimePart: b.Parts[cell.Part].TimePart}
	return "It spent " + timebar.Share(cell.Spent, b.Entries[r.entry].Time) + " of its time " + timebar.Doing(&part, cell) + "."
}

func figures(b *protocol.TimeBreakdown, r *row) *ui.Node {
	var kind, waits string
	if r.part < 0 && b.Entries[r.entry].Own {
		kind = b.Entries[r.entry].Kind
	}
	if r.part >= 0 && r.Waits > 0 {
		waits = units.Count(r.Waits) + ", of " + units.Duration(r.meanWait()) + " on average"
	}
	return widget.Facts("Kind", kind, "Time", timebar.Amount(r.Spent)+", "+units.Share(r.Measured, r.Time)+" of it measured",
		"Threads", timebar.Threads(r.Time, b.Recorded)+" on average", "Recorded calls", waits)
}

// slowest lists the longest calls of an entry point or, where those cannot be told apart, the longest waits.
func slowest(a *app.App, r *row, facts *protocol.TimeFacts) *ui.Node {
	calls, note := facts.LongestCalls, "The longest calls. Choose one to see where its time went."
	joined := slices.ContainsFunc(calls, func(call protocol.Call) bool { return !call.Whole })
	switch {
	case calls == nil:
		calls, note = facts.LongestWaits, "The longest recorded waits."
	case joined && r.Measured > r.Time/2 && facts.LongestWaits != nil:
		calls, note = facts.LongestWaits, "The longest recorded waits. No idle wait between its calls tells one call from the next."
	case joined:
		note += " One with ≈ may be several in a row: only a recorded idle wait tells them apart."
	}
	list := ui.Div("requests-list")
	for _, call := range calls {
		length := units.Duration(call.Length())
		if !call.Whole {
			length = "≈ " + length
		}
		link := app.ShowThreads{Lane: call.Thread, LaneName: call.ThreadName, Span: call.Range, Event: call.EventType}
		if call.EventType == "" {
			link.Entry = r.Entry
		}
		list.Add(ui.Button("requests-item", "", func() { a.Go(link) }).Add(
			ui.El("span", "requests-what thread", ui.Tag("bdi", "", call.ThreadName)).Tip(call.ThreadName),
			ui.Span("muted", "at "+a.Clock.TimeWithin(call.From, 1e8)), ui.Span("number", length)))
	}
	return ui.If(calls != nil, widget.Section("Why was this slow?", ui.Tag("p", "muted", note), list))
}

func sites(a *app.App, r *row, facts *protocol.TimeFacts) *ui.Node {
	list := ui.Div("requests-list")
	for _, site := range facts.Sites {
		text := cmp.Or(site.Site, "no stack")
		link := app.ShowProfile{Narrow: r.narrow(), Kind: "time", Method: site.Method}
		list.Add(ui.Button("requests-item", "", func() { a.Go(link) }).Add(
			ui.Span("requests-what mono", text), ui.Span("number", timebar.Amount(site.Spent)),
			ui.If(site.Call != "", ui.Span("requests-call", "calls "+site.Call))))
	}
	return widget.Section("Where in the code", list)
}
