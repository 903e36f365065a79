package profile

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Paths names single stacks as the Time profile does, for views that keep them in the order of time.
// Its numbers for symbols depend on which questions came before, so they must stay out of answers.
type Paths struct {
	names    *namer
	restored restoredStacks
}

// PathsOf takes the two switches of a ProfileSpec.
func PathsOf(ctx context.Context, rec *store.Recording, myCode, restore bool) (*Paths, error) {
	p := &Paths{names: namerOf(rec, symbolsOf(rec), naming{myCode: myCode})}
	if myCode && p.names.runs == nil {
		code, err := origin.Of(ctx, rec)
		if err != nil {
			return nil, err
		}
		p.names.runs = newRunFolder(code)
	}
	var err error
	if restore {
		p.restored, err = restoredStacksOf(ctx, rec, builtIn("time"))
	}
	return p, err
}

// Restore returns a thread's stack with its lost callers, if they could be put back.
func (p *Paths) Restore(thread protocol.ThreadID, stack store.StackID) (whole store.StackID, restored bool) {
	return p.restored.of(thread, stack)
}

// Name must be called with the largest stack before [Paths.Append] and [Paths.Matching] are.
func (p *Paths) Name(ctx context.Context, last store.StackID) error {
	return p.names.catchUp(ctx, last)
}

// Append appends the symbols of a stack, root first.
func (p *Paths) Append(path []int32, stack store.StackID) []int32 {
	start, edges := len(path), p.names.paths.edges
	for node := p.names.pathOf[stack]; node != root; node = edges[node].parent {
		path = append(path, int32(edges[node].symbol))
	}
	slices.Reverse(path[start:])
	return path
}

// Symbol describes a symbol.
func (p *Paths) Symbol(id int32) protocol.Symbol { return p.names.table.list[id] }

// Matching marks the symbols that a search for a text finds. It returns nil for no text.
func (p *Paths) Matching(text string) []bool {
	matches, _ := p.names.table.matching(protocol.Search{Text: text})
	return matches
}
