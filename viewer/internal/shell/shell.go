// Package shell is all of the page but the views: the start screen, the header, the
// navigation, the timeline strip, menus, dialogs and the command palette.
package shell

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// Host is what the shell needs of the browser, beyond what views need.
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
	// ReadFile returns the start of a file. It blocks, so it is for [app.App.Meanwhile].
	ReadFile(file protocol.File, limit int64) ([]byte, error)
}

// A Shell is the page.
type Shell struct {
	App *app.App

	host         Host
	backend      protocol.Backend
	theme        Theme
	modifier     string // the name of Mod on this keyboard
	choosers     [2]ui.Box
	projectInput ui.Box
	menu         menu
	palette      palette

	opening
	shown
}

// shown is the shell's state for one recording.
type shown struct {
	strip        strip
	ownKeys      int // how many of the declared keys are the view's
	hideWarnings bool
	twoJVMs      []Source // two sources that are shown merged, and could be compared
	pinShown     int      // the pin whose note is shown
	removed      []string // from the recording, if it is a report's
	// baselinePins are those of the baseline, from when it was the recording.
	baselinePins map[*protocol.Recording][]protocol.Place
}

// New returns a page that shows its start screen in the next frame.
func New(host Host, backend protocol.Backend, views []app.Entry) *Shell {
	s := &Shell{host: host, backend: backend, modifier: "Ctrl"}
	if host.UsesCommandKey() {
		s.modifier = "⌘"
	}
	if stored := host.StoredTheme(); stored == LightTheme || stored == DarkTheme {
		s.theme = stored
	}
	s.App = app.New(host, backend, views, s.render)
	s.App.ChooseBaseline = s.choosers[protocol.Baseline].Click
	s.App.SwapBaseline = s.swap
	backend.OnCrash(s.crashed)
	s.ApplyTheme()
	return s
}

func (s *Shell) render() *ui.Node {
	a := s.App
	page := ui.Div("frame")
	switch {
	case a.Recording != nil && s.arriving == nil:
		page.Add(s.workspace()...)
	case s.loads[protocol.Current] != nil:
		page.Add(s.loadingScreen())
	case s.arriving != nil:
		page.Add(s.arrivalScreen())
	default:
		page.Add(s.startScreen())
	}
	s.declareKeys()
	page.Add(s.chooser(protocol.Current), s.chooser(protocol.Baseline), s.projectChooser())
	page.Add(s.dropZones(), s.dialog(), s.menu.render(a), s.tooltip(), s.notice())
	idle := a.Idle() && s.loads == [2]*load{} && s.arriving == nil
	return page.Add(ui.Span("for-readers", "").Flag("aria-busy", !idle)).State("data-idle", idle)
}

// workspace renders the view first, because the rest shows what the view declares.
func (s *Shell) workspace() []*ui.Node {
	a := s.App
	content := ui.Div("content", a.RenderView())
	s.ownKeys = len(a.Keys)
	if view := a.Current(); view != nil {
		content.Key(view.ID+strconv.Itoa(s.opened)).Attr("data-view", view.ID)
	}
	a.OfferExport("Summary of event types", "Text", func() {
		a.Export(protocol.Export{Format: "summary", Selection: a.Selection}, "-summary.txt")
	})
	notes := strings.Join(a.Notes, " · ")
	main := ui.El("main", "main", s.warningBanner(), s.compareBanner(), s.pinBar(), s.strip.render(a), s.selectionBar(), content,
		ui.Div("footer", widget.Prose("", notes)).Tip(strings.ReplaceAll(notes, "`", "")))
	main.In(&s.palette.main).Attr("tabindex", "-1").Style("outline", "0")
	return []*ui.Node{s.header(), s.navigation(), main}
}

func (s *Shell) navigation() *ui.Node {
	a := s.App
	links := ui.El("nav", "links").Label("Views")
	var last *app.Instance
	for i, view := range s.listed() {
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
	return ui.Div("side", links, ui.El("aside", "side-tools", s.tools()...).Label("Theme and help"))
}

func (s *Shell) listed() (views []*app.Instance) {
	for _, view := range s.App.Views() {
		if view.Listed() {
			views = append(views, view)
		}
	}
	return views
}
