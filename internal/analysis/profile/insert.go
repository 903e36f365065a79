package profile

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const (
	framesPerStep  = 32 << 10
	samplesPerStep = 4 << 10
)

// catchUp names the recorded frames up to a stack's, as far as it has not yet. It is
// done once, so that another range or filter costs only a pass over the paths.
func (n *namer) catchUp(ctx context.Context, last store.StackID) error {
	for end := int(last) + 1; len(n.pathOf) < end; {
		n.pathOf = slices.Grow(n.pathOf, end-len(n.pathOf))
		frames := n.stacks.NodesFrom(store.StackID(len(n.pathOf)))
		n.addPaths(frames[:min(len(frames), end-len(n.pathOf))])
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (n *namer) addPaths(frames []store.Node) {
	for _, frame := range frames {
		path := n.pathOf[frame.Parent]
		top := n.paths.edges[path]
		renamed, added := n.step(top.symbol, frame.Method)
		if renamed != top.symbol {
			path = n.paths.child(top.parent, renamed)
		}
		if added != noSymbol {
			path = n.paths.child(path, added)
		}
		n.pathOf = append(n.pathOf, path)
	}
}

// step says what a call does to a stack of symbols: what its top one becomes, and which it adds, if any.
func (n *namer) step(top symbolID, method store.MethodID) (renamed, added symbolID) {
	renamed, added = top, n.symbolOf(method)
	if n.runs != nil && added != noSymbol {
		renamed, added = n.runs.fold(n.table, top, method, added)
	}
	if n.granularity != protocol.Methods && added == renamed {
		added = noSymbol
	}
	return renamed, added
}

// keepsPaths reports whether the paths up to a stack's are few enough to keep, beside a tree of so many nodes.
func keepsPaths(last store.StackID, mostNodes int) bool { return int(last) <= 2*mostNodes }

// Prepare names the frames that other questions have come across, so that the next kind of profile need not.
func Prepare(ctx context.Context, open store.Slots, q protocol.PrepareProfiles) (done protocol.ProfilesPrepared, err error) {
	rec, err := open.Get(protocol.Current)
	if err != nil {
		return done, err
	}
	last := store.StackID(rec.Stacks.Len() - 1)
	if !keepsPaths(last, mostNodes(rec)) {
		return done, nil
	}
	names, err := readyNamer(ctx, rec, symbolsOf(rec), naming{granularity: q.Granularity, raw: q.Raw, myCode: q.MyCode})
	if err != nil {
		return done, err
	}
	return done, names.catchUp(ctx, last)
}

// kindVotesOf returns, by path, how the samples' frames were running. The list is borrowed.
func (n *namer) kindVotesOf(samples []sample, last store.StackID) []kindVote {
	through, votes := weightLists.borrow(len(n.pathOf)), voteLists.borrow(len(n.paths.edges))
	defer weightLists.giveBack(through)
	for i := range samples {
		through[samples[i].stack] += float32(samples[i].weight)
	}
	for to := int(last); to > 0; to -= framesPerStep {
		n.addKindVotes(votes, through, max(1, to-framesPerStep+1), to)
	}
	return votes
}

//go:noinline
func (n *namer) addKindVotes(votes []kindVote, through []float32, first, last int) {
	stacks, pathOf := n.stacks, n.pathOf
	for id := last; id >= first; id-- {
		if weight := through[id]; weight != 0 {
			frame := stacks.Node(store.StackID(id))
			through[frame.Parent] += weight
			if pathOf[id] != pathOf[frame.Parent] {
				votes[pathOf[id]].add(kindVote{kind: frame.Kind(), margin: weight})
			}
		}
	}
}

// An inserter copies the paths of samples into a profile's tree. Paths share their
// outer frames, so it remembers each frame that it has placed, and walks only the rest.
type inserter struct {
	*tree
	names     *namer
	pathVotes []kindVote
	placed    []placement // by path
	top       nodeID      // the root, or the node of the current thread
	unplaced  []nodeID
}

type placement struct{ node, top nodeID }

func (p *profile) insertSamples(ctx context.Context, samples []sample, names *namer, side int) error {
	last, isGrouped := store.NoStack, false
	for i := range samples {
		last, isGrouped = max(last, samples[i].stack), isGrouped || samples[i].root != allSymbol
	}
	if p.coarseness != (coarseness{}) || !keepsPaths(last, p.mostNodes) {
		return p.insertEachStack(ctx, samples, names, side)
	}
	if err := names.catchUp(ctx, last); err != nil {
		return err
	}
	pathVotes := names.kindVotesOf(samples, last)
	defer voteLists.giveBack(pathVotes)
	if !isGrouped && !p.isCompared {
		return p.copyPaths(samples, names, pathVotes)
	}
	in := inserter{names: names, pathVotes: pathVotes, placed: make([]placement, len(names.paths.edges))}
	if p.tree == nil {
		used := 0
		for _, m := range in.pathVotes {
			if m != (kindVote{}) {
				used++
			}
		}
		if used > p.mostNodes {
			return errTooLarge
		}
		p.tree = newTree(used + used/32 + 8)
	}
	in.tree = p.tree
	for part := range slices.Chunk(samples, samplesPerStep) {
		for i := range part {
			part[i].node = in.add(&part[i])
			in.self[part[i].node][side] += part[i].weight
			if len(in.edges) > p.mostNodes {
				return errTooLarge
			}
		}
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (in *inserter) add(s *sample) nodeID {
	if in.edges[in.top].symbol != s.root {
		in.top = in.child(root, s.root)
	}
	edges, node := in.names.paths.edges, in.top
	in.unplaced = in.unplaced[:0]
	for path := in.names.pathOf[s.stack]; path != root; path = edges[path].parent {
		if at := in.placed[path]; at.node != root && at.top == in.top {
			node = at.node
			break
		}
		in.unplaced = append(in.unplaced, path)
	}
	for _, path := range slices.Backward(in.unplaced) {
		node = in.child(node, edges[path].symbol)
		in.votes[node].add(in.pathVotes[path])
		in.placed[path] = placement{node: node, top: in.top}
	}
	return in.addEnd(in.names.table, s, node, in.top)
}

// addEnd adds what follows a sample's frames, which lead from top to node.
func (t *tree) addEnd(table *symbols, s *sample, node, top nodeID) nodeID {
	for _, symbol := range table.endOf(s, node == top) {
		if symbol != allSymbol {
			node = t.child(node, symbol)
		}
	}
	return node
}

// endOf returns what follows a sample's frames: a marker in their place if it has none
// to show, and its leaf. allSymbol stands for nothing.
func (s *symbols) endOf(at *sample, frameless bool) [2]symbolID {
	switch {
	case !frameless || at.leaf != allSymbol && s.list[at.leaf].Class == protocol.Marker:
		return [2]symbolID{allSymbol, at.leaf}
	case at.stack == store.NoStack:
		return [2]symbolID{s.marker("[no stack]"), at.leaf}
	default:
		return [2]symbolID{s.marker("[hidden]"), at.leaf}
	}
}
