package threads

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// FindLane finds a thread's row, and opens its pool or widens the list if it must.
func FindLane(ctx context.Context, open store.Slots, q protocol.FindLane) (place protocol.LanePlace, err error) {
	rec, err := open.Get(q.List.Selection.Slot)
	if err != nil {
		return place, err
	}
	place.Thread, place.List = q.Thread, q.List
	if q.Thread == protocol.NoThread {
		namesakes := named(rec, q.Name, rec.OneJVM(q.List.Selection).JVM)
		if len(namesakes) > 0 {
			place.Thread = namesakes[0]
		}
		if len(namesakes) > 1 {
			place.List.Search, place.List.OnlyActive = q.Name, false
		}
	}
	if place.Thread == protocol.NoThread || int(place.Thread) >= rec.Threads.Len() {
		return protocol.LanePlace{}, nil
	}
	place.List.Selection.JVM = rec.Threads.At(place.Thread).JVM
	for {
		l, err := openList(ctx, open, place.List)
		if err != nil {
			return place, err
		}
		place.Row = slices.IndexFunc(l.rows, func(r row) bool { return r.thread == place.Thread })
		closed := slices.IndexFunc(l.pools, func(p pool) bool { return slices.Contains(p.threads, place.Thread) })
		switch {
		case place.Row >= 0:
			return place, nil
		case closed >= 0:
			place.List.Toggle(l.pools[closed].name)
		case place.List.Search != "" || place.List.OnlyActive:
			place.List.Search, place.List.OnlyActive = "", false
		default:
			return protocol.LanePlace{}, nil
		}
	}
}

// named returns the threads that have had a name: those of the given JVM if it has any.
func named(rec *store.Recording, name string, jvm protocol.JVMID) []protocol.ThreadID {
	var all []protocol.ThreadID
	for id, other := range rec.ThreadNames() {
		if other == name {
			all = append(all, id)
		}
	}
	slices.Sort(all)
	all = slices.Compact(all)
	here := slices.DeleteFunc(slices.Clone(all), func(id protocol.ThreadID) bool { return rec.Threads.At(id).JVM != jvm })
	if len(here) == 0 {
		return all
	}
	return here
}

// PoolThreads lists the threads of a pool.
func PoolThreads(ctx context.Context, open store.Slots, q protocol.PoolThreads) (set protocol.ThreadSet, err error) {
	l, err := openList(ctx, open, q.List)
	if err != nil {
		return set, err
	}
	set.Threads = slices.DeleteFunc(l.listed(), func(id protocol.ThreadID) bool { return l.index.poolNames[l.index.poolOf[id]] != q.Pool })
	return set, nil
}
