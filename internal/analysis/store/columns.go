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
	size := entryOverhead + 128 + mapSize*(min(len(c.ints), 1)+min(len(c.labels), 1))
	return int64(size + 8*(len(c.start)*(1+len(c.ints))+len(c.duration)) + 4*(len(c.thread)+len(c.stack)+len(c.start)*len(c.labels)))
}

// mapSize is the memory of a small map of columns.
const mapSize = 500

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
	for gaveWay := 0; ; {
		if !have.meets(t.declared, need) {
			if cached := c.rec.cachedColumns(t); have == nil || cached.meets(t.declared, need) {
				have = cached
			}
		}
		if have.meets(t.declared, need) {
			return have, nil
		}
		// Questions that come together often want the same columns, so they share the work.
		b := t.building
		if b == nil && c.rec.builders > 0 && gaveWay < c.turnsToWait(t) {
			// Until they move on, their chunk and its columns would take memory beside these.
			if err := pace.GiveWay(ctx); err != nil {
				return nil, err
			}
			gaveWay++
			continue
		}
		if b == nil {
			p, err := from()
			if err != nil {
				return nil, err
			}
			_, events, err := p.eventsOf(t)
			if err != nil {
				return nil, err
			}
			if usual, isUsual := usualColumns[t.declared.ModernName]; isUsual && p.isReread {
				need = need.and(usual)
				c.buildUsualColumns(p, t)
			}
			b = newBuilder(p, events, have, need)
		}
		if err := c.build(ctx, t, b); err != nil {
			return nil, err
		}
		have = have.with(b.out)
	}
}

// turnsToWait says how often to give way to questions that are building columns, before reading t's events.
func (c *Chunk) turnsToWait(t *typeData) int {
	const aboutASecond = 100
	switch {
	case !t.bulk || t.packed.isKept() || c.whole.isKept():
		return 0
	case c.rec.largestChunk > hugeChunk:
		return aboutASecond
	default:
		return 1
	}
}

// with returns the columns of both. c may be nil.
func (c *columns) with(more *columns) *columns {
	if c == nil {
		return more
	}
	both := *more
	if both.stack == nil {
		both.stack = c.stack
	}
	both.ints, both.labels = map[string][]int64{}, map[string][]LabelID{}
	for _, part := range []*columns{c, more} {
		maps.Copy(both.ints, part.ints)
		maps.Copy(both.labels, part.labels)
	}
	return &both
}

func (c *Chunk) build(ctx context.Context, t *typeData, b *builder) error {
	t.building, b.users = b, b.users+1
	c.rec.builders++
	defer func() {
		c.rec.builders--
		b.users--
		if b.users == 0 && t.building == b {
			t.building = nil
		}
	}()
	for b.filled < t.count {
		b.fill(min(b.filled+blockRows, t.count))
		if b.filled == t.count {
			t.building = nil
			if b.fillsTimes {
				t.first, t.last, t.bounded = b.first, b.last, true
			}
			c.rec.keepColumns(t, b.out)
		}
		if err := pace.Step(ctx); err != nil {
			return err
		}
	}
	return nil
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
