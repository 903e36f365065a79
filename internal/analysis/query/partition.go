package query

import (
	"context"
	"hash/maphash"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A question can have more groups than fit in memory, and the largest may be the last to appear.
// So when the first scan runs out of room, it goes on only to estimate how many there are. The
// groups are then parted by the hash of their keys, and each part gets a scan of its own, after
// which all but the best rows are dropped. The rows are exact.

// overflow estimates the number of groups that found no room, from a sample of their hashes.
type overflow struct {
	happened bool
	sampled  map[uint64]struct{}
}

const sampleOneIn = 256

func (o *overflow) note(hash uint64) {
	if !o.happened {
		o.happened, o.sampled = true, map[uint64]struct{}{}
	}
	if hash%sampleOneIn == 0 {
		o.sampled[hash] = struct{}{}
	}
}

var hashSeed = maphash.MakeSeed()

func (g grouper) hashAt(row int32) (hash uint64) {
	for _, k := range g {
		hash = hash*0x9e3779b97f4a7c15 + maphash.Comparable(hashSeed, k.reader.At(row))
	}
	return hash
}

// gatherInParts leaves the best groups in e.groups, and returns how many groups there are.
func (e *engine) gatherInParts(ctx context.Context) (count int, err error) {
	estimate := len(e.groups) + sampleOneIn*len(e.overflow.sampled)
	parts := uint64(max(2, (estimate+e.maxGroups-1)/e.maxGroups))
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
	e.keys, e.groups = newGrouper(e.rec, e.GroupBy), kept
	for _, g := range kept[:min(len(kept), protocol.MaxSeriesRows)] {
		e.keys.admit(g.keys)
	}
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
