// Package widget holds the parts that views share. A widget with state is a struct
// whose zero value is ready; keep it in the view, and call its Render in every frame.
package widget

import (
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// Toolbar returns the row of controls at the top of a view. It wraps when it must.
func Toolbar(controls ...*ui.Node) *ui.Node { return ui.Div("toolbar", controls...) }

// Spacer pushes what follows it to the far end of a row.
func Spacer() *ui.Node { return ui.Div("spacer") }

// An Icon is a path on a grid of 16 by 16, drawn as a line.
type Icon string

// The icons.
const (
	CloseIcon    Icon = "M4 4l8 8M12 4l-8 8"
	DownIcon     Icon = "M4.5 6.5l3.5 3.5 3.5-3.5"
	UpIcon       Icon = "M4.5 9.5l3.5-3.5 3.5 3.5"
	RightIcon    Icon = "M6.5 4.5l3.5 3.5-3.5 3.5"
	CheckIcon    Icon = "M3.5 8.5l3 3 6-7"
	SearchIcon   Icon = "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3"
	CopyIcon     Icon = "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3"
	DownloadIcon Icon = "M8 2.5v8M4.5 7l3.5 3.5 3.5-3.5M3 13.5h10"
)

// Render returns the icon, in the colour of the text around it.
func (i Icon) Render() *ui.Node {
	return ui.El("svg", "icon", ui.El("path", "").Attr("d", string(i))).Attr("viewBox", "0 0 16 16").State("aria-hidden", true)
}

// IconButton returns a button that shows an icon, and its label on hover.
func IconButton(icon Icon, label string, click func()) *ui.Node {
	return ui.Button("icon-button", "", click).Add(icon.Render()).Label(label).Tip(label)
}

// MenuButton returns a button that opens a menu under itself.
func MenuButton(a *app.App, class, label string, items func() []app.Command) *ui.Node {
	return opensMenu(a, ui.Tag("button", class, label).Add(DownIcon.Render()), items)
}

// MenuIcon returns an [IconButton] that opens a menu under itself.
func MenuIcon(a *app.App, icon Icon, label string, items func() []app.Command) *ui.Node {
	return opensMenu(a, ui.El("button", "icon-button", icon.Render()).Label(label).Tip(label), items)
}

func opensMenu(a *app.App, button *ui.Node, items func() []app.Command) *ui.Node {
	const buttonHeight = 28
	return button.Attr("type", "button").Attr("aria-haspopup", "menu").On(ui.Click, func(e *ui.Event) {
		e.Consume()
		a.OpenMenu(e.PageX-e.X, e.PageY-e.Y+buttonHeight, items()...)
		if a.Menu != nil {
			a.Menu.Clearance = buttonHeight + 2
		}
	})
}

// Segmented returns a short row of choices, of which one is on.
func Segmented(label string, chosen int, choose func(int), choices ...string) *ui.Node {
	return choiceRow("segmented", label, chosen, choose, choices)
}

// Tabs returns a row of headings, of which one is shown below.
func Tabs(label string, chosen int, choose func(int), titles ...string) *ui.Node {
	return choiceRow("tabs", label, chosen, choose, titles)
}

func choiceRow(class, label string, chosen int, choose func(int), choices []string) *ui.Node {
	row := ui.Div(class).Role("group").Label(label)
	for i, choice := range choices {
		row.Add(ui.Button("choice", choice, func() { choose(i) }).State("aria-pressed", i == chosen))
	}
	return row
}

// An Option is a choice of a Select. Neighbours with the same Group stand under it.
type Option struct{ Value, Label, Group string }

// Select returns a drop-down list.
func Select(label, value string, choose func(value string), options ...Option) *ui.Node {
	list := ui.El("select", "").Label(label).Tip(label).Value(value).On(ui.Change, func(e *ui.Event) { choose(e.Value) })
	parent, group := list, ""
	for _, option := range options {
		if option.Group != group {
			parent, group = list, option.Group
			if group != "" {
				parent = ui.El("optgroup", "").Attr("label", group)
				list.Add(parent)
			}
		}
		parent.Add(ui.Tag("option", "", option.Label).Value(option.Value))
	}
	return ui.El("span", "select", list, DownIcon.Render())
}

// Checkbox returns a labelled box that switches a flag.
func Checkbox(label string, on *bool) *ui.Node {
	box := ui.El("input", "").Attr("type", "checkbox").Checked(*on).
		On(ui.Input, func(e *ui.Event) { *on = e.Checked })
	return ui.El("label", "checkbox", box, ui.Text(label))
}

// Field returns a one-line field that edits a text.
func Field(label string, text *string) *ui.Node {
	return editing(ui.El("input", "field").Attr("type", "text"), label, text)
}

// TextArea returns a field that edits a text of several lines.
func TextArea(label string, text *string) *ui.Node {
	return editing(ui.El("textarea", "field"), label, text)
}

func editing(field *ui.Node, label string, text *string) *ui.Node {
	return field.Label(label).Attr("placeholder", label).
		Attr("autocomplete", "off").Attr("autocapitalize", "off").Attr("spellcheck", "false"). // a spelling service would be sent the text
		Value(*text).On(ui.Input, func(e *ui.Event) { *text = e.Value })
}

// Search is a search field. The first one of a view is reached with "/".
type Search struct {
	// Status is shown at the end of the field: "3 of 12".
	Status  string
	Invalid bool
	// Step, if set, is called with 1 on Enter and -1 on Shift + Enter.
	Step func(direction int)
	Box  ui.Box
}

// Render returns the field, which edits text. Esc in it clears it.
func (s *Search) Render(a *app.App, label string, text *string) *ui.Node {
	a.Key("/ Mod+f", "Search", s.Box.SelectText)
	if s.Step != nil {
		a.Key("Enter Shift+Enter", "Next or previous match, in the search field", nil)
	}
	field := Field(label, text).In(&s.Box).Flag("aria-invalid", s.Invalid).On(ui.KeyDown, func(e *ui.Event) {
		switch {
		case e.Key == "Escape" && *text != "":
			*text = ""
		case e.Key == "Escape":
			s.Box.Blur()
		case e.Key == "Enter" && s.Step != nil:
			s.Step(1)
		case e.Key == "Shift+Enter" && s.Step != nil:
			s.Step(-1)
		default:
			return
		}
		e.Consume()
	})
	return ui.Div("search", SearchIcon.Render(), field, ui.Span("search-status", s.Status).Role("status"),
		ui.If(*text != "", IconButton(CloseIcon, "Clear the search", func() {
			*text = ""
			s.Box.Focus()
		}))).ClassIf(s.Invalid, "invalid")
}

// Chip shows something that narrows or reshapes a view, with a button that removes it.
func Chip(kind, text string, remove func()) *ui.Node {
	return ui.Div("chip", ui.Span("chip-kind", kind), ui.Span("chip-text", text),
		IconButton(CloseIcon, "Remove: "+kind+" "+text, remove)).Key(kind + text).Tip(text)
}
