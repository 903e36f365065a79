package profile

import (
	"context"
	"math"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// An adjuster corrects the weights of a batch.
type adjuster func(*Weighed) error

// prepare fits a scan to a source's rule, and returns what the rule does to each batch.
func (w *weigher) prepare(ctx context.Context, p part, scope *store.Scope) (adjuster, error) {
	switch p.rule {
	case cpuEngine, wallEngine:
		return w.byEngine(ctx, p, scope)
	case batched:
		scope.Selection.Range, scope.Fields = protocol.Range{}, append(scope.Fields, "timeSpan")
		return w.spreadBatches(ctx, p.jvm)
	case failedSamples:
		scope.Fields = append(scope.Fields, "failed", "biased")
		return w.countFailed, nil
	case notFirstSample:
		return w.leaveOutFirstSamples(ctx, p)
	case tlabOrObject:
		return useObjectWithoutTLAB, nil
	case sizeTimesWeight:
		return multiplyByWeight, nil
	case errorsOnce:
		return w.countErrorsOnce, nil
	case uncountedErrors:
		return w.keepUncountedErrors(ctx, p.jvm)
	case lastBatch:
		return w.keepLastBatch(ctx, p, scope)
	case neverFreed:
		return w.keepUnfreed(ctx, p, scope)
	default:
		return nil, nil //nolint:nilnil // most sources need no adjusting
	}
}

// byEngine tells async-profiler's CPU samples from its wall-clock ones, which it
// writes under one name. From version 3 on, only CPU samples have the default
// state. Before that, a recording has one kind, which its settings name.
func (w *weigher) byEngine(ctx context.Context, p part, scope *store.Scope) (adjuster, error) {
	wantWall := p.rule == wallEngine
	scope.Skip = func(c *store.Chunk, _ string) bool { return wantWall && c.Producer != store.AsyncProfiler }
	return func(b *Weighed) error {
		if b.Chunk.Producer != store.AsyncProfiler {
			return nil
		}
		if !b.Chunk.HasDefaultState {
			settings, err := w.rec.Settings(ctx, protocol.Selection{JVM: p.jvm, Range: b.Chunk.Span})
			wall := settings.Get("jdk.ActiveRecording", "event") == "wall"
			b.exclude(func(int32) bool { return wall != wantWall })
			return err
		}
		err := b.NeedLabels("state")
		if states := b.Labels("state"); states != nil {
			b.exclude(func(row int32) bool { return (w.rec.Labels.Text(states[row]) == store.DefaultState) == wantWall })
		}
		return err
	}, nil
}

// spreadBatches counts those of a batch's samples that fall into the selection.
// They lie evenly over its timeSpan, or one interval apart if it has none.
func (w *weigher) spreadBatches(ctx context.Context, jvm protocol.JVMID) (adjuster, error) {
	settings, err := w.rec.Settings(ctx, protocol.Selection{JVM: jvm})
	interval := threadtime.ProfilerInterval(settings, true)
	whole := w.spec.Selection.Range.IsAll() && w.during == nil && !w.spec.Outside
	var spreads []int64
	return func(b *Weighed) error {
		const longestBatch = 1 << 20
		recorded := b.Ints("timeSpan")
		spreads = append(spreads, make([]int64, max(0, len(b.Start)-len(spreads)))...)
		b.spreads = spreads
		for i, row := range b.Rows {
			samples := min(b.Weights[i], longestBatch)
			spreads[row] = max(samples-1, 0) * interval
			if recorded != nil {
				spreads[row] = min(max(recorded[row], 0), maxWeight)
			}
			if whole {
				continue
			}
			selected := int64(0)
			for k := range samples {
				if at := b.Start[row] + spreads[row]/max(samples-1, 1)*k; w.selects(b.ThreadAt(row), at, at) {
					selected++
				}
			}
			b.Weights[i] = selected
			if selected == 0 {
				b.Weights[i] = excluded
			}
		}
		return nil
	}, err
}

func (w *weigher) countFailed(b *Weighed) error {
	b.failed = b.Ints("failed")
	biased := b.Ints("biased")
	for i, row := range b.Rows {
		switch {
		case b.Weights[i] == excluded:
		case b.failed != nil && b.failed[row] == 1:
			w.failed++
		case biased != nil && biased[row] == 1:
			w.biased++
		}
	}
	return nil
}

// useObjectWithoutTLAB serves async-profiler's JVMTI sampler, which records no buffer.
func useObjectWithoutTLAB(b *Weighed) error {
	var sizes []int64
	hasTLAB := b.Ints("tlabSize") != nil
	if hasTLAB && !b.weightless {
		return nil
	}
	for i, row := range b.Rows {
		if b.Weights[i] == excluded || b.Weights[i] > 0 && hasTLAB {
			continue
		}
		if sizes == nil {
			if err := b.Need(false, "allocationSize"); err != nil {
				return err
			}
			sizes = b.Ints("allocationSize")
			if sizes == nil {
				return nil
			}
		}
		b.Weights[i] = min(max(sizes[row], 0), maxWeight)
	}
	return nil
}

// multiplyByWeight serves Datadog, whose events say how many of their size each stands for.
func multiplyByWeight(b *Weighed) error {
	if b.Type.Field("weight") == nil {
		return nil
	}
	events, err := b.Events()
	if err != nil {
		return err
	}
	for i, row := range b.Rows {
		if factor := events.At(int(row)).Field("weight").Float(); b.Weights[i] != excluded && factor > 0 {
			b.Weights[i] = int64(min(math.Round(float64(b.Weights[i])*factor), maxWeight))
		}
	}
	return nil
}

// keepLastBatch keeps the objects of the last dump, since each dump repeats those still alive.
func (w *weigher) keepLastBatch(ctx context.Context, p part, scope *store.Scope) (adjuster, error) {
	var last *store.Chunk
	for _, c := range w.rec.Chunks {
		if c.JVM == p.jvm && c.Count(p.event) > 0 {
			last = c
		}
	}
	scope.Skip = func(c *store.Chunk, _ string) bool { return c != last }
	latest := int64(math.MinInt64)
	err := w.rec.Scan(ctx, store.Scope{Types: scope.Types, Skip: scope.Skip}, func(b *store.Batch) error {
		for _, row := range b.Rows {
			latest = max(latest, b.Start[row])
		}
		return nil
	})
	return func(b *Weighed) error {
		// Profilers date each object by its allocation, and write one batch a chunk.
		b.exclude(func(row int32) bool { return b.Chunk.Producer == store.JVM && b.Start[row] != latest })
		return nil
	}, err
}
