// Package frame is all of the page but the views: the start screen, the header, the
// navigation, the timeline strip, menus, dialogs and the command palette.
package frame

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// Host is what the frame needs of the browser, beyond what views need.
type Host interface {
	app.Host
	// Now reads a steady clock.
	Now() protocol.Nanos
	SetTheme(Theme)
	StoredTheme() Theme
	StoreTheme(Theme)
	UsesCommandKey() bool
	Version() string
	Licences() string
	Example(name string) protocol.File
	OfflineCopy() protocol.Handle
}

// A Frame is the page.
type Frame struct {
	App *app.App

	host     Host
	backend  protocol.Backend
	theme    Theme
	modifier string // the name of Mod on this keyboard
	choosers [2]ui.Box
	menu     menu
	palette  palette

	opening
	shown
}

// shown is the frame's state for one recording.
type shown struct {
	strip        strip
	ownKeys      int // how many of the declared keys are the view's
	hideWarnings bool
	twoJVMs      []Source // two sources that are shown merged, and could be compared
}

// New returns a page that shows its start screen in the next frame.
func New(host Host, backend protocol.Backend, views []app.Entry) *Frame {
	f := &Frame{host: host, backend: backend, modifier: "Ctrl"}
	if host.UsesCommandKey() {
		f.modifier = "⌘"
	}
	if stored := host.StoredTheme(); stored == LightTheme || stored == DarkTheme {
		f.theme = stored
	}
	f.App = app.New(host, backend, views, f.render)
	f.App.ChooseBaseline = f.choosers[protocol.Baseline].Click
	backend.OnCrash(f.crashed)
	f.ApplyTheme()
	return f
}

func (f *Frame) render() *ui.Node {
	a := f.App
	page := ui.Div("frame")
	switch {
	case a.Recording != nil:
		page.Add(f.workspace()...)
	case f.loads[protocol.Current] != nil:
		page.Add(f.loadingScreen())
	default:
		page.Add(f.startScreen())
	}
	f.declareKeys()
	page.Add(f.chooser(protocol.Current), f.chooser(protocol.Baseline), f.dropZones(), f.dialog(), f.menu.render(a), f.tooltip(), f.notice())
	idle := a.Idle() && f.loads == [2]*load{}
	return page.Add(ui.Span("for-readers", "").Flag("aria-busy", !idle)).State("data-idle", idle)
}

// workspace renders the view first, because the rest shows what the view declares.
func (f *Frame) workspace() []*ui.Node {
	a := f.App
	content := ui.Div("content", a.RenderView())
	f.ownKeys = len(a.Keys)
	if view := a.Current(); view != nil {
		content.Key(view.ID+strconv.Itoa(f.opened)).Attr("data-view", view.ID)
	}
	a.OfferExport("Summary of event types", "Text", func() {
		a.Export(protocol.Export{Format: "summary", Selection: a.Selection}, "-summary.txt")
	})
	notes := strings.Join(a.Notes, " · ")
	main := ui.El("main", "main", f.warningBanner(), f.compareBanner(), f.strip.render(a), f.selectionBar(), content,
		ui.Div("footer", widget.Prose("", notes)).Tip(strings.ReplaceAll(notes, "`", "")))
	return []*ui.Node{f.header(), f.navigation(), main}
}

func (f *Frame) navigation() *ui.Node {
	a := f.App
	links := ui.El("nav", "links").Label("Views")
	var last *app.Instance
	for i, view := range f.listed() {
		link := ui.El("a", "nav-link", ui.Span("", view.Title)).Attr("href", "#"+view.ID).Key(view.ID).
			ClassIf(view.Empty(), "no-data").ClassIf(last != nil && last.Group != view.Group, "new-group").
			OnClick(func() { a.Go(app.ShowView{ID: view.ID}) })
		if view == a.Current() {
			link.Attr("aria-current", "page")
		}
		if view.Empty() {
			link.Tip("This recording has no data for it")
		}
		if i < 9 {
			link.Attr("aria-keyshortcuts", strconv.Itoa(i+1))
		}
		for _, badge := range a.Badges {
			if badge.View == view.ID && badge.Count > 0 {
				link.Add(ui.Span("badge "+badge.Severity.Class(), strconv.Itoa(badge.Count)))
			}
		}
		links.Add(link)
		last = view
	}
	return ui.Div("side", links, ui.El("aside", "side-tools", f.tools()...).Label("Theme and help"))
}

func (f *Frame) listed() (views []*app.Instance) {
	for _, view := range f.App.Views() {
		if view.Listed() {
			views = append(views, view)
		}
	}
	return views
}
