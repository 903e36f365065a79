package share

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Some figures of a range depend on events outside it. What follows gives a copy
// those events, or a note in their place, so that it shows the same figures.

// noteOn returns what the copy of a chunk says about it.
func (c *copier) noteOn(chunk *store.Chunk) store.CopyNote {
	note := chunk.Copy
	note.Scrubbed = note.Scrubbed || c.scrubber.hasWork()
	if c.narrowed {
		note.Narrowed, note.FirstSamples = true, c.firstSamples[chunk]
	}
	if !c.selection.Range.IsAll() {
		cut := c.cut()
		note.Chunk, note.Cut = chunk.Origin(), [2]int64{c.rec.Info.Start + cut.From, c.rec.Info.Start + cut.To}
	}
	return note
}

// cut returns the part of the selected range that was recorded.
func (c *copier) cut() protocol.Range {
	from, to := c.selection.Range.Bounds()
	from = min(max(from, 0), c.rec.Info.Duration)
	return protocol.Range{From: from, To: min(max(to, from), c.rec.Info.Duration)}
}

// findFirstSamples notes the threads whose first allocation sample, which the profile leaves out, is in the copy.
func (c *copier) findFirstSamples(ctx context.Context) error {
	if !c.narrowed || !slices.Contains(c.types, profile.AllocationSample) {
		return nil
	}
	c.firstSamples = map[*store.Chunk][]int64{}
	scope := store.Scope{Selection: c.selection, Types: []string{profile.AllocationSample}}
	return query.Scan(ctx, c.rec, scope, func(b *store.Batch) error {
		firsts, err := profile.FirstSamples(ctx, c.rec, b.Chunk.JVM)
		for _, row := range b.Rows {
			if firsts[b.Ref(row)] {
				c.firstSamples[b.Chunk] = append(c.firstSamples[b.Chunk], c.rec.Threads.At(b.ThreadAt(row)).JavaID)
			}
		}
		return err
	})
}

// chooseLeakCandidates marks the objects that were alive at the end, which every range shows.
func (c *copier) chooseLeakCandidates(ctx context.Context) error {
	type source struct {
		jvm  protocol.JVMID
		name string
	}
	scope := store.Scope{Selection: c.selection}
	scope.Selection.Range = protocol.Range{}
	last := map[source]*store.Chunk{}
	for _, name := range profile.EventTypes(c.rec, "leak", c.selection.JVM) {
		if !slices.Contains(c.types, name) || slices.Contains(scope.Types, name) {
			continue
		}
		scope.Types = append(scope.Types, name)
		for _, chunk := range c.rec.Chunks {
			if chunk.Count(name) > 0 {
				last[source{chunk.JVM, name}] = chunk
			}
		}
	}
	scope.Skip = func(chunk *store.Chunk, name string) bool { return last[source{chunk.JVM, name}] != chunk }
	return query.Scan(ctx, c.rec, scope, func(b *store.Batch) error {
		c.choose(b)
		return nil
	})
}
