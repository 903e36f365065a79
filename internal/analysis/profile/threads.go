package profile

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Threads answers with the pools and threads that have weight in a profile, whichever of them are selected.
func Threads(ctx context.Context, open store.Slots, q protocol.ProfileThreads) (list protocol.ProfileThreadList, err error) {
	rec, err := open.Get(q.Spec.Selection.Slot)
	if err != nil {
		return list, err
	}
	q.Spec.Selection.Threads, q.Spec.Selection.ThreadNames = nil, nil
	var byThread []int64
	list.Unit, err = each(ctx, rec, q.Spec, true, func(b *Weighed) {
		byThread = grown(byThread, rec.Threads.Len())
		for i, row := range b.Rows {
			byThread[b.ThreadAt(row)] += b.Weights[i]
			list.Total += b.Weights[i]
		}
	})
	pools, search := map[string][]protocol.ProfileThread{}, strings.ToLower(strings.TrimSpace(q.Search))
	for id := 1; id < len(byThread); id++ {
		if byThread[id] == 0 {
			continue
		}
		name := rec.Threads.At(protocol.ThreadID(id)).Name
		pool := javaname.Pool(name)
		if strings.Contains(strings.ToLower(name), search) || strings.Contains(strings.ToLower(pool), search) {
			pools[pool] = append(pools[pool], protocol.ProfileThread{ID: protocol.ThreadID(id), Name: name, Weight: byThread[id]})
		}
	}
	for name, threads := range pools {
		pool := protocol.ProfilePool{Name: name, Count: len(threads)}
		for _, thread := range threads {
			pool.Weight += thread.Weight
		}
		slices.SortStableFunc(threads, func(a, b protocol.ProfileThread) int { return cmp.Compare(b.Weight, a.Weight) })
		pool.Threads = threads
		if name != q.WholePool {
			pool.Threads = threads[:min(len(threads), mostThreadsOfPool)]
		}
		list.Pools = append(list.Pools, pool)
	}
	slices.SortFunc(list.Pools, func(a, b protocol.ProfilePool) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Name, b.Name))
	})
	list.Pools = list.Pools[:min(len(list.Pools), mostPools)]
	return list, err
}

const mostPools, mostThreadsOfPool = 40, 5
