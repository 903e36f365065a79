package store

import (
	"maps"
	"math"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// decodedRows keeps a block of decoded events in the processor's cache.
const decodedRows = 512

// builder fills the missing columns in one pass over the events. It decodes a
// block of events into rows of numbers, and then runs a tight loop per column.
type builder struct {
	*parsed
	events parser.EventList
	out    *columns
	raw    []int64 // a row of width numbers for each event of the current block
	width  int
	origin int64
	filled int // rows
	users  int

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

// newBuilder takes at least one event.
func newBuilder(p *parsed, events parser.EventList, have *columns, need needs) *builder {
	b := &builder{parsed: p, events: events, out: &columns{}, origin: p.chunk.rec.start, first: math.MaxInt64, last: math.MinInt64}
	t := events.At(0).Type()
	n, width := b.events.Len(), 0
	use := func(field *parser.Field) *parser.Field {
		if field != nil {
			width = max(width, field.Index+1)
		}
		return field
	}
	b.fillsTimes = have == nil
	if b.fillsTimes {
		b.out.start = make([]protocol.Nanos, n)
		b.start = use(StartField(t))
		b.duration = use(DurationField(t))
		if b.duration != nil {
			b.out.duration = make([]protocol.Nanos, n)
		}
		b.thread = use(ThreadField(t))
		if b.thread != nil {
			b.out.thread, b.threadPool = make([]protocol.ThreadID, n), p.Pool(b.thread.Type)
			b.threadID = p.threadOf(b.threadPool.At(b.threadPool.Find(0)))
		}
	} else {
		*b.out = *have
		b.out.ints, b.out.labels = maps.Clone(have.ints), maps.Clone(have.labels)
	}
	if need.stacks && b.out.stack == nil {
		b.stack = use(StackField(t))
		if b.stack != nil {
			b.out.stack, b.stackPool, b.reader = make([]StackID, n), p.Pool(b.stack.Type), p.stackReader(b.stack.Type)
		}
	}
	for _, name := range need.fields {
		if field := intField(t, name); field != nil && b.out.ints[name] == nil {
			if b.out.ints == nil {
				b.out.ints = map[string][]int64{}
			}
			b.out.ints[name] = make([]int64, n)
			b.numbers = append(b.numbers, numberColumn{field: use(field), out: b.out.ints[name], asStored: isPlainNumber(field)})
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
	b.width = max(width, 1)
	b.raw = make([]int64, b.width*min(n, decodedRows))
	return b
}

func (b *builder) fill(to int) {
	for from := b.filled; from < to; {
		rows := b.events.Ints(from, b.width, b.raw[:b.width*min(to-from, decodedRows)])
		if rows == 0 {
			b.fillDamaged(from)
			from++
			continue
		}
		if b.fillsTimes {
			b.fillTimes(from, rows)
			b.fillThreads(from, rows)
		}
		b.fillStacks(from, rows)
		for i := range b.numbers {
			b.fillNumbers(&b.numbers[i], from, rows)
		}
		for i := range b.labels {
			b.fillLabels(&b.labels[i], from, rows)
		}
		from += rows
	}
	b.filled = to
}

func (b *builder) value(row int, field *parser.Field) parser.Value {
	return b.events.At(row).Value().Get(field)
}

// fillDamaged takes what there is from an event that ends too early.
func (b *builder) fillDamaged(row int) {
	if event := b.events.At(row); b.fillsTimes {
		b.out.start[row] = b.moment(event.Start().UnixNano())
		if b.duration != nil {
			b.out.duration[row] = min(max(int64(event.Duration()), 0), maxTime)
		}
		b.bound(row, 1)
		if b.thread != nil {
			b.out.thread[row] = b.threadOf(b.value(row, b.thread))
		}
	}
	if b.stack != nil {
		b.out.stack[row] = b.reader.read(b.value(row, b.stack))
	}
	for _, column := range b.numbers {
		column.out[row] = b.number(b.value(row, column.field), column.field.Unit)
	}
	for _, column := range b.labels {
		column.out[row] = b.chunk.rec.Labels.of(b.value(row, column.field))
	}
}

func (b *builder) moment(unixNanos int64) protocol.Nanos {
	return min(max(unixNanos, b.origin-maxTime), b.origin+maxTime) - b.origin
}

func (b *builder) fillTimes(from, rows int) {
	starts, chunkStart := b.out.start[from:from+rows], b.chunk.start
	ticksAreNanos := b.TicksPerSecond == 1e9 && b.start != nil && b.start.Unit == parser.TimestampTicks
	for i := range starts {
		starts[i] = chunkStart
		if b.start == nil {
			continue
		}
		stored := b.raw[i*b.width+b.start.Index]
		if since := stored - b.StartTicks; ticksAreNanos && since > -maxTime && since < maxTime {
			starts[i] += since
		} else if stored != MissingInt {
			starts[i] = b.moment(b.Nanos(stored, b.start.Unit))
		}
	}
	for i := 0; i < rows && b.duration != nil; i++ {
		b.out.duration[from+i] = min(max(b.Nanos(b.raw[i*b.width+b.duration.Index], b.duration.Unit), 0), maxTime)
	}
	b.bound(from, rows)
}

func (b *builder) bound(from, rows int) {
	first, last := b.first, b.last
	for i, start := range b.out.start[from : from+rows] {
		first, last = min(first, start), max(last, start)
		if b.out.duration != nil {
			last = max(last, start+b.out.duration[from+i])
		}
	}
	b.first, b.last = first, last
}

func (b *builder) fillThreads(from, rows int) {
	if b.thread == nil {
		return
	}
	threads, keyed := b.out.thread[from:from+rows], b.thread.Pooled && !b.thread.Array
	for i := range threads {
		// A thread's events come in long runs.
		if key := b.raw[i*b.width+b.thread.Index]; !keyed {
			b.threadID = b.threadOf(b.value(from+i, b.thread))
		} else if key != b.threadKey {
			b.threadKey, b.threadID = key, b.threadOf(b.threadPool.At(b.threadPool.Find(key)))
		}
		threads[i] = b.threadID
	}
}

func (b *builder) fillStacks(from, rows int) {
	if b.stack == nil {
		return
	}
	if len(b.stacks) < b.stackPool.Len() {
		b.stacks = make([]uint32, b.stackPool.Len())
	}
	stacks := b.out.stack[from : from+rows]
	for i := range stacks {
		if !b.stack.Pooled {
			stacks[i] = b.reader.read(b.value(from+i, b.stack))
		} else if entry := b.stackPool.Find(b.raw[i*b.width+b.stack.Index]); entry >= 0 {
			if b.stacks[entry] == 0 {
				b.stacks[entry] = uint32(b.reader.read(b.stackPool.At(entry))) + 1
			}
			stacks[i] = StackID(b.stacks[entry] - 1)
		}
	}
}

func (b *builder) fillNumbers(column *numberColumn, from, rows int) {
	out := column.out[from : from+rows]
	for i := range out {
		out[i] = b.raw[i*b.width+column.field.Index]
		if out[i] < 0 || !column.asStored {
			out[i] = b.number(b.value(from+i, column.field), column.field.Unit)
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

type labelColumn struct {
	field   *parser.Field
	out     []LabelID
	pool    *parser.Pool // nil for a field that is stored inline
	byEntry []LabelID    // one more than the label
}

func (b *builder) fillLabels(column *labelColumn, from, rows int) {
	out, labels := column.out[from:from+rows], &b.chunk.rec.Labels
	for i := range out {
		if column.pool == nil {
			out[i] = labels.of(b.value(from+i, column.field))
		} else if entry := column.pool.Find(b.raw[i*b.width+column.field.Index]); entry >= 0 {
			if column.byEntry[entry] == 0 {
				column.byEntry[entry] = labels.of(column.pool.At(entry)) + 1
			}
			out[i] = column.byEntry[entry] - 1
		}
	}
}
