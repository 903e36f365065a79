// Package flamegraph lays out and draws a call tree, for the page and for files.
package flamegraph

import (
	"slices"
	"sort"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// MinShare is about a pixel. It does not follow the graph's width, so that the
// question is asked before layout, and not again when a pane opens.
const MinShare = 1.0 / 1200

// None stands for no node.
const None = -1

// A Layout places the nodes of one answer. Lengths are fractions of the graph's width.
type Layout struct {
	*protocol.FlameTree
	Left, Width []float64
	// Callees too narrow to be in the answer lie in the row after their caller's,
	// from narrowLeft on. NarrowMatched is their weight that matches the search.
	narrowLeft, NarrowWidth []float64
	NarrowMatched           []int64

	byRow    []int32 // the nodes, row after row and from left to right
	rowStart []int32 // into byRow, with one entry after the last row
}

// NewLayout places the nodes of a tree.
func NewLayout(tree *protocol.FlameTree) *Layout {
	count := len(tree.Parent)
	l := &Layout{
		FlameTree: tree, Left: make([]float64, count), Width: make([]float64, count),
		narrowLeft: make([]float64, count), NarrowWidth: make([]float64, count), NarrowMatched: slices.Clone(tree.MatchedIn),
	}
	l.place()
	l.index()
	return l
}

// breadth is the weight that gives a node its width. A comparison adds up both
// sides, so that code which is gone is as visible as code which is new.
func (l *Layout) breadth(node int, now, before []int64) float64 {
	if len(l.BaseTotal) == 0 {
		return float64(now[node])
	}
	return float64(now[node])*l.Summary.Scale + float64(before[node])*l.Summary.BaseScale
}

func (l *Layout) place() {
	zoomed := int(l.Zoomed)
	ending, baseEnding := l.Endings()
	whole := l.breadth(zoomed, l.Total, l.BaseTotal)
	for node, parent := range l.Parent {
		if node < zoomed || whole <= 0 {
			l.Width[node] = 1
			continue
		}
		l.Width[node] = l.breadth(node, l.Total, l.BaseTotal) / whole
		if node > zoomed {
			l.Left[node] = l.narrowLeft[parent]
			l.narrowLeft[parent] += l.Width[node]
			l.NarrowWidth[parent] -= l.Width[node]
			if len(l.MatchedIn) > 0 {
				l.NarrowMatched[parent] -= l.MatchedIn[node]
			}
		}
		l.narrowLeft[node] = l.Left[node]
		l.NarrowWidth[node] = l.Width[node] - l.breadth(node, ending, baseEnding)/whole
	}
}

func (l *Layout) index() {
	l.rowStart = make([]int32, slices.Max(l.Depth)+2)
	for _, depth := range l.Depth {
		l.rowStart[depth+1]++
	}
	for row := 1; row < len(l.rowStart); row++ {
		l.rowStart[row] += l.rowStart[row-1]
	}
	next := slices.Clone(l.rowStart)
	l.byRow = make([]int32, len(l.Depth))
	for node, depth := range l.Depth {
		l.byRow[next[depth]] = int32(node)
		next[depth]++
	}
}

func (l *Layout) Rows() int { return len(l.rowStart) - 1 }

func (l *Layout) row(row int) []int32 {
	if row < 0 || row >= l.Rows() {
		return nil
	}
	return l.byRow[l.rowStart[row]:l.rowStart[row+1]]
}

// at returns the node of a row that covers x, or None.
func (l *Layout) at(row int, x float64) int {
	nodes := l.row(row)
	after := sort.Search(len(nodes), func(i int) bool { return l.Left[nodes[i]] > x })
	if after == 0 || x >= l.Left[nodes[after-1]]+l.Width[nodes[after-1]] {
		return None
	}
	return int(nodes[after-1])
}

// Hit is at, but callees that are too narrow to show count as their caller.
func (l *Layout) Hit(row int, x float64) int {
	if node := l.at(row, x); node != None {
		return node
	}
	if caller := l.at(row-1, x); caller != None && x < l.narrowLeft[caller]+l.NarrowWidth[caller] {
		return caller
	}
	return None
}

func (l *Layout) SymbolOf(node int) *protocol.Symbol { return &l.Symbols[l.Symbol[node]] }

func (l *Layout) matches(node int) bool {
	return node > 0 && len(l.Matches) > 0 && l.Matches[l.Symbol[node]]
}

// HidesMatch reports whether a node has a match among the callees that are too narrow to show.
func (l *Layout) HidesMatch(node int) bool {
	return len(l.NarrowMatched) > 0 && node >= int(l.Zoomed) && l.NarrowMatched[node] > 0 && !l.matches(node)
}

// FirstChild returns a node's heaviest child, or None.
func (l *Layout) FirstChild(node int) int {
	if node+1 < len(l.Parent) && int(l.Parent[node+1]) == node {
		return node + 1
	}
	return None
}

// Beside returns the next node of the same row, to the left for -1 and to the right for 1.
func (l *Layout) Beside(node, direction int) int {
	nodes := l.row(int(l.Depth[node]))
	if place := slices.Index(nodes, int32(node)) + direction; place >= 0 && place < len(nodes) {
		return int(nodes[place])
	}
	return None
}

// Find follows keys from the root as far as they lead, and returns the node reached.
func (l *Layout) Find(keys []string) (node int) {
	for depth, key := range keys {
		nodes := l.row(depth + 1)
		place := slices.IndexFunc(nodes, func(child int32) bool {
			return int(l.Parent[child]) == node && l.SymbolOf(int(child)).Key == key
		})
		if place < 0 {
			break
		}
		node = int(nodes[place])
	}
	return node
}

// Stops returns the nodes that a search steps through, widest first.
func (l *Layout) Stops() (nodes []int) {
	for node := int(l.Zoomed); node < len(l.Parent) && len(l.Matches) > 0; node++ {
		if l.matches(node) || l.HidesMatch(node) {
			nodes = append(nodes, node)
		}
	}
	breadth := func(node int) float64 {
		if l.matches(node) {
			return l.Width[node]
		}
		return 0
	}
	sort.SliceStable(nodes, func(i, j int) bool { return breadth(nodes[i]) > breadth(nodes[j]) })
	return nodes
}

// Widest returns the zoomed node and its widest descendants, in preorder.
func (l *Layout) Widest(most int) []int {
	var kept []int
	narrowest := 0 // a place in kept; of equals the last, so that no child outlives its parent
	for node := int(l.Zoomed); node < len(l.Width); node++ {
		if len(kept) == most {
			if l.Width[node] <= l.Width[kept[narrowest]] {
				continue
			}
			kept = slices.Delete(kept, narrowest, narrowest+1)
		}
		kept, narrowest = append(kept, node), 0
		for place, other := range kept {
			if l.Width[other] <= l.Width[kept[narrowest]] {
				narrowest = place
			}
		}
	}
	return kept
}
