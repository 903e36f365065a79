package events

import (
	"cmp"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
)

// offerCommands puts filtering, grouping and sorting into the palette.
func (v *view) offerCommands(schema *protocol.EventSchema) {
	a := v.app
	a.OfferCommand("Filter the events", v.filter.box.SelectText)
	a.OfferCommand("Write a question", v.writeQuestion)
	a.Key("q", "Write a question", v.writeQuestion)
	a.OfferCommand("Group by a field of a related event", v.openRelated)
	if len(v.state.GroupBy) > 0 {
		a.OfferCommand("Stop grouping", func() { v.state.GroupBy, v.focusTable = nil, true })
	}
	v.offered = schema
}

// Search implements app.Searcher. There are too many fields to list before anything is typed.
func (v *view) Search(string) (commands []app.Command) {
	a := v.app
	for _, saved := range a.Project().Questions {
		commands = append(commands, app.Command{Label: saved.Name, Hint: "Saved question", Run: func() {
			a.Go(app.ShowView{ID: Entry.ID})
			v.run(saved.Text)
		}})
	}
	if a.Current().View != v || v.offered == nil || v.state.Question != "" {
		return commands
	}
	add := func(label string, run func()) {
		commands = append(commands, app.Command{Label: label, Hint: "This view", Run: func() {
			run()
			v.focusTable = true
		}})
	}
	for _, key := range v.offered.Keys {
		add("Group by "+key.Label, func() { v.state.GroupBy, v.state.Inspecting = []string{key.Name}, false })
	}
	for _, column := range v.offered.Columns {
		label := "Sort by " + column.Label
		if column.Amount {
			label += ", largest first"
		}
		add(label, func() { v.state.GroupBy, v.state.SortBy, v.state.Descending = nil, column.Name, column.Amount })
	}
	return commands
}

func (v *view) offerExports(t *protocol.EventType) {
	a := v.app
	for _, format := range [...]struct{ name, label, ending string }{{"csv", "CSV", ".csv"}, {"json", "JSON", ".json"}, {"text", "text", ".txt"}} {
		a.OfferExport("These events as "+format.label, format.ending, func() {
			export := protocol.Export{Format: format.name, Selection: a.Selection, Events: v.state.types(), StackDepth: -1}
			if format.name == "csv" && (v.state.SortBy != "" || v.state.Others != nil) {
				export.Order = protocol.RowOrder{SortBy: cmp.Or(v.state.SortBy, "startTime"), Descending: v.state.Descending}
			}
			a.Export(export, "-"+fileName(t.Name)+format.ending)
		})
	}
	a.OfferExport("Events of all types as JSON", "5 frames a stack", func() {
		a.Export(protocol.Export{Format: "json", Selection: a.Selection, StackDepth: printedDepth}, "-events.json")
	})
}

// printedDepth is the stack depth of jfr print. Whole stacks of all events would be gigabytes.
const printedDepth = 5

func fileName(typeName string) string {
	return strings.Map(func(r rune) rune {
		if r == '.' || r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' {
			return r
		}
		return '_'
	}, typeName[:min(len(typeName), 80)])
}
