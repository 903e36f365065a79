package profile

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// maxNodes bounds an answer. No screen shows as many.
const maxNodes = 250_000

// Flame answers with the part of a call tree that can be seen.
func Flame(ctx context.Context, open store.Slots, q protocol.Flame) (protocol.FlameTree, error) {
	p, err := load(ctx, open, q.Spec, false)
	if err != nil {
		return protocol.FlameTree{}, err
	}
	w := flameWriter{profile: p, numbers: map[symbolID]int32{}}
	w.Summary = p.summary
	w.matches, w.SearchError = p.table.matching(q.Search)
	w.brancher = newBrancher(p.tree, p.table, q.Inverted || q.Callers != "", w.matches)
	from := allSymbol
	if q.Callers != "" {
		from = p.table.find(q.Callers)
	}
	zoomed := w.zoom(w.brancher.trunk(from), q.Zoom)
	w.descend(zoomed, q.MinShare, newOpenPaths(p.table, q.Open))
	return w.FlameTree, nil
}

type flameWriter struct {
	protocol.FlameTree
	profile  *profile
	brancher *brancher
	matches  []bool
	numbers  map[symbolID]int32 // in Symbols
}

func (w *flameWriter) add(b *branch, parent int32, offset int64) int32 {
	number, ok := w.numbers[b.symbol]
	if !ok {
		number = int32(len(w.Symbols))
		w.numbers[b.symbol], w.Symbols = number, append(w.Symbols, w.profile.table.list[b.symbol])
		if w.matches != nil {
			w.Matches = append(w.Matches, w.matches[b.symbol])
		}
	}
	depth := int32(0)
	if parent >= 0 {
		depth = w.Depth[parent] + 1
	}
	w.Parent, w.Depth, w.Symbol = append(w.Parent, parent), append(w.Depth, depth), append(w.Symbol, number)
	w.Total, w.Self, w.Offset = append(w.Total, b.total[now]), append(w.Self, b.self[now]), append(w.Offset, offset)
	w.Kind = append(w.Kind, b.mix.most())
	if w.matches != nil {
		w.MatchedIn = append(w.MatchedIn, b.matchedIn)
	}
	if c := w.profile.comparison; c != nil {
		w.BaseTotal, w.BaseSelf = append(w.BaseTotal, b.total[before]), append(w.BaseSelf, b.self[before])
		w.Significant = append(w.Significant, c.significant(b.total))
	}
	return int32(len(w.Parent) - 1)
}

// zoom adds the nodes along a path, and returns the last.
func (w *flameWriter) zoom(at branch, path []string) branch {
	w.Zoomed = w.add(&at, -1, 0)
	onPath := false
	for _, key := range path {
		symbol, probe := w.profile.table.find(key), at
		probe.climbs = slices.Clone(at.climbs) // opening uses them up, and the path may end here
		children := w.brancher.children(&probe)
		next := slices.IndexFunc(children, func(child branch) bool { return child.symbol == symbol })
		if next < 0 {
			break
		}
		at = children[next]
		w.Zoomed, onPath = w.add(&at, w.Zoomed, 0), onPath || w.matches != nil && w.matches[symbol]
	}
	if w.Matched = at.matchedIn; onPath {
		w.Matched = at.total[now]
	}
	return at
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

// descend adds the zoomed node's descendants in preorder.
func (w *flameWriter) descend(zoomed branch, minShare float64, open openPaths) {
	type level struct {
		children []branch
		parent   int32
		offset   int64
		open     openPaths
	}
	heavy := func(b *branch, side int) bool {
		return b.total[side] > 0 && float64(b.total[side]) >= minShare*float64(zoomed.total[side])
	}
	levels := []level{{children: w.brancher.children(&zoomed), parent: w.Zoomed, open: open}}
	for len(levels) > 0 && len(w.Parent) < maxNodes {
		top := &levels[len(levels)-1]
		if len(top.children) == 0 {
			levels = levels[:len(levels)-1]
			continue
		}
		child, offset := &top.children[0], top.offset
		top.children, top.offset = top.children[1:], offset+child.total[now]
		if open == nil && !heavy(child, now) && !heavy(child, before) {
			continue
		}
		node := w.add(child, top.parent, offset)
		if below := top.open[child.symbol]; open == nil || below != nil {
			levels = append(levels, level{children: w.brancher.children(child), parent: node, offset: offset, open: below})
		}
	}
}
