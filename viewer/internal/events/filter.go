package events

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const mostCompletions = 10

// filterField edits the selection's filter. Enter applies it: on the way to an
// expression, most of what is typed would match nothing.
type filterField struct {
	draft   string
	applied string // the selection's filter when it was last seen
	caret   int
	box     ui.Box
	facts   app.Query[protocol.FilterFacts]

	completing bool
	choice     int                   // one more than the chosen completion
	refused    *protocol.FilterFacts // why the draft could not be applied
}

func (f *filterField) set(text string, caret int) {
	f.draft, f.caret, f.choice, f.refused = text, caret, 0, nil
}

func (f *filterField) render(a *app.App, eventType string, columns []protocol.EventColumn) *ui.Node {
	if f.applied != a.Selection.Where {
		f.applied, f.completing = a.Selection.Where, false
		f.set(f.applied, len(f.applied))
	}
	a.Key("f", "Filter the events", f.box.SelectText)
	var offered []protocol.Column
	if f.completing {
		if facts := f.facts.Ask(a, f.question(a, eventType)); facts != nil {
			offered = facts.Completions[:min(len(facts.Completions), mostCompletions)]
		}
	}
	if f.choice > len(offered) {
		f.choice = 0
	}
	input := widget.Field("Filter", &f.draft).In(&f.box).Attr("placeholder", placeholder(columns)).Role("combobox").
		Attr("aria-autocomplete", "list").State("aria-expanded", len(offered) > 0).Flag("aria-invalid", f.refused != nil).
		On(ui.Input, func(e *ui.Event) {
			f.set(e.Value, e.Caret)
			f.completing = true
			if e.Value == "" {
				f.applied = ""
				a.SetFilter("")
			}
		}).
		On(ui.KeyDown, func(e *ui.Event) { f.key(a, eventType, len(offered), e) }).
		On(ui.Click, func(*ui.Event) { f.completing = f.draft == "" }).
		On(ui.Blur, func(*ui.Event) { f.completing = false })
	if len(offered) > 0 {
		input.Attr("aria-controls", "filter-completions")
	}
	if f.choice > 0 {
		input.Attr("aria-activedescendant", "filter-completion-"+strconv.Itoa(f.choice))
	}
	unapplied := strings.TrimSpace(f.draft) != f.applied && f.refused == nil
	field := ui.Div("search", widget.FilterIcon.Render(), input,
		ui.If(unapplied, ui.Button("link search-status", "Apply", func() { f.apply(a, eventType) }).Tip("Or press Enter")),
		ui.If(f.draft != "", widget.IconButton(widget.CloseIcon, "Clear the filter", func() {
			f.set("", 0)
			a.SetFilter("")
		}))).ClassIf(f.refused != nil, "invalid")
	return ui.Div("filter-field", field, f.problem(), f.completions(a, eventType, offered))
}

// placeholder gives an example that suits the type.
func placeholder(columns []protocol.EventColumn) string {
	example := "startTime > 5s"
	if indexOf(columns, "duration") >= 0 {
		example = "duration > 20ms"
	}
	if indexOf(columns, "eventThread") >= 0 {
		example += ` and eventThread = "main"`
	}
	return "Filter: any text, or " + example
}

func (f *filterField) question(a *app.App, eventType string) protocol.CheckFilter {
	question := protocol.CheckFilter{Slot: a.Selection.Slot, Text: f.draft, Caret: f.caret, Types: []string{eventType}}
	if a.Clock.Mode != units.SinceStart {
		question.Zone = a.Clock.Zone()
	}
	return question
}

// check calls done with what is known of the draft, unless that has changed by then.
func (f *filterField) check(a *app.App, eventType string, done func(*protocol.FilterFacts)) {
	question := f.question(a, eventType)
	app.AskOnce(a, question, func(facts *protocol.FilterFacts) {
		if f.draft == question.Text {
			done(facts)
		}
	})
}

func (f *filterField) apply(a *app.App, eventType string) {
	f.completing = false
	f.check(a, eventType, func(facts *protocol.FilterFacts) {
		f.draft = facts.Text
		if facts.Problem == "" {
			a.SetFilter(strings.TrimSpace(f.draft))
			return
		}
		f.refused = facts
		f.box.Focus()
		f.box.PlaceCaret(facts.ProblemTo)
	})
}

func (f *filterField) complete(a *app.App, eventType string, index int) {
	f.check(a, eventType, func(facts *protocol.FilterFacts) {
		if index < len(facts.Completions) {
			head := f.draft[:facts.CompleteFrom] + facts.Completions[index].Name
			f.set(head+f.draft[facts.CompleteTo:], len(head))
			f.completing = false
			f.box.PlaceCaret(f.caret)
		}
	})
}

func (f *filterField) key(a *app.App, eventType string, offered int, e *ui.Event) {
	switch {
	case e.Key == "ArrowDown" && offered == 0:
		f.completing, f.caret, f.refused = true, e.Caret, nil
	case e.Key == "ArrowDown":
		f.choice = f.choice%offered + 1
	case e.Key == "ArrowUp" && offered > 0:
		f.choice = (max(f.choice, 1)+offered-2)%offered + 1
	case (e.Key == "Enter" || e.Key == "Tab") && f.choice > 0, e.Key == "Tab" && offered > 0 && f.draft != "":
		f.complete(a, eventType, max(f.choice-1, 0))
	case e.Key == "Enter":
		f.apply(a, eventType)
	case e.Key == "Escape" && offered > 0:
		f.completing = false
	case e.Key == "Escape" && f.draft != f.applied:
		f.set(f.applied, len(f.applied))
		f.completing = false
	case e.Key == "Escape":
		f.box.Blur()
	default:
		if e.Key == "ArrowLeft" || e.Key == "ArrowRight" || e.Key == "Home" || e.Key == "End" {
			f.completing = false
		}
		return
	}
	e.Consume()
}

func (f *filterField) completions(a *app.App, eventType string, offered []protocol.Column) *ui.Node {
	if len(offered) == 0 {
		return nil
	}
	list := ui.Div("filter-popup filter-completions").Role("listbox").Label("Fields").Attr("id", "filter-completions")
	for i, column := range offered {
		list.Add(ui.Div("filter-completion", ui.Span("mono", column.Name), ui.Span("muted", column.Label)).Role("option").
			Attr("id", "filter-completion-"+strconv.Itoa(i+1)).State("aria-selected", i == f.choice-1).
			On(ui.PointerDown, func(e *ui.Event) { // a click would take the focus first
				e.Consume()
				f.complete(a, eventType, i)
			}))
	}
	return list
}

// problem repeats the draft around what is wrong with it, which is marked.
func (f *filterField) problem() *ui.Node {
	const around = 60
	if f.refused == nil {
		return nil
	}
	to := min(f.refused.ProblemTo, len(f.draft))
	from := min(f.refused.ProblemFrom, to)
	part := func(from, to int) string {
		return strings.ToValidUTF8(f.draft[max(from, 0):min(to, len(f.draft))], "")
	}
	place := ui.El("pre", "", ui.Text(part(from-around, from)), ui.Tag("mark", "", part(from, min(to, from+4*around))), ui.Text(part(to, to+around)))
	return ui.Div("filter-popup filter-problem", place, ui.Tag("p", "", f.refused.Problem)).Role("alert")
}
