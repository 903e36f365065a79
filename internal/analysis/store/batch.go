package store

import (
	"context"
	"errors"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A Batch is some of the events of one type in one chunk. Its columns cover all
// of that type in the chunk, in the order of the file; Rows picks those to visit.
type Batch struct {
	Chunk *Chunk
	Type  *parser.Type // for names and units: see Events for decoding
	Rows  []int32      // ascending; a visitor may shorten or overwrite it, but not keep it

	Start    []protocol.Nanos
	Duration []protocol.Nanos    // nil if the type has none
	Thread   []protocol.ThreadID // nil if the type has none
	Stack    []StackID           // nil if the type has none, or nobody asked for it

	ctx     context.Context //nolint:containedctx // a batch lives only within one scan
	data    *typeData
	columns *columns
	parsed  *parsed
	rollup  *rollup // nil if each row is one event
}

// Count returns how many events a row stands for: one, unless the scope rolls them up.
func (b *Batch) Count(row int32) int64 {
	if b.rollup == nil {
		return 1
	}
	return int64(b.rollup.count[row])
}

// CountRows returns how many events all of Rows stand for.
func (b *Batch) CountRows() (count int64) {
	if b.rollup == nil {
		return int64(len(b.Rows))
	}
	for _, row := range b.Rows {
		count += b.Count(row)
	}
	return count
}

// End returns when an event ended.
func (b *Batch) End(row int32) protocol.Nanos {
	if b.Duration == nil {
		return b.Start[row]
	}
	return b.Start[row] + b.Duration[row]
}

// ThreadAt returns an event's thread, or NoThread.
func (b *Batch) ThreadAt(row int32) protocol.ThreadID {
	if b.Thread == nil {
		return protocol.NoThread
	}
	return b.Thread[row]
}

// StackAt returns an event's stack, or NoStack.
func (b *Batch) StackAt(row int32) StackID {
	if b.Stack == nil {
		return NoStack
	}
	return b.Stack[row]
}

// Ints returns the column of an integer or boolean field that was asked for, or
// nil if the type has no such field. A span is in nanoseconds, a timestamp counts
// from the recording's start, and a missing value is MissingInt.
func (b *Batch) Ints(field string) []int64 { return b.columns.ints[field] }

// Labels returns the column of a string, class or method field that was asked
// for, or nil if the type has no such field. Recording.Labels has the texts.
func (b *Batch) Labels(field string) []LabelID { return b.columns.labels[field] }

// Need adds columns that the scope did not ask for.
func (b *Batch) Need(stacks bool, fields ...string) error {
	return b.need(needs{stacks: stacks, fields: fields})
}

// NeedLabels adds columns of labels that the scope did not ask for.
func (b *Batch) NeedLabels(fields ...string) error { return b.need(needs{labels: fields}) }

func (b *Batch) need(need needs) error {
	all, err := b.columns, error(nil)
	if b.rollup == nil {
		held := b.parsed
		all, err = b.Chunk.columnsOf(b.ctx, b.data, all, need, b.load)
		b.parsed = held // a scan that gives way must not keep a chunk alive that it is done with
	} else if !all.meets(b.Type, need) {
		err = errors.New("rolled-up events have no such column")
	}
	if err == nil {
		b.columns, b.Start, b.Duration, b.Thread, b.Stack = all, all.start, all.duration, all.thread, all.stack
	}
	return err
}

// Release lets go of the batch's chunk, which a visitor that remembers the batch would keep in memory. A scan does so itself.
func (b *Batch) Release() { b.parsed = nil }

func (b *Batch) load() (p *parsed, err error) {
	if b.parsed == nil {
		b.parsed, err = b.Chunk.holding(b.data)
	}
	return b.parsed, err
}

// Events gives every field of the events, by row. For a bulk type it may read
// the chunk from the file, which columns alone seldom do.
func (b *Batch) Events() (Events, error) {
	p, err := b.load()
	if err != nil {
		return Events{}, err
	}
	t, list, err := p.eventsOf(b.data)
	return Events{list: list, Type: t, Data: p.Chunk, parsed: p, rollup: b.rollup}, err
}

// Events decodes the events of a batch.
type Events struct {
	Type *parser.Type // the one whose Fields work with Value.Get
	Data *parser.Chunk

	list   parser.EventList
	parsed *parsed
	rollup *rollup
}

// Len returns the number of rows.
func (e Events) Len() int {
	if e.rollup != nil {
		return len(e.rollup.first)
	}
	return e.list.Len()
}

// At returns the event of a row.
func (e Events) At(row int) parser.Event { return e.list.At(e.rollup.event(row)) }

// Size returns how many bytes the event of a row takes in the file.
func (e Events) Size(row int) int { return e.list.Size(e.rollup.event(row)) }

// ThreadOf returns the thread that a field names, such as previousOwner.
func (e Events) ThreadOf(v parser.Value) protocol.ThreadID { return e.parsed.threadOf(v) }

// MethodOf returns the method that a field names.
func (e Events) MethodOf(v parser.Value) MethodID { return e.parsed.chunk.rec.Stacks.methodOf(v) }

func (c *Chunk) batch(ctx context.Context, t *typeData) *Batch {
	return &Batch{Chunk: c, Type: t.declared, ctx: ctx, data: t}
}

// Ref identifies an event for as long as its recording is open.
func (b *Batch) Ref(row int32) protocol.EventRef {
	return protocol.EventRef{Chunk: int32(b.Chunk.Index), Part: int32(b.data.part), Row: int32(b.rollup.event(int(row)))}
}

func (r *Recording) partOf(ref protocol.EventRef) (*typeData, error) {
	if uint(ref.Chunk) < uint(len(r.Chunks)) {
		if parts := r.Chunks[ref.Chunk].parts; uint(ref.Part) < uint(len(parts)) && uint(ref.Row) < uint(parts[ref.Part].count) {
			return parts[ref.Part], nil
		}
	}
	return nil, errors.New("the recording has no such event")
}

// TypeOf returns the type of an event that a scan found. It reads nothing.
func (r *Recording) TypeOf(ref protocol.EventRef) (*parser.Type, error) {
	t, err := r.partOf(ref)
	if err != nil {
		return nil, err
	}
	return t.declared, nil
}

// BatchOf is the way back to an event that a scan found. Rows holds that event alone.
func (r *Recording) BatchOf(ctx context.Context, ref protocol.EventRef) (*Batch, error) {
	t, err := r.partOf(ref)
	if err != nil {
		return nil, err
	}
	b := r.Chunks[ref.Chunk].batch(ctx, t)
	b.Rows = []int32{ref.Row}
	return b, b.Need(false)
}
