package profile

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// A grouper finds the frame that goes above each stack. Its first error sticks.
type grouper struct {
	rec   *store.Recording
	table *symbols
	group protocol.Grouping
	err   error

	code  *origin.Code
	known []symbolID // by thread or by stack

	field   string
	path    *filter.Path
	readers map[protocol.EventRef]*filter.Reader // for slices of time: by the batch of their event
	byValue map[protocol.Value]symbolID
	// Whether any event was asked for the field, and whether any had it.
	asked, found bool
}

// newGrouper returns nil for a spec that groups nothing.
func newGrouper(ctx context.Context, rec *store.Recording, table *symbols, spec *protocol.ProfileSpec) (g *grouper, err error) {
	if spec.Group == protocol.Ungrouped {
		return g, nil
	}
	g = &grouper{rec: rec, table: table, group: spec.Group, field: spec.GroupBy}
	switch spec.Group {
	case protocol.ByThread, protocol.ByPool:
	case protocol.ByEntryPoint:
		g.code, err = origin.Of(ctx, rec)
	case protocol.ByField:
		g.path = filter.NewPath(rec, spec.GroupBy)
		g.readers, g.byValue = map[protocol.EventRef]*filter.Reader{}, map[protocol.Value]symbolID{}
	default:
		err = fmt.Errorf("there is no grouping %d", spec.Group)
	}
	return g, err
}

func (g *grouper) rootOf(ctx context.Context, b *Weighed, row int32, stack store.StackID) symbolID {
	switch {
	case g == nil:
		return allSymbol
	case g.group == protocol.ByField:
		return g.valueRoot(ctx, b, row)
	case g.group == protocol.ByEntryPoint:
		g.known = grown(g.known, g.rec.Stacks.Len())
		if g.known[stack] == allSymbol {
			entry, _ := g.code.Entry(stack)
			g.known[stack] = g.table.named("entry ", cmp.Or(entry.Name(), "(none)"), protocol.GroupRoot)
		}
		return g.known[stack]
	}
	thread := b.ThreadAt(row)
	if g.group != protocol.ByPool && g.rec.Threads.IsRenamed(thread) {
		name := g.rec.ThreadNameAt(thread, b.Start[row])
		if b.Chunk != nil { // slices of time are of no one chunk
			name = b.ThreadName(thread)
		}
		return g.table.named("thread ", name, protocol.ThreadRoot)
	}
	g.known = grown(g.known, g.rec.Threads.Len())
	if g.known[thread] == allSymbol {
		name := g.rec.Threads.At(thread).Name
		if g.group == protocol.ByPool {
			name = javaname.Pool(name)
		}
		g.known[thread] = g.table.named("thread ", name, protocol.ThreadRoot)
	}
	return g.known[thread]
}

func (g *grouper) valueRoot(ctx context.Context, b *Weighed, row int32) symbolID {
	var reader *filter.Reader
	switch {
	case g.err != nil:
	case b.slices == nil:
		reader, g.err = g.path.Bind(b.Batch)
	case b.slices[row].Evidence != threadtime.Unfinished: // which has no event of its own
		event := b.slices[row].Event
		reader, g.err = g.readerOf(ctx, event)
		row = event.Row
	}
	g.asked, g.found = true, g.found || reader != nil
	value := reader.At(row)
	symbol, known := g.byValue[value]
	if !known {
		name := "(none)"
		if value.Kind != protocol.Missing {
			name = units.Exact(value, reader.Unit)
		}
		symbol = g.table.named("value ", name, protocol.GroupRoot)
		g.byValue[value] = symbol
	}
	return symbol
}

func (g *grouper) readerOf(ctx context.Context, event protocol.EventRef) (*filter.Reader, error) {
	const mostReaders = 256 // each keeps a column of a chunk alive
	key := protocol.EventRef{Chunk: event.Chunk, Part: event.Part}
	if reader, known := g.readers[key]; known {
		return reader, nil
	}
	if len(g.readers) == mostReaders {
		clear(g.readers)
	}
	batch, err := g.rec.BatchOf(ctx, event)
	if err != nil {
		return nil, err
	}
	g.readers[key], err = g.path.Bind(batch)
	return g.readers[key], err
}

func (g *grouper) finish() error {
	if g.err == nil && g.asked && !g.found {
		return fmt.Errorf("the events of this profile have no field %q to group by", g.field)
	}
	return g.err
}
