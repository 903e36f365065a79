package profile

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A branch is a node of the tree that is shown: the call tree itself, or its
// inverse, which is far larger and so is worked out only as far as it is opened.
type branch struct {
	symbol      symbolID
	self, total weights
	ending      weights // of the stacks that have no frame beyond it: in the call tree, that is self
	vote        kindVote
	matchedIn   int64
	node        nodeID         // in the call tree
	cursors     []callerCursor // in the inverse
}

// A callerCursor is some stacks on their way from leaf to root, and the frame they have reached.
type callerCursor struct {
	at     nodeID
	weight weights
}

// A brancher opens branches.
type brancher struct {
	*tree
	table    *symbols
	inverted bool
	// With a search. In the call tree: the weight that matches at or below a node.
	// In the inverse: 1 if there is a match at or above it.
	matched []int64
	place   []int32 // by symbol: one more than its index among the children being grouped
}

func newBrancher(t *tree, table *symbols, inverted bool, matches []bool) *brancher {
	b := &brancher{tree: t, table: table, inverted: inverted}
	if inverted {
		b.place = make([]int32, len(table.list))
	}
	if matches == nil {
		return b
	}
	b.matched = make([]int64, len(t.edges))
	for i := 1; i < len(t.edges); i++ {
		if inverted {
			b.matched[i] = b.matched[t.edges[i].parent]
			if matches[t.edges[i].symbol] {
				b.matched[i] = 1
			}
			continue
		}
		id := len(t.edges) - i
		if matches[t.edges[id].symbol] {
			b.matched[id] = t.total[id][now]
		}
		b.matched[t.edges[id].parent] += b.matched[id]
	}
	return b
}

func (b *brancher) of(id nodeID) branch {
	found := branch{symbol: b.edges[id].symbol, self: b.methodSelf[id], ending: b.self[id], total: b.total[id], vote: b.votes[id], node: id}
	if b.matched != nil {
		found.matchedIn = b.matched[id]
	}
	return found
}

// rootBranch returns the root. In the inverse, stacks start at their leaf or, if from
// is a symbol, at its innermost call.
func (b *brancher) rootBranch(from symbolID) branch {
	if !b.inverted {
		return b.of(root)
	}
	start, weight := make([]nodeID, len(b.edges)), make([]weights, len(b.edges))
	for id := 1; id < len(b.edges); id++ {
		start[id] = start[b.edges[id].parent]
		if from == allSymbol || b.edges[id].symbol == from {
			start[id] = nodeID(id)
		}
		weight[start[id]].add(b.self[id])
	}
	var top branch
	for id := 1; id < len(b.edges); id++ {
		if weight[id] != (weights{}) {
			top.cursors = append(top.cursors, callerCursor{at: nodeID(id), weight: weight[id]})
			top.total.add(weight[id])
			if b.matched != nil {
				top.matchedIn += b.matched[id] * weight[id][now]
			}
		}
	}
	return top
}

// children opens a branch, once, and appends those to list that weigh at least
// least on either side. They come heaviest first.
func (b *brancher) children(list []branch, parent *branch, least weights) []branch {
	first := len(list)
	if b.inverted {
		innermost := parent.symbol == allSymbol || b.table.list[parent.symbol].Class == protocol.StateLeaf
		for _, caller := range b.callers(parent.cursors, innermost) {
			if caller.total.reaches(least) {
				list = append(list, caller)
			}
		}
	} else {
		for id := b.firstChild[parent.node]; id != root; id = b.after[id] {
			if b.total[id].reaches(least) {
				list = append(list, b.of(id))
			}
		}
	}
	if len(list)-first < 2 {
		return list
	}
	slices.SortFunc(list[first:], func(x, y branch) int {
		if x.total != y.total {
			return cmp.Or(cmp.Compare(y.total[now], x.total[now]), cmp.Compare(y.total[before], x.total[before]))
		}
		return cmp.Compare(b.table.list[x.symbol].Key, b.table.list[y.symbol].Key)
	})
	return list
}

// callers groups cursors by the frame they have reached, and moves each up by one. Only
// the innermost frames, at which they start, can have self weight.
func (b *brancher) callers(cursors []callerCursor, innermost bool) (groups []branch) {
	var sizes []int
	for _, c := range cursors {
		symbol := b.edges[c.at].symbol
		if b.place[symbol] == 0 {
			groups, sizes = append(groups, branch{symbol: symbol}), append(sizes, 0)
			b.place[symbol] = int32(len(groups))
		}
		sizes[b.place[symbol]-1]++
	}
	room := cursors
	if len(groups) > 1 {
		room = make([]callerCursor, len(cursors))
	}
	for i, size := range sizes {
		groups[i].cursors, room = room[:0:size], room[size:]
	}
	for _, c := range cursors {
		e := b.edges[c.at]
		group := &groups[b.place[e.symbol]-1]
		group.total.add(c.weight)
		if innermost {
			self := b.methodSelf[c.at]
			group.self.add(weights{min(self[now], c.weight[now]), min(self[before], c.weight[before])})
		}
		group.vote.add(kindVote{kind: b.votes[c.at].kind, margin: float32(c.weight[now])})
		if b.matched != nil {
			group.matchedIn += b.matched[c.at] * c.weight[now]
		}
		if e.parent == root {
			group.ending.add(c.weight)
		} else {
			group.cursors = append(group.cursors, callerCursor{at: e.parent, weight: c.weight})
		}
	}
	for i := range groups {
		b.place[groups[i].symbol] = 0
	}
	return groups
}
