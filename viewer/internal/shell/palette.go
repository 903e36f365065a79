package shell

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const (
	paletteClass = "palette"
	mostMatches  = 60
)

// The palette reaches any view, event type, thread, method or command by name.
type palette struct {
	commandList
	text string
	main ui.Box // the element around the view
}

func (s *Shell) openPalette() {
	s.palette.text, s.palette.active = "", 0
	s.App.OpenDialog("Go to anything", paletteClass, s.renderPalette)
}

func (s *Shell) renderPalette() *ui.Node {
	a, p := s.App, &s.palette
	matches := rank(s.commands(strings.TrimSpace(p.text)), p.text)
	p.active = min(p.active, max(len(matches)-1, 0))
	run := func(command app.Command) {
		a.CloseDialog()
		before := a.Current()
		command.Run()
		if a.Current() != before { // what had the focus is gone with its view
			p.main.Focus()
		}
	}
	field := widget.Field("Go to a view, event type, thread, method or command", &p.text).
		Role("combobox").State("aria-expanded", true).Attr("aria-controls", "matches").
		On(ui.Input, func(*ui.Event) {
			p.active = 0
			p.box.ScrollTo(0)
		})
	return ui.Div("dialog-window", ui.Div("palette-field", widget.SearchIcon.Render(), p.steer(field, matches, run)),
		p.render(matches, "option", run).Role("listbox").Label("Matches").Attr("id", "matches"),
		ui.If(len(matches) == 0, ui.Tag("p", "palette-empty", "Nothing has that name.")))
}

func (s *Shell) commands(text string) (all []app.Command) {
	a := s.App
	add := func(label, hint string, run func()) {
		all = append(all, app.Command{Label: label, Hint: hint, Run: run})
	}
	for _, view := range s.listed() {
		add(view.Title, "View", func() { a.Go(app.ShowView{ID: view.ID}) })
	}
	all = append(all, a.Commands...)
	for _, export := range a.Exports {
		add("Export: "+export.Label, export.Hint, export.Run)
	}
	add("Open a recording", "", s.choosers[protocol.Current].Click)
	add("Project file", project.FileName, s.openProject)
	add("Open the example", "", s.openExample)
	if a.Recording != nil {
		add("Compare with a baseline", "", s.choosers[protocol.Baseline].Click)
		add("Pin this place", "N", s.pin)
		add("Close the recording", "", s.closeRecording)
		if a.ShowsSecrets() {
			add("Mask the secrets again", "", a.MaskSecrets)
		}
		for mode, option := range timeModes {
			add("Show times: "+option.Label, "", func() { a.Clock.Mode = units.TimeMode(mode) })
		}
	}
	for _, theme := range s.themes() {
		add("Theme: "+theme.Label, "", theme.Run)
	}
	add("Keyboard and mouse", "?", s.openHelp)
	add("Download for offline use", "", s.downloadPage)
	add("About jfrscope", "", s.openAbout)
	if a.Recording == nil || text == "" {
		return all
	}
	for _, eventType := range a.Recording.Types {
		if eventType.Count > 0 {
			add(dotted(eventType.Label, eventType.Name), units.Plural(eventType.Count, "event"), func() { a.Go(app.ShowEvents{Type: eventType.Name}) })
		}
	}
	for _, view := range a.Views() {
		if searcher, ok := view.View.(app.Searcher); ok {
			all = append(all, searcher.Search(text)...)
		}
	}
	return all
}

// rank keeps the commands whose label has every word of text. Those that start with
// the text come first, then those in which a word does.
func rank(commands []app.Command, text string) []app.Command {
	text = strings.ToLower(strings.TrimSpace(text))
	words := strings.Fields(text)
	var ranks [3][]app.Command
	for _, command := range commands {
		label := strings.ToLower(command.Label)
		matches := command.Run != nil
		for _, word := range words {
			matches = matches && strings.Contains(label, word)
		}
		switch {
		case !matches:
		case strings.HasPrefix(label, text):
			ranks[0] = append(ranks[0], command)
		case strings.Contains(label, " "+text) || strings.Contains(label, "."+text):
			ranks[1] = append(ranks[1], command)
		default:
			ranks[2] = append(ranks[2], command)
		}
	}
	ranked := append(append(ranks[0], ranks[1]...), ranks[2]...)
	return ranked[:min(len(ranked), mostMatches)]
}
