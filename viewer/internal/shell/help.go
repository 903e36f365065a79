package shell

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A Theme is the page's colours.
type Theme string

// The themes.
const (
	SystemTheme Theme = ""
	LightTheme  Theme = "light"
	DarkTheme   Theme = "dark"
)

const (
	circle                = "M8 1.75a6.25 6.25 0 100 12.5 6.25 6.25 0 000-12.5z"
	themeIcon widget.Icon = circle + "M8 2v12M9.3 2.3v11.4M10.6 2.6v10.8M11.9 3.4v9.2M13.1 5v6"
	helpIcon  widget.Icon = circle + "M6.2 6.4A1.85 1.85 0 118 8.3v.9M8 11.3v.01"
	aboutIcon widget.Icon = circle + "M8 7.5V11M8 5.1v.01"
)

// ApplyTheme shows the chosen theme, or the system's.
func (s *Shell) ApplyTheme() {
	s.host.SetTheme(s.theme)
	s.App.Repaint()
}

func (s *Shell) themes() (commands []app.Command) {
	for i, theme := range [...]Theme{SystemTheme, LightTheme, DarkTheme} {
		commands = append(commands, app.Command{Label: [...]string{"System", "Light", "Dark"}[i], Checked: theme == s.theme, Run: func() {
			s.theme = theme
			s.host.StoreTheme(theme)
			s.ApplyTheme()
		}})
	}
	return commands
}

func (s *Shell) tools() []*ui.Node {
	return []*ui.Node{
		widget.MenuIcon(s.App, themeIcon, "Theme", s.themes),
		widget.IconButton(helpIcon, "Keyboard and mouse", s.openHelp),
		widget.IconButton(aboutIcon, "About jfrscope", s.openAbout),
	}
}

// declareKeys comes after the view's own, which therefore win.
func (s *Shell) declareKeys() {
	a := s.App
	a.Key("Mod+k", "Go to anything", s.openPalette)
	a.Key("Mod+o", "Open a recording", s.choosers[protocol.Current].Click)
	a.Key("?", "This list", s.openHelp)
	if a.Recording == nil {
		return
	}
	s.declarePinKeys()
	a.Key("1–9", "Switch view", nil)
	for i, view := range s.listed() {
		a.Key(strconv.Itoa(i+1), "", func() { a.Go(app.ShowView{ID: view.ID}) })
	}
	a.Key("Escape", "Close, unzoom, then clear", nil)
	a.Key("Back", "Undo, with the browser’s button", nil)
	a.Key("Drag", "Select a range of time", nil)
	a.Key("Double-click", "Clear the range", nil)
	zoom := func(factor float64) func() {
		return func() {
			about := a.Span().From + a.Span().Length()/2
			if a.Hover.On {
				about = a.Hover.At
			}
			widget.Zoom(a, factor, about)
		}
	}
	a.Key("w", "", zoom(0.8))
	a.Key("s", "", zoom(1.25))
	a.Key("a", "", func() { widget.Pan(a, -0.1) })
	a.Key("d", "", func() { widget.Pan(a, 0.1) })
	a.Key("w s Mod+Wheel", "Narrow or widen the range", nil)
	a.Key("a d Shift+Drag", "Move the range", nil)
	a.Key("Mod+c", "Copy the selected row of a table", nil)
}

func (s *Shell) openHelp() {
	a := s.App
	a.OpenDialog("Keyboard and mouse", "help", func() *ui.Node {
		sections := ui.Div("help-sections")
		if s.ownKeys > 0 {
			sections.Add(widget.Section(a.Current().Title, s.keyList(a.Keys[:s.ownKeys])))
		}
		return sections.Add(widget.Section("Everywhere", s.keyList(a.Keys[s.ownKeys:])))
	})
}

var keyNames = strings.NewReplacer("ArrowUp", "↑", "ArrowDown", "↓", "ArrowLeft", "←", "ArrowRight", "→", "Escape", "Esc")

func (s *Shell) keyList(keys []app.Key) *ui.Node {
	list, listed := ui.El("dl", "keys"), map[string]bool{"": true}
	for _, key := range keys {
		if listed[key.Help] {
			continue
		}
		listed[key.Help] = true
		chords := ui.El("dd", "")
		for chord := range strings.FieldsSeq(keyNames.Replace(key.Chords)) {
			if last := len(chord) - 1; last == 0 || chord[last-1] == '+' {
				chord = chord[:last] + strings.ToUpper(chord[last:])
			}
			chords.Add(ui.Tag("kbd", "", strings.Replace(chord, "Mod", s.modifier, 1)))
		}
		list.Add(ui.Tag("dt", "", key.Help), chords)
	}
	return list
}

func (s *Shell) downloadPage() { s.host.Download("jfrscope.html", s.host.OfflineCopy()) }

func (s *Shell) openAbout() {
	version, licences := s.host.Version(), s.host.Licences()
	s.App.OpenDialog("About jfrscope", "about", func() *ui.Node {
		return ui.Div("about-text",
			ui.Tag("p", "", whatItIs+" The whole program is this one page, so a copy of it works without a network."),
			widget.Facts("Version", version, "Source", "github.com/jfrscope/jfrscope"),
			widget.Actions(ui.Button("button", "Download for offline use", s.downloadPage)),
			widget.Section("Licences", ui.Tag("pre", "licences", licences).Focusable()))
	})
}
