package app

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// An Entry is a line in the list of views.
type Entry struct {
	ID    string // the URL fragment, and what links name
	Title string // without one, the entry has no place in the navigation: it only has Always
	Group Group
	// New makes the view, anew for each recording.
	New func(*App) View
	// HasData is nil if the view always has something to show.
	HasData       func(*protocol.Recording) bool
	NeedsBaseline bool
}

// A Group is a block of the navigation.
type Group uint8

// The groups.
const (
	Explore Group = iota
	JVM
	Comparison
)

// A View turns state into nodes. Render is called for every frame while the view
// is shown, so it asks its questions and declares its keys there, every time.
type View interface{ Render() *ui.Node }

// A Follower is a View that links lead to.
type Follower interface{ Follow(Link) }

// An AlwaysView is a View that has a say while another is shown: marks on the
// strip, a badge, an entry of the Export menu. Always is called for every frame.
type AlwaysView interface{ Always() }

// A Searcher is a View that adds to the command palette. Search is called for every
// frame while the palette is open, so it may ask. The palette filters what it returns.
type Searcher interface{ Search(text string) []Command }

// An Instance is a view of the open recording.
type Instance struct {
	Entry
	View  View
	app   *App
	state any
	empty bool
}

// Listed reports whether the view is in the navigation.
func (v *Instance) Listed() bool { return v.Title != "" && (!v.NeedsBaseline || v.app.Baseline != nil) }

// Empty reports whether the recording has nothing for the view.
func (v *Instance) Empty() bool { return v.empty }

// Views returns the views of the open recording.
func (a *App) Views() []*Instance { return a.views }

// Current returns the view that is shown, or nil.
func (a *App) Current() *Instance { return a.current }

// Track, called from [Entry.New], makes a pointer to a struct the view's part of
// history: Back undoes each change to it. The struct is plain data with exported
// fields and no maps. One drag, or one run of typing or wheeling, is one step.
func (a *App) Track(state any) { a.views[len(a.views)-1].state = state }

func (a *App) createViews() {
	for _, entry := range a.entries {
		instance := &Instance{Entry: entry, app: a}
		a.views = append(a.views, instance)
		instance.View = entry.New(a)
	}
}

func (a *App) firstWithData() (first *Instance) {
	for _, v := range a.views {
		if v.Listed() && !v.Empty() {
			return v
		}
		if v.Listed() && first == nil {
			first = v
		}
	}
	return first
}

func (a *App) find(id string) *Instance {
	for _, v := range a.views {
		if v.ID == id && v.Listed() {
			return v
		}
	}
	return nil
}

// RenderView renders the current view, and lets all views have their say.
func (a *App) RenderView() (node *ui.Node) {
	if a.current != nil {
		if fault := a.guard(func() { node = a.current.View.Render() }); fault != "" {
			node = Problem(fault)
		}
	}
	usesOneJVM := a.UsesOneJVM
	a.OwnExports = len(a.Exports)
	for _, v := range a.views {
		if view, ok := v.View.(AlwaysView); ok {
			a.guard(view.Always)
		}
	}
	a.UsesOneJVM = usesOneJVM
	return node
}

// Problem returns a message in the place of a panel that failed.
func Problem(message string) *ui.Node {
	return ui.Div("problem", ui.Tag("p", "", message)).Role("alert")
}
