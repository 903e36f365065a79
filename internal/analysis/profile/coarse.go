package profile

import (
	"context"
	"errors"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// A tree takes about 64 bytes a node, and stacks that are deep and ever new share hardly any. Their
// tree is made coarser, step by step, until it fits. It is then built from each stack in turn,
// as the paths that make the next range quick (insert.go) would not fit either.

// A coarseness says what a tree leaves out. The zero coarseness is exact.
type coarseness struct {
	folded bool // recursion is folded, which keeps each method's self and total weight
	kept   int  // if not zero, a stack keeps so many frames at each end
}

var coarsenesses = []coarseness{{}, {folded: true}, {true, 64}, {true, 24}, {true, 8}, {true, 2}}

var errTooLarge = errors.New("this profile has too many different stacks to fit in memory: select a shorter range or fewer threads, or group less")

// mostNodes is how large a tree of a recording may be. Tests lower it.
var mostNodes = func(rec *store.Recording) int {
	const least, most, bytesPerNode = 1 << 20, 8 << 20, 256
	return int(min(max(rec.Info.Bytes/bytesPerNode, least), most))
}

func (c coarseness) explain(summary *protocol.ProfileSummary) {
	const why, remedy = "The whole tree would not fit in memory, so ", " A shorter range may show all."
	switch {
	case c.kept > 0:
		summary.Notes = append(summary.Notes, "deep stacks shortened to fit in memory")
		summary.Warnings = append(summary.Warnings, why+"a stack keeps only "+units.Plural(int64(c.kept), "frame")+
			" at each end. Self weights are right, but totals of the methods in between are too low."+remedy)
	case c.folded:
		summary.Notes = append(summary.Notes, "recursion folded to fit in memory")
		summary.Warnings = append(summary.Warnings, why+"all recursion is folded. Each method's self and total weight is right."+remedy)
	}
}

// A stackNamer turns one stack at a time into symbols.
type stackNamer struct {
	*namer
	coarseness
	recorded []store.Node
	frames   []namedFrame
	onStack  []int32 // by symbol, while folding
}

type namedFrame struct {
	symbol  symbolID
	kind    protocol.FrameKind
	repeats bool // one of its callers has its symbol
}

// framesOf returns a stack's frames, root first. They are valid until the next call.
func (n *stackNamer) framesOf(stack store.StackID) []namedFrame {
	n.recorded = n.recorded[:0]
	for id := stack; id != store.NoStack; id = n.stacks.Node(id).Parent {
		n.recorded = append(n.recorded, n.stacks.Node(id))
	}
	for _, node := range slices.Backward(n.recorded) {
		top, last := allSymbol, len(n.frames)-1
		if last >= 0 {
			top = n.frames[last].symbol
		}
		renamed, added := n.step(top, node.Method)
		if renamed != top {
			n.cutTo(last)
			n.push(renamed, node.Kind())
		}
		if added != noSymbol {
			n.push(added, node.Kind())
		}
	}
	frames := n.frames
	n.cutTo(0)
	if n.kept > 0 && len(frames) > 2*n.kept+1 {
		return slices.Replace(frames, n.kept, len(frames)-n.kept, namedFrame{symbol: n.table.marker("[frames left out]")})
	}
	return frames
}

// push folds recursion as reshaper.foldRecursion does.
func (n *stackNamer) push(symbol symbolID, kind protocol.FrameKind) {
	if int(symbol) >= len(n.onStack) {
		n.onStack = grown(n.onStack, len(n.table.list))
	}
	repeats, outermost := n.onStack[symbol] > 0, -1
	for i := len(n.frames) - 1; n.folded && repeats && i >= 0; i-- {
		if n.frames[i].symbol == symbol {
			outermost = i
		}
		if !n.frames[i].repeats {
			break
		}
	}
	if outermost >= 0 {
		n.cutTo(outermost + 1)
		return
	}
	n.frames = append(n.frames, namedFrame{symbol, kind, repeats})
	n.onStack[symbol]++
}

func (n *stackNamer) cutTo(length int) {
	for _, f := range n.frames[length:] {
		n.onStack[f.symbol]--
	}
	n.frames = n.frames[:length]
}

// insertEachStack adds the nodes first, which take an eighth of the memory, and their weights once it is known that they fit.
func (p *profile) insertEachStack(ctx context.Context, samples []sample, names *namer, side int) error {
	if p.tree == nil {
		p.tree = newTree(0)
	}
	t, n := p.tree, stackNamer{namer: names, coarseness: p.coarseness}
	for _, weighs := range [...]bool{false, true} {
		for i := range samples {
			s := &samples[i]
			s.node = root
			if s.root != allSymbol {
				s.node = t.trie.child(root, s.root)
			}
			frames := n.framesOf(s.stack)
			for _, f := range frames {
				s.node = t.trie.child(s.node, f.symbol)
				if weighs {
					t.votes[s.node].add(kindVote{kind: f.kind, margin: float32(s.weight)})
				}
			}
			for _, symbol := range p.table.endOf(s, len(frames) == 0) {
				if symbol != allSymbol {
					s.node = t.trie.child(s.node, symbol)
				}
			}
			if weighs {
				t.self[s.node][side] += s.weight
			}
			if len(t.edges) > p.mostNodes {
				return errTooLarge
			}
			if err := pace.Step(ctx); err != nil {
				return err
			}
		}
		t.self, t.votes = grown(t.self, len(t.edges)), grown(t.votes, len(t.edges))
	}
	return nil
}
