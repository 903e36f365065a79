package events

import (
	"bytes"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// typeTree lists the event types by category.
type typeTree struct {
	search    string
	stepped   string // the search in which Enter was last pressed
	showEmpty bool
	closed    []string // the keys of categories

	field  widget.Search
	table  widget.Table
	counts app.Query[protocol.EventCounts]

	ordered   []int // the recording's types, in the order of the tree
	rows      []treeRow
	builtFrom treeSource
	marked    string // the type whose row was last selected
}

type treeSource struct {
	recording *protocol.Recording
	counts    *protocol.EventCounts
	search    string
	showEmpty bool
	closed    int
}

// A treeRow is a category or, if it has a type, that type.
type treeRow struct {
	eventType  *protocol.EventType
	label, key string
	depth      int
	count      int64
	unfiltered bool
}

func (tree *typeTree) matches(t *protocol.EventType) bool {
	if tree.search == "" {
		return t.Count > 0 || tree.showEmpty
	}
	text := strings.ToLower(t.Name + " " + t.Label + " " + strings.Join(t.Category, " "))
	for word := range strings.FieldsSeq(strings.ToLower(tree.search)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

func (tree *typeTree) isClosed(key string) bool {
	return tree.search == "" && slices.Contains(tree.closed, key)
}

func (tree *typeTree) toggle(key string) {
	if at := slices.Index(tree.closed, key); at >= 0 {
		tree.closed = slices.Delete(tree.closed, at, at+1)
	} else if tree.search == "" {
		tree.closed = append(tree.closed, key)
	}
	tree.builtFrom = treeSource{}
}

// uncover opens the categories above a type.
func (tree *typeTree) uncover(t *protocol.EventType) {
	key := keyOf(categories(t))
	tree.closed = slices.DeleteFunc(tree.closed, func(closed string) bool { return strings.HasPrefix(key, closed) })
	tree.showEmpty, tree.marked = tree.showEmpty || t.Count == 0, ""
}

func (tree *typeTree) build(types []protocol.EventType, counts *protocol.EventCounts) {
	anyFiltered := counts != nil && slices.Contains(counts.Filtered, true)
	tree.rows = nil
	rowOf := map[string]int{}
	for _, i := range tree.ordered {
		t := &types[i]
		if !tree.matches(t) {
			continue
		}
		leaf := treeRow{eventType: t, label: title(t), count: t.Count}
		if counts != nil && len(counts.Counts) == len(types) {
			leaf.count, leaf.unfiltered = counts.Counts[i], anyFiltered && t.Count > 0 && !counts.Filtered[i]
		}
		path, hidden := categories(t), false
		for depth := 0; depth < len(path) && !hidden; depth++ {
			key := keyOf(path[:depth+1])
			if _, ok := rowOf[key]; !ok {
				rowOf[key] = len(tree.rows)
				tree.rows = append(tree.rows, treeRow{label: path[depth], key: key, depth: depth})
			}
			if !leaf.unfiltered {
				tree.rows[rowOf[key]].count += leaf.count
			}
			hidden = tree.isClosed(key)
		}
		leaf.depth = len(path)
		if !hidden {
			tree.rows = append(tree.rows, leaf)
		}
	}
}

func (tree *typeTree) render(a *app.App, current string, wait bool, choose func(name string)) *ui.Node {
	if !wait {
		tree.counts.Ask(a, protocol.CountEvents{Selection: a.Selection})
	}
	counts := tree.counts.Answer()
	if source := (treeSource{a.Recording, counts, tree.search, tree.showEmpty, len(tree.closed)}); source != tree.builtFrom {
		if source.search != tree.builtFrom.search || source.showEmpty != tree.builtFrom.showEmpty {
			tree.table.Reset()
			tree.marked, tree.stepped = "", ""
		}
		if source.recording != tree.builtFrom.recording {
			tree.ordered = ordered(a.Recording.Types)
		}
		tree.builtFrom = source
		tree.build(a.Recording.Types, counts)
	}
	rows := tree.rows
	currentRow := slices.IndexFunc(rows, func(row treeRow) bool { return row.eventType != nil && row.eventType.Name == current })
	if tree.marked != current {
		tree.marked = current
		tree.table.Select(currentRow)
	}
	pick := func(row int) {
		if t := rows[row].eventType; t != nil && t.Name != current {
			choose(t.Name)
		}
	}
	toggle := func(row int) {
		if rows[row].eventType == nil {
			tree.toggle(rows[row].key)
		}
	}
	tree.field.Step = func(direction int) {
		if tree.stepped != tree.search {
			tree.stepped = tree.search
			if best := bestMatch(rows, tree.search); best >= 0 {
				pick(best)
				return
			}
		}
		for i, row := 0, max(currentRow, -1); i < len(rows); i++ {
			row = (row + direction + 2*len(rows)) % len(rows)
			if rows[row].eventType != nil {
				pick(row)
				return
			}
		}
	}
	table := tree.table.Render(a, widget.Rows{
		Label: "Event types", Tree: true, Count: len(rows), Empty: "No type matches the search.",
		Columns: []widget.Column{{Label: "Type", Unsorted: true}, {Label: "Count", Unit: protocol.Count, Unsorted: true}},
		Row: func(row int) []protocol.Value {
			return []protocol.Value{protocol.TextValue(rows[row].label), protocol.IntValue(rows[row].count)}
		},
		Cell: func(row, column int) *ui.Node { return ui.If(column == 0, rows[row].name()) },
		Decorate: func(row int, node *ui.Node) {
			r := &rows[row]
			node.AttrInt("aria-level", r.depth+1).ClassIf(row == currentRow, "current").ClassIf(r.count == 0, "faint").ClassIf(r.unfiltered, "unfiltered")
			if r.eventType == nil {
				node.State("aria-expanded", !tree.isClosed(r.key))
			}
		},
		OnSelect: pick,
		OnClick:  func(row, _ int, _ *ui.Event) { toggle(row) },
		OnKey:    func(row int, e *ui.Event) { tree.key(rows, row, e) },
	})
	table.Flag("aria-busy", tree.isStale(a))
	return ui.El("section", "event-types", widget.Toolbar(tree.field.Render(a, "Search types", &tree.search)),
		table, widget.Checkbox("Types without events", &tree.showEmpty)).Label("Event types")
}

// isStale reports whether the counts are those of another selection.
func (tree *typeTree) isStale(a *app.App) bool {
	counted, _ := tree.counts.Answered.(protocol.CountEvents)
	return tree.counts.Err == nil && differ(counted.Selection, a.Selection)
}

func differ(a, b any) bool { return !bytes.Equal(protocol.Marshal(a), protocol.Marshal(b)) }

func (tree *typeTree) key(rows []treeRow, row int, e *ui.Event) {
	r := &rows[row]
	switch closed := tree.isClosed(r.key); {
	case r.eventType == nil && (e.Key == "Enter" || e.Key == " " || e.Key == "ArrowRight" && closed || e.Key == "ArrowLeft" && !closed):
		tree.toggle(r.key)
	case e.Key == "ArrowLeft" && r.depth > 0:
		for rows[row].depth >= r.depth {
			row--
		}
		tree.table.Select(row)
	default:
		return
	}
	e.Consume()
}

func (r *treeRow) name() *ui.Node {
	name := ui.Div("event-type").Px("padding-left", float64(r.depth)*8)
	if r.eventType == nil {
		return name.Add(widget.RightIcon.Render(), ui.Span("", r.label)).Tip(r.label)
	}
	tip := r.label + "\n" + r.eventType.Name + "\n" + r.eventType.Description
	if r.unfiltered {
		tip = strings.TrimSpace(tip) + "\nNot filtered: it lacks the filter's fields."
	}
	return name.Add(ui.Span("", r.label)).Tip(strings.TrimSpace(tip))
}
