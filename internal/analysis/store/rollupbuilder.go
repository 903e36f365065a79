package store

import (
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

const (
	leastPerRow = 4 // events, for a rollup to be worth keeping
	// Of an event's number and delay. A larger number is no size anyway.
	largestRolledUp = math.MaxUint32
)

// RollupRows is a rollup as plain data. It has no rows if they would not be far fewer than the events.
type RollupRows struct {
	Rollup
	Position         int // of the type, in the chunk's EventTypes
	Slice            protocol.Nanos
	Earliest, Latest protocol.Nanos // of the events, from the chunk's start
	First, Counts    []int32        // by row
	Sums             []int64
}

// A rollupBuilder goes by the chunk's own keys, so it needs nothing of the recording.
type rollupBuilder struct {
	RollupRows
	data                             *parser.Chunk
	start, thread, stack, label, sum int // where the fields are in an event's numbers
	most                             int
	raw                              [decodedRows][parser.RepeatWidth]int64
	unit                             parser.Unit // of start

	// The latest row, by a hash of its stack and label. A thread's events come
	// in runs of rising time, so older rows would seldom match.
	latest [1 << 10]openRow
	rowOf  []int32  // by event, if details are wanted
	events []detail // the same
}

type openRow struct {
	thread, stack, label, start int64
	row                         int32 // one more than its number
}

// rollUp makes one pass over the events of t. It returns their details too, if asked.
func rollUp(data *parser.Chunk, t *parser.Type, how Rollup, slice protocol.Nanos, detailed bool) (RollupRows, *details) {
	declined := RollupRows{Rollup: how}
	start, thread, stack, label, sum := StartField(t), ThreadField(t), StackField(t), t.Field(how.By), intField(t, how.Sum)
	if start == nil || DurationField(t) != nil || !isKey(thread) || !isKey(stack) || !isKey(label) || !isPlainNumber(sum) {
		return declined, nil
	}
	events, width := data.EventsOf(t), 1+max(start.Index, thread.Index, stack.Index, label.Index, sum.Index)
	if width > parser.RepeatWidth {
		return declined, nil
	}
	b := &rollupBuilder{
		RollupRows: RollupRows{Rollup: how, Slice: slice, Earliest: math.MaxInt64, Latest: math.MinInt64},
		data:       data, unit: start.Unit, most: events.Len() / leastPerRow,
		start: start.Index, thread: thread.Index, stack: stack.Index, label: label.Index, sum: sum.Index,
	}
	decoder := events.NewRepeatDecoder(width)
	if detailed {
		b.rowOf, b.events = make([]int32, events.Len()), make([]detail, events.Len())
	}
	for from := 0; from < events.Len(); {
		decoded := decoder.Decode(from, b.raw[:])
		if decoded == 0 || !b.add(from, decoded) {
			return declined, nil
		}
		from += decoded
	}
	b.First, b.Counts, b.Sums = slices.Clone(b.First), slices.Clone(b.Counts), slices.Clone(b.Sums)
	if !detailed {
		return b.RollupRows, nil
	}
	return b.RollupRows, b.details()
}

func isKey(field *parser.Field) bool { return field != nil && field.Pooled && !field.Array }

// isPlainNumber reports whether a positive value of the field needs no conversion.
func isPlainNumber(field *parser.Field) bool {
	return field != nil && isPlainInt(field) && !field.Unit.IsSpan() && !field.Unit.IsTimestamp()
}

// add takes in the decoded events, and reports whether the rollup is still worth making.
func (b *rollupBuilder) add(from, decoded int) bool {
	ticksAreNanos, chunkStart := b.data.TicksPerSecond == 1e9 && b.unit == parser.TimestampTicks, b.data.Start.UnixNano()
	for i := range decoded {
		event := &b.raw[i]
		start, number := event[b.start]-b.data.StartTicks, event[b.sum]
		if !ticksAreNanos {
			start = b.data.Nanos(event[b.start], b.unit) - chunkStart
		}
		if uint64(number-1) >= largestRolledUp || uint64(start+maxTime/2) >= maxTime {
			return false
		}
		thread, stack, label := event[b.thread], event[b.stack], event[b.label]
		open := &b.latest[uint64(stack+label<<20)*0x9e3779b97f4a7c15>>54]
		if open.row == 0 || open.stack != stack || open.label != label || open.thread != thread || uint64(start-open.start) > uint64(b.Slice) {
			if len(b.First) == b.most {
				return false
			}
			b.First, b.Counts, b.Sums = append(b.First, int32(from+i)), append(b.Counts, 0), append(b.Sums, 0)
			b.Earliest = min(b.Earliest, start)
			*open = openRow{thread: thread, stack: stack, label: label, start: start, row: int32(len(b.First))}
		}
		b.Latest = max(b.Latest, start)
		b.Counts[open.row-1]++
		b.Sums[open.row-1] += number
		if b.rowOf != nil {
			b.rowOf[from+i], b.events[from+i] = open.row-1, detail{delay: uint32(start - open.start), number: uint32(number)}
		}
	}
	return true
}

// details puts the events in the order of their rows.
func (b *rollupBuilder) details() *details {
	next, sum := make([]int32, len(b.Counts)), int32(0)
	for row, count := range b.Counts {
		next[row], sum = sum, sum+count
	}
	sorted := make([]detail, sum)
	for from := 0; from < len(b.rowOf); from += blockRows {
		b.place(sorted, next, from, min(from+blockRows, len(b.rowOf)))
	}
	return &details{sorted}
}

//go:noinline
func (b *rollupBuilder) place(sorted []detail, next []int32, from, to int) {
	for event := from; event < to; event++ {
		row := b.rowOf[event]
		sorted[next[row]] = b.events[event]
		next[row]++
	}
}
