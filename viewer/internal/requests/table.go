package requests

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/timebar"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// Both tables have these columns, so that they line up. The later ones need room.
const (
	nameColumn = iota
	timeColumn
	shareColumn
	threadsColumn
	whereColumn
	callsColumn
	meanColumn
)

// A table is a tree of two levels: entry points over their parts, or dependencies over their callers.
type table struct {
	byPart bool
	table  widget.Table
	box    ui.Box
	rows   []row
	madeOf version
}

type version struct {
	answer *protocol.TimeBreakdown
	state  string
	order  widget.Sort
}

func (t *table) columns() []widget.Column {
	const roomForCalls, roomForWhere, narrowest = 1000, 620, 150
	columns := []widget.Column{
		nameColumn:    {Label: "Entry point"},
		timeColumn:    {Label: "Time", Unit: protocol.Duration, Width: 104, Tip: "Summed over threads. ≈ marks an estimate"},
		shareColumn:   {Label: "Share", Unit: protocol.Fraction, Width: 68, Tip: "Of all working time"},
		threadsColumn: {Label: "Threads", Unit: protocol.Count, Width: 76, Tip: "How many threads were in it, on average"},
		whereColumn:   {Label: "Where the time went", Unsorted: true},
		callsColumn:   {Label: "Recorded calls", Unit: protocol.Count, Width: 118, Tip: "The waits that were long enough to be events"},
		meanColumn:    {Label: "Mean call", Unit: protocol.Duration, Width: 92, Tip: "Of the recorded calls"},
	}
	if t.byPart {
		columns[nameColumn].Label, columns[whereColumn].Label = "Dependency", "Callers"
	}
	if t.box.Width < roomForCalls {
		columns = columns[:callsColumn]
	}
	if t.box.Width < roomForWhere { // the pane is open, and says the rest
		columns = columns[:threadsColumn]
	}
	room := t.box.Width - 14 // for the frame and a scroll bar
	for _, column := range columns {
		room -= column.Width
	}
	if len(columns) > whereColumn {
		columns[whereColumn].Width = max(room*0.38, narrowest)
		room -= columns[whereColumn].Width
	}
	columns[nameColumn].Width = max(room, narrowest)
	return columns
}

func (t *table) render(v *view, b *protocol.TimeBreakdown) *ui.Node {
	a := v.app
	now := version{b, string(protocol.Marshal(v.state)), t.table.Sort}
	if now != t.madeOf {
		t.madeOf, t.rows = now, arrange(b, t.byPart, &v.state, t.table.Sort)
		chosen := slices.IndexFunc(t.rows, func(r row) bool { return r.choice == v.Chosen })
		if chosen != t.table.Selected() {
			t.table.Select(chosen)
		}
	}
	rows := widget.Rows{
		Label: "Entry points", Columns: t.columns(), Count: len(t.rows), Tree: true, Fit: mostRows, Empty: "No row matches the search.",
		Row:      func(i int) []protocol.Value { return values(b, &t.rows[i]) },
		Cell:     func(i, column int) *ui.Node { return cell(v, b, &t.rows[i], column) },
		Decorate: func(i int, node *ui.Node) { decorate(&t.rows[i], node) },
		OnSelect: func(i int) { v.Chosen = t.rows[i].choice },
		OnOpen:   func(i int) { a.Go(t.rows[i].flameGraph()) },
		OnKey:    func(i int, e *ui.Event) { t.key(v, &t.rows[i], e) },
		Menu:     func(i, _ int) []app.Command { return t.rows[i].commands(a) },
	}
	more := b.MoreEntries
	if t.byPart {
		rows.Label, more = "Dependencies", b.MoreParts
	}
	if t.byPart && v.Text == "" {
		rows.Empty = "No working thread was seen to wait for anything."
	}
	a.Key("Enter", "Show the row’s flame graph", nil)
	a.Key("ArrowLeft ArrowRight", "Close or open a row", nil)
	return ui.Div("requests-table", t.table.Render(a, rows),
		ui.If(more > 0, ui.Tag("p", "muted", "The "+units.Count(int64(more))+" smallest are not listed."))).In(&t.box)
}

func (t *table) key(v *view, r *row, e *ui.Event) {
	if r.cell != nil || e.Key != "ArrowLeft" && e.Key != "ArrowRight" {
		return
	}
	e.Consume()
	if r.open == (e.Key == "ArrowLeft") {
		v.toggle(r.choice)
	}
}

