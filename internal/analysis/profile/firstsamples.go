package profile

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A jdk.ObjectAllocationSample weighs all that its thread allocated since the
// previous one. A thread's first can thus hold hours from before the recording.

// carrierWarmUp is the time within which every busy carrier thread has been sampled.
const carrierWarmUp = 2e9

// AllocationSample is the event type whose first samples are left out.
const AllocationSample = "jdk.ObjectAllocationSample"

type firstSample struct {
	ref           protocol.EventRef
	start, weight int64
}

// FirstSamples returns the allocation samples of a JVM that may weigh what came before its recording.
func FirstSamples(ctx context.Context, rec *store.Recording, jvm protocol.JVMID) (map[protocol.EventRef]bool, error) {
	type key struct{ jvm protocol.JVMID }
	return store.Remember(ctx, rec, key{jvm}, func(ctx context.Context) (map[protocol.EventRef]bool, error) {
		return findFirstSamples(ctx, rec, jvm)
	})
}

func (w *weigher) leaveOutFirstSamples(ctx context.Context, p part) (adjuster, error) {
	firsts, err := FirstSamples(ctx, w.rec, p.jvm)
	if err != nil {
		return nil, err
	}
	return func(b *Weighed) error {
		for i, row := range b.Rows {
			if b.Weights[i] != excluded && firsts[b.Ref(row)] {
				w.leftOut, w.leftOutWeight = w.leftOut+1, w.leftOutWeight+b.Weights[i]
				b.Weights[i] = excluded
			}
		}
		return nil
	}, nil
}

func findFirstSamples(ctx context.Context, rec *store.Recording, id protocol.JVMID) (map[protocol.EventRef]bool, error) {
	firsts, heaviestLater := map[protocol.ThreadID]firstSample{}, int64(0)
	jvm, warm := protocol.Selection{JVM: id}, rec.Info.JVMs[id-1].Span.From+carrierWarmUp
	err := rec.Scan(ctx, store.Scope{Selection: jvm, Types: []string{AllocationSample}, Fields: []string{"weight"}}, func(b *store.Batch) error {
		weights := b.Ints("weight")
		if weights == nil {
			return nil
		}
		for _, row := range b.Rows {
			if first, seen := firsts[b.ThreadAt(row)]; !seen || b.Start[row] < first.start {
				firsts[b.ThreadAt(row)] = firstSample{ref: b.Ref(row), start: b.Start[row], weight: weights[row]}
			}
			if b.Start[row] >= warm {
				heaviestLater = max(heaviestLater, weights[row])
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = rec.Scan(ctx, store.Scope{Selection: jvm, Types: []string{"jdk.ThreadStart"}}, func(b *store.Batch) error {
		events, err := b.Events()
		for i := 0; i < len(b.Rows) && err == nil; i++ {
			// The JVM reports main as starting when it has already done much work.
			if thread := events.ThreadOf(events.At(int(b.Rows[i])).Field("thread")); rec.Threads.At(thread).Name != "main" {
				delete(firsts, thread)
			}
		}
		return err
	})
	suspects := map[protocol.EventRef]bool{}
	for thread, first := range firsts {
		// Most virtual threads have one sample, and the counter is their carrier's:
		// only an early one that outweighs all later ones is suspect.
		suspect := !rec.Threads.At(thread).Virtual || first.start < warm && heaviestLater > 0 && first.weight > heaviestLater
		note := &rec.Chunks[first.ref.Chunk].Copy
		if note.Narrowed {
			suspect = slices.Contains(note.FirstSamples, rec.Threads.At(thread).JavaID)
		}
		if suspect {
			suspects[first.ref] = true
		}
	}
	return suspects, err
}
