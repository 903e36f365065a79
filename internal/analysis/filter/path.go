// Package filter reads the fields of events by their paths, and keeps the events
// that a filter describes. docs/filters.md describes both for users.
package filter

import (
	"math"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A Path reads one field, such as "duration" or "heapSpace.committedSize", from
// the batches of a scan. It remembers what it has worked out: make one per question.
type Path struct {
	rec  *store.Recording
	text string

	fields  map[*parser.Type]*Field
	batch   *store.Batch
	reader  *Reader
	threads []string // names, by ThreadID
	stacks  stackMemo

	byStack     *textsByStack
	byStackPart *stackPart
	ofStack     *Path // for the entry points of events that have a stack
}

// NewPath returns a path. Any text is one, though no type may have it.
func NewPath(rec *store.Recording, text string) *Path {
	return &Path{rec: rec, text: text, fields: map[*parser.Type]*Field{}, stacks: stackMemo{tree: &rec.Stacks}}
}

// In returns what the path means in an event type, or nil.
func (p *Path) In(t *parser.Type) *Field {
	field, ok := p.fields[t]
	if !ok {
		field = p.resolve(t)
		p.fields[t] = field
	}
	return field
}

// resolve is Resolve, and also knows the fields of related events.
func (p *Path) resolve(t *parser.Type) (field *Field) {
	for alternative := range strings.SplitSeq(p.text, "|") {
		field = Resolve(t, alternative)
		if related, ok := parseRelation(alternative); ok && field == nil {
			field = related.resolve(p.rec, t)
		}
		if field != nil {
			break
		}
	}
	return field
}

// A Reader gives a field's value for any row of a batch. The nil Reader gives missing values.
type Reader struct {
	*Field

	// Exactly one of Numbers and Code is set.
	Numbers []int64                // the bits of each value, or store.MissingInt: see At
	Code    func(row int32) uint32 // small numbers: rows with equal codes have equal values
	Value   func(code uint32) protocol.Value
	Domain  any // codes keep their meaning from batch to batch while this stays equal

	exact *decoder // for unsigned numbers, one of which has the bits of store.MissingInt
}

// At returns a row's value.
func (r *Reader) At(row int32) protocol.Value {
	switch {
	case r == nil:
		return protocol.Value{}
	case r.Code != nil:
		return r.Value(r.Code(row))
	case r.Numbers[row] != store.MissingInt:
		return protocol.Value{Kind: r.Kind, Bits: uint64(r.Numbers[row])}
	case r.exact != nil:
		return r.exact.value(r.exact.rest(r.exact.first(row)))
	default:
		return protocol.Value{}
	}
}

// Bind returns a reader of the batch's column, or nil if its type has no such
// field. The column is built once and cached, so call it on each visit of a scan.
func (p *Path) Bind(b *store.Batch) (*Reader, error) {
	if b == p.batch {
		return p.reader, nil
	}
	var reader *Reader
	if field := p.In(b.Type); field != nil {
		reader = &Reader{Field: field}
		err := p.bind(reader, b)
		if err == nil && field.Kind == protocol.Uint && slices.Contains(reader.Numbers, store.MissingInt) {
			reader.exact, err = newDecoder(p.rec, b, field)
		}
		if err != nil {
			return nil, err
		}
	}
	p.batch, p.reader = b, reader
	return reader, nil
}

func (p *Path) bind(r *Reader, b *store.Batch) error {
	switch r.source {
	case fromStart:
		r.Numbers = b.Start
	case fromDuration:
		r.Numbers = b.Duration
	case fromEnd:
		r.Numbers = make([]int64, len(b.Start))
		for row := range r.Numbers {
			r.Numbers[row] = b.End(int32(row))
		}
	case fromInts:
		err := b.Need(false, r.steps[0].Name)
		r.Numbers = b.Ints(r.steps[0].Name)
		return err
	case fromTypeName:
		name := protocol.TextValue(b.Type.ModernName)
		r.Code, r.Value, r.Domain = func(int32) uint32 { return 0 }, func(uint32) protocol.Value { return name }, name
	case fromThread:
		threads, chunk := b.Thread, b.Chunk
		r.Code, r.Domain = func(row int32) uint32 { return uint32(threads[row]) }, fromThread
		r.Value = func(id uint32) protocol.Value { return p.threadName(chunk, protocol.ThreadID(id), r.pool) }
		if chunk.RenamesThreads() && !r.pool {
			r.Domain = chunk
		}
	case fromStack:
		return p.bindStack(r, b)
	case fromCalls:
		return p.bindCalls(r, b)
	case fromRelated:
		return p.bindRelated(r, b)
	case fromEvents:
		if classes := b.Labels(r.Name); classes != nil && r.Name == "objectClass" {
			p.useLabels(r, classes) // folded events have it at hand, and would need their chunk read again
			return nil
		}
		column, err := b.Derive(r.Name, func(out *store.Derived) (func(int32), error) {
			d, err := newDecoder(p.rec, b, r.Field)
			if err != nil {
				return nil, err
			}
			return d.appender(out), nil
		})
		if err != nil {
			return err
		}
		r.use(column)
	}
	return nil
}

func (r *Reader) use(column *store.Derived) {
	if r.Kind != protocol.Text {
		r.Numbers = column.Numbers
		return
	}
	r.Code, r.Domain = func(row int32) uint32 { return column.Codes[row] }, column
	r.Value = func(code uint32) protocol.Value {
		if code == 0 {
			return protocol.Value{}
		}
		return protocol.TextValue(column.Texts[code])
	}
}

func (p *Path) useLabels(r *Reader, labels []store.LabelID) {
	r.Code, r.Domain = func(row int32) uint32 { return uint32(labels[row]) }, &p.rec.Labels
	r.Value = func(code uint32) protocol.Value {
		if code == 0 {
			return protocol.Value{}
		}
		return protocol.TextValue(p.rec.Labels.Text(store.LabelID(code)))
	}
}

func (p *Path) threadName(chunk *store.Chunk, id protocol.ThreadID, pool bool) protocol.Value {
	if id == protocol.NoThread {
		return protocol.Value{}
	}
	if !pool {
		return protocol.TextValue(chunk.ThreadName(id))
	}
	name := entry(&p.threads, uint32(id))
	if *name == "" {
		*name = javaname.Pool(p.rec.Threads.At(id).Name)
	}
	return protocol.TextValue(*name)
}

// entry returns a place in a table that grows on demand.
func entry[T any](table *[]T, index uint32) *T {
	if int(index) >= len(*table) {
		*table = append(*table, make([]T, int(index)+1-len(*table))...)
	}
	return &(*table)[index]
}

// floatBits keeps negative zero, whose bits are those of store.MissingInt, from going missing.
func floatBits(f float64) int64 {
	if f == 0 {
		return 0
	}
	return int64(math.Float64bits(f))
}