func decorate(r *row, node *ui.Node) {
	if r.cell == nil {
		node.AttrInt("aria-level", 1).State("aria-expanded", r.open)
	} else {
		node.AttrInt("aria-level", 2)
	}
}

func values(b *protocol.TimeBreakdown, r *row) []protocol.Value {
	values := []protocol.Value{
		nameColumn:    protocol.TextValue(r.name()),
		timeColumn:    protocol.IntValue(r.Time),
		shareColumn:   protocol.FloatValue(float64(r.Time) / float64(b.Time)),
		threadsColumn: protocol.FloatValue(float64(r.Time) / float64(max(b.Recorded, 1))),
		whereColumn:   protocol.TextValue(where(b, r)),
		meanColumn:    {},
	}
	if r.part >= 0 && r.Waits > 0 {
		values[callsColumn], values[meanColumn] = protocol.IntValue(r.Waits), protocol.IntValue(r.meanWait())
	}
	return values
}

// where names the site of a cell, or the largest cells of a parent.
func where(b *protocol.TimeBreakdown, r *row) string {
	const most = 3
	if r.cell != nil {
		return r.cell.Site
	}
	var names []string
	for _, cell := range r.cells[:min(len(r.cells), most)] {
		if cell.Time < r.Time/100 {
			continue
		}
		name := b.Parts[cell.Part].Name
		if r.ByPart {
			name = shortName(&b.Entries[cell.Entry])
		}
		if len(r.cells) > 1 {
			name += " " + units.Count(int64(100*float64(cell.Time)/float64(r.Time)+0.5)) + "%"
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

func cell(v *view, b *protocol.TimeBreakdown, r *row, column int) *ui.Node {
	switch {
	case column == nameColumn:
		return nameCell(v, b, r)
	case column == timeColumn:
		return ui.Span("", timebar.Amount(r.Spent)).Tip(units.Duration(r.Measured) + " of it is measured by events")
	case column == threadsColumn:
		return ui.Span("", timebar.Threads(r.Time, b.Recorded))
	case column == whereColumn && r.cell != nil:
		return ui.Span("requests-site", r.cell.Site).Tip(units.Share(r.cell.SiteTime, r.Time) + " of this row is at " + r.cell.Site)
	case column == whereColumn && !r.ByPart:
		return ui.Div("requests-bar", timebar.Bar(segments(v, b, r), r.Time), ui.Span("for-readers", where(b, r))).
			ClassIf(r.Time < b.Time/100, "minor")
	case column >= callsColumn && (r.part < 0 || !b.Parts[r.part].Dependency):
		return ui.Span("", "")
	default:
		return nil
	}
}

// segments divides a parent's time among its cells.
func segments(v *view, b *protocol.TimeBreakdown, r *row) (all []timebar.Segment) {
	const most = 8
	for _, cell := range r.cells {
		segment := timebar.Of(&b.Parts[cell.Part].TimePart, cell.Spent)
		if r.ByPart {
			segment.Label, segment.Color = shortName(&b.Entries[cell.Entry]), entryColor(b, cell.Entry)
		}
		segment.Open = func() {
			v.Chosen = childOf(b, cell, r.ByPart).choice
			if !r.open {
				v.toggle(r.choice)
			}
		}
		all = append(all, segment)
	}
	return timebar.Largest(all, r.Spent, most)
}

func nameCell(v *view, b *protocol.TimeBreakdown, r *row) *ui.Node {
	arrow := ui.Div("requests-arrow")
	if r.cell == nil {
		icon := widget.RightIcon
		if r.open {
			icon = widget.DownIcon
		}
		arrow.Add(icon.Render()).OnClick(func() { v.toggle(r.choice) })
	}
	node := ui.Div("requests-name", arrow).ClassIf(r.cell != nil, "child").Tip(r.name())
	if r.ByPart == (r.cell == nil) {
		return node.Add(widget.Swatch(timebar.Color(&b.Parts[r.part].TimePart), ""), ui.Span("requests-part", r.Part))
	}
	entry := &b.Entries[r.entry]
	node.Add(widget.Swatch(entryColor(b, r.entry), ""))
	if !entry.Own {
		return node.Add(ui.Span("requests-part", entry.Name), ui.Span("requests-kind", "outside your code"))
	}
	return node.Add(widget.Name(entry.Name), ui.Span("requests-kind", entry.Kind))
}
