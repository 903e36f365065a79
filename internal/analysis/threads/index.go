package threads

import (
	"cmp"
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A threadIndex knows the pool of every thread. There can be millions, so it holds no pointer for each.
type threadIndex struct {
	poolOf    []int32 // by ThreadID: an index into poolNames
	poolNames []string
}

// threadIndex includes threads that left no event, as a deadlocked one does.
func (r *reader) threadIndex() (*threadIndex, error) {
	type key struct{}
	return store.Remember(r.ctx, r.rec, key{}, func(context.Context) (*threadIndex, error) {
		index := &threadIndex{}
		index.findPools(&r.rec.Threads)
		return index, nil
	})
}

func (x *threadIndex) findPools(threads *store.Threads) {
	x.poolOf = make([]int32, threads.Len())
	byName := map[string]int32{}
	var exact []string // by pool: its name with the numbers that all its threads share, such as a port
	for id := range protocol.ThreadID(threads.Len()) {
		if id > 0 && threads.IsUnnamedVirtual(id) && threads.IsUnnamedVirtual(id-1) {
			x.poolOf[id] = x.poolOf[id-1]
			continue
		}
		thread := threads.At(id)
		name := cmp.Or(threadtime.PoolName(thread), javaname.Pool(thread.Name))
		pool, known := byName[name]
		if !known {
			pool = int32(len(x.poolNames))
			byName[name] = pool
			x.poolNames, exact = append(x.poolNames, name), append(exact, thread.Name)
		}
		x.poolOf[id] = pool
		if thread.Virtual {
			exact[pool] = ""
		} else {
			exact[pool] = commonName(exact[pool], thread.Name)
		}
	}
	for pool, name := range exact {
		x.poolNames[pool] = cmp.Or(name, x.poolNames[pool])
	}
}
