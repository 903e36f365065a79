package profile

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
)

// links holds the questions behind the ways into the view.
type links struct {
	sought  string // the name of a method that a link singles out, until its symbol is known
	lookup  app.Query[protocol.MethodRows]
	palette app.Query[protocol.MethodRows]
}

// Follow implements [app.Follower]. A link promises certain stacks, so what would hide them goes.
func (v *view) Follow(link app.Link) {
	to, ok := link.(app.ShowProfile)
	if !ok {
		return
	}
	if to.Kind != "" {
		v.setKind(to.Kind)
		if v.Comparison.Against != nothing {
			v.compareWith(baselineIfOpen)
		}
	}
	if to.Compare != nil {
		v.followComparison(to.Compare)
	}
	v.MyCode, v.Restore = to.MyCode, to.Restore
	v.Steps, v.Zoom, v.Granularity, v.Tab = nil, nil, protocol.Methods, graphTab
	v.Pattern, v.selected, v.links.sought = protocol.Search{Text: to.Method}, protocol.Symbol{}, to.Method
	v.graph.Query.Forget()
}

// resolveLink opens the pane on the heaviest method that has the name which a link gave.
func (v *view) resolveLink() {
	l := &v.links
	if l.sought == "" {
		return
	}
	found := l.lookup.Ask(v.app, protocol.MethodTable{Spec: v.spec(), Search: protocol.Search{Text: l.sought}, Order: protocol.ByTotalWeight, Limit: 200})
	if l.lookup.Busy() {
		return
	}
	for i := 0; found != nil && i < len(found.Rows) && v.selected.Key == ""; i++ {
		if symbol := found.Rows[i].Symbol; symbol.Name == l.sought {
			v.selected = symbol
		}
	}
	l.sought = ""
}

// Search implements [app.Searcher]: methods, and the kinds of profile.
func (v *view) Search(text string) (commands []app.Command) {
	a := v.app
	v.kinds.Ask(a, protocol.ProfileKinds{JVM: a.Selection.JVM})
	for _, kind := range v.allKinds() {
		if kind.BuiltIn && kind.Events > 0 {
			command := a.LinkCommand(kind.Label+" profile", app.ShowProfile{Kind: kind.ID})
			command.Hint = "Profile"
			commands = append(commands, command)
		}
	}
	spec := protocol.ProfileSpec{Selection: a.Selection, Kind: v.Kind, Weight: v.Weight, Idle: v.Idle}
	found := v.links.palette.Ask(a, protocol.MethodTable{Spec: spec, Search: protocol.Search{Text: text}, Order: protocol.ByTotalWeight, Limit: 20})
	for i := 0; found != nil && i < len(found.Rows); i++ {
		if row := found.Rows[i]; row.Symbol.IsCode() {
			command := a.LinkCommand(row.Symbol.Signature(), app.ShowProfile{Method: row.Symbol.Name})
			command.Hint = units.Share(row.Total, found.Summary.Total) + " of " + v.kind().Label
			commands = append(commands, command)
		}
	}
	return commands
}

// destinations returns where a symbol leads: to other tabs, and to other views.
func (v *view) destinations(symbol protocol.Symbol) (commands []app.Command) {
	a := v.app
	if link, isJava := v.sourceOf(symbol); isJava {
		commands = append(commands, a.LinkCommand("Source", link))
	}
	if v.shown != callsTab || symbol.Key != v.Centre.Key {
		commands = append(commands, app.Command{Label: "Callers and callees", Hint: "c", Run: func() { v.showCalls(symbol) }})
	}
	commands = append(commands, app.Command{Label: "Find everywhere", Run: func() { v.findInGraph(symbol) }})
	if symbol.Class == protocol.ThreadRoot && v.Group == protocol.ByThread {
		return append(commands,
			app.Command{Label: "Select this thread", Run: func() { a.SelectThreads(symbol.Name, nil, []string{symbol.Name}) }},
			a.LinkCommand("Show its lane", app.ShowThreads{LaneName: symbol.Name}))
	}
	filter := filterFor(symbol)
	if filter == "" {
		return commands
	}
	filter = protocol.And(a.Selection.Where, filter)
	commands = append(commands, app.Command{Label: "When it ran", Run: func() {
		a.SetFilter(filter)
		v.Tab = heatTab
	}})
	types := v.kind().Types
	if len(types) > mostEventLinks {
		return commands
	}
	for _, name := range types {
		label := "Its events"
		if len(types) > 1 {
			label = "Its " + name + " events"
		}
		commands = append(commands, a.LinkCommand(label, app.ShowEvents{Type: name, Narrow: app.Narrow{Where: filter}}))
	}
	return commands
}

func (v *view) sourceOf(symbol protocol.Symbol) (link app.ShowSource, isJava bool) {
	spec := v.spec()
	spec.Kind = v.kind().ID
	return app.SourceOfSymbol(symbol, spec)
}

// The Time profile rests on more types of event than a menu should list.
const mostEventLinks = 3

// filterFor returns the filter that keeps the events behind a symbol, if there is one.
func filterFor(symbol protocol.Symbol) string {
	switch {
	case symbol.Class == protocol.ThreadRoot:
		return "eventThread.pool = " + protocol.Quote(symbol.Name)
	case strings.HasPrefix(symbol.Key, protocol.PackageKey):
		return "stackTrace.anyPackage = " + protocol.Quote(symbol.Package)
	case strings.HasPrefix(symbol.Key, protocol.ClassKey):
		return "stackTrace.anyClass = " + protocol.Quote(symbol.Name)
	case symbol.IsCode():
		return "stackTrace.anyMethod = " + protocol.Quote(symbol.Name+symbol.Parameters)
	case symbol.Class == protocol.Marker && symbol.Name == "[truncated]":
		return "stackTrace.truncated = true"
	default:
		return ""
	}
}

func (v *view) findInGraph(symbol protocol.Symbol) {
	v.Tab, v.Zoom, v.Pattern, v.selected = graphTab, nil, protocol.Search{Text: symbol.Name}, symbol
}
