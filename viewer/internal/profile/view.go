// Package profile is the Profile view: any kind of profile, in several tabs.
package profile

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/rerecord"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/flame"
	"github.com/jfrscope/jfrscope/viewer/internal/heatmap"
	"github.com/jfrscope/jfrscope/viewer/internal/regressions"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// Entry is the view's line in the navigation.
var Entry = app.Entry{
	ID: "profile", Title: "Profile", Group: app.Explore, New: newView,
	HasData: func(r *protocol.Recording) bool {
		return slices.ContainsFunc(r.Types, func(t protocol.EventType) bool { return t.HasStack && t.Count > 0 })
	},
}

// A tab is one way to look at the same stacks.
type tab uint8

const (
	graphTab tab = iota
	treeTab
	methodsTab
	callsTab
	heatTab
	causesTab // only in a comparison
)

// lastTab returns the last that is on offer.
func (v *view) lastTab() tab {
	if v.otherSide() != nil {
		return causesTab
	}
	return heatTab
}

// chooseShownTab shows the chosen tab, or the flame graph while that is not on offer.
func (v *view) chooseShownTab() {
	v.shown = v.Tab
	if v.Tab > v.lastTab() {
		v.shown = graphTab
	}
}

func (t tab) showsGraph() bool { return t == graphTab || t == heatTab }

// state is what Back undoes.
type state struct {
	Kind, Weight          string
	Leaf, Raw             bool
	MyCode, Idle, Restore bool
	Group                 protocol.Grouping
	GroupBy               string
	Granularity           protocol.Granularity
	Steps                 []step
	Comparison            comparison

	Tab      tab
	Inverted bool
	Upward   bool
	ByKind   bool
	Zoom     []string
	Pattern  protocol.Search
	Ranking  ranking
	Centre   protocol.Symbol // whose callers and callees are shown
}

// clamp mends a state from a report, which may be of a later version or have been edited.
func (s *state) clamp() {
	s.Group, s.Granularity = min(s.Group, protocol.ByField), min(s.Granularity, protocol.Packages)
	s.Comparison.By = min(s.Comparison.By, protocol.ByRequest)
	s.Steps = slices.DeleteFunc(s.Steps, func(st step) bool { return int(st.Transform.Op) >= len(stepNames) })
}

type view struct {
	state
	app *app.App

	shown          tab
	selected       protocol.Symbol // what the pane describes; it has no Key while the pane is closed
	hideTruncation bool
	baseline       *protocol.Recording // the one that the view last saw

	kinds    app.Query[protocol.ProfileKindList]
	prepared app.Query[protocol.ProfilesPrepared]
	working  app.Query[protocol.TimeBreakdown]
	search   widget.Search
	graph    flame.Graph
	tree     callTree
	table    methodTable
	calls    calls
	heat     heatmap.Map
	causes   regressions.List
	pane     details
	links    links
}

func newView(a *app.App) app.View {
	v := &view{app: a}
	v.graph.Query.Priority = app.FirstPicture
	v.prepared.Priority = app.Background
	v.working.Priority = app.Background
	a.Track(&v.state)
	return v
}

// spec returns the profile on show.
func (v *view) spec() protocol.ProfileSpec {
	spec := protocol.ProfileSpec{
		Selection: v.app.Selection, Kind: v.Kind, Weight: v.Weight,
		Leaf: v.Leaf, Group: v.Group, Granularity: v.Granularity, Raw: v.Raw, Baseline: v.otherSide(),
		GroupBy: v.GroupBy, MyCode: v.MyCode, Idle: v.Idle, Restore: v.Restore,
	}
	for _, step := range v.Steps {
		spec.Transforms = append(spec.Transforms, step.Transform)
	}
	if other := spec.Baseline; other != nil && other.Outside && v.Comparison.Swapped {
		spec.Outside, other.Outside = true, false
	}
	return spec
}

func (v *view) Render() *ui.Node {
	a := v.app
	v.state.clamp()
	v.noticeBaseline()
	v.chooseShownTab()
	v.resolveLink()
	v.kinds.Ask(a, protocol.ProfileKinds{JVM: a.Selection.JVM})
	v.search.Status, v.search.Step = "", nil

	main := v.renderTab()
	summary, searchError := v.answer()
	v.search.Invalid = searchError != ""
	if v.search.Invalid {
		v.search.Status = "Invalid"
	}
	v.declare(summary)
	if summary != nil {
		v.prepared.Ask(a, protocol.PrepareProfiles{Granularity: v.Granularity, MyCode: v.MyCode, Raw: v.Raw})
	}
	var pane *ui.Node
	if v.shown != callsTab && v.shown != causesTab {
		pane = v.renderPane()
	}
	return ui.Div("view profile", v.toolbar(searchError), v.optionBar(summary), v.chips(), widget.Split(main, pane), v.notices(summary)).
		ClassIf(v.otherSide() != nil, "compared")
}

