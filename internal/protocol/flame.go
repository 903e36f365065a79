package protocol

// Flame asks for a part of a profile's call tree: what a flame graph can show,
// or the rows of a tree table.
type Flame struct {
	Expects[FlameTree]
	Spec     ProfileSpec
	Inverted bool     // leaves become roots
	Callers  string   // a Symbol.Key: the inverted tree of what calls it, from its innermost call; Summary.Total is then its total
	Zoom     []string // the keys on the way from the root to a node, followed as closely as the tree allows
	// Nodes lighter than this share of the zoomed node are left out; with a
	// baseline, only if they are that light on both sides. A huge tree loses more of its
	// deep nodes. If Open is set it decides instead: the answer has the children of the
	// root and of each path.
	MinShare float64
	Open     [][]string
	Search   Search
}

// FlameTree is a tree as columns, in preorder. Node 0 is the root, and has the
// symbol "all". Only the zoomed node's ancestors and descendants are in it.
// Siblings come heaviest first.
type FlameTree struct {
	Summary ProfileSummary
	Symbols []Symbol
	Zoomed  int32 // a node

	Parent []int32
	Depth  []int32
	Symbol []int32 // an index into Symbols
	Total  []int64
	Self   []int64     // of the stacks whose innermost frame it is, whichever way up the tree is
	Kind   []FrameKind // how most of its weight was running

	BaseTotal, BaseSelf []int64 // only with a baseline
	Significant         []bool  // the difference in totals is more than sampling noise

	Ending, BaseEnding []int64 // see Endings
	Restored           []int64 // of Total, in stacks that were put back; only if there are any, and the tree is upright

	Matches     []bool  // by symbol; only with a search
	MatchedIn   []int64 // by node: the weight of its stacks that match at or below it, seen or not
	Matched     int64   // the weight of the zoomed node's stacks that hold a match
	SearchError string
}

// Endings returns, by node, the weight of the stacks that have no frame beyond it.
func (t *FlameTree) Endings() (now, baseline []int64) {
	if len(t.Ending) > 0 {
		return t.Ending, t.BaseEnding
	}
	return t.Self, t.BaseSelf
}

// Path returns the keys that lead from the root to a node.
func (t *FlameTree) Path(node int) []string {
	keys := make([]string, t.Depth[node])
	for ; node > 0; node = int(t.Parent[node]) {
		keys[t.Depth[node]-1] = t.Symbols[t.Symbol[node]].Key
	}
	return keys
}
