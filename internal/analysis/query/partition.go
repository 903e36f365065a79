package query

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
)

// Some values that order the rows cannot be kept as a score (see overflow.go): a text, or a number of
// distinct values. The groups are then parted by the hash of their keys, and each part gets a scan of
// its own, after which all but the best rows are dropped.

// gatherInParts leaves the best groups in e.groups, and returns how many groups there are.
func (e *engine) gatherInParts(ctx context.Context) (count int, err error) {
	parts := uint64((len(e.groups) + len(e.overflow.scores) + e.maxGroups - 1) / e.maxGroups)
	e.overflow.scores = nil
	var kept []*group
	for part := range parts {
		e.keys, e.groups = newGrouper(e.rec, e.GroupBy), nil
		e.budget.left = exactValues - valuesHeld(kept) - valuesHeld([]*group{&e.total})
		err := e.scan(ctx, func(b *store.Batch) error {
			for _, row := range b.Rows {
				if e.keys.hashAt(row)%parts == part {
					e.add(e.groupNumbered(e.keys.numberAt(row, true), row), b, row)
				}
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
		count += len(e.groups)
		kept = slices.Clone(e.best(append(e.groups, kept...)))
	}
	e.keepOnly(kept)
	return count, nil
}

func valuesHeld(groups []*group) (n int) {
	for _, g := range groups {
		for i := range g.stats {
			if values := g.stats[i].values; values != nil {
				n += len(values.exact)
			}
		}
	}
	return n
}
