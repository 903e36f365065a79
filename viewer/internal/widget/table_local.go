package widget

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// local is the state of a table that holds all its rows. A place is where a row is shown.
type local struct {
	all       [][]protocol.Value
	described []Column
	order     []int // the row at each place; nil unless the table is local
	sortedBy  Sort
	search    string
}

func (l *local) rowAt(place int) int {
	if l.order == nil {
		return place
	}
	return l.order[place]
}

func (l *local) placeOf(row int) int {
	if l.order == nil {
		return row
	}
	return slices.Index(l.order, row)
}

// RenderLocal returns a table that sorts its rows itself, and shows those with a
// text that contains search. Wherever a row is named, it is an index into all.
// Pass the same slice while the rows are the same: only then is the order kept.
func (t *Table) RenderLocal(a *app.App, rows Rows, all [][]protocol.Value, search string) *ui.Node {
	sort := t.Sort
	if rows.Sort != nil {
		sort = *rows.Sort
	}
	sameRows := len(all) == len(t.all) && (len(all) == 0 || &all[0] == &t.all[0])
	if !sameRows || t.order == nil || sort != t.sortedBy || search != t.search {
		selected := t.Selected()
		if !sameRows && selected >= 0 && t.order != nil {
			selected = findAgain(t.all, selected, all)
		}
		if search != t.search {
			t.reveal = 1
		}
		t.local = local{all: all, order: arrange(all, sort, search), sortedBy: sort, search: search}
		t.selected = t.placeOf(selected) + 1
	}
	t.described = rows.Columns
	rows.Count, rows.Row = len(t.order), func(row int) []protocol.Value { return all[row] }
	if len(all) > 0 {
		rows.Empty = "No row matches the search."
	}
	return t.render(a, &rows)
}

// findAgain returns the one new row that equals an old one, or else the one with its texts, or -1.
func findAgain(old [][]protocol.Value, row int, all [][]protocol.Value) int {
	if row < len(all) && slices.Equal(old[row], all[row]) {
		return row
	}
	found := -1
	for i, values := range all {
		if slices.Equal(old[row], values) {
			return i
		}
		if slices.EqualFunc(old[row], values, func(a, b protocol.Value) bool { return a.Text == b.Text }) {
			if found != -1 {
				i = -2
			}
			found = i
		}
	}
	return max(found, -1)
}

func arrange(all [][]protocol.Value, sort Sort, search string) []int {
	order, search := make([]int, 0, len(all)), strings.ToLower(search)
	matches := func(value protocol.Value) bool { return strings.Contains(strings.ToLower(value.Text), search) }
	for row, values := range all {
		if search == "" || slices.ContainsFunc(values, matches) {
			order = append(order, row)
		}
	}
	if !sort.On {
		return order
	}
	key := func(row int) (value protocol.Value) {
		if sort.Column < len(all[row]) {
			value = all[row][sort.Column]
		}
		return value
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := key(i), key(j)
		if a.Kind == protocol.Missing || b.Kind == protocol.Missing {
			return cmp.Or(int(b.Kind)-int(a.Kind), i-j) // missing values come last either way
		}
		if sort.Descending {
			a, b = b, a
		}
		return cmp.Or(compare(a, b), i-j)
	})
	return order
}

func compare(a, b protocol.Value) int {
	switch {
	case a.Kind == protocol.Int && b.Kind == protocol.Int:
		return cmp.Compare(a.Int(), b.Int())
	case a.Kind == b.Kind && (a.Kind == protocol.Uint || a.Kind == protocol.Bool):
		return cmp.Compare(a.Bits, b.Bits)
	case a.IsNumber() && b.IsNumber():
		return cmp.Compare(a.Float(), b.Float())
	default:
		return cmp.Or(int(a.Kind)-int(b.Kind), strings.Compare(a.Text, b.Text))
	}
}
