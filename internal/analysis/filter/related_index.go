package filter

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A relatedIndex finds the value of a related event. Its codes stand for values, and zero for none.
type relatedIndex struct {
	values    []protocol.Value
	codes     map[protocol.Value]uint32 // until it is finished
	stretches []stretch                 // by thread and time, without overlaps
	byKey     map[relatedKey]keyed
}

// A stretch is time in which one event is the innermost on its thread.
type stretch struct {
	from, to protocol.Nanos
	thread   protocol.ThreadID
	code     uint32
}

type relatedKey struct {
	value protocol.Value
	jvm   protocol.JVMID
}

type keyed struct {
	start protocol.Nanos
	code  uint32
}

// keyOf reports false for a key that is not set. An id is the same whether it was declared as signed or not.
func keyOf(v protocol.Value, b *store.Batch) (key relatedKey, ok bool) {
	if v.Kind == protocol.Uint {
		v.Kind = protocol.Int
	}
	return relatedKey{v, b.Chunk.JVM}, v.Kind != protocol.Missing && v != protocol.TextValue("")
}

// index reads the related events of the whole recording: a request may begin before the selected range.
func (r relation) index(ctx context.Context, rec *store.Recording) (*relatedIndex, error) {
	index := newRelatedIndex()
	valuePath, keyPath := NewPath(rec, r.field), NewPath(rec, r.theirKey)
	err := rec.Scan(ctx, store.Scope{Types: []string{r.eventType}}, func(b *store.Batch) error {
		values, err := valuePath.Bind(b)
		keys, errKeys := keyPath.Bind(b)
		if err != nil || errKeys != nil {
			return cmp.Or(err, errKeys)
		}
		for _, row := range b.Rows {
			code := index.codeOf(values.At(row))
			if r.ownKey == "" {
				index.stretches = append(index.stretches, stretch{b.Start[row], b.End(row), b.ThreadAt(row), code})
			} else if key, ok := keyOf(keys.At(row), b); ok && code != 0 {
				index.offer(key, keyed{b.Start[row], code})
			}
		}
		return nil
	})
	index.finish()
	return index, err
}

func newRelatedIndex() *relatedIndex {
	return &relatedIndex{values: []protocol.Value{{}}, codes: map[protocol.Value]uint32{{}: 0}, byKey: map[relatedKey]keyed{}}
}

func (x *relatedIndex) codeOf(value protocol.Value) uint32 {
	code, known := x.codes[value]
	if !known {
		code = uint32(len(x.values))
		x.codes[value], x.values = code, append(x.values, value)
	}
	return code
}

func (x *relatedIndex) finish() { x.stretches, x.codes = innermost(x.stretches), nil }

func (x *relatedIndex) offer(key relatedKey, event keyed) {
	if earlier, ok := x.byKey[key]; !ok || event.start < earlier.start {
		x.byKey[key] = event
	}
}

// innermost cuts events that nest or overlap into stretches, each of the latest event that has begun and not ended.
func innermost(events []stretch) (flat []stretch) {
	events = slices.DeleteFunc(events, func(e stretch) bool { return e.thread == protocol.NoThread || e.to <= e.from })
	slices.SortStableFunc(events, func(a, b stretch) int {
		return cmp.Or(cmp.Compare(a.thread, b.thread), cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to))
	})
	var open []stretch
	var reached protocol.Nanos
	advance := func(until protocol.Nanos) {
		for len(open) > 0 && reached < until {
			top := open[len(open)-1]
			if end := min(top.to, until); end > reached {
				flat = append(flat, stretch{reached, end, top.thread, top.code})
				reached = end
			}
			if top.to <= until {
				open = open[:len(open)-1]
			}
		}
	}
	_, endOfTime := protocol.Range{}.Bounds()
	for i, e := range events {
		if i > 0 && e.thread != events[i-1].thread {
			advance(endOfTime)
			open = open[:0]
		}
		advance(e.from)
		open, reached = append(open, e), e.from
	}
	advance(endOfTime)
	return flat
}

func (x *relatedIndex) enclosing(thread protocol.ThreadID, at protocol.Nanos) (code uint32) {
	i := sort.Search(len(x.stretches), func(i int) bool {
		s := &x.stretches[i]
		return s.thread > thread || s.thread == thread && s.to > at
	})
	if i < len(x.stretches) && x.stretches[i].thread == thread && x.stretches[i].from <= at {
		return x.stretches[i].code
	}
	return 0
}

func (r relation) remembered(ctx context.Context, rec *store.Recording) (*relatedIndex, error) {
	return store.Remember(ctx, rec, r, func(ctx context.Context) (*relatedIndex, error) { return r.index(ctx, rec) })
}

func (p *Path) bindRelated(r *Reader, b *store.Batch) error {
	index, err := r.relation.remembered(b.Context(), p.rec)
	if err != nil {
		return err
	}
	code := func(row int32) uint32 { return index.enclosing(b.ThreadAt(row), b.Start[row]) }
	if r.relation.ownKey != "" {
		keys, err := NewPath(p.rec, r.relation.ownKey).Bind(b)
		if err != nil {
			return err
		}
		code = func(row int32) uint32 {
			key, _ := keyOf(keys.At(row), b)
			return index.byKey[key].code
		}
	}
	r.Code, r.Value, r.Domain = code, func(code uint32) protocol.Value { return index.values[code] }, index
	return nil
}
