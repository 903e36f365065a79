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
		n.addPaths(n.stacks.Nodes[len(n.pathOf):min(len(n.pathOf)+framesPerStep, end)])
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (n *namer) addPaths(frames []store.Node) {
	for _, frame := range frames {
		path, symbol := n.pathOf[frame.Parent], n.symbolOf(frame.Method)
		if symbol != noSymbol && (n.granularity == protocol.Methods || n.paths.edges[path].symbol != symbol) {
			path = n.paths.child(path, symbol)
		}
		n.pathOf = append(n.pathOf, path)
	}
}

// mixesOf returns, by path, how the samples' frames were running.
func (n *namer) mixesOf(samples []sample, last store.StackID) []mix {
	through, mixes := make([]float32, last+1), make([]mix, len(n.paths.edges))
	for i := range samples {
		through[samples[i].stack] += float32(samples[i].weight)
	}
	for to := int(last); to > 0; to -= framesPerStep {
		n.addMixes(mixes, through, max(1, to-framesPerStep+1), to)
	}
	return mixes
}

//go:noinline
func (n *namer) addMixes(mixes []mix, through []float32, first, last int) {
	frames, pathOf := n.stacks.Nodes, n.pathOf
	for id := last; id >= first; id-- {
		if weight := through[id]; weight != 0 {
			frame := frames[id]
			through[frame.Parent] += weight
			if pathOf[id] != pathOf[frame.Parent] {
				mixes[pathOf[id]].add(mix{kind: frame.Kind(), lead: weight})
			}
		}
	}
}

// A planter copies the paths of samples into a profile's tree. Paths share their
// outer frames, so it remembers each frame that it has placed, and walks only the rest.
type planter struct {
	*tree
	names     *namer
	pathMixes []mix
	placed    []placement // by path
	top       nodeID      // the root, or the node of the current thread
	unplaced  []nodeID
}

type placement struct{ node, top nodeID }

func (p *profile) plant(ctx context.Context, samples []sample, names *namer, side int) error {
	last := store.NoStack
	for i := range samples {
		last = max(last, samples[i].stack)
	}
	if err := names.catchUp(ctx, last); err != nil {
		return err
	}
	pl := planter{names: names, pathMixes: names.mixesOf(samples, last), placed: make([]placement, len(names.paths.edges))}
	if p.tree == nil {
		used := 0
		for _, m := range pl.pathMixes {
			if m != (mix{}) {
				used++
			}
		}
		p.tree = newTree(used + used/32 + 8)
	}
	pl.tree = p.tree
	for part := range slices.Chunk(samples, samplesPerStep) {
		for i := range part {
			part[i].node = pl.add(&part[i])
			pl.self[part[i].node][side] += part[i].weight
		}
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (pl *planter) add(s *sample) nodeID {
	if pl.edges[pl.top].symbol != s.root {
		pl.top = pl.child(root, s.root)
	}
	edges, node := pl.names.paths.edges, pl.top
	pl.unplaced = pl.unplaced[:0]
	for path := pl.names.pathOf[s.stack]; path != root; path = edges[path].parent {
		if at := pl.placed[path]; at.node != root && at.top == pl.top {
			node = at.node
			break
		}
		pl.unplaced = append(pl.unplaced, path)
	}
	for _, path := range slices.Backward(pl.unplaced) {
		node = pl.child(node, edges[path].symbol)
		pl.mixes[node].add(pl.pathMixes[path])
		pl.placed[path] = placement{node: node, top: pl.top}
	}

	switch table := pl.names.table; {
	case s.leaf != allSymbol && table.list[s.leaf].Class == protocol.Marker:
	case s.stack == store.NoStack:
		node = pl.child(node, table.marker("[no stack]"))
	case node == pl.top:
		node = pl.child(node, table.marker("[hidden]"))
	}
	if s.leaf != allSymbol {
		node = pl.child(node, s.leaf)
	}
	return node
}
