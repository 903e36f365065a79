package profile

import (
	"math/bits"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// The two sides of a comparison. A profile without a baseline has only the first.
const (
	now = iota
	before
)

type weights [2]int64

func (w *weights) add(other weights) { w[now], w[before] = w[now]+other[now], w[before]+other[before] }

func (w *weights) reaches(least weights) bool {
	return w[now] >= least[now] || w[before] >= least[before]
}

// A kindVote finds the kind of frame that holds most of a weight, by a running vote.
// It is exact if one kind has more than half, which is all that a colour needs.
type kindVote struct {
	margin float32
	kind   protocol.FrameKind
}

func (m *kindVote) add(other kindVote) {
	switch {
	case other.kind == m.kind:
		m.margin += other.margin
	case other.margin > m.margin:
		m.kind, m.margin = other.kind, other.margin-m.margin
	default:
		m.margin -= other.margin
	}
}

type nodeID int32

const (
	root    nodeID = 0
	dropped nodeID = -1
)

type edge struct {
	parent nodeID
	symbol symbolID
}

// A trie numbers paths of symbols. A node comes after its parent.
type trie struct {
	edges []edge // by nodeID
	// Most nodes directly follow their parent. Only the others are in this open hash table.
	slots    []nodeID
	branches int
	shift    uint
}

func newTrie(capacity int) trie {
	t := trie{edges: make([]edge, 1, capacity+1)}
	t.rehash(max(256, 1<<bits.Len(uint(capacity/2))))
	return t
}

func (t *trie) slotOf(e edge) int {
	slot := int((uint64(e.parent)<<32 | uint64(e.symbol)) * 0x9e3779b97f4a7c15 >> (t.shift & 63))
	for t.slots[slot] != root && t.edges[t.slots[slot]] != e {
		slot = (slot + 1) & (len(t.slots) - 1)
	}
	return slot
}

func (t *trie) rehash(size int) {
	old := t.slots
	t.slots, t.shift = make([]nodeID, size), uint(64-bits.TrailingZeros(uint(size)))
	for _, id := range old {
		if id != root {
			t.slots[t.slotOf(t.edges[id])] = id
		}
	}
}

// child finds or adds a node.
func (t *trie) child(parent nodeID, symbol symbolID) nodeID {
	e, next := edge{parent: parent, symbol: symbol}, nodeID(len(t.edges))
	switch follower := parent + 1; {
	case follower == next:
	case t.edges[follower] == e:
		return follower
	default:
		if 2*t.branches >= len(t.slots) {
			t.rehash(2 * len(t.slots))
		}
		slot := t.slotOf(e)
		if t.slots[slot] != root {
			return t.slots[slot]
		}
		t.slots[slot], t.branches = next, t.branches+1
	}
	t.edges = append(t.edges, e)
	return next
}

// A tree is a call tree: a trie, and columns by nodeID.
type tree struct {
	trie
	self  []weights
	votes []kindVote

	total             []weights
	methodSelf        []weights // self, but that of a state leaf belongs to the frame before it
	firstChild, after []nodeID  // after is the next sibling; zero ends a list
}

func newTree(capacity int) *tree {
	return &tree{trie: newTrie(capacity), self: make([]weights, 1, capacity+1), votes: make([]kindVote, 1, capacity+1)}
}

func (t *tree) child(parent nodeID, symbol symbolID) nodeID {
	id := t.trie.child(parent, symbol)
	if int(id) == len(t.self) {
		t.self, t.votes = append(t.self, weights{}), append(t.votes, kindVote{})
	}
	return id
}

// finish sums the totals, and links the nodes that have any weight.
func (t *tree) finish(table *symbols, hasStates bool) {
	t.methodSelf = t.self
	if hasStates {
		t.methodSelf = slices.Clone(t.self)
		for id, e := range t.edges {
			if table.list[e.symbol].Class == protocol.StateLeaf && e.parent != root {
				t.methodSelf[e.parent].add(t.self[id])
				t.methodSelf[id] = weights{}
			}
		}
	}
	t.slots, t.total = nil, append([]weights(nil), t.self...)
	t.firstChild, t.after = make([]nodeID, len(t.edges)), make([]nodeID, len(t.edges))
	for id := len(t.edges) - 1; id > 0; id-- {
		if parent := t.edges[id].parent; t.total[id] != (weights{}) {
			t.total[parent].add(t.total[id])
			t.after[id], t.firstChild[parent] = t.firstChild[parent], nodeID(id)
		}
	}
}

// walk visits each node below the root, before and after its descendants. It
// does not recurse: a stack can be deeper than a browser lets calls go.
func (t *tree) walk(enter, leave func(nodeID)) {
	for id := t.firstChild[root]; id != root; {
		enter(id)
		if t.firstChild[id] != root {
			id = t.firstChild[id]
			continue
		}
		for ; id != root; id = t.edges[id].parent {
			leave(id)
			if t.after[id] != root {
				id = t.after[id]
				break
			}
		}
	}
}

// sumOnce sums weights into buckets, which bucketOf names, or -1 for none. A
// stack counts once in a bucket's total, however many of its frames belong there.
func (t *tree) sumOnce(buckets int, bucketOf func(nodeID) int) (self, total []weights) {
	self, total = make([]weights, buckets), make([]weights, buckets)
	onStack := make([]int32, buckets)
	t.walk(func(id nodeID) {
		if bucket := bucketOf(id); bucket >= 0 {
			self[bucket].add(t.methodSelf[id])
			onStack[bucket]++
			if onStack[bucket] == 1 {
				total[bucket].add(t.total[id])
			}
		}
	}, func(id nodeID) {
		if bucket := bucketOf(id); bucket >= 0 {
			onStack[bucket]--
		}
	})
	return self, total
}
