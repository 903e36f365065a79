package profile

import (
	"bytes"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/flame"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A callTree is a table with a row for each node of the answer but its root.
type callTree struct {
	widget.Table
	query app.Query[protocol.FlameTree]
	open  openPaths
	// scout finds the paths to open by themselves: the heavy ones, or those to matches.
	scout   app.Query[protocol.FlameTree]
	scouted []byte // what they were last found for
	shown   *protocol.FlameTree
}

// openPaths lists the ways to open nodes. All on the way are open too.
type openPaths [][]string

func startsWith(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func (o *openPaths) add(path []string) {
	if !slices.ContainsFunc(*o, func(other []string) bool { return startsWith(other, path) }) {
		*o = append(slices.DeleteFunc(*o, func(other []string) bool { return startsWith(path, other) }), path)
	}
}

func (o *openPaths) remove(path []string) {
	*o = slices.DeleteFunc(*o, func(other []string) bool { return startsWith(other, path) })
	o.add(path[:len(path)-1])
}

func isOpen(tree *protocol.FlameTree, node int) bool {
	return node+1 < len(tree.Parent) && int(tree.Parent[node+1]) == node
}

func hasChildren(frame flame.Frame) bool {
	row := frame.Row()
	ending, baseEnding := frame.Tree.Endings()
	return row.Total > ending[frame.Node] || row.BaseTotal > 0 && row.BaseTotal > baseEnding[frame.Node]
}

// addAll opens every node of a tree.
func (o *openPaths) addAll(tree *protocol.FlameTree) {
	for node := range tree.Parent {
		if !isOpen(tree, node) {
			o.add(flame.Frame{Tree: tree, Node: node}.Path())
		}
	}
}

// addMatches opens the ways to the first matches, which are in the heaviest branches.
func (o *openPaths) addMatches(tree *protocol.FlameTree) {
	const most = 40
	for node := 1; node < len(tree.Parent) && len(*o) < most; node++ {
		if tree.Matches[tree.Symbol[node]] {
			o.add(flame.Frame{Tree: tree, Node: int(tree.Parent[node])}.Path())
		}
	}
}

const heavyShare, matchShare = 0.15, 0.001

// openByItself starts a tree of a new shape with its heavy paths open, and reports whether it has.
func (t *callTree) openByItself(a *app.App, question protocol.Flame) bool {
	shape := question
	shape.Spec.Selection, shape.Spec.Baseline = protocol.Selection{}, nil
	encoded := protocol.Marshal(shape)
	if bytes.Equal(encoded, t.scouted) {
		return true
	}
	question.MinShare = heavyShare
	if question.Search.Text != "" {
		question.MinShare = matchShare
	}
	found := t.scout.Ask(a, question)
	if t.scout.Busy() {
		return false
	}
	t.scouted, t.open = encoded, openPaths{nil}
	t.Reset()
	switch {
	case t.scout.Err != nil:
	case len(found.Matches) > 0:
		t.open.addMatches(found)
	case question.Search.Text == "" && !question.Inverted:
		t.open.addAll(found)
	}
	return true
}

func (v *view) renderTree() *ui.Node {
	a, t := v.app, &v.tree
	question := protocol.Flame{Spec: v.spec(), Inverted: v.Inverted, Search: v.Pattern}
	if t.openByItself(a, question) {
		question.Open = t.open
		t.query.Ask(a, question)
	}
	tree := t.query.Answer()
	switch {
	case tree == nil:
		return t.query.Show(nil)
	case len(tree.Parent) < 2:
		return t.query.Show(v.empty())
	}
	t.keepSelection(tree)
	if len(tree.Matches) > 0 {
		v.search.Status, v.search.Step = units.Share(tree.Matched, tree.Total[0]), v.stepInTree
	}
	a.Key("ArrowRight ArrowLeft", "Open or close a row of the call tree", nil)
	a.Key("*", "Open the heavy paths below a row", nil)
	return t.query.Show(t.Render(a, v.treeRows(tree)))
}

// keepSelection finds the selected node again among the rows of a new answer.
func (t *callTree) keepSelection(tree *protocol.FlameTree) {
	old, row := t.shown, t.Selected()
	t.shown = tree
	if old == tree || old == nil || row < 0 || row+1 >= len(old.Parent) {
		return
	}
	path, at := flame.Frame{Tree: old, Node: row + 1}.Path(), 0
	for node := 1; node < len(tree.Parent) && int(tree.Depth[at]) < len(path); node++ {
		if int(tree.Parent[node]) == at && tree.Symbols[tree.Symbol[node]].Key == path[tree.Depth[at]] {
			at = node
		}
	}
	if at-1 != row {
		t.Select(at - 1)
	}
}

func (v *view) treeRows(tree *protocol.FlameTree) widget.Rows {
	weights := flamegraph.Figures{ProfileSummary: &tree.Summary}
	figures := []figure{totalShare, totalWeight, selfWeight}
	if weights.Compared() {
		figures = []figure{totalBefore, totalNow, totalChange}
	}
	heads := append(columns(figures, weights), widget.Column{Label: v.symbolNoun().singular, Code: true})
	for i := range heads {
		heads[i].Unsorted = true
	}
	frame := func(row int) flame.Frame { return flame.Frame{Tree: tree, Node: row + 1} }
	// Indentation counts from near the shallowest row in view, or deep rows would be off the screen.
	shallowest, deepest := int32(math.MaxInt32), int32(0)
	indent := func(depth int32) float64 { return 10 * float64(depth-1-(shallowest-1)/16*16) }
	return widget.Rows{
		Label: "Call tree", Tree: true, Count: len(tree.Parent) - 1, Columns: heads,
		Row: func(row int) []protocol.Value {
			method := frame(row).Row()
			shallowest, deepest = min(shallowest, tree.Depth[row+1]), max(deepest, tree.Depth[row+1])
			if indent(deepest) > 80 {
				heads[len(figures)].Width = math.Ceil(indent(deepest)/200)*200 + 400
			}
			return append(values(figures, weights, &method), protocol.TextValue(method.Symbol.Signature()))
		},
		Cell: func(row, column int) *ui.Node {
			method := frame(row).Row()
			if column < len(figures) {
				return figures[column].cell(weights, &method)
			}
			return v.treeName(frame(row)).Px("padding-left", indent(tree.Depth[row+1]))
		},
		Decorate: func(row int, node *ui.Node) {
			node.AttrInt("aria-level", int(tree.Depth[row+1]))
			if hasChildren(frame(row)) {
				node.State("aria-expanded", isOpen(tree, row+1))
			}
		},
		OnSelect: func(row int) { v.selected = frame(row).Symbol() },
		OnOpen:   func(row int) { v.tree.toggle(frame(row)) },
		OnKey:    func(row int, e *ui.Event) { v.treeKey(frame(row), e) },
		Menu: func(row, _ int) []app.Command {
			heavy := app.Command{Label: "Open the heavy paths below", Hint: "*", Run: func() { v.openHeavy(frame(row)) }}
			return slices.Concat([]app.Command{heavy, {}}, v.symbolMenu(frame(row).Symbol()), []app.Command{{}}, frame(row).CopyCommands(v.app, v.Inverted))
		},
	}
}

func (v *view) treeName(frame flame.Frame) *ui.Node {
	tree, twisty := frame.Tree, ui.Div("twisty")
	if hasChildren(frame) {
		twisty.Add(widget.RightIcon.Render()).OnClick(func() { v.tree.toggle(frame) }).On(ui.DoubleClick, (*ui.Event).Consume)
	}
	return ui.Div("tree-name", twisty, symbolName(frame.Symbol())).ClassIf(len(tree.Matches) > 0 && tree.Matches[tree.Symbol[frame.Node]], "match")
}

func (t *callTree) toggle(frame flame.Frame) {
	if isOpen(frame.Tree, frame.Node) {
		t.open.remove(frame.Path())
	} else {
		t.open.add(frame.Path())
	}
}

func (v *view) treeKey(frame flame.Frame, e *ui.Event) {
	open := isOpen(frame.Tree, frame.Node)
	switch {
	case e.Key == "ArrowRight" && open:
		v.selectInTree(frame.Node + 1)
	case e.Key == "ArrowRight", e.Key == "ArrowLeft" && open:
		v.tree.toggle(frame)
	case e.Key == "ArrowLeft":
		v.selectInTree(int(frame.Tree.Parent[frame.Node]))
	case e.Key == "*":
		v.openHeavy(frame)
	default:
		return
	}
	e.Consume()
}

func (v *view) selectInTree(node int) {
	if node > 0 {
		v.tree.Select(node - 1)
		v.selected = flame.Frame{Tree: v.tree.shown, Node: node}.Symbol()
	}
}

func (v *view) openHeavy(frame flame.Frame) {
	app.AskOnce(v.app, protocol.Flame{Spec: v.spec(), Inverted: v.Inverted, Zoom: frame.Path(), MinShare: heavyShare}, v.tree.open.addAll)
}

// stepInTree selects the next or the previous row that matches the search.
func (v *view) stepInTree(direction int) {
	tree := v.tree.shown
	count, node := len(tree.Parent), v.tree.Selected()+1
	for range count {
		node = (node + direction + count) % count
		if tree.Matches[tree.Symbol[node]] {
			v.selectInTree(node)
			return
		}
	}
}
