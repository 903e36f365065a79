package events

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/panel"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// questionField shows a table's question as a line, and runs the line once it is edited.
type questionField struct {
	draft, shown string // shown is the line of the table that was last seen
	box          ui.Box

	answer panel.Table // of a question that the user wrote or saved
	asked  string
	pane   widget.Pane
}

const questionHelp = "A question is `TYPE` or `profile KIND`, then any of `where FILTER`, `during TYPE`, `by FIELD, …`, " +
	"`show MEASURE, …`, `sort COLUMN` and `limit N`. A field of the enclosing event is `field@TYPE`."

// lineOf spells a question with the selection's filter and During, so that it means the same anywhere.
func (v *view) lineOf(q protocol.Aggregate) string {
	q.Where, q.Selection = v.with(""), protocol.Selection{During: v.app.Selection.During}
	return q.Line()
}

// run shows the answer to a line. The line has its own filter and During, so the selection's go.
func (v *view) run(line string) {
	v.state = state{Type: v.state.Type, Question: strings.TrimSpace(line)}
	v.app.SetFilter("")
	v.app.SetDuring(protocol.During{})
}

func (v *view) questionBar(line string) *ui.Node {
	a, f := v.app, &v.question
	if line != f.shown {
		f.shown, f.draft = line, line
	}
	edited := strings.TrimSpace(f.draft) != line
	sound := !edited && (v.state.Question == "" || f.answer.Err == nil)
	a.Key("q", "Edit the question", f.box.SelectText)
	input := widget.Field("Question", &f.draft).In(&f.box).On(ui.KeyDown, func(e *ui.Event) {
		switch {
		case e.Key == "Enter" && edited:
			v.run(f.draft)
		case e.Key == "Escape" && edited:
			f.draft = line
		case e.Key == "Escape":
			f.box.Blur()
		default:
			return
		}
		e.Consume()
	})
	return ui.Div("question-bar", ui.Span("muted", "Question"), input.Tip(line),
		ui.If(edited, ui.Button("link", "Run", func() { v.run(f.draft) }).Tip("Or press Enter")),
		widget.IconButton(widget.CopyIcon, "Copy the question", func() { a.Copy(f.draft) }),
		ui.If(sound, ui.Button("button quiet", "Save…", func() { v.openSave(line) }).Tip("Keep the question in "+project.FileName))).Key("question")
}

func (v *view) savedName(line string) string {
	saved := v.app.Project().Questions
	if at := slices.IndexFunc(saved, func(q project.Question) bool { return q.Text == line }); at >= 0 {
		return saved[at].Name
	}
	return ""
}

func (v *view) renderQuestion() (main, pane *ui.Node) {
	a, f, line := v.app, &v.question, v.state.Question
	if f.asked != line {
		f.asked, f.answer = line, panel.Table{Source: panel.Source{AllJVMs: true}}
	}
	name := v.savedName(line)
	title := "Answer"
	if answer := f.answer.Answer(); answer != nil {
		title = answer.Title
	}
	heading := ui.Div("heading", ui.Tag("h2", "", cmp.Or(name, title)),
		ui.If(name != "", ui.Button("link", "Forget", func() { a.SetProject(a.Project().WithoutQuestion(name)) })),
		widget.MenuButton(a, "button quiet", "Questions", v.questionMenu))
	table := f.answer.Render(a, line, heading, 0, func() {})
	if answer := f.answer.Answer(); answer != nil {
		a.Ignores(panel.Ignored(answer))
	}
	if title, content := f.answer.Details(a); content != nil {
		pane = f.pane.Render(a, title, f.answer.Deselect, content...)
	}
	return ui.Div("events-main", v.questionBar(line), widget.Prose("question-help", questionHelp), table), pane
}

func (v *view) questionMenu() (menu []app.Command) {
	for _, saved := range v.app.Project().Questions {
		menu = append(menu, app.Command{Label: saved.Name, Checked: saved.Text == v.state.Question, Run: func() { v.run(saved.Text) }})
	}
	if menu != nil {
		menu = append(menu, app.Command{})
	}
	return append(menu, app.Command{Label: "Write a question", Hint: "q", Run: v.writeQuestion})
}

// writeQuestion starts from what is on show.
func (v *view) writeQuestion() {
	if v.state.Question == "" && len(v.state.GroupBy) == 0 {
		v.run(v.lineOf(protocol.Aggregate{Events: v.state.types(), Measures: []protocol.Measure{{}}}))
	}
	v.question.box.SelectText()
}

func (v *view) openSave(line string) {
	a, name := v.app, v.savedName(line)
	var box ui.Box
	box.SelectText()
	a.OpenDialog("Save the question", "save-question", func() *ui.Node {
		trimmed := strings.TrimSpace(name)
		save := func() {
			a.CloseDialog()
			a.SetProject(a.Project().WithQuestion(project.Question{Name: trimmed, Text: line}))
			a.SaveProject()
		}
		field := widget.Field("Name", &name).Attr("placeholder", "slow-orders").In(&box).On(ui.KeyDown, func(e *ui.Event) {
			if e.Key == "Enter" && trimmed != "" {
				e.Consume()
				save()
			}
		})
		advice := "This downloads `" + project.FileName + "`. Drop it on the page next time, or run `jfrscope view " +
			cmp.Or(trimmed, "NAME") + " app.jfr` beside it."
		if old, taken := a.Project().Question(trimmed); taken && old.Text != line {
			advice = "It replaces the question of that name. " + advice
		}
		return ui.Div("question-form", ui.Tag("p", "mono", line), ui.Span("", "Name"), field, widget.Prose("muted question-advice", advice),
			ui.Div("dialog-actions", ui.Button("button", "Cancel", a.CloseDialog),
				ui.Button("button primary", "Save", save).Flag("disabled", trimmed == "")))
	})
}
