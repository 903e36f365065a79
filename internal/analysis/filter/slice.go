package filter

import (
	"context"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A SliceField reads a path from slices of thread time. A slice has its own thread, stack, entry point
// and enclosing event, also where only a thread dump shows it. Any other field is that of the wait or sample behind it.
type SliceField struct {
	*Field
	Filterable bool // every wait and sample has this field too
	At         func(*threadtime.Slice) (protocol.Value, error)
}

// sliceTexts are the fields that only slices have.
var sliceTexts = []struct {
	name, label string
	of          func(*threadtime.Slice) string
}{
	{"state", "State", func(s *threadtime.Slice) string { return s.State.String() }},
	{"part", "Part", func(s *threadtime.Slice) string { return s.Part() }},
}

// NewSliceField returns the field that a path names in slices, whose events are of the given types.
func NewSliceField(ctx context.Context, rec *store.Recording, types []*parser.Type, path string) (SliceField, error) {
	for _, own := range sliceTexts {
		if strings.EqualFold(path, own.name) {
			field := &Field{Column: protocol.Column{Name: own.name, Label: own.label}, Kind: protocol.Text}
			return SliceField{Field: field, At: textOfSlice(own.of)}, nil
		}
	}
	if _, err := VerifyPath(rec, types, path); err != nil {
		return SliceField{}, err
	}
	p := NewPath(rec, path)
	field := p.In(types[slices.IndexFunc(types, func(t *parser.Type) bool { return p.In(t) != nil })])
	at, err := p.readSlices(ctx, field)
	if at == nil {
		return SliceField{Field: field, At: p.readEventsOfSlices(ctx)}, err
	}
	return SliceField{Field: field, Filterable: true, At: at}, err
}

type sliceReader = func(*threadtime.Slice) (protocol.Value, error)

func textOfSlice(of func(*threadtime.Slice) string) sliceReader {
	return func(s *threadtime.Slice) (protocol.Value, error) {
		if text := of(s); text != "" {
			return protocol.TextValue(text), nil
		}
		return protocol.Value{}, nil
	}
}

// readSlices returns nil for a field that needs the event behind a slice.
func (p *Path) readSlices(ctx context.Context, field *Field) (sliceReader, error) {
	switch {
	case strings.Contains(p.text, "|"): // which alternative it is depends on the event
		return nil, nil
	case field.source == fromCalls:
		return textOfSlice(func(s *threadtime.Slice) string { return s.Entry.Name() }), nil
	case field.source == fromThread && field.pool:
		return textOfSlice(func(s *threadtime.Slice) string { return p.threadName(nil, s.Thread, true).Text }), nil
	case field.source == fromThread:
		return textOfSlice(func(s *threadtime.Slice) string { return p.rec.ThreadNameAt(s.Thread, s.At) }), nil
	case field.source == fromStack:
		reader, stack := &Reader{Field: field}, make([]store.StackID, 1)
		return func(s *threadtime.Slice) (protocol.Value, error) {
			stack[0] = s.Stack
			return reader.At(0), nil
		}, p.readStacks(ctx, reader, stack)
	case field.source == fromRelated && field.relation.ownKey == "":
		index, err := field.relation.remembered(ctx, p.rec)
		return func(s *threadtime.Slice) (protocol.Value, error) {
			return index.values[index.enclosing(s.Thread, s.At)], nil
		}, err
	default:
		return nil, nil
	}
}

func (p *Path) readEventsOfSlices(ctx context.Context) sliceReader {
	const mostReaders = 256 // each keeps a column of a chunk alive
	readers := map[protocol.EventRef]*Reader{}
	return func(s *threadtime.Slice) (protocol.Value, error) {
		if s.Evidence != threadtime.Measured && s.Evidence != threadtime.Sampled {
			return protocol.Value{}, nil
		}
		key := protocol.EventRef{Chunk: s.Event.Chunk, Part: s.Event.Part}
		reader, known := readers[key]
		if known {
			return reader.At(s.Event.Row), nil
		}
		b, err := p.rec.BatchOf(ctx, s.Event)
		if err == nil {
			reader, err = p.Bind(b)
		}
		if len(readers) == mostReaders {
			clear(readers)
		}
		readers[key] = reader
		return reader.At(s.Event.Row), err
	}
}
