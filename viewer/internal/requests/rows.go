package requests

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// mostRows is how many a table shows without scrolling.
const mostRows = 12

// A row is an entry point or a dependency, or one of its cells.
type row struct {
	choice
	protocol.Spent
	entry, part int                  // indexes, or -1
	cell        *protocol.TimeCell   // of a child
	cells       []*protocol.TimeCell // of a parent, the largest first
	open        bool
}

func (r *row) name() string {
	if r.ByPart == (r.cell == nil) {
		return r.Part
	}
	return r.Entry
}

// parents returns the entry points, or else the dependencies, with their cells.
func parents(b *protocol.TimeBreakdown, byPart bool) (rows []row) {
	if byPart {
		for i := range b.Parts {
			rows = append(rows, row{choice: choice{Part: b.Parts[i].Name, ByPart: true}, Spent: b.Parts[i].Spent, entry: -1, part: i})
		}
	} else {
		for i := range b.Entries {
			rows = append(rows, row{choice: choice{Entry: b.Entries[i].Name}, Spent: b.Entries[i].Spent, entry: i, part: -1})
		}
	}
	for i := range b.Cells {
		cell := &b.Cells[i]
		parent := cell.Entry
		if byPart {
			parent = cell.Part
		}
		rows[parent].cells = append(rows[parent].cells, cell)
	}
	return slices.DeleteFunc(rows, func(r row) bool { return byPart && !b.Parts[r.part].Dependency })
}

func childOf(b *protocol.TimeBreakdown, cell *protocol.TimeCell, byPart bool) row {
	return row{
		choice: choice{Entry: b.Entries[cell.Entry].Name, Part: b.Parts[cell.Part].Name, ByPart: byPart},
		Spent:  cell.Spent, entry: cell.Entry, part: cell.Part, cell: cell,
	}
}

// arrange returns the rows of a table. The entry points that matter start open.
func arrange(b *protocol.TimeBreakdown, byPart bool, s *state, order widget.Sort) (rows []row) {
	const (
		leastShare = 20  // one part in this many of all time, for an entry point to start open
		leastCell  = 200 // and of its time, for a cell to be listed
	)
	search := strings.ToLower(s.Text)
	matches := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), search) })
	}
	all := parents(b, byPart)
	isListed := func(cell *protocol.TimeCell, parent *row) bool { return cell.Time >= parent.Time/leastCell }
	room := mostRows - len(all) // only the first two may push other entry points out of sight
	for i := range all {
		parent := &all[i]
		if byPart || parent.Time < b.Time/leastShare {
			continue
		}
		for _, cell := range parent.cells {
			if isListed(cell, parent) {
				room--
			}
		}
		parent.open = i < 2 || room >= 0
	}
	sortRows(all, order)
	for _, parent := range all {
		var children []row
		named := matches(parent.name())
		for _, cell := range parent.cells {
			child := childOf(b, cell, byPart)
			if named && (isListed(cell, &parent) || child.choice == s.Chosen) || !named && matches(child.name(), cell.Site) {
				children = append(children, child)
			}
		}
		if !named && children == nil {
			continue
		}
		parent.open = (parent.open || !named) != slices.Contains(s.Toggled, parent.choice)
		rows = append(rows, parent)
		if parent.open {
			sortRows(children, order)
			rows = append(rows, children...)
		}
	}
	return rows
}

func sortRows(rows []row, order widget.Sort) {
	if !order.On {
		return
	}
	slices.SortStableFunc(rows, func(a, b row) int {
		if order.Descending {
			a, b = b, a
		}
		switch order.Column {
		case nameColumn:
			return cmp.Compare(a.name(), b.name())
		case callsColumn:
			return cmp.Compare(a.Waits, b.Waits)
		case meanColumn:
			return cmp.Compare(a.meanWait(), b.meanWait())
		default:
			return cmp.Compare(a.Time, b.Time)
		}
	})
}

func (r *row) meanWait() protocol.Nanos { return r.WaitTime / max(r.Waits, 1) }
