package shell

import (
	"strconv"

	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// modal returns a dialog element, which holds the focus and gives it back when it
// closes. content covers it, so a press on the element itself is one outside.
func modal(class, label string, dismiss func(), content *ui.Node) *ui.Node {
	return ui.El("dialog", class, content).Label(label).Key(label).
		On(ui.Close, func(*ui.Event) { dismiss() }).
		On(ui.PointerDown, func(e *ui.Event) {
			if e.Direct {
				dismiss()
			}
		})
}

func (s *Shell) dialog() *ui.Node {
	a := s.App
	dialog := a.Dialog
	if dialog == nil {
		return nil
	}
	content := dialog.Render()
	if dialog.Class != paletteClass {
		content = ui.Div("dialog-window",
			ui.Div("dialog-head", ui.Tag("h2", "", dialog.Title), widget.IconButton(widget.CloseIcon, "Close", a.CloseDialog)),
			ui.Div("dialog-body", content).Focusable().Flag("autofocus", true))
	}
	return modal("dialog "+dialog.Class, dialog.Title, a.CloseDialog, content)
}

// askBeforeLosing offers to save the user's work, or to go on without it.
func (s *Shell) askBeforeLosing(title, text string, save, goOn app.Command) {
	a := s.App
	a.OpenDialog(title, "", func() *ui.Node {
		return ui.Div("", ui.Tag("p", "", text), ui.Div("dialog-actions",
			ui.If(save.Run != nil, ui.Button("link", save.Label, save.Run)), widget.Spacer(),
			ui.Button("button", "Cancel", a.CloseDialog),
			ui.Button("button primary", goOn.Label, func() {
				a.CloseDialog()
				goOn.Run()
			})))
	})
}

// A commandList is the entries of a menu or the palette, of which one is active.
type commandList struct {
	active int
	box    ui.Box
}

const commandHeight = 28

func commandID(i int) string { return "command-" + strconv.Itoa(i) }

func (l *commandList) render(commands []app.Command, role string, run func(app.Command)) *ui.Node {
	list := ui.Div("commands").In(&l.box)
	for i, command := range commands {
		if command.Label == "" {
			list.Add(ui.El("hr", ""))
			continue
		}
		item := ui.Div("command", ui.Span("command-label", command.Label), ui.If(command.Checked, widget.CheckIcon.Render()),
			ui.If(command.Hint != "", ui.Span("command-hint", command.Hint))).
			Role(role).Attr("id", commandID(i)).ClassIf(i == l.active, "active").Flag("aria-disabled", command.Run == nil).
			On(ui.PointerMove, func(*ui.Event) { l.active = i }).OnClick(func() { run(command) })
		if role == "option" {
			item.State("aria-selected", i == l.active)
		}
		list.Add(item)
	}
	return list
}

// steer makes node, which has the focus, move through the list by keys.
func (l *commandList) steer(node *ui.Node, commands []app.Command, run func(app.Command)) *ui.Node {
	if l.active >= 0 && l.active < len(commands) {
		node.Attr("aria-activedescendant", commandID(l.active))
	}
	return node.On(ui.KeyDown, func(e *ui.Event) {
		switch {
		case e.Key == "ArrowDown":
			l.move(commands, 1)
		case e.Key == "ArrowUp":
			l.move(commands, -1)
		case e.Key == "Enter" || e.Key == " " && !e.Typing:
			if l.active >= 0 && l.active < len(commands) {
				run(commands[l.active])
			}
		default:
			return
		}
		e.Consume()
	})
}

func (l *commandList) move(commands []app.Command, direction int) {
	if l.active < 0 && direction < 0 {
		l.active = 0
	}
	for range commands {
		l.active = (l.active + direction + len(commands)) % len(commands)
		if commands[l.active].Run != nil {
			break
		}
	}
	top := float64(l.active * commandHeight)
	l.box.ScrollTo(min(max(l.box.ScrollTop, top+2*commandHeight-l.box.Height), top))
}

type menu struct {
	commandList
	of *app.Menu
}

func (m *menu) render(a *app.App) *ui.Node {
	if m.of != a.Menu {
		m.of, m.active = a.Menu, -1
	}
	if a.Menu == nil {
		return nil
	}
	dismiss := func() { a.Menu = nil }
	run := func(command app.Command) {
		if command.Run != nil {
			dismiss()
			command.Run()
		}
	}
	list := m.commandList.render(a.Menu.Items, "menuitem", run).Role("menu").Label("Menu").Focusable().Flag("autofocus", true)
	return modal("menu", "Menu", dismiss, m.steer(list, a.Menu.Items, run)).Px("--x", a.Menu.PageX).Px("--y", a.Menu.PageY).
		Px("--clearance", a.Menu.Clearance).On(ui.ContextMenu, (*ui.Event).Consume)
}

func (s *Shell) tooltip() *ui.Node {
	a := s.App
	if a.Tip.Content == nil || a.Menu != nil || a.Dialog != nil {
		return nil
	}
	return ui.Div("tooltip", a.Tip.Content).Role("tooltip").Px("--x", a.Tip.PageX).Px("--y", a.Tip.PageY)
}

func (s *Shell) notice() *ui.Node {
	a := s.App
	region := ui.Div("notices").Role("status")
	if notice := a.Notice; notice != nil && notice.Failed {
		region.Add(ui.Div("notice", alertIcon.Render(), ui.Span("", notice.Text),
			widget.IconButton(widget.CloseIcon, "Dismiss", func() { a.Notice = nil })).Role("alert").Key("failure"))
	} else if notice != nil {
		region.Add(ui.Div("notice", ui.Span("", notice.Text)))
	}
	return region
}
