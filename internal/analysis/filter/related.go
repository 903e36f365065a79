package filter

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A relation is a path to a field of another event:
//
//	endpoint@shop.Order                 of the innermost such event that encloses this one's start, on its thread
//	cause@jdk.GarbageCollection[gcId]   of the earliest such event of the JVM with the same key
//	name@app.Span[spanId:id]            the same, where that type calls the key otherwise
type relation struct {
	field, eventType string
	ownKey, theirKey string // empty for an enclosing event
}

func parseRelation(path string) (r relation, ok bool) {
	r.field, r.eventType, ok = strings.Cut(path, "@")
	if eventType, key, keyed := strings.Cut(r.eventType, "["); keyed {
		key, closed := strings.CutSuffix(key, "]")
		own, theirs, _ := strings.Cut(key, ":")
		r.eventType, r.ownKey, r.theirKey = eventType, own, cmp.Or(theirs, own)
		ok = ok && closed && own != ""
	}
	return r, ok
}

func (r relation) String() string {
	return protocol.RelatedPath(r.field, r.eventType, r.ownKey, r.theirKey)
}

// resolve returns what the relation means for the events of a type, or nil.
func (r relation) resolve(rec *store.Recording, t *parser.Type) *Field {
	info := FindType(rec, r.eventType)
	if info == nil {
		return nil
	}
	r.eventType = info.Name
	for _, other := range Forms(rec, info.Name) {
		theirs := Resolve(other, r.field)
		if theirs == nil || theirs.IsAnyFrame() || !r.joins(t, other) {
			continue
		}
		r.field = theirs.Name
		column := protocol.Column{Name: r.String(), Label: cmp.Or(info.Label, info.Name) + ": " + theirs.Label, Unit: theirs.Unit}
		return &Field{Column: column, Kind: theirs.Kind, Description: theirs.Description, source: fromRelated, relation: r, method: theirs.method}
	}
	return nil
}

func (r relation) joins(own, other *parser.Type) bool {
	if r.ownKey == "" {
		return store.ThreadField(own) != nil && store.ThreadField(other) != nil && store.DurationField(other) != nil
	}
	ownKey, theirKey := Resolve(own, r.ownKey), Resolve(other, r.theirKey)
	return ownKey != nil && theirKey != nil && ownKey.IsNumber() == theirKey.IsNumber()
}

// problem says why the relation means nothing for any of the types.
func (r relation) problem(rec *store.Recording, types []*parser.Type) string {
	info := FindType(rec, r.eventType)
	if info == nil || info.Count == 0 {
		return "The recording has no events of a type " + r.eventType + "."
	}
	others := Forms(rec, info.Name)
	lacks := func(types []*parser.Type, path string) bool {
		return !slices.ContainsFunc(types, func(t *parser.Type) bool { return Resolve(t, path) != nil })
	}
	switch {
	case lacks(others, r.field):
		return info.Name + " has no field " + r.field + suggestion(others, r.field)
	case r.ownKey == "" && (!info.HasThread || !info.HasDuration):
		return info.Name + " events lack a thread or a duration, so they enclose nothing. Name a shared key, as in " + r.String() + "[id]."
	case r.ownKey == "":
		return "Only an event with a thread lies inside another. Name a shared key, as in " + r.String() + "[id]."
	case lacks(others, r.theirKey):
		return info.Name + " has no key " + r.theirKey + suggestion(others, r.theirKey)
	case lacks(types, r.ownKey):
		return "These events have no key " + r.ownKey + suggestion(types, r.ownKey)
	default:
		return "The keys of " + r.String() + " are a number on one side and text on the other."
	}
}

// A relatedIndex finds the value of a related event. Its codes stand for values, and zero for none.
type relatedIndex struct {
	values    []protocol.Value
	stretches []stretch // by thread and time, without overlaps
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
	index := &relatedIndex{values: []protocol.Value{{}}, byKey: map[relatedKey]keyed{}}
	codes := map[protocol.Value]uint32{{}: 0}
	valuePath, keyPath := NewPath(rec, r.field), NewPath(rec, r.theirKey)
	err := rec.Scan(ctx, store.Scope{Types: []string{r.eventType}}, func(b *store.Batch) error {
		values, err := valuePath.Bind(b)
		keys, errKeys := keyPath.Bind(b)
		if err != nil || errKeys != nil {
			return cmp.Or(err, errKeys)
		}
		for _, row := range b.Rows {
			value := values.At(row)
			code, known := codes[value]
			if !known {
				code = uint32(len(index.values))
				codes[value], index.values = code, append(index.values, value)
			}
			if r.ownKey == "" {
				index.stretches = append(index.stretches, stretch{b.Start[row], b.End(row), b.ThreadAt(row), code})
			} else if key, ok := keyOf(keys.At(row), b); ok && code != 0 {
				index.offer(key, keyed{b.Start[row], code})
			}
		}
		return nil
	})
	index.stretches = innermost(index.stretches)
	return index, err
}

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

func (p *Path) bindRelated(r *Reader, b *store.Batch) error {
	index, err := store.Remember(b.Context(), p.rec, r.relation, func(ctx context.Context) (*relatedIndex, error) {
		return r.relation.index(ctx, p.rec)
	})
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
