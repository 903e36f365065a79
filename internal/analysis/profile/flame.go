package profile

import (
	"context"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// maxNodes bounds an answer that may leave light nodes out. No screen shows as many.
const maxNodes = 100_000

// Flame answers with the part of a call tree that can be seen.
func Flame(ctx context.Context, open store.Slots, q protocol.Flame) (protocol.FlameTree, error) {
	p, err := load(ctx, open, q.Spec)
	if err != nil {
		return protocol.FlameTree{}, err
	}
	matches, complaint := p.table.matching(q.Search)
	brancher := newBrancher(p.tree, p.table, q.Inverted || q.Callers != "", matches)
	from := allSymbol
	if q.Callers != "" {
		from = p.table.find(q.Callers)
	}
	var w flameWriter
	for _, sharpRows := range [...]float64{math.Inf(1), 64, 16, 4} {
		w = flameWriter{profile: p, brancher: brancher, matches: matches, numbers: make([]int32, len(p.table.list))}
		if w.descend(w.zoom(brancher.rootBranch(from), q.Zoom), q.MinShare, sharpRows, newOpenPaths(p.table, q.Open)) {
			break
		}
		if err := pace.Step(ctx); err != nil {
			return protocol.FlameTree{}, err
		}
	}
	w.Summary, w.SearchError = p.summary, complaint
	if q.Callers != "" {
		w.Summary.Total = w.Total[0]
	}
	return w.FlameTree, nil
}

type flameWriter struct {
	protocol.FlameTree
	profile  *profile
	brancher *brancher
	matches  []bool
	numbers  []int32 // by symbolID: one more than its index in Symbols
}

func (w *flameWriter) add(b *branch, parent int32) int32 {
	number := w.numbers[b.symbol] - 1
	if number < 0 {
		number = int32(len(w.Symbols))
		w.numbers[b.symbol], w.Symbols = number+1, append(w.Symbols, w.profile.table.list[b.symbol])
		if w.matches != nil {
			w.Matches = append(w.Matches, w.matches[b.symbol])
		}
	}
	depth := int32(0)
	if parent >= 0 {
		depth = w.Depth[parent] + 1
	}
	w.Parent, w.Depth, w.Symbol = append(w.Parent, parent), append(w.Depth, depth), append(w.Symbol, number)
	w.Total, w.Self = append(w.Total, b.total[now]), append(w.Self, b.self[now])
	w.Kind = append(w.Kind, b.vote.kind)
	if w.profile.restored != nil && !w.brancher.inverted {
		w.Restored = append(w.Restored, w.profile.restored[b.node])
	}
	if w.brancher.inverted || w.profile.summary.Time != nil {
		w.Ending, w.BaseEnding = append(w.Ending, b.ending[now]), append(w.BaseEnding, b.ending[before])
	}
	if w.matches != nil {
		w.MatchedIn = append(w.MatchedIn, b.matchedIn)
	}
	if c := w.profile.comparison; c != nil {
		w.BaseTotal, w.BaseSelf = append(w.BaseTotal, b.total[before]), append(w.BaseSelf, b.self[before])
		w.Significant = append(w.Significant, c.significant(b.total))
	}
	return int32(len(w.Parent) - 1)
}

// zoom adds the nodes along a path, and returns the last. The path may stem from a tree
// of another shape, so it can name frames that this one lacks, and leave some out.
func (w *flameWriter) zoom(at branch, path []string) branch {
	w.Zoomed = w.add(&at, -1)
	onPath := false
	for _, key := range path {
		for _, next := range w.wayTo(at, w.profile.table.find(key)) {
			at = next
			w.Zoomed, onPath = w.add(&at, w.Zoomed), onPath || w.matches != nil && w.matches[at.symbol]
		}
	}
	w.Matched = at.matchedIn
	if onPath {
		w.Matched = at.total[now]
	}
	return at
}

// wayTo returns the branches that lead to a symbol: to a child if one has it, and else to a
// heavy descendant. It returns none if the symbol is not near.
func (w *flameWriter) wayTo(from branch, symbol symbolID) []branch {
	const mostOpened = 300
	unopened := [][]branch{nil}
	for opened := 0; opened < mostOpened && len(unopened) > 0; opened++ {
		way, parent := unopened[len(unopened)-1], from
		unopened = unopened[:len(unopened)-1]
		if len(way) > 0 {
			parent = way[len(way)-1]
		}
		parent.cursors = slices.Clone(parent.cursors) // opening uses them up, and the path may end here
		children := w.brancher.children(nil, &parent, weights{})
		if i := slices.IndexFunc(children, func(child branch) bool { return child.symbol == symbol }); i >= 0 {
			return append(way, children[i])
		}
		if !w.profile.has(symbol) {
			return nil
		}
		for _, child := range slices.Backward(children) {
			unopened = append(unopened, append(slices.Clip(way), child))
		}
	}
	return nil
}

// openPaths is the set of rows that a tree table has opened, as a tree.
type openPaths map[symbolID]openPaths

func newOpenPaths(table *symbols, paths [][]string) openPaths {
	if len(paths) == 0 {
		return nil
	}
	all := openPaths{}
	for _, path := range paths {
		at := all
		for _, key := range path {
			symbol := table.find(key)
			if at[symbol] == nil {
				at[symbol] = openPaths{}
			}
			at = at[symbol]
		}
	}
	return all
}

// descend adds the zoomed node's descendants in preorder, and reports whether they fit.
// From sharpRows on, a node must be heavier in proportion to its depth.
func (w *flameWriter) descend(zoomed branch, minShare, sharpRows float64, open openPaths) bool {
	// A level's branches are the last of the list, from first on.
	type level struct {
		first, next int
		parent      int32
		open        openPaths
	}
	var list []branch
	var levels []level
	enter := func(b branch, node int32, below openPaths) {
		var least weights
		if open == nil {
			share := min(minShare*max(1, float64(len(levels)+1)/sharpRows), max(minShare, 0.5))
			for side, total := range zoomed.total {
				least[side] = max(1, int64(math.Ceil(share*float64(total))))
			}
		}
		levels = append(levels, level{first: len(list), next: len(list), parent: node, open: below})
		list = w.brancher.children(list, &b, least)
	}
	enter(zoomed, w.Zoomed, open)
	for len(levels) > 0 {
		top := &levels[len(levels)-1]
		if top.next == len(list) {
			levels, list = levels[:len(levels)-1], slices.Delete(list, top.first, len(list))
			continue
		}
		child := &list[top.next]
		top.next++
		node := w.add(child, top.parent)
		if open == nil && minShare > 0 && node > maxNodes {
			return false
		}
		if below := top.open[child.symbol]; open == nil || below != nil {
			enter(*child, node, below)
		}
	}
	return true
}
