package store

import (
	"context"
	"errors"
	"slices"

	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A Scope says which events a scan visits, and which columns it wants.
type Scope struct {
	Selection protocol.Selection
	Types     []string // modern names
	Stacks    bool
	Fields    []string // integer fields, for Batch.Ints
	Labels    []string // fields with few distinct values, for Batch.Labels

	Chunks []*Chunk // nil means all
	// Skip, if set, passes over a chunk's events of a type before anything is read.
	Skip func(chunk *Chunk, modernName string) bool
}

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
	all, err := b.Chunk.columnsOf(b.ctx, b.data, b.columns, need, b.load)
	if err == nil {
		b.columns, b.Start, b.Duration, b.Thread, b.Stack = all, all.start, all.duration, all.thread, all.stack
	}
	return err
}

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
	return Events{EventList: list, Type: t, Data: p.Chunk, parsed: p}, err
}

// Events decodes the events of a batch.
type Events struct {
	parser.EventList
	Type *parser.Type // the one whose Fields work with Value.Get
	Data *parser.Chunk

	parsed *parsed
}

// ThreadOf returns the thread that a field names, such as previousOwner.
func (e Events) ThreadOf(v parser.Value) protocol.ThreadID { return e.parsed.threadOf(v) }

// MethodOf returns the method that a field names.
func (e Events) MethodOf(v parser.Value) MethodID { return e.parsed.chunk.rec.Stacks.methodOf(v) }

// Stop ends a scan early, without an error.
var Stop = errors.New("stop scanning") //nolint:errname,staticcheck // a signal, like fs.SkipAll

// Scan visits the events in the selection's range, JVM and threads, in the order
// of chunks. It does not apply Selection.Where: package query adds that.
func (r *Recording) Scan(ctx context.Context, scope Scope, visit func(*Batch) error) error {
	s := scanner{Scope: scope, rec: r}
	if scope.Chunks == nil {
		scope.Chunks = r.Chunks
	}
	for _, c := range scope.Chunks {
		if !c.BelongsTo(scope.Selection.JVM) {
			continue
		}
		for _, name := range scope.Types {
			for _, t := range c.types[name] {
				if scope.Skip != nil && scope.Skip(c, name) || t.bounded && !scope.Selection.Range.Overlaps(t.first, t.last) {
					continue
				}
				if err := s.scan(ctx, c.batch(ctx, t), visit); errors.Is(err, Stop) {
					return nil
				} else if err != nil {
					return err
				}
			}
		}
	}
	return ctx.Err()
}

func (c *Chunk) batch(ctx context.Context, t *typeData) *Batch {
	return &Batch{Chunk: c, Type: t.declared, ctx: ctx, data: t}
}

// Ref identifies an event for as long as its recording is open.
func (b *Batch) Ref(row int32) protocol.EventRef {
	return protocol.EventRef{Chunk: int32(b.Chunk.Index), Part: int32(b.data.part), Row: row}
}

// BatchOf is the way back to an event that a scan found. Rows holds that event alone.
func (r *Recording) BatchOf(ctx context.Context, ref protocol.EventRef) (*Batch, error) {
	if uint(ref.Chunk) < uint(len(r.Chunks)) {
		if c := r.Chunks[ref.Chunk]; uint(ref.Part) < uint(len(c.parts)) && uint(ref.Row) < uint(c.parts[ref.Part].count) {
			b := c.batch(ctx, c.parts[ref.Part])
			b.Rows = []int32{ref.Row}
			return b, b.Need(false)
		}
	}
	return nil, errors.New("the recording has no such event")
}

type scanner struct {
	Scope
	rec     *Recording
	rows    []int32
	threads []bool // by ThreadID: is it selected?
}

func (s *scanner) scan(ctx context.Context, b *Batch, visit func(*Batch) error) error {
	if err := b.need(needs{stacks: s.Stacks, fields: s.Fields, labels: s.Labels}); err != nil {
		return err
	}
	for from := 0; from < len(b.Start); from += blockRows {
		if b.Rows = s.pick(b, from, min(from+blockRows, len(b.Start))); len(b.Rows) > 0 {
			if err := visit(b); err != nil {
				return err
			}
		}
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) pick(b *Batch, first, limit int) []int32 {
	s.rows = slices.Grow(s.rows[:0], limit-first)
	rows, n := s.rows[:limit-first], 0
	from, to := s.Selection.Range.Bounds()
	for i, start := range b.Start[first:limit] {
		if start < to && (start >= from || b.Duration != nil && start+b.Duration[first+i] >= from) {
			rows[n] = int32(first + i)
			n++
		}
	}
	rows = rows[:n]
	if b.Thread == nil || !s.Selection.HasThreads() {
		return rows
	}
	s.markThreads()
	n = 0
	for _, row := range rows {
		if s.threads[b.Thread[row]] {
			rows[n] = row
			n++
		}
	}
	return rows[:n]
}

// markThreads catches up with the threads that have been numbered since the last call.
func (s *scanner) markThreads() {
	marked := len(s.threads)
	if marked == s.rec.Threads.Len() {
		return
	}
	names := make(map[string]bool, len(s.Selection.ThreadNames))
	for _, name := range s.Selection.ThreadNames {
		names[name] = true
	}
	for id := marked; id < s.rec.Threads.Len(); id++ {
		s.threads = append(s.threads, names[s.rec.Threads.At(protocol.ThreadID(id)).Name])
	}
	for _, id := range s.Selection.Threads {
		if int(id) < len(s.threads) {
			s.threads[id] = true
		}
	}
}
