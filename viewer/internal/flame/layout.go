package flame

import (
	"slices"
	"sort"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// none stands for no node.
const none = -1

// A layout places the nodes of one answer. Lengths are fractions of the graph's width.
type layout struct {
	*protocol.FlameTree
	left, width []float64
	// Callees too narrow to be in the answer lie in the row after their caller's,
	// from narrowLeft on. narrowMatched is their weight that matches the search.
	narrowLeft, narrowWidth []float64
	narrowMatched           []int64

	byRow    []int32 // the nodes, row after row and from left to right
	rowStart []int32 // into byRow, with one entry after the last row
}

func newLayout(tree *protocol.FlameTree) *layout {
	count := len(tree.Parent)
	l := &layout{
		FlameTree: tree, left: make([]float64, count), width: make([]float64, count),
		narrowLeft: make([]float64, count), narrowWidth: make([]float64, count), narrowMatched: slices.Clone(tree.MatchedIn),
	}
	l.place()
	l.index()
	return l
}

// breadth is the weight that gives a node its width. A comparison adds up both
// sides, so that code which is gone is as visible as code which is new.
func (l *layout) breadth(node int, now, before []int64) float64 {
	if len(before) == 0 {
		return float64(now[node])
	}
	return float64(now[node])*l.Summary.Scale + float64(before[node])*l.Summary.BaseScale
}

func (l *layout) place() {
	zoomed := int(l.Zoomed)
	whole := l.breadth(zoomed, l.Total, l.BaseTotal)
	for node, parent := range l.Parent {
		if node < zoomed || whole <= 0 {
			l.width[node] = 1
			continue
		}
		l.width[node] = l.breadth(node, l.Total, l.BaseTotal) / whole
		if node > zoomed {
			l.left[node] = l.narrowLeft[parent]
			l.narrowLeft[parent] += l.width[node]
			l.narrowWidth[parent] -= l.width[node]
			if len(l.MatchedIn) > 0 {
				l.narrowMatched[parent] -= l.MatchedIn[node]
			}
		}
		l.narrowLeft[node] = l.left[node]
		l.narrowWidth[node] = l.width[node] - l.breadth(node, l.Self, l.BaseSelf)/whole
	}
}

func (l *layout) index() {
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

func (l *layout) rows() int { return len(l.rowStart) - 1 }

func (l *layout) row(row int) []int32 {
	if row < 0 || row >= l.rows() {
		return nil
	}
	return l.byRow[l.rowStart[row]:l.rowStart[row+1]]
}

// at returns the node of a row that covers x, or none.
func (l *layout) at(row int, x float64) int {
	nodes := l.row(row)
	after := sort.Search(len(nodes), func(i int) bool { return l.left[nodes[i]] > x })
	if after == 0 || x >= l.left[nodes[after-1]]+l.width[nodes[after-1]] {
		return none
	}
	return int(nodes[after-1])
}

// hit is at, but callees that are too narrow to show count as their caller.
func (l *layout) hit(row int, x float64) int {
	if node := l.at(row, x); node != none {
		return node
	}
	if caller := l.at(row-1, x); caller != none && x < l.narrowLeft[caller]+l.narrowWidth[caller] {
		return caller
	}
	return none
}

func (l *layout) symbol(node int) *protocol.Symbol { return &l.Symbols[l.Symbol[node]] }

func (l *layout) matches(node int) bool {
	return node > 0 && len(l.Matches) > 0 && l.Matches[l.Symbol[node]]
}

// hidesMatch reports whether a node has a match among the callees that are too narrow to show.
func (l *layout) hidesMatch(node int) bool {
	return len(l.narrowMatched) > 0 && node >= int(l.Zoomed) && l.narrowMatched[node] > 0 && !l.matches(node)
}

// firstChild returns a node's heaviest child, or none.
func (l *layout) firstChild(node int) int {
	if node+1 < len(l.Parent) && int(l.Parent[node+1]) == node {
		return node + 1
	}
	return none
}

// beside returns the next node of the same row, to the left for -1 and to the right for 1.
func (l *layout) beside(node, direction int) int {
	nodes := l.row(int(l.Depth[node]))
	if place := slices.Index(nodes, int32(node)) + direction; place >= 0 && place < len(nodes) {
		return int(nodes[place])
	}
	return none
}

// find follows keys from the root as far as they lead, and returns the node reached.
func (l *layout) find(keys []string) (node int) {
	for depth, key := range keys {
		nodes := l.row(depth + 1)
		place := slices.IndexFunc(nodes, func(child int32) bool {
			return int(l.Parent[child]) == node && l.symbol(int(child)).Key == key
		})
		if place < 0 {
			break
		}
		node = int(nodes[place])
	}
	return node
}

// stops returns the nodes that a search steps through, widest first.
func (l *layout) stops() (nodes []int) {
	for node := int(l.Zoomed); node < len(l.Parent) && len(l.Matches) > 0; node++ {
		if l.matches(node) || l.hidesMatch(node) {
			nodes = append(nodes, node)
		}
	}
	breadth := func(node int) float64 {
		if l.matches(node) {
			return l.width[node]
		}
		return 0
	}
	sort.SliceStable(nodes, func(i, j int) bool { return breadth(nodes[i]) > breadth(nodes[j]) })
	return nodes
}
