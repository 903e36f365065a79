package events

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A relatedDialog picks a field of another event to group by, and shows how many events would have it.
type relatedDialog struct {
	*view
	related app.Query[protocol.EventSchema]
	preview app.Query[protocol.Groups]

	eventType, key, field string // an empty key is the enclosing event
}

func (v *view) openRelated() {
	d := &relatedDialog{view: v}
	v.app.OpenDialog("Group by a field of a related event", "related", d.render)
}

// chosen returns the option with a value, or else the first, and keeps its value.
func chosen(value *string, options []widget.Option) int {
	at := max(slices.IndexFunc(options, func(o widget.Option) bool { return o.Value == *value }), 0)
	*value = options[at].Value
	return at
}

func (d *relatedDialog) render() *ui.Node {
	a := d.app
	schema := d.related.Ask(a, protocol.DescribeEvents{Type: d.state.Type, Related: true})
	if schema == nil {
		return d.related.Show(nil)
	}
	if len(schema.Related) == 0 {
		return widget.Empty("No event is related to these", "None encloses them on a thread, and none shares an id with them.")
	}
	var types, ways, fields []widget.Option
	for _, t := range schema.Related {
		group := map[bool]string{true: "The application's", false: "The JVM's"}[t.Custom]
		types = append(types, widget.Option{Value: t.Name, Label: t.Label, Group: group})
	}
	other := &schema.Related[chosen(&d.eventType, types)]
	if other.Encloses {
		ways = append(ways, widget.Option{Label: "Encloses the event on its thread"})
	}
	for _, key := range other.Keys {
		ways = append(ways, widget.Option{Value: key, Label: "Has the same " + key + ", on any thread"})
	}
	for _, field := range other.Fields {
		fields = append(fields, widget.Option{Value: field.Name, Label: field.Label})
	}
	chosen(&d.key, ways)
	chosen(&d.field, fields)
	path := protocol.RelatedPath(d.field, d.eventType, d.key, d.key)
	apply := func() {
		a.CloseDialog()
		if !slices.Contains(d.state.GroupBy, path) {
			d.toggleKey(path)
		}
	}
	return ui.Div("question-form",
		ui.Span("", "Event"), widget.Select("Related event", d.eventType, func(name string) { d.eventType, d.key = name, "" }, types...),
		ui.Span("", "That"), widget.Select("How it is related", d.key, func(key string) { d.key = key }, ways...),
		ui.Span("", "Field"), widget.Select("Its field", d.field, func(name string) { d.field = name }, fields...),
		ui.Tag("p", "mono", path), ui.Tag("p", "muted", d.outcome(path)).Role("status"),
		ui.Div("dialog-actions", ui.Button("button", "Cancel", a.CloseDialog), ui.Button("button primary", "Group", apply)))
}

func (d *relatedDialog) outcome(path string) string {
	measures := []protocol.Measure{{Path: path}, {Op: protocol.OpDistinct, Path: path}}
	groups := d.preview.Ask(d.app, protocol.Aggregate{Selection: d.app.Selection, Events: d.state.types(), Measures: measures})
	switch {
	case d.preview.Err != nil:
		return d.preview.Err.Error()
	case groups == nil:
		return "Counting…"
	}
	having, values := groups.Total.Values[0].Int(), groups.Total.Values[1].Int()
	return units.Count(having) + " of " + units.Plural(groups.Total.Events, "event") + " have it, with " + units.Plural(values, "value") + "."
}
