package flame

import (
	"slices"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

type pointer struct {
	inside             bool
	x, y, pageX, pageY float64
}

// An openMenu remembers the frame that a context menu is about.
type openMenu struct {
	*app.Menu
	picture *flamegraph.Picture
	node    int
}

// hovered looks anew in every frame, as the picture may move under a pointer at rest.
func (g *Graph) hovered() int {
	if !g.pointer.inside || g.canvas.Width == 0 {
		return none
	}
	return g.picture.Hit(g.viewport().RowAt(g.pointer.y), g.pointer.x/g.canvas.Width)
}

func (g *Graph) point(e *ui.Event) int {
	g.pointer = pointer{true, e.X, e.Y, e.PageX, e.PageY}
	return g.hovered()
}

func (g *Graph) listen(a *app.App, window, scroller *ui.Node) {
	window.On(ui.PointerMove, func(e *ui.Event) {
		if before := g.hovered(); g.point(e) == none && before == none {
			e.Skip()
		}
	}).On(ui.PointerLeave, func(*ui.Event) {
		g.pointer.inside = false
	}).On(ui.Click, func(e *ui.Event) {
		if node := g.point(e); node != none {
			g.choose(node)
			g.zoomTo(node)
		}
	}).On(ui.ContextMenu, func(e *ui.Event) { g.openMenu(a, g.point(e), e) })

	scroller.On(ui.KeyDown, func(e *ui.Event) { g.key(a, e) }).On(ui.ContextMenu, func(e *ui.Event) {
		if e.Direct && g.cursor != none { // the keyboard's menu key
			e.PageX = g.canvas.Left + g.picture.Left[g.cursor]*g.canvas.Width
			e.PageY = g.canvas.Top + g.viewport().Top(int(g.picture.Depth[g.cursor])) + flamegraph.RowHeight
			g.openMenu(a, g.cursor, e)
		}
	})
}

func (g *Graph) declareKeys(a *app.App) {
	a.Key("ArrowUp ArrowDown ArrowLeft ArrowRight", "Walk the frames of the flame graph", nil)
	a.Key("Enter", "Zoom into the selected frame", nil)
	a.Key("Backspace", "Zoom out by one frame", nil)
	a.Key("Home End", "Go to the root, or to the heaviest leaf", nil)
	a.Key("Mod+c", "Copy the name of the selected frame", nil)
	if g.picture.Zoomed > 0 {
		a.OnEscape(app.Unzooms, func() { g.zoomTo(0) })
	}
}

func (g *Graph) key(a *app.App, e *ui.Event) {
	l, from := g.picture.Layout, g.cursor
	if from == none {
		from = int(l.Zoomed)
	}
	toRoot, toLeaves := "ArrowUp", "ArrowDown"
	if g.options.Upward {
		toRoot, toLeaves = toLeaves, toRoot
	}
	switch e.Key {
	case toRoot:
		g.choose(max(int(l.Parent[from]), 0))
	case toLeaves:
		g.choose(l.FirstChild(from))
	case "ArrowLeft":
		g.choose(l.Beside(from, -1))
	case "ArrowRight":
		g.choose(l.Beside(from, 1))
	case "Home":
		g.choose(0)
	case "End":
		for l.FirstChild(from) != none {
			from++
		}
		g.choose(from)
	case "Enter":
		g.zoomTo(from)
	case "Backspace":
		g.zoomTo(max(int(l.Parent[l.Zoomed]), 0))
	case "Mod+c":
		a.Copy(l.SymbolOf(from).Name)
	default:
		return
	}
	g.pointer.inside = false
	e.Consume()
}

func (g *Graph) choose(node int) {
	if node == none {
		return
	}
	g.cursor, g.reveal = node, int(g.picture.Depth[node])+1
	if g.options.OnSelect != nil {
		g.options.OnSelect(g.frame(node))
	}
}

func (g *Graph) zoomTo(node int) { *g.options.Zoom = g.frame(node).Path() }

// Selected returns the selected frame, if there is one.
func (g *Graph) Selected() (Frame, bool) {
	if !g.Shown() || g.cursor == none {
		return Frame{}, false
	}
	return g.frame(g.cursor), true
}

func (g *Graph) openMenu(a *app.App, node int, e *ui.Event) {
	if node <= 0 {
		return
	}
	e.Consume()
	frame, options := g.frame(node), &g.options
	var items []app.Command
	if options.Menu != nil {
		items = options.Menu(frame)
	} else {
		link := profileLink(a, options.Spec, frame)
		items = []app.Command{a.LinkCommand("Show in the profile", link)}
		source, isJava := app.SourceOfSymbol(frame.Symbol(), protocol.ProfileSpec{Kind: link.Kind, Idle: options.Spec.Idle})
		source.Narrow = link.Narrow
		source.Narrow.During = link.During
		if isJava {
			items = append(items, a.LinkCommand("Source", source))
		}
	}
	items = append(append(items, app.Command{}), frame.CopyCommands(a, options.Inverted || options.Callers != "")...)
	a.OpenMenu(e.PageX, e.PageY, items...)
	g.menu = openMenu{a.Menu, g.picture, node}
}

// profileLink leads to the same stacks in the Profile view.
func profileLink(a *app.App, spec protocol.ProfileSpec, frame Frame) app.ShowProfile {
	link := app.ShowProfile{Kind: frame.Tree.Summary.Kind, Method: frame.Symbol().Name, MyCode: spec.MyCode}
	link.Range, link.JVM, link.During = spec.Selection.Range, spec.Selection.JVM, spec.Selection.During
	if threads := spec.Selection.Threads; len(threads) == 1 && !slices.Equal(threads, a.Selection.Threads) {
		link.Thread = threads[0]
	}
	if names := spec.Selection.ThreadNames; len(names) == 1 {
		link.ThreadName = names[0]
	}
	return link
}

// Step selects the next match of the search for 1, and the previous one for -1.
func (g *Graph) Step(direction int) { g.step = direction }

func (g *Graph) takeStep() {
	direction := g.step
	g.step = 0
	if direction != 0 && len(g.stops) > 0 {
		count := len(g.stops)
		place := slices.Index(g.stops, g.cursor)
		if place < 0 && direction < 0 {
			place = 0
		}
		g.choose(g.stops[(place+direction+count)%count])
	}
}

// SearchStatus tells what share of the profile matches within the zoomed frame, and
// the place among the matches: "12.3% · 2 of 5". It is empty without a search.
func (g *Graph) SearchStatus() string {
	if !g.Shown() || len(g.picture.Matches) == 0 {
		return ""
	}
	if g.picture.Matched == 0 && len(g.stops) == 0 {
		return "No match"
	}
	status := units.Share(g.picture.Matched, g.picture.Summary.Total)
	if place := slices.Index(g.stops, g.cursor); place >= 0 {
		status += " · " + strconv.Itoa(place+1) + " of " + strconv.Itoa(len(g.stops))
	}
	return status
}
