package panel

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

type details struct {
	facts app.Query[protocol.RowFacts]
	stack widget.Stack
}

func narrow(a *app.App, link *protocol.RowLink) app.Narrow {
	return app.Narrow{JVM: a.OneJVM().JVM, Where: link.Where, During: link.During}
}

func eventsOf(a *app.App, link *protocol.RowLink) app.Link {
	return app.ShowEvents{Narrow: narrow(a, link), Type: link.Types[0], Others: link.Types[1:]}
}

// commands lists where a row leads, the likeliest first.
func commands(a *app.App, link *protocol.RowLink) (list []app.Command) {
	if link.Profile != "" {
		list = append(list, a.LinkCommand("Flame graph", app.ShowProfile{Narrow: narrow(a, link), Kind: link.Profile, Method: link.Method}))
	}
	source, isJava := app.SourceOf(link.Method, 0, protocol.ProfileSpec{Kind: link.Profile})
	source.Narrow = narrow(a, link)
	if isJava {
		list = append(list, a.LinkCommand("Source", source))
	}
	if link.View != "" {
		list = append(list, a.LinkCommand("Go to the "+link.View, app.ShowView{ID: link.View}))
	}
	if len(link.Types) > 0 {
		list = append(list, a.LinkCommand("Events", eventsOf(a, link)))
	}
	if link.ThreadName != "" || !link.Span.IsAll() {
		list = append(list, a.LinkCommand("Thread lanes", app.ShowThreads{Lane: link.Thread, LaneName: link.ThreadName, Span: link.Span}))
	}
	if !link.Span.IsAll() {
		list = append(list, app.Command{Label: "Select its time", Run: func() { a.SelectRange(link.Span) }})
	}
	return list
}

// Details returns the title and the content of a pane about the selected row. Without
// one, the content is nil.
func (t *Table) Details(a *app.App) (title string, content []*ui.Node) {
	row := t.table.Selected()
	if row < 0 || row >= len(t.rows) {
		return "", nil
	}
	link, actions, facts := &t.shown.Leads[row], widget.Actions(), ui.El("dl", "facts")
	for _, command := range commands(a, link) {
		actions.Add(ui.Button("link", command.Label, command.Run))
	}
	for i, column := range t.shown.Columns {
		value := t.rows[row][i]
		if value.Kind == protocol.Missing {
			continue
		}
		text := t.cell(row, i)
		if text == nil {
			text = ui.Span("", a.Clock.Format(value, column.Unit)).Tip(a.Clock.Exact(value, column.Unit))
		}
		facts.Add(ui.Tag("dt", "", column.Label), ui.El("dd", "", text))
	}
	content = []*ui.Node{actions, facts}
	if link.Example != nil {
		content = append(content, t.details.render(a, link))
	}
	return t.shown.Title, content
}

func (d *details) render(a *app.App, link *protocol.RowLink) *ui.Node {
	facts := d.facts.Ask(a, protocol.RowDetail{Event: *link.Example})
	if facts == nil {
		return d.facts.Show(nil)
	}
	all := ui.Div("row-facts")
	if link.Several && len(facts.Path)+len(facts.Frames) > 0 {
		all.Add(ui.Tag("p", "muted", "One of the row's events, the longest if they take time:"))
	}
	if len(facts.Path) > 0 {
		path := ui.El("ol", "root-path")
		for _, step := range facts.Path {
			path.Add(ui.Tag("li", "mono", step))
		}
		copyPath := widget.IconButton(widget.CopyIcon, "Copy the path", func() { a.Copy(strings.Join(facts.Path, "\n") + "\n") })
		all.Add(ui.El("section", "section", widget.Heading("Path to the GC root", copyPath), path))
	}
	if len(facts.Frames) > 0 {
		d.stack.Kind = link.Profile
		all.Add(d.stack.Render(a, facts.Frames))
	}
	if facts.Dump != "" {
		reader := &dumpReader{dump: facts.Dump, search: link.ThreadName}
		all.Add(ui.Button("button", "Read the thread dump", func() {
			a.OpenDialog("Thread dump", "dump", func() *ui.Node { return reader.render(a) })
		}))
	}
	return d.facts.Show(all)
}

// A dumpReader shows the paragraphs of a thread dump that contain a text.
type dumpReader struct {
	dump, search string
	field        widget.Search
	text, made   string // the paragraphs on show, and the search that they are for
}

func (r *dumpReader) render(a *app.App) *ui.Node {
	if r.search == "" {
		r.text, r.made, r.field.Status = r.dump, "", ""
	} else if r.search != r.made {
		var kept []string
		for paragraph := range strings.SplitSeq(r.dump, "\n\n") {
			if strings.Contains(strings.ToLower(paragraph), strings.ToLower(r.search)) {
				kept = append(kept, paragraph)
			}
		}
		r.text, r.made, r.field.Status = strings.Join(kept, "\n\n"), r.search, units.Count(int64(len(kept)))+" found"
	}
	return ui.Div("dump-reader", r.field.Render(a, "Thread, method, state or lock", &r.search),
		ui.Tag("pre", "", r.text).Focusable().Role("region").Label("Threads"),
		ui.Div("dialog-actions", ui.Button("button", "Copy", func() { a.Copy(r.text) }),
			ui.Button("button", "Save all", func() { a.Save("-threads.txt", "text/plain", []byte(r.dump)) })))
}
