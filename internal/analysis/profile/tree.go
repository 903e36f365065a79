package profile

import (
	"math/bits"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// The two sides of a comparison. A profile without a baseline has only the first.
const (
	now = iota
	before
)

type weights [2]int64

func (w *weights) add(other weights) { w[now], w[before] = w[now]+other[now], w[before]+other[before] }

// A mix is weight by kind of frame. It only picks a colour, so it need not be exact.
type mix [protocol.FrameKinds]float32

func (m *mix) add(other *mix) {
	for kind := range m {
		m[kind] += other[kind]
	}
}

func (m *mix) most() (most protocol.FrameKind) {
	for kind, weight := range m {
		if weight > m[most] {
			most = protocol.FrameKind(kind)
		}
	}
	return most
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

// A tree is a call tree as columns by nodeID. A node comes after its parent.
type tree struct {
	edges []edge
	self  []weights
	mixes []mix
	slots []nodeID // an open hash table of edges, until finish
	shift uint

	total             []weights
	firstChild, after []nodeID // after is the next sibling; zero ends a list
}

func newTree() *tree {
	t := &tree{edges: []edge{{}}, self: []weights{{}}, mixes: []mix{{}}}
	t.rehash(1 << 10)
	return t
}

func (t *tree) slotOf(e edge) int {
	slot := int((uint64(e.parent)<<32 | uint64(e.symbol)) * 0x9e3779b97f4a7c15 >> (t.shift & 63))
	for t.slots[slot] != root && t.edges[t.slots[slot]] != e {
		slot = (slot + 1) & (len(t.slots) - 1)
	}
	return slot
}

func (t *tree) rehash(size int) {
	t.slots, t.shift = make([]nodeID, size), uint(64-bits.TrailingZeros(uint(size)))
	t.edges = append(make([]edge, 0, size/2), t.edges...)
	t.self = append(make([]weights, 0, size/2), t.self...)
	t.mixes = append(make([]mix, 0, size/2), t.mixes...)
	for id := 1; id < len(t.edges); id++ {
		t.slots[t.slotOf(t.edges[id])] = nodeID(id)
	}
}

// child finds or adds a node.
func (t *tree) child(parent nodeID, symbol symbolID) nodeID {
	if len(t.edges) == cap(t.edges) {
		t.rehash(2 * len(t.slots))
	}
	e := edge{parent: parent, symbol: symbol}
	slot := t.slotOf(e)
	if t.slots[slot] == root {
		t.slots[slot] = nodeID(len(t.edges))
		t.edges, t.self, t.mixes = append(t.edges, e), append(t.self, weights{}), append(t.mixes, mix{})
	}
	return t.slots[slot]
}

// finish sums the totals, and links the nodes that have any weight.
func (t *tree) finish() {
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
		if enter(id); t.firstChild[id] != root {
			id = t.firstChild[id]
			continue
		}
		for ; id != root; id = t.edges[id].parent {
			if leave(id); t.after[id] != root {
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
			self[bucket].add(t.self[id])
			if onStack[bucket]++; onStack[bucket] == 1 {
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
