// Package printout writes events as files: summary, JSON, text and CSV. Each
// streams, and holds no more than one chunk's events at a time.
package printout

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// source is the events that an export asks for.
type source struct {
	rec   *store.Recording
	scope store.Scope
}

func sourceOf(open store.Slots, export protocol.Export) (source, error) {
	rec, err := open.Get(export.Selection.Slot)
	if err != nil {
		return source{}, err
	}
	var types []string
	for _, name := range export.Events {
		t := rec.Type(name)
		if t == nil {
			return source{}, unknownType(rec, name)
		}
		types = append(types, t.Name)
	}
	if types == nil {
		for _, t := range rec.Info.Types {
			types = append(types, t.Name)
		}
	}
	slices.Sort(types)
	return source{rec: rec, scope: store.Scope{Selection: export.Selection, Types: slices.Compact(types)}}, nil
}

func unknownType(rec *store.Recording, name string) error {
	for _, t := range rec.Info.Types {
		if strings.HasSuffix(strings.ToLower("."+t.Name), strings.ToLower("."+name)) {
			return fmt.Errorf("the recording has no event type %q: did you mean %q?", name, t.Name)
		}
	}
	return fmt.Errorf("the recording has no event type %q: the summary export lists those it has", name)
}

type visitor func(b *store.Batch, row int32) error

// inOrder visits the events chunk by chunk, and those of each chunk by a moment of theirs.
func (s source) inOrder(ctx context.Context, moment func(*store.Batch, int32) protocol.Nanos, visit visitor) error {
	var held chunkEvents
	err := query.Scan(ctx, s.rec, s.scope, func(b *store.Batch) error {
		if len(held.batches) > 0 && held.batches[0].Chunk != b.Chunk {
			if err := held.drain(ctx, visit); err != nil {
				return err
			}
		}
		for _, row := range b.Rows {
			held.places = append(held.places, place{at: moment(b, row), batch: int32(len(held.batches)), row: row})
		}
		held.batches = append(held.batches, b)
		return nil
	})
	if err != nil {
		return err
	}
	return held.drain(ctx, visit)
}

// chunkEvents holds the selected events of one chunk until all are known.
type chunkEvents struct {
	batches []*store.Batch
	places  []place
}

type place struct {
	at         protocol.Nanos
	batch, row int32
}

func (c *chunkEvents) drain(ctx context.Context, visit visitor) error {
	slices.SortFunc(c.places, func(a, b place) int {
		if a.at != b.at {
			return cmp.Compare(a.at, b.at)
		}
		return cmp.Or(int(a.batch-b.batch), int(a.row-b.row))
	})
	const stepEvery = 32 // reading the clock costs as much as a small event
	for i, p := range c.places {
		if err := visit(c.batches[p.batch], p.row); err != nil {
			return err
		}
		if i%stepEvery != 0 {
			continue
		}
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	for _, b := range c.batches {
		b.Release()
	}
	c.batches, c.places = nil, c.places[:0]
	return nil
}
