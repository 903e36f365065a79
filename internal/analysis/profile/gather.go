package profile

import (
	"cmp"
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/numbering"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A sample is the summed weight of the events that have the same stack, root and leaf.
type sample struct {
	place
	node   nodeID // where it ends in the profile's tree
	weight int64
}

// A place is a stack, with the symbols that go above and below it, or allSymbol for none.
type place struct {
	stack      store.StackID
	root, leaf symbolID
	restored   bool
}

// gathered is one side of a profile, before any stack is walked.
type gathered struct {
	weigher
	table         *symbols
	samples       []sample
	events, total int64
	squares       float64 // of the events' weights, for judging noise

	// Each holds one more than an index into samples, or a symbol.
	byStack []int32
	byPlace map[place]int32
	byLabel []symbolID
	byState map[stateKey]symbolID

	lastState       stateKey // most slices are like the one before
	lastStateSymbol symbolID

	roots    *grouper // nil if the stacks are not grouped
	restored restoredStacks
}

func gather(ctx context.Context, rec *store.Recording, table *symbols, k *kind, spec protocol.ProfileSpec) (*gathered, error) {
	g := &gathered{
		weigher: weigher{rec: rec, spec: spec, folds: true}, table: table,
		byPlace: map[place]int32{}, byState: map[stateKey]symbolID{},
	}
	var err error
	g.roots, err = newGrouper(ctx, rec, table, &spec)
	if err == nil && spec.Restore {
		g.restored, err = restoredStacksOf(ctx, rec, k)
	}
	if err != nil {
		return nil, err
	}
	g.byStack = numberLists.borrow(rec.Stacks.Len())
	err = g.each(ctx, k, func(b *Weighed) { g.add(ctx, b) })
	if err == nil && g.roots != nil {
		err = g.roots.finish()
	}
	numberLists.giveBack(g.byStack)
	g.byStack, g.byPlace, g.byState = nil, nil, nil
	for i := range g.samples {
		g.total += g.samples[i].weight
	}
	if spec.Group != protocol.Ungrouped {
		slices.SortStableFunc(g.samples, func(a, b sample) int { return cmp.Compare(a.root, b.root) })
	}
	return g, err
}

func grown[T any](list []T, length int) []T {
	return append(list, make([]T, max(0, length-len(list)))...)
}

func (g *gathered) add(ctx context.Context, b *Weighed) {
	g.byStack = grown(g.byStack, g.rec.Stacks.Len())
	decorated := g.roots != nil || b.Leaves != nil || b.failed != nil || b.slices != nil || len(g.restored) > 0
	for i := 0; i < len(b.Rows); i++ {
		if !decorated && b.Stack != nil {
			i += addKnown(g.samples, g.byStack, b.Stack, b.Rows[i:], b.Weights[i:])
			if i == len(b.Rows) {
				break
			}
		}
		row := b.Rows[i]
		at := place{stack: b.StackAt(row)}
		if decorated {
			at.stack, at.restored = g.restored.of(b.ThreadAt(row), at.stack)
			at.root, at.leaf = g.roots.rootOf(ctx, b, row, at.stack), g.leafOf(b, row)
		}
		// A slice by stack finds most samples. The map has the other places of a stack.
		index := g.byStack[at.stack]
		if index == 0 || g.samples[index-1].place != at {
			index = g.find(at, index != 0)
		}
		g.samples[index-1].weight += b.Weights[i]
	}
	g.events += b.CountRows()
	for i := 0; i < len(b.Weights) && g.spec.Baseline != nil; i++ {
		g.squares += float64(b.Weights[i]) * float64(b.Weights[i]) / float64(b.Count(b.Rows[i]))
	}
}

// addKnown adds events up to the first whose stack has no plain sample yet, and returns how many.
func addKnown(samples []sample, byStack []int32, stacks []store.StackID, rows []int32, weights []int64) int {
	for i, row := range rows {
		index := byStack[stacks[row]]
		if index == 0 || samples[index-1].leaf != allSymbol {
			return i
		}
		samples[index-1].weight += weights[i]
	}
	return len(rows)
}

func (g *gathered) find(at place, stackTaken bool) int32 {
	if stackTaken {
		if index, ok := g.byPlace[at]; ok {
			return index
		}
	}
	g.samples = numbering.Append(g.samples, sample{place: at})
	index := int32(len(g.samples))
	if stackTaken {
		g.byPlace[at] = index
	} else {
		g.byStack[at.stack] = index
	}
	return index
}

func (g *gathered) leafOf(b *Weighed, row int32) symbolID {
	if b.slices != nil {
		return g.stateOf(b.slices[row].Activity)
	}
	if b.failed != nil && b.failed[row] == 1 {
		return g.table.marker("[failed sample]")
	}
	if b.Leaves == nil {
		return allSymbol
	}
	label := b.Leaves[row]
	if int(label) >= len(g.byLabel) {
		g.byLabel = grown(g.byLabel, g.rec.Labels.Len())
	}
	if g.byLabel[label] == allSymbol {
		g.byLabel[label] = g.table.named("leaf ", cmp.Or(g.rec.Labels.Text(label), "(none)"), protocol.LeafValue)
	}
	return g.byLabel[label]
}
