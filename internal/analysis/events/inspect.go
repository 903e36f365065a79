package events

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

const (
	mostItems = 200      // of an array
	mostText  = 16 << 20 // of an event; texts after that are cut as cells are
)

// Inspect answers with one event's fields and stack. A nested value is opened only
// on request, so constants that refer to each other do no harm.
func Inspect(ctx context.Context, open store.Slots, q protocol.InspectEvent) (facts protocol.EventFacts, err error) {
	rec, err := open.Get(q.Slot)
	if err != nil {
		return facts, err
	}
	b, err := rec.BatchOf(ctx, q.Ref)
	if err == nil {
		err = b.Need(true)
	}
	if err != nil {
		return facts, err
	}
	events, err := b.Events()
	if err != nil {
		return facts, err
	}
	row := q.Ref.Row
	in := inspector{rec: rec, events: events, toggled: q.Toggled, textLeft: mostText}
	for field, v := range events.At(int(row)).Value().Fields() {
		if field != store.StackField(events.Type) {
			in.add(field.Name, cmp.Or(field.Label, field.Name), field, v, 0)
		}
	}
	outside, err := isOutside(ctx, rec, q)
	return protocol.EventFacts{
		Type: b.Type.ModernName, Span: protocol.Range{From: b.Start[row], To: b.End(row)},
		Thread: b.ThreadAt(row), ThreadName: b.ThreadName(b.ThreadAt(row)),
		Fields: in.lines, Stack: rec.Stacks.Frames(b.StackAt(row)), Outside: outside,
	}, err
}

func isOutside(ctx context.Context, rec *store.Recording, q protocol.InspectEvent) (outside bool, err error) {
	t, err := rec.TypeOf(q.Ref)
	if err != nil || q.Within == nil {
		return false, err
	}
	outside = true
	scope := store.Scope{Selection: *q.Within, Types: []string{t.ModernName}, Chunks: rec.Chunks[q.Ref.Chunk:][:1]}
	err = query.Scan(ctx, rec, scope, func(b *store.Batch) error {
		outside = outside && (b.Ref(q.Ref.Row) != q.Ref || !slices.Contains(b.Rows, q.Ref.Row))
		return nil
	})
	return outside, err
}

type inspector struct {
	rec      *store.Recording
	events   store.Events
	toggled  []string
	textLeft int
	lines    []protocol.EventField
}

func (in *inspector) add(path, label string, field *parser.Field, v parser.Value, depth int) {
	line := protocol.EventField{Column: protocol.Column{Name: path, Label: label}, Description: field.Description, Depth: depth}
	switch v.Kind() {
	case parser.Null:
	case parser.Bool, parser.Int, parser.Float:
		line.Value, line.Unit = filter.Number(in.rec, in.events, field, v), filter.UnitOf(field)
	default:
		line.Value = protocol.TextValue(filter.Describe(in.rec, in.events, field, v))
		line.Value = shortened(line.Value, max(in.textLeft, protocol.LongestCell))
		in.textLeft -= len(line.Value.Text)
	}
	inline := v.Kind() == parser.Struct && v.PoolIndex() < 0
	line.Nested = v.Kind() == parser.Struct || v.Len() > 0
	line.Open = line.Nested && slices.Contains(in.toggled, path) != (inline && depth == 0)
	line.Filterable = !inline && v.Kind() != parser.Array && filter.Resolve(in.events.Type, path) != nil
	in.lines = append(in.lines, line)
	if !line.Open {
		return
	}
	for member, value := range v.Fields() {
		in.add(path+"."+member.Name, cmp.Or(member.Label, member.Name), member, value, depth+1)
	}
	index := 0
	for item := range v.Items() {
		if index == mostItems {
			rest := units.Count(int64(v.Len()-index)) + " more: copy the event to see them"
			in.lines = append(in.lines, protocol.EventField{Column: protocol.Column{Label: "…"}, Depth: depth + 1, Value: protocol.TextValue(rest)})
			break
		}
		name := "[" + strconv.Itoa(index) + "]"
		in.add(path+name, name, field, item, depth+1)
		index++
	}
}
