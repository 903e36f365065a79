package store

import (
	"github.com/jfrscope/jfrscope/internal/narrow"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// The columns of a service's waits and samples are nearly half as large as its file. Where that
// is far over the budget, they are kept narrow: widening them for each scan takes far
// less time than reading their chunk again would.

// leastNarrowed is how many events make that worth its while.
const leastNarrowed = 256

type narrowColumns struct {
	start, duration, thread, stack narrow.List
	ints, labels                   map[string]narrow.List
}

func (c *columns) narrowed() *narrowColumns {
	return &narrowColumns{
		start: narrow.Pack(c.start), duration: narrow.Pack(c.duration), thread: narrow.Pack(c.thread), stack: narrow.Pack(c.stack),
		ints: convertEach(c.ints, narrow.Pack[int64]), labels: convertEach(c.labels, narrow.Pack[LabelID]),
	}
}

func (n *narrowColumns) widened() *columns {
	return &columns{
		start: narrow.Unpack[protocol.Nanos](n.start), duration: narrow.Unpack[protocol.Nanos](n.duration),
		thread: narrow.Unpack[protocol.ThreadID](n.thread), stack: narrow.Unpack[StackID](n.stack),
		ints: convertEach(n.ints, narrow.Unpack[int64]), labels: convertEach(n.labels, narrow.Unpack[LabelID]),
	}
}

func convertEach[From, To any](byField map[string]From, convert func(From) To) map[string]To {
	if len(byField) == 0 {
		return nil
	}
	converted := make(map[string]To, len(byField))
	for field, column := range byField {
		converted[field] = convert(column)
	}
	return converted
}

func (n *narrowColumns) size() int64 {
	const overhead = entryOverhead + 256
	size := overhead + n.start.Size() + n.duration.Size() + n.thread.Size() + n.stack.Size()
	for _, byField := range []map[string]narrow.List{n.ints, n.labels} {
		size += mapSize * int64(min(len(byField), 1))
		for _, column := range byField {
			size += column.Size()
		}
	}
	return size
}

// widened is the columns that were widened last. A table asks for its rows one by one.
type widened struct {
	from *narrowColumns
	*columns
}

// cachedColumns returns nil if the cache has none of the columns of t.
func (c *common) cachedColumns(t *typeData) *columns {
	kept, isNarrow := t.narrow.get(&c.cache)
	if !isNarrow {
		wide, _ := t.columns.get(&c.cache)
		return wide
	}
	if c.widened.from != kept {
		c.widened = widened{kept, kept.widened()}
	}
	return c.widened.columns
}

func (c *common) keepColumns(t *typeData, all *columns) {
	if !c.isLarge || t.count < leastNarrowed {
		t.columns.put(&c.cache, all, all.size(), t.declared.ModernName)
		return
	}
	kept := all.narrowed()
	t.narrow.put(&c.cache, kept, kept.size(), t.declared.ModernName)
	c.widened = widened{kept, all}
}
