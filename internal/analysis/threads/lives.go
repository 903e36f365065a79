package threads

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A threadIndex knows the life and the pool of every thread, by ThreadID. There can be millions, so it holds no pointer for each.
type threadIndex struct {
	lives     []life
	poolOf    []int32 // an index into poolNames
	poolNames []string
}

// A life is the first and the last of a thread's starts and ends: HotSpot stops and restarts its compiler threads.
// Each is twice its time, and one more for an end.
type life struct{ first, last int64 }

var unknownLife = life{math.MaxInt64, math.MinInt64}

func (l *life) add(at protocol.Nanos, isEnd int64) {
	l.first, l.last = min(l.first, at<<1|isEnd), max(l.last, at<<1|isEnd)
}

// within returns the part of a JVM's time from the thread's first start to its last end.
func (l *life) within(jvm protocol.Range) protocol.Range {
	if l.first&1 == 0 {
		jvm.From = l.first >> 1
	}
	if l.last&1 == 1 {
		jvm.To = l.last >> 1
	}
	return jvm
}

var lifeTypes = []string{"jdk.ThreadStart", "jdk.ThreadEnd", "jdk.VirtualThreadStart", "jdk.VirtualThreadEnd"}

// threadIndex includes threads that left no event, as a deadlocked one does.
func (r *reader) threadIndex() (*threadIndex, error) {
	type key struct{}
	return store.Remember(r.ctx, r.rec, key{}, func(ctx context.Context) (*threadIndex, error) {
		index := &threadIndex{lives: slices.Repeat([]life{unknownLife}, r.rec.Threads.Len())}
		index.findPools(&r.rec.Threads)
		return index, r.rec.Scan(ctx, store.Scope{Types: lifeTypes}, index.addLives)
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

func (x *threadIndex) addLives(b *store.Batch) error {
	subject := b.ThreadAt
	if b.Type.Field("thread") != nil { // a platform thread's start is written by its parent
		events, err := b.Events()
		if err != nil {
			return err
		}
		subject = func(row int32) protocol.ThreadID { return events.ThreadOf(events.At(int(row)).Field("thread")) }
	}
	isEnd := int64(slices.Index(lifeTypes, b.Type.ModernName) % 2)
	for _, row := range b.Rows {
		x.lives[subject(row)].add(b.Start[row], isEnd)
	}
	return nil
}
