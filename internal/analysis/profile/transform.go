package profile

import "github.com/jfrscope/jfrscope/internal/protocol"

// reshape builds the tree that a transform makes of t. It returns where each old
// node's own weight went, which may be nowhere.
func reshape(t *tree, table *symbols, transform protocol.Transform) (*tree, []nodeID) {
	r := reshaper{
		result: newTree(len(t.edges)), table: table, Transform: transform, target: table.find(transform.Target),
		moved: make([]nodeID, len(t.edges)), through: make([]bool, len(t.edges)),
	}
	for id := 1; id < len(t.edges); id++ {
		e := t.edges[id]
		r.through[id] = r.through[e.parent] || e.symbol == r.target
		r.moved[id] = r.place(r.moved[e.parent], e.symbol, r.through[id])
		if to := r.moved[id]; r.result.edges[to].symbol == e.symbol || transform.Op == protocol.FoldPackage {
			r.result.votes[to].add(t.votes[id])
		}
	}
	for id, to := range r.moved {
		switch {
		case !r.keeps(r.through[id]):
			r.moved[id] = dropped
		case to == root && t.self[id] != (weights{}):
			r.moved[id] = r.result.child(root, table.marker("[hidden]"))
			fallthrough
		default:
			r.result.self[r.moved[id]].add(t.self[id])
		}
	}
	return r.result, r.moved
}

type reshaper struct {
	protocol.Transform
	result  *tree
	table   *symbols
	target  symbolID
	moved   []nodeID
	through []bool // by old node: the target is on its stack
	repeats []bool // by new node, while folding recursion: one of its callers has its symbol
}

func (r *reshaper) keeps(through bool) bool {
	switch r.Op {
	case protocol.Focus, protocol.Through:
		return through
	case protocol.Without:
		return !through
	default:
		return true
	}
}

// place returns the new node of a frame whose caller's new node is parent.
func (r *reshaper) place(parent nodeID, symbol symbolID, through bool) nodeID {
	described := &r.table.list[symbol]
	switch r.Op {
	case protocol.Focus:
		if !through && !described.IsRoot() {
			return parent
		}
	case protocol.Hide:
		if symbol == r.target {
			return parent
		}
	case protocol.FoldPackage:
		if described.Class <= protocol.NativeCode && described.Package == r.Target {
			symbol = r.table.wholePackage(r.Target, described.Class)
			if r.result.edges[parent].symbol == symbol {
				return parent
			}
		}
	case protocol.FoldRecursion:
		return r.foldRecursion(parent, symbol)
	case protocol.Through, protocol.Without:
	}
	return r.result.child(parent, symbol)
}

// foldRecursion goes back to an outer call of a symbol, but never past the only call of another
// method. So every method keeps its total and its self weight, and every call shown did happen.
func (r *reshaper) foldRecursion(parent nodeID, symbol symbolID) nodeID {
	edges := r.result.edges
	r.repeats = grown(r.repeats, len(edges)+1)
	outermost, repeated, cuttable := root, false, r.Target == "" || symbol == r.target
	for outer := parent; outer != root && (cuttable || !repeated); outer = edges[outer].parent {
		if edges[outer].symbol == symbol {
			repeated = true
			if cuttable {
				outermost = outer
			}
		}
		cuttable = cuttable && r.repeats[outer]
	}
	if outermost != root {
		return outermost
	}
	node := r.result.child(parent, symbol)
	r.repeats[node] = repeated
	return node
}