func (v *view) renderTab() *ui.Node {
	switch v.shown {
	case treeTab:
		return v.renderTree()
	case methodsTab:
		return v.renderMethods(&v.selected)
	case callsTab:
		return v.renderCalls()
	case causesTab:
		v.app.Ignores(app.FilterChip | app.DuringChip)
		return ui.Div("scroll", v.causes.Render(v.app, v.spec(), v.otherSideName())).Focusable().Role("region").Label("Causes")
	case heatTab:
		return ui.Div("fill", ui.Div("profile-heat", v.heat.Render(v.app, v.spec())), v.renderGraph())
	default:
		return v.renderGraph()
	}
}

func (v *view) renderGraph() *ui.Node {
	graph := v.graph.Render(v.app, flame.Options{
		Label: "Flame graph", Spec: v.spec(), Inverted: v.Inverted, Search: v.Pattern, Zoom: &v.Zoom,
		Upward: v.Upward, ByKind: v.ByKind, Empty: v.empty(), Shaped: true,
		OnSelect: func(frame flame.Frame) { v.selected = frame.Symbol() },
		Menu:     func(frame flame.Frame) []app.Command { return v.symbolMenu(frame.Symbol()) },
	})
	v.search.Status, v.search.Step = v.graph.SearchStatus(), v.graph.Step
	return graph
}

// answer returns what the tab on show was last told, or nil.
func (v *view) answer() (summary *protocol.ProfileSummary, searchError string) {
	query := &v.graph.Query
	switch v.shown {
	case methodsTab, callsTab:
		if rows := v.table.rows.Answer(); rows != nil && v.table.rows.Err == nil {
			return &rows.Summary, rows.SearchError
		}
		return nil, ""
	case causesTab:
		return nil, ""
	case treeTab:
		query = &v.tree.query
	default:
	}
	if tree := query.Answer(); tree != nil && query.Err == nil {
		return &tree.Summary, tree.SearchError
	}
	return nil, ""
}

// kind describes the kind on show. One that is not in the list is an event type without events.
func (v *view) kind() protocol.ProfileKind {
	id := v.Kind
	if summary, _ := v.answer(); id == "" && summary != nil {
		id = summary.Kind
	}
	for _, kind := range v.allKinds() {
		if kind.ID == id || id == "" && kind.Events > 0 {
			return kind
		}
	}
	advice := rerecord.Advice(v.app.Recording.JVMs[v.app.MainJVM()-1], protocol.Need{Event: id})
	return protocol.ProfileKind{ID: id, Label: id, Enable: advice + " Its threshold may also be too high."}
}

func (v *view) allKinds() []protocol.ProfileKind {
	if list := v.kinds.Answer(); list != nil {
		return list.Kinds
	}
	return nil
}

func (v *view) setKind(id string) {
	if id != v.kind().ID {
		v.Weight, v.Zoom = "", nil
		v.forget(func(symbol protocol.Symbol) bool { return symbol.Class == protocol.StateLeaf })
	}
	v.Kind = id
}

func (v *view) invert() { v.Inverted, v.Zoom = !v.Inverted, nil }

func (v *view) flipMyCode() {
	v.MyCode = !v.MyCode
	if v.MyCode {
		v.forget(func(symbol protocol.Symbol) bool { return symbol.IsCode() && symbol.Class != protocol.ApplicationCode })
	} else {
		v.forget(func(symbol protocol.Symbol) bool { return symbol.Class == protocol.LibraryRun })
	}
}

// declare tells the frame about the footer, the keys, the exports and the commands.
func (v *view) declare(summary *protocol.ProfileSummary) {
	a := v.app
	if summary != nil {
		if summary.Events > 0 || v.kind().Events > 0 {
			a.Footer(summary.Notes...)
		}
		if !summary.Filtered {
			a.Ignores(app.FilterChip)
		}
		if summary.Timeless {
			a.Ignores(app.RangeChip | app.DuringChip)
		}
		v.offerExports(summary)
	}
	if v.Comparison.Against == pinnedRange {
		a.Mark(app.Mark{Range: v.Comparison.Range, Label: "The range that the profile is compared with"})
	}
	a.Key("[", "", func() { v.Tab = (v.shown + v.lastTab()) % (v.lastTab() + 1) })
	a.Key("]", "", func() { v.Tab = (v.shown + 1) % (v.lastTab() + 1) })
	a.Key("[ ]", "Previous or next tab", nil)
	a.Key("i", "Invert the stacks", v.invert)
	a.Key("m", "Fold all that is not my code", v.flipMyCode)
	v.declareStepKeys()
	for _, command := range slices.Concat(v.groupMenu(), v.displayMenu(), v.compareMenu()) {
		if command.Run != nil && !command.Checked {
			a.OfferCommand(command.Label, command.Run)
		}
	}
	a.OfferCommand("Say which code is mine", func() { widget.OpenOwnPackages(a) })
	a.OfferCommand("Restrict the profile to some threads", v.openThreads)
	a.OfferCommand("Restrict the profile to the time during an event", v.openDuring)
}
