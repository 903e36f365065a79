// Package requests is the Requests view: where the working time of each entry point
// went, and who waited for each dependency.
package requests

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// Entry is the view's line in the list of views. A link's Section is the name of an entry point or of a part.
var Entry = app.Entry{
	ID: "requests", Title: "Requests", Group: app.Explore, New: newView,
	HasData: func(r *protocol.Recording) bool {
		return slices.ContainsFunc(r.Types, func(t protocol.EventType) bool { return t.HasThread && t.HasStack && t.Count > 0 && !t.Custom })
	},
}

// A choice is an entry point, a part, or the time of one in the other.
type choice struct {
	Entry, Part string
	ByPart      bool // it is a row of the table of dependencies
}

// state is what Back undoes.
type state struct {
	Chosen  choice
	Toggled []choice // the rows that are not open or closed as they start
	Text    string   // of the search
}

type view struct {
	app *app.App
	state
	query                 app.Query[protocol.TimeBreakdown]
	search                widget.Search
	entries, dependencies table
	charts                charts
	details               details
	wanted                string // the section of a link, until an answer says what it is
}

func newView(a *app.App) app.View {
	v := &view{app: a}
	v.dependencies.byPart = true
	a.Track(&v.state)
	return v
}

func (v *view) Render() *ui.Node {
	a := v.app
	b := v.query.Ask(a, protocol.WorkingTime{Selection: a.Selection})
	if b == nil || v.query.Err != nil {
		return ui.Div("view requests", v.query.Show(nil))
	}
	a.Footer(b.Notes...)
	if !b.Filtered {
		a.Ignores(app.FilterChip)
	}
	if b.Time == 0 {
		return ui.Div("view requests", v.query.Show(empty(b)))
	}
	if v.wanted != "" && !v.query.Busy() {
		v.choose(b, v.wanted)
		v.wanted = ""
	}
	search := v.search.Render(a, "Search the tables", &v.Text)
	entries := ui.El("section", "section", widget.Heading(units.Plural(int64(len(b.Entries)+b.MoreEntries), "entry point"), search),
		v.entries.render(v, b))
	dependencies := widget.Section("Dependencies", v.dependencies.render(v, b))
	summary := timebar.Summary(b, func(part string) { v.choose(b, part) })
	page := ui.Div("scroll", summary, timebar.Caution(b), v.charts.render(a, b), entries, dependencies)
	return ui.Div("view requests", widget.Split(v.query.Show(page), v.details.render(v, b)))
}

func empty(b *protocol.TimeBreakdown) *ui.Node {
	if b.Idle > 0 {
		return widget.Empty("Every thread was idle, as far as this selection shows", b.Caution)
	}
	return widget.Empty("Nothing shows what threads did in this selection", b.Caution)
}

// choose opens the details of the entry point or part with a name.
func (v *view) choose(b *protocol.TimeBreakdown, name string) {
	switch {
	case slices.ContainsFunc(b.Parts, func(p protocol.PartTime) bool { return p.Name == name }):
		v.Chosen = choice{Part: name, ByPart: true}
	case slices.ContainsFunc(b.Entries, func(e protocol.EntryPoint) bool { return e.Name == name }):
		v.Chosen = choice{Entry: name}
	}
}

func (v *view) toggle(row choice) {
	others := slices.DeleteFunc(slices.Clone(v.Toggled), func(c choice) bool { return c == row })
	if len(others) == len(v.Toggled) {
		others = append(others, row)
	}
	v.Toggled = others
}

// Follow opens the row that a link names.
func (v *view) Follow(link app.Link) {
	if link, ok := link.(app.ShowView); ok && link.Section != "" {
		v.wanted, v.Text = link.Section, ""
	}
}

// Search offers entry points and dependencies to the command palette.
func (v *view) Search(text string) (commands []app.Command) {
	a := v.app
	if text == "" {
		return nil
	}
	b := v.query.Ask(a, protocol.WorkingTime{Selection: a.Selection})
	if b == nil {
		return nil
	}
	offer := func(name, hint string) {
		commands = append(commands, app.Command{Label: name, Hint: hint, Run: func() { a.Go(app.ShowView{ID: Entry.ID, Section: name}) }})
	}
	for i := range b.Entries {
		if b.Entries[i].Own {
			offer(b.Entries[i].Name, "Entry point")
		}
	}
	for i := range b.Parts {
		if b.Parts[i].Dependency {
			offer(b.Parts[i].Name, "Dependency")
		}
	}
	return commands
}
