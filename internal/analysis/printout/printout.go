// Package printout writes events as files: summary, JSON, text and CSV. Each
// streams, and holds no more than one chunk's events at a time.
package printout

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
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

func (s source) scan(ctx context.Context, visit func(*store.Batch) error) error {
	return s.rec.Scan(ctx, s.scope, visit)
}

// byEnd visits each chunk's events in the order in which they ended, as jfr print does.
func (s source) byEnd(ctx context.Context, visit func(*parser.Chunk, parser.Event) error) error {
	var held chunkEvents
	err := s.scan(ctx, func(b *store.Batch) error {
		if b.Chunk != held.chunk {
			if err := held.drain(ctx, visit); err != nil {
				return err
			}
		}
		return held.add(b)
	})
	if err != nil {
		return err
	}
	return held.drain(ctx, visit)
}

// chunkEvents holds the selected events of one chunk until all are known.
type chunkEvents struct {
	chunk  *store.Chunk
	lists  []store.Events
	places []place
}

type place struct {
	end       protocol.Nanos
	list, row int32
}

func (c *chunkEvents) add(b *store.Batch) error {
	events, err := b.Events()
	if err != nil {
		return err
	}
	for _, row := range b.Rows {
		c.places = append(c.places, place{end: b.End(row), list: int32(len(c.lists)), row: row})
	}
	c.chunk, c.lists = b.Chunk, append(c.lists, events)
	return nil
}

func (c *chunkEvents) drain(ctx context.Context, visit func(*parser.Chunk, parser.Event) error) error {
	slices.SortFunc(c.places, func(a, b place) int {
		if a.end != b.end {
			return cmp.Compare(a.end, b.end)
		}
		return cmp.Or(cmp.Compare(a.list, b.list), cmp.Compare(a.row, b.row))
	})
	for _, p := range c.places {
		list := &c.lists[p.list]
		if err := visit(list.Data, list.At(int(p.row))); err != nil {
			return err
		}
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	c.lists, c.places = nil, c.places[:0]
	return nil
}
