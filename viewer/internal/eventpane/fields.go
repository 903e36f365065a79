package eventpane

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

const (
	shownAtFirst  = 400 // bytes of a text
	deepestIndent = 6
)

func (p *Pane) fields(a *app.App, facts *protocol.EventFacts) *ui.Node {
	list := ui.El("dl", "event-fields")
	for i := range facts.Fields {
		field := &facts.Fields[i]
		tools := ui.Div("event-field-tools",
			ui.If(field.Filterable, widget.IconButton(widget.FilterIcon, "Filter by "+field.Label, func() { p.filter(a, facts.Type, field) })),
			ui.If(field.Name != "" && field.Value.Kind != protocol.Missing,
				widget.IconButton(widget.CopyIcon, "Copy "+field.Label, func() { a.Copy(a.Clock.Exact(field.Value, field.Unit)) })))
		list.Add(ui.Div("event-field", p.label(field), p.value(a, field).Add(tools)))
	}
	return list
}

func (p *Pane) label(field *protocol.EventField) *ui.Node {
	label := ui.Span("", field.Label)
	if field.Nested {
		label = ui.Button("event-field-toggle", "", func() {
			if at := slices.Index(p.toggled, field.Name); at >= 0 {
				p.toggled = slices.Delete(p.toggled, at, at+1)
			} else {
				p.toggled = append(p.toggled, field.Name)
			}
		}).State("aria-expanded", field.Open).Add(widget.RightIcon.Render(), label)
	}
	return ui.El("dt", "", label).Px("--indent", float64(min(field.Depth, deepestIndent))*10).Tip(strings.TrimSpace(field.Name + "\n" + field.Description))
}

func (p *Pane) value(a *app.App, field *protocol.EventField) *ui.Node {
	text := a.Clock.Format(field.Value, field.Unit)
	switch {
	case field.Value.Kind == protocol.Missing:
		return ui.El("dd", "", ui.Span("muted", text).Tip("No value was recorded"))
	case field.Value.Kind != protocol.Text:
		return ui.El("dd", "", ui.Span("", text).Tip(a.Clock.Exact(field.Value, field.Unit)))
	case field.Nested && strings.IndexAny(text, "{[") == 0: // a summary, which the lines below an open one would repeat
		summary := widget.Short(a, field.Value, field.Unit)
		return ui.El("dd", "summary", ui.If(!field.Open, ui.Span("", summary).Tip(summary)))
	case text == "":
		return ui.El("dd", "", ui.Span("muted", "empty"))
	case len(text) <= shownAtFirst && !strings.Contains(text, "\n"):
		return ui.El("dd", "", ui.Span("", text))
	case len(text) <= shownAtFirst || p.whole == field.Name:
		return ui.El("dd", "long", ui.Tag("pre", "", text).Focusable())
	default:
		all := "Show all " + units.Plural(int64(utf8.RuneCountInString(text)), "character")
		return ui.El("dd", "long", ui.Tag("pre", "", start(text)+"…").Focusable(), ui.Button("link", all, func() { p.whole = field.Name }))
	}
}

func start(text string) string { return strings.ToValidUTF8(text[:shownAtFirst], "") }

func (p *Pane) filter(a *app.App, eventType string, field *protocol.EventField) {
	if comparison := Matching(field.Column, field.Value); p.Filter != nil {
		p.Filter(comparison)
	} else {
		a.Go(app.ShowEvents{Type: eventType, Narrow: app.Narrow{Where: comparison}})
	}
}

// Matching spells the filter for the events that have a value. A very long text, which
// a table holds only a part of, is matched by its start.
func Matching(column protocol.Column, value protocol.Value) string {
	if len(value.Text) > protocol.LongestCell {
		return protocol.Compare(column, "=~", protocol.TextValue("^"+regexp.QuoteMeta(start(value.Text))))
	}
	return protocol.Equals(column, value)
}
