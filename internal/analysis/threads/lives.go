package threads

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A life is the first and the last of a thread's starts and ends: HotSpot stops and restarts its compiler threads.
// Each is twice its time, and one more for an end.
type life struct{ first, last int64 }

var unknownLife = life{math.MaxInt64, math.MinInt64}

func (l life) with(at protocol.Nanos, isEnd int64) life {
	return life{min(l.first, at<<1|isEnd), max(l.last, at<<1|isEnd)}
}

// within returns the part of a JVM's time from the thread's first start to its last end.
func (l life) within(jvm protocol.Range) protocol.Range {
	if l.first&1 == 0 {
		jvm.From = l.first >> 1
	}
	if l.last&1 == 1 {
		jvm.To = l.last >> 1
	}
	return jvm
}

// lives reads when threads lived, as far as it is asked. Virtual threads come by the million,
// and their lives are not needed while their pool is closed.
type lives struct {
	*reader
	jvm      protocol.Range
	platform map[protocol.ThreadID]life
	virtual  []life // by ThreadID
}

func (l *lives) of(thread protocol.ThreadID) protocol.Range {
	isVirtual := l.rec.Threads.IsVirtual(thread)
	switch {
	case l.err != nil:
	case isVirtual && l.virtual == nil:
		l.virtual, l.err = virtualLives(l.ctx, l.rec)
	case !isVirtual && l.platform == nil:
		l.platform, l.err = platformLives(l.ctx, l.rec)
	}
	if isVirtual && l.err == nil {
		return l.virtual[thread].within(l.jvm)
	}
	return lifeIn(l.platform, thread).within(l.jvm)
}

func lifeIn(all map[protocol.ThreadID]life, thread protocol.ThreadID) life {
	found, known := all[thread]
	if !known {
		return unknownLife
	}
	return found
}

func platformLives(ctx context.Context, rec *store.Recording) (map[protocol.ThreadID]life, error) {
	type key struct{}
	return store.Remember(ctx, rec, key{}, func(ctx context.Context) (map[protocol.ThreadID]life, error) {
		all := map[protocol.ThreadID]life{}
		types := []string{"jdk.ThreadStart", "jdk.ThreadEnd"}
		return all, rec.Scan(ctx, store.Scope{Types: types}, func(b *store.Batch) error {
			events, err := b.Events()
			if err != nil {
				return err
			}
			isEnd := int64(slices.Index(types, b.Type.ModernName))
			for _, row := range b.Rows {
				// A thread's start is written by its parent.
				thread := cmp.Or(events.ThreadOf(events.At(int(row)).Field("thread")), b.ThreadAt(row))
				all[thread] = lifeIn(all, thread).with(b.Start[row], isEnd)
			}
			return nil
		})
	})
}

func virtualLives(ctx context.Context, rec *store.Recording) ([]life, error) {
	type key struct{}
	return store.Remember(ctx, rec, key{}, func(ctx context.Context) ([]life, error) {
		all := slices.Repeat([]life{unknownLife}, rec.Threads.Len())
		types := []string{"jdk.VirtualThreadStart", "jdk.VirtualThreadEnd"}
		return all, rec.Scan(ctx, store.Scope{Types: types}, func(b *store.Batch) error {
			isEnd := int64(slices.Index(types, b.Type.ModernName))
			for _, row := range b.Rows {
				thread := b.ThreadAt(row)
				all[thread] = all[thread].with(b.Start[row], isEnd)
			}
			return nil
		})
	})
}
