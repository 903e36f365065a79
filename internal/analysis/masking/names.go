package masking

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/events"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/secret"
)

// secretByName returns the values in an answer that are secret for the field or the key
// that they stand under. Only the answers that list fields know such names.
func secretByName(open store.Slots, question, answer any) (_ any, found secretValues) {
	found = secretValues{}
	switch a := answer.(type) {
	case protocol.EventWindow:
		q := question.(protocol.ListEvents)
		var names []string
		for _, column := range events.Columns(open[q.Selection.Slot], append([]string{q.Type}, q.Others...)...) {
			names = append(names, column.Name)
		}
		found.addRows(names, a.Rows...)
	case protocol.Groups:
		var names []string
		for _, column := range a.Columns {
			names = append(names, column.Name)
		}
		rows := [][]protocol.Value{a.Total.Values}
		for i := range a.Rows {
			rows = append(rows, a.Rows[i].Values)
		}
		found.addRows(names, rows...)
	case protocol.EventFacts:
		var names []string
		var row []protocol.Value
		for i := range a.Fields {
			names, row = append(names, a.Fields[i].Name), append(row, a.Fields[i].Value)
		}
		found.addRows(names, row)
	case protocol.Panel:
		return found.unmasked(a), found
	}
	return answer, found
}

type secretValues map[string]bool

func (s secretValues) addRows(names []string, rows ...[]protocol.Value) {
	key, value := secret.Pair(names)
	for column, name := range names {
		if column != value && !secret.IsName(name) {
			continue
		}
		for _, row := range rows {
			if len(row) < len(names) {
				continue
			}
			if column == value {
				name = row[key].Text
			}
			if secret.IsValue(name, row[column].Text) {
				s[row[column].Text] = true
			}
		}
	}
}

// unmasked undoes the masks that a JVM table has for its export, which no click could take off.
func (s secretValues) unmasked(panel protocol.Panel) protocol.Panel {
	panel.Rows, panel.Leads = slices.Clone(panel.Rows), slices.Clone(panel.Leads)
	for r := range panel.Leads {
		row := panel.Leads[r].Unmasked
		if row == nil {
			continue
		}
		for i, cell := range panel.Rows[r] {
			if cell.Text == secret.Masked {
				s[row[i].Text] = true
			}
		}
		panel.Rows[r], panel.Leads[r].Unmasked = row, nil
	}
	return panel
}
