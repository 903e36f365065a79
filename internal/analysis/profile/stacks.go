package profile

import (
	"context"
	"iter"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Stacks is a profile as the weights of its recorded stacks, before frames are named or reshaped.
type Stacks struct {
	Unit           protocol.Unit
	Main, Baseline Side // Baseline is zero without a comparison
	shares         *comparison
}

// A Side is the stacks of one side of a comparison.
type Side struct {
	Recording *store.Recording
	Total     int64
	samples   []sample
}

// All yields stacks with their weights. A stack may come more than once.
func (s Side) All() iter.Seq2[store.StackID, int64] {
	return func(yield func(store.StackID, int64) bool) {
		for _, each := range s.samples {
			if each.weight > 0 && !yield(each.stack, each.weight) {
				return
			}
		}
	}
}

// ShareChanged reports whether a weight's share of its side differs from the baseline's by more than sampling noise.
func (s *Stacks) ShareChanged(weight, baseline int64) bool {
	return s.shares.significant(weights{now: weight, before: baseline})
}

// StacksOf weighs the stacks of a spec's kind and selection, and those that it is compared with.
func StacksOf(ctx context.Context, open store.Slots, spec protocol.ProfileSpec) (*Stacks, error) {
	rec, err := open.Get(spec.Selection.Slot)
	if err != nil {
		return nil, err
	}
	k, err := kindOf(ctx, rec, &spec)
	if err != nil {
		return nil, err
	}
	main, err := gather(ctx, rec, symbolsOf(rec), k, spec)
	if err != nil {
		return nil, err
	}
	stacks := &Stacks{Unit: k.unit, Main: Side{rec, main.total, main.samples}}
	if spec.Baseline == nil {
		return stacks, nil
	}
	other, err := open.Get(spec.Baseline.Selection.Slot)
	if err != nil {
		return nil, err
	}
	spec.Selection, spec.Outside = spec.Baseline.Selection, spec.Baseline.Outside
	if other != rec {
		spec.Selection = WithCounterparts(spec.Selection, rec, other)
	}
	base, err := gather(ctx, other, main.table, k, spec)
	if err != nil {
		return nil, err
	}
	stacks.Baseline = Side{other, base.total, base.samples}
	if main.total > 0 && base.total > 0 {
		stacks.shares = &comparison{byTotal: true}
		for side, g := range []*gathered{now: main, before: base} {
			total := float64(g.total)
			stacks.shares.scale[side], stacks.shares.grain[side] = 1/total, g.squares/total/total
		}
	}
	return stacks, nil
}
