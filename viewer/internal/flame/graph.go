// Package flame is the flame graph: it asks for a call tree, and lets the user explore
// the picture that package flamegraph makes of it.
package flame

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const none = flamegraph.None

// Options say what a graph shows in one frame. Only Label and Spec are required.
type Options struct {
	Label    string
	Spec     protocol.ProfileSpec
	Inverted bool
	Callers  string // see protocol.Flame
	Search   protocol.Search
	// Zoom points to the path of the zoomed frame, to track it in history. If nil, the graph keeps it.
	Zoom *[]string

	Upward   bool // the root is at the bottom
	ByKind   bool // colour by frame type, not by package
	NoLegend bool
	// Shaped says that the caller has its own "My code" switch. Otherwise the legend has one, which inverts Spec.MyCode.
	Shaped   bool
	RootName string // in place of "all"
	// Empty is shown if there are no stacks.
	Empty *ui.Node

	// OnSelect is called on a click or an arrow key.
	OnSelect func(Frame)
	// Menu returns the entries of the context menu that come before those for copying.
	// Without it, there is one that leads to the Profile view.
	Menu func(Frame) []app.Command
}

// A Graph fills its parent, a flex column. Its zero value is ready. It draws only
// the rows in view, and shows hover and selection with elements over the canvas.
type Graph struct {
	// Query holds the tree. Set its Priority for a graph that a recording opens on.
	Query app.Query[protocol.FlameTree]

	options Options
	zoom    []string
	flipped bool // by the switch in the legend
	picture *flamegraph.Picture
	readers *ui.Node
	stops   []int
	step    int // a direction to step in, once the search is answered
	cursor  int // the selected node, or none
	pointer pointer
	menu    openMenu
	canvas  ui.Box
	scroll
}

// Render asks for the tree, and returns the graph.
func (g *Graph) Render(a *app.App, options Options) *ui.Node {
	if options.Zoom == nil {
		options.Zoom = &g.zoom
	}
	options.Spec.MyCode = options.Spec.MyCode != g.flipped
	g.options = options
	tree := g.Query.Ask(a, protocol.Flame{
		Spec: options.Spec, Inverted: options.Inverted, Callers: options.Callers,
		Zoom: *options.Zoom, MinShare: flamegraph.MinShare, Search: options.Search,
	})
	if tree == nil || g.Query.Err != nil {
		return g.Query.Show(nil)
	}
	if len(tree.Total) == 0 || tree.Total[0] == 0 && (len(tree.BaseTotal) == 0 || tree.BaseTotal[0] == 0) {
		g.picture, g.stops = nil, nil
		if options.Empty == nil {
			options.Empty = widget.Empty("No stacks in this selection", "")
		}
		return g.Query.Show(options.Empty)
	}
	g.adopt(tree)
	if !g.Query.Busy() {
		g.takeStep()
	}
	g.declareKeys(a)
	return g.Query.Show(ui.Div("flame", g.rowsNode(a), g.legend(a), g.readers, g.announcement()))
}

// Reset zooms out and scrolls to the root, for when the graph is about to show other stacks.
func (g *Graph) Reset() { g.zoom, g.cursor, g.reveal = nil, none, 1 }

// adopt derives what is slow to derive, once per answer.
func (g *Graph) adopt(tree *protocol.FlameTree) {
	old := g.picture
	if old != nil && old.FlameTree == tree {
		if old.ByKind != g.options.ByKind {
			g.picture = flamegraph.NewPicture(old.Layout, g.options.ByKind)
		}
		return
	}
	tree.Symbols[0].Name = cmp.Or(g.options.RootName, tree.Symbols[0].Name)
	l := flamegraph.NewLayout(tree)
	g.picture, g.stops, g.readers = flamegraph.NewPicture(l, g.options.ByKind), l.Stops(), readersTable(l, g.options.Label)
	if old == nil || old.Zoomed != tree.Zoomed {
		g.reveal = int(tree.Depth[tree.Zoomed]) + 1
	}
	if old == nil || g.cursor == none {
		g.cursor = none
		return
	}
	path := Frame{old.FlameTree, g.cursor}.Path()
	g.cursor = l.Find(path)
	if int(l.Depth[g.cursor]) < len(path) {
		g.cursor = none
	}
}

func (g *Graph) frame(node int) Frame { return Frame{g.picture.FlameTree, node} }

func (g *Graph) viewport() flamegraph.Viewport {
	return flamegraph.Viewport{Width: g.canvas.Width, Height: g.box.Height, Away: g.away, Upward: g.options.Upward}
}

func (g *Graph) rowsNode(a *app.App) *ui.Node {
	height := g.follow(g.picture.Rows()+1, g.options.Upward)
	type version struct {
		*flamegraph.Picture
		flamegraph.Viewport
	}
	now := version{g.picture, g.viewport()}
	canvas := ui.Canvas("", g.options.Label, &g.canvas, func(list *paint.List) { now.Draw(list, now.Viewport) }).Version(now)
	hovered := g.hovered()
	if hovered != none && a.Menu == nil {
		a.Tooltip(g.pointer.pageX, g.pointer.pageY, g.tip(hovered))
	}
	if g.menu.Menu == a.Menu && g.menu.picture == g.picture {
		hovered = g.menu.node
	} else {
		g.menu = openMenu{}
	}
	window := ui.Div("flame-window", canvas, g.outline("flame-hover", hovered), g.outline("flame-cursor", g.cursor)).
		Px("height", g.box.Height).ClassIf(hovered != none, "on-frame")
	scroller := ui.Div("flame-scroll", ui.Div("flame-rows", window).Px("height", height)).
		Role("application").Label(g.options.Label).Focusable().In(&g.box).On(ui.Scroll, func(*ui.Event) {})
	g.listen(a, window, scroller)
	return scroller
}

func (g *Graph) outline(class string, node int) *ui.Node {
	if node == none {
		return nil
	}
	l, v := g.picture.Layout, g.viewport()
	return ui.Div(class).Px("left", l.Left[node]*v.Width).Px("top", v.Top(int(l.Depth[node]))).
		Px("width", max(l.Width[node]*v.Width-1, 2))
}

func (g *Graph) legend(a *app.App) *ui.Node {
	if g.options.NoLegend {
		return nil
	}
	legend := ui.Div("legend")
	if g.picture.Matched > 0 {
		legend.Add(widget.Swatch(flamegraph.MatchColor, "Matches"))
	}
	for _, swatch := range g.picture.Legend {
		legend.Add(widget.Swatch(swatch.Color, swatch.Label))
	}
	legend.Add(ui.If(len(g.picture.BaseTotal) > 0, ui.Span("", "Widths add up both sides")))
	foot := ui.Div("flame-foot", legend)
	if caution := (flamegraph.Figures{ProfileSummary: &g.picture.Summary}).Caution(); caution != "" {
		foot.Add(ui.Span("flame-caution", caution))
	}
	if !g.options.Shaped {
		foot.Add(widget.MyCodeSwitch(a, g.options.Spec.MyCode, func() { g.flipped = !g.flipped }))
	}
	return foot
}

// Shown reports whether the graph has stacks on show.
func (g *Graph) Shown() bool { return g.picture != nil && g.Query.Err == nil }

// SavePicture downloads all rows of a graph that is [Graph.Shown]; see [app.App.SavePicture].
func (g *Graph) SavePicture(a *app.App, ending, title, subtitle string) {
	const narrowest = 1200
	a.SavePicture(ending, max(g.canvas.Width, narrowest), g.picture.PageHeight(), func(list *paint.List) {
		g.picture.DrawPage(list, title, subtitle, g.options.Upward)
	})
}
