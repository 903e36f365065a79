package store

import (
	"context"
	"maps"
	"math"

	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// MissingInt stands for a missing value in a column of numbers.
const MissingInt = math.MinInt64

// blockRows is how many events are handled between two chances to give way.
const blockRows = 16 << 10

// maxTime bounds moments and durations, so that their sums cannot overflow.
const maxTime = 1 << 61

// columns holds the events of one type in one chunk. It does not change once built.
type columns struct {
	start    []protocol.Nanos
	duration []protocol.Nanos
	thread   []protocol.ThreadID
	stack    []StackID
	ints     map[string][]int64
	labels   map[string][]LabelID
}

func (c *columns) size() int64 {
	const overhead = 200
	return int64(overhead + 8*(len(c.start)*(1+len(c.ints))+len(c.duration)) + 4*(len(c.thread)+len(c.stack)+len(c.start)*len(c.labels)))
}

// needs names the columns that are built only on request.
type needs struct {
	stacks bool
	fields []string
	labels []string
}

func intField(t *parser.Type, name string) *parser.Field {
	if field := t.Field(name); field != nil && (field.Kind() == parser.Int || field.Kind() == parser.Bool) {
		return field
	}
	return nil
}

func (c *columns) meets(t *parser.Type, need needs) bool {
	if c == nil || need.stacks && c.stack == nil && StackField(t) != nil {
		return false
	}
	for _, name := range need.fields {
		if c.ints[name] == nil && intField(t, name) != nil {
			return false
		}
	}
	for _, name := range need.labels {
		if c.labels[name] == nil && t.Field(name) != nil {
			return false
		}
	}
	return true
}

// columnsOf returns have with whatever it lacks, and leaves that in the cache.
func (c *Chunk) columnsOf(ctx context.Context, t *typeData, have *columns, need needs, from func() (*parsed, error)) (*columns, error) {
	if cached, ok := t.columns.get(&c.rec.cache); ok && have == nil {
		have = cached
	}
	if have.meets(t.declared, need) {
		return have, nil
	}
	p, err := from()
	if err != nil {
		return nil, err
	}
	declared, _, err := p.eventsOf(t)
	if err != nil {
		return nil, err
	}
	b := newBuilder(p, declared, have, need)
	for row := 0; row < t.count; row += blockRows {
		b.fill(row, min(row+blockRows, t.count))
		if err := pace.Step(ctx); err != nil {
			return nil, err
		}
	}
	if have == nil {
		t.first, t.last, t.bounded = b.first, b.last, true
	}
	t.columns.put(&c.rec.cache, b.out, b.out.size(), t.declared.ModernName)
	return b.out, nil
}

// builder fills the missing columns in one pass over the events.
type builder struct {
	*parsed
	events parser.EventList
	out    *columns
	raw    []int64 // the fields of the current event
	origin int64

	fillsTimes              bool
	start, duration, thread *parser.Field
	first, last             protocol.Nanos
	threadPool              *parser.Pool
	threadKey               int64
	threadID                protocol.ThreadID

	stack     *parser.Field
	stackPool *parser.Pool
	reader    *stackReader

	numbers []numberColumn
	labels  []labelColumn
}

type numberColumn struct {
	field    *parser.Field
	out      []int64
	asStored bool // a positive number needs no conversion
}

func newBuilder(p *parsed, t *parser.Type, have *columns, need needs) *builder {
	b := &builder{parsed: p, events: p.EventsOf(t), out: &columns{}, origin: p.chunk.rec.Info.Start, first: math.MaxInt64, last: math.MinInt64}
	n, width := b.events.Len(), 0
	use := func(field *parser.Field) *parser.Field {
		if field != nil {
			width = max(width, field.Index+1)
		}
		return field
	}
	if b.fillsTimes = have == nil; b.fillsTimes {
		b.out.start = make([]protocol.Nanos, n)
		b.start = use(StartField(t))
		if b.duration = use(DurationField(t)); b.duration != nil {
			b.out.duration = make([]protocol.Nanos, n)
		}
		if b.thread = use(ThreadField(t)); b.thread != nil {
			b.out.thread, b.threadPool = make([]protocol.ThreadID, n), p.Pool(b.thread.Type)
			b.threadID = p.threadOf(b.threadPool.At(b.threadPool.Find(0)))
		}
	} else {
		*b.out = *have
		b.out.ints, b.out.labels = maps.Clone(have.ints), maps.Clone(have.labels)
	}
	if need.stacks && b.out.stack == nil {
		if b.stack = use(StackField(t)); b.stack != nil {
			b.out.stack, b.stackPool, b.reader = make([]StackID, n), p.Pool(b.stack.Type), p.stackReader(b.stack.Type)
		}
	}
	for _, name := range need.fields {
		if field := intField(t, name); field != nil && b.out.ints[name] == nil {
			if b.out.ints == nil {
				b.out.ints = map[string][]int64{}
			}
			b.out.ints[name] = make([]int64, n)
			b.numbers = append(b.numbers, numberColumn{field: use(field), out: b.out.ints[name], asStored: isPlainInt(field) && !field.Unit.IsSpan() && !field.Unit.IsTimestamp()})
		}
	}
	for _, name := range need.labels {
		if field := t.Field(name); field != nil && b.out.labels[name] == nil {
			if b.out.labels == nil {
				b.out.labels = map[string][]LabelID{}
			}
			column := labelColumn{field: use(field), out: make([]LabelID, n)}
			if field.Pooled && !field.Array {
				column.pool = p.Pool(field.Type)
				column.byEntry = make([]LabelID, column.pool.Len())
			}
			b.out.labels[name], b.labels = column.out, append(b.labels, column)
		}
	}
	b.raw = make([]int64, width)
	return b
}

// StartField returns the field that says when an event began, or nil.
func StartField(t *parser.Type) *parser.Field {
	if field := t.Field("startTime"); field != nil && field.Unit.IsTimestamp() && isPlainInt(field) {
		return field
	}
	return nil
}

// DurationField returns the field that says how long an event took, or nil.
func DurationField(t *parser.Type) *parser.Field {
	if field := t.Field("duration"); field != nil && field.Unit.IsSpan() && isPlainInt(field) {
		return field
	}
	return nil
}

// isPlainInt reports whether parser.Event.Ints gives the field's value.
func isPlainInt(field *parser.Field) bool {
	return !field.Pooled && !field.Array && len(field.Type.Fields) == 0 && field.Kind() != parser.String
}

func (b *builder) fill(from, to int) {
	for row := from; row < to; row++ {
		event := b.events.At(row)
		whole := event.Ints(b.raw)
		if b.fillsTimes {
			b.fillTimes(row, event, whole)
		}
		if b.stack != nil {
			if b.stack.Pooled && whole {
				b.out.stack[row] = b.reader.stackAt(b.stackPool, b.raw[b.stack.Index])
			} else {
				b.out.stack[row] = b.reader.read(event.Value().Get(b.stack))
			}
		}
		for i := range b.labels {
			b.labels[i].fill(&b.chunk.rec.Labels, row, event, b.raw[b.labels[i].field.Index], whole)
		}
		for i := range b.numbers {
			column := &b.numbers[i]
			if n := b.raw[column.field.Index]; whole && n > 0 && column.asStored {
				column.out[row] = n
			} else {
				column.out[row] = b.number(event.Value().Get(column.field), column.field.Unit)
			}
		}
	}
}

func (b *builder) number(v parser.Value, unit parser.Unit) int64 {
	switch {
	case v.IsMissing():
		return MissingInt
	case v.Bool():
		return 1
	case unit.IsTimestamp():
		return b.moment(b.Nanos(v.Int(), unit))
	default:
		return b.Nanos(v.Int(), unit)
	}
}

func (b *builder) moment(unixNanos int64) protocol.Nanos {
	return min(max(unixNanos, b.origin-maxTime), b.origin+maxTime) - b.origin
}

func (b *builder) fillTimes(row int, event parser.Event, whole bool) {
	start, duration := b.chunk.Span.From, int64(0)
	if !whole {
		start = b.moment(event.Start().UnixNano())
	} else if b.start != nil && b.raw[b.start.Index] != MissingInt {
		start = b.moment(b.Nanos(b.raw[b.start.Index], b.start.Unit))
	}
	if b.duration != nil {
		duration = min(max(b.Nanos(b.raw[b.duration.Index], b.duration.Unit), 0), maxTime)
		b.out.duration[row] = duration
	}
	b.out.start[row], b.first, b.last = start, min(b.first, start), max(b.last, start+duration)

	switch {
	case b.thread == nil:
	case !b.thread.Pooled || b.thread.Array || !whole:
		b.out.thread[row] = b.threadOf(event.Value().Get(b.thread))
	default:
		if key := b.raw[b.thread.Index]; key != b.threadKey {
			b.threadKey, b.threadID = key, b.threadOf(b.threadPool.At(b.threadPool.Find(key)))
		}
		b.out.thread[row] = b.threadID
	}
}
