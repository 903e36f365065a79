package profile

import (
	"context"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A jdk.ObjectAllocationSample weighs all that its thread allocated since the
// previous one. A thread's first can thus hold hours from before the recording.

// carrierWarmUp is the time within which every busy carrier thread has been sampled.
const carrierWarmUp = 2e9

type firstSample struct {
	ref           protocol.EventRef
	start, weight int64
}

func (w *weigher) leaveOutFirstSamples(ctx context.Context, p part) (adjuster, error) {
	type key struct{ jvm protocol.JVMID }
	memo := store.Memo(w.rec, key{p.jvm}, func() *map[protocol.EventRef]bool { return new(map[protocol.EventRef]bool) })
	if *memo == nil {
		found, err := findFirstSamples(ctx, w.rec, p)
		if err != nil {
			return nil, err
		}
		*memo = found
	}
	return func(b *Weighed) error {
		for i, row := range b.Rows {
			if b.Weights[i] != excluded && (*memo)[b.Ref(row)] {
				w.leftOut, w.leftOutWeight = w.leftOut+1, w.leftOutWeight+b.Weights[i]
				b.Weights[i] = excluded
			}
		}
		return nil
	}, nil
}

func findFirstSamples(ctx context.Context, rec *store.Recording, p part) (map[protocol.EventRef]bool, error) {
	firsts, heaviestLater := map[protocol.ThreadID]firstSample{}, int64(0)
	jvm, warm := protocol.Selection{JVM: p.jvm}, rec.Info.JVMs[p.jvm-1].Span.From+carrierWarmUp
	err := rec.Scan(ctx, store.Scope{Selection: jvm, Types: []string{p.event}, Fields: []string{p.weight}}, func(b *store.Batch) error {
		weights := b.Ints(p.weight)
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
		if !rec.Threads.At(thread).Virtual || first.start < warm && heaviestLater > 0 && first.weight > heaviestLater {
			suspects[first.ref] = true
		}
	}
	return suspects, err
}
