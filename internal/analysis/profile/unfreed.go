package profile

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// keepUnfreed keeps the calls to malloc whose memory was not freed by the end of the recording.
func (w *weigher) keepUnfreed(ctx context.Context, p part, scope *store.Scope) (adjuster, error) {
	scope.Fields = append(scope.Fields, "address")
	live, err := liveBlocks(ctx, w.rec, p.jvm)
	return func(b *Weighed) error {
		addresses := b.Ints("address")
		b.exclude(func(row int32) bool {
			if addresses == nil {
				return true
			}
			allocated, ok := live[addresses[row]]
			return !ok || allocated != b.Start[row]
		})
		return nil
	}, err
}

// liveBlocks gives, for each address whose last event is a malloc, the time of that. Events are not in the order of time.
func liveBlocks(ctx context.Context, rec *store.Recording, jvm protocol.JVMID) (map[int64]protocol.Nanos, error) {
	type key struct{ jvm protocol.JVMID }
	return store.Remember(ctx, rec, key{jvm}, func(ctx context.Context) (map[int64]protocol.Nanos, error) {
		live := map[int64]protocol.Nanos{}
		each := func(eventType string, visit func(address int64, at protocol.Nanos)) error {
			scope := store.Scope{Selection: protocol.Selection{JVM: jvm}, Types: []string{eventType}, Fields: []string{"address"}}
			return rec.Scan(ctx, scope, func(b *store.Batch) error {
				addresses := b.Ints("address")
				for i := 0; addresses != nil && i < len(b.Rows); i++ {
					visit(addresses[b.Rows[i]], b.Start[b.Rows[i]])
				}
				return nil
			})
		}
		err := each("profiler.Malloc", func(address int64, at protocol.Nanos) {
			if latest, ok := live[address]; !ok || at > latest {
				live[address] = at
			}
		})
		if err != nil {
			return nil, err
		}
		return live, each("profiler.Free", func(address int64, at protocol.Nanos) {
			if at >= live[address] {
				delete(live, address)
			}
		})
	})
}
