package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const (
	pinIcon  widget.Icon = "M5.5 2h5M6.5 2v4.5L4 9.5h8L9.5 6.5V2M8 9.5v5"
	editIcon widget.Icon = "M2.5 13.5l.7-3L11 2.7 13.3 5l-7.8 7.8zM9.5 4.2l2.3 2.3"
)

// pin asks for a note on the place where the user stands.
func (s *Shell) pin() {
	a := s.App
	if a.Current() == nil || a.Partial {
		return
	}
	s.openNote("Pin this place", "Pin", a.Here(), nil, func(place protocol.Place) {
		a.Pins = append(a.Pins, place)
		s.pinShown = len(a.Pins) - 1
	})
}

func (s *Shell) editPin(i int) {
	a := s.App
	unpin := ui.Button("link", "Unpin", func() {
		a.CloseDialog()
		a.Pins = slices.Delete(a.Pins, i, i+1)
	})
	s.openNote("Place "+strconv.Itoa(i+1), "Keep", a.Pins[i], unpin, func(place protocol.Place) { a.Pins[i] = place })
}

func (s *Shell) openNote(title, verb string, place protocol.Place, other *ui.Node, keep func(protocol.Place)) {
	a := s.App
	done := func() {
		a.CloseDialog()
		place.Note = strings.TrimSpace(place.Note)
		keep(place)
	}
	var field ui.Box
	field.Focus()
	a.OpenDialog(title, "pin-dialog", func() *ui.Node {
		note := widget.TextArea("What should a reader see here?", &place.Note).In(&field).On(ui.KeyDown, func(e *ui.Event) {
			if e.Key == "Mod+Enter" {
				e.Consume()
				done()
			}
		})
		return ui.Div("", ui.Tag("p", "pin-place muted", a.Describe(&place)), note,
			ui.Div("dialog-actions", other, widget.Spacer(),
				ui.Button("button", "Cancel", a.CloseDialog), ui.Button("button primary", verb, done).Tip(s.modifier+" Enter")))
	})
}

func (s *Shell) visitPin(i int) {
	s.pinShown = i
	s.App.Visit(s.App.Pins[i])
}

// pinBar lists the pinned places, with the note of the one that was visited last.
func (s *Shell) pinBar() *ui.Node {
	a := s.App
	if len(a.Pins) == 0 {
		return nil
	}
	s.pinShown = min(s.pinShown, len(a.Pins)-1)
	shown := &a.Pins[s.pinShown]
	list := ui.Div("pin-list").Role("group").Label("Pinned places")
	for i := range a.Pins {
		place := &a.Pins[i]
		list.Add(ui.Button("button pin", "", func() { s.visitPin(i) }).
			Add(ui.Span("pin-number", strconv.Itoa(i+1)), ui.Text(a.TitleOf(place))).
			State("aria-pressed", i == s.pinShown && a.IsAt(place)).Tip(strings.TrimSpace(a.Describe(place) + "\n" + place.Note)))
	}
	kind := "Pinned"
	if s.removed != nil {
		kind = "Report"
	}
	head := ui.Div("pin-head", ui.Span("pin-kind", kind), list,
		widget.IconButton(editIcon, "Edit the note, or unpin", func() { s.editPin(s.pinShown) }), widget.Spacer())
	if s.removed != nil {
		removed := "Removed from this recording: " + strings.NewReplacer("-", " ", "patterns", "the sender’s own text").Replace(strings.Join(s.removed, ", "))
		head.Add(ui.Span("pin-removed muted", removed).Tip(removed))
	}
	note := ui.Tag("p", "pin-note", shown.Note).ClassIf(!a.IsAt(shown), "muted").Focusable()
	return ui.El("section", "pins", head, ui.If(shown.Note != "", note)).Label("Places")
}

func (s *Shell) declarePinKeys() {
	a := s.App
	a.Key("n", "Pin this place, with a note", s.pin)
	if len(a.Pins) > 0 {
		a.Key("j", "Go to the next pinned place", func() { s.visitPin((s.pinShown + 1) % len(a.Pins)) })
	}
}
