package profile

import (
	"cmp"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

var (
	groupLabels       = [...]string{"All threads together", "Group by thread", "Group by thread pool", "Group by entry point"}
	granularityLabels = [...]string{"A frame per method", "A frame per class", "A frame per package"}
)

func (v *view) groupMenu() (commands []app.Command) {
	for i, label := range groupLabels {
		group := protocol.Grouping(i)
		commands = append(commands, app.Command{Label: label, Checked: v.Group == group, Run: func() { v.setGroup(group) }})
	}
	commands = append(commands, app.Command{Label: "Group by a field…", Checked: v.Group == protocol.ByField, Run: v.openGroupByField}, app.Command{})
	for i, label := range granularityLabels {
		granularity := protocol.Granularity(i)
		commands = append(commands, app.Command{Label: label, Checked: v.Granularity == granularity, Run: func() { v.setGranularity(granularity) }})
	}
	return commands
}

func (v *view) setGroup(group protocol.Grouping) {
	if group != v.Group {
		v.Group, v.GroupBy, v.Zoom = group, "", nil
		v.forget(protocol.Symbol.IsRoot)
	}
}

func (v *view) setGranularity(granularity protocol.Granularity) {
	if granularity != v.Granularity {
		v.Granularity, v.Zoom = granularity, nil
		v.forget(protocol.Symbol.IsCode)
	}
}

// A fieldDialog picks the field to group by: one of the profile's own events, or of an event that encloses them.
type fieldDialog struct {
	*view
	enclosing string // a type's name, or empty for the profile's own events
	schema    app.Query[protocol.EventSchema]
}

func (v *view) openGroupByField() {
	d := &fieldDialog{view: v}
	if types := d.enclosingTypes(); len(types) > 0 && v.app.Type(types[0].Value).Custom {
		d.enclosing = types[0].Value
	}
	v.app.OpenDialog("Group the profile by a field", "profile-picker", d.render)
}

func (d *fieldDialog) enclosingTypes() []widget.Option {
	return d.eventOptions("The enclosing ", func(t protocol.EventType) bool { return t.HasDuration && t.HasThread })
}

func (d *fieldDialog) render() *ui.Node {
	a, own := d.app, d.kind().Types
	question := protocol.DescribeEvents{Selection: protocol.Selection{JVM: a.Selection.JVM}, Type: d.enclosing}
	if d.enclosing == "" && len(own) > 0 {
		question.Type = own[0]
	}
	var list *ui.Node
	if schema := d.schema.Ask(a, question); schema != nil {
		list = ui.El("ul", "shares").Label("Fields")
		for _, key := range schema.Keys {
			d.addField(list, key)
		}
	}
	sources := append([]widget.Option{{Label: "The profile’s own events"}}, d.enclosingTypes()...)
	return ui.Div("picker", widget.Select("Whose field", d.enclosing, func(name string) { d.enclosing = name }, sources...),
		ui.Div("picker-list", d.schema.Show(list)), ui.Div("dialog-actions", ui.Button("button", "Cancel", a.CloseDialog)))
}

func (d *fieldDialog) addField(list *ui.Node, key protocol.EventColumn) {
	path := key.Name
	if key.Unit == protocol.Instant || key.Unit == protocol.Duration || d.enclosing != "" && strings.Contains(path, "@") {
		return
	}
	if d.enclosing != "" {
		path += "@" + d.enclosing
	}
	list.Add(ui.El("li", "", ui.Button("share", "", func() {
		d.setGroup(protocol.Ungrouped)
		d.Group, d.GroupBy, d.Zoom = protocol.ByField, path, nil
		d.app.CloseDialog()
	}).Add(ui.Span("share-label", cmp.Or(key.Label, key.Name)), ui.Span("muted mono", path))))
}
