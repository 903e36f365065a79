package filter

import (
	"math"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A Row reads many fields of one event at a time. It walks the event once, where a [Path]
// for each field would walk it from its start and build a column of the whole chunk.
type Row struct {
	rec   *store.Recording
	cells []cell

	batch    *store.Batch
	events   store.Events
	declared []parser.Value // the event's own fields; empty if no cell needs them
	ints     []int64        // the same, for those that are integers
	intact   bool           // the event has all of them
	buffer   []byte
	at       int32
}

// A cell has a decoder, a reader of a column that the store keeps anyway, or neither if the type lacks its field.
type cell struct {
	path    *Path
	decoder *decoder
	reader  *Reader
	named   map[int][]byte // the texts of constants such as classes, which are slow to spell
	index   int            // of the event's own field that the path starts with
	plain   parser.Kind    // Int or String, if that field is the value and needs no conversion
}

// NewRow returns a row with a cell for each path.
func NewRow(rec *store.Recording, paths ...string) *Row {
	r := &Row{rec: rec}
	for _, path := range paths {
		r.cells = append(r.cells, cell{path: NewPath(rec, path)})
	}
	return r
}

// Move makes r that of an event.
func (r *Row) Move(b *store.Batch, row int32) error {
	if b != r.batch {
		r.batch = nil
		if err := r.bind(b); err != nil {
			return err
		}
	}
	r.batch, r.at = b, row
	if len(r.declared) > 0 {
		event := r.events.At(int(row))
		r.intact = event.Ints(r.ints)
		for field, value := range event.Value().Fields() {
			r.declared[field.Index] = value
		}
	}
	return nil
}

func (r *Row) bind(b *store.Batch) (err error) {
	// The last chunk must be free to go before the next is read.
	r.declared, r.events = nil, store.Events{}
	for i := range r.cells {
		r.cells[i] = cell{path: r.cells[i].path}
	}
	for i := 0; i < len(r.cells) && err == nil; i++ {
		c := &r.cells[i]
		if field := c.path.In(b.Type); field != nil && (field.source == fromEvents || field.source == fromInts) {
			err = r.bindDecoder(c, b, field)
		} else {
			c.reader, err = c.path.Bind(b)
		}
	}
	return err
}

func (r *Row) bindDecoder(c *cell, b *store.Batch, field *Field) error {
	d, err := newDecoder(r.rec, b, field)
	if err != nil || d.events.Type.Field(d.steps[0].Name) != d.steps[0] {
		return err
	}
	if r.declared == nil {
		count := len(d.events.Type.Fields)
		r.events, r.declared, r.ints = d.events, make([]parser.Value, count), make([]int64, count)
	}
	first := d.steps[0]
	c.decoder, c.index = d, first.Index
	switch kind := first.Kind(); {
	case kind == parser.Struct && first.Pooled:
		c.named = map[int][]byte{}
	case kind == parser.String:
		c.plain = kind
	case kind == parser.Int && d.Kind == protocol.Int && !first.Pooled && len(first.Type.Fields) == 0 && !first.Unit.IsSpan() && !first.Unit.IsTimestamp():
		c.plain = kind
	}
	return nil
}

// Value returns a cell's value.
func (r *Row) Value(column int) protocol.Value {
	value, text := r.Borrow(column)
	if len(text) > 0 {
		value.Text = string(text)
	}
	return value
}

// Borrow is Value without a copy: a text may come as bytes, which are valid until the next call.
func (r *Row) Borrow(column int) (value protocol.Value, text []byte) {
	c := &r.cells[column]
	switch c.plain {
	case parser.Int:
		if n := r.ints[c.index]; r.intact && n > math.MinInt32 { // the smallest int and long stand for no value
			return protocol.IntValue(n), nil
		}
	case parser.String:
		r.buffer = r.declared[c.index].AppendTo(r.buffer[:0])
		if len(r.buffer) > 0 {
			return protocol.TextValue(""), r.buffer
		}
	}
	return r.decode(c)
}

func (r *Row) decode(c *cell) (value protocol.Value, text []byte) {
	d := c.decoder
	if d == nil {
		return c.reader.At(r.at), nil
	}
	first := &r.declared[c.index]
	if d.Kind != protocol.Text {
		return d.value(d.rest(*first)), nil
	}
	if c.named != nil {
		text = c.named[first.PoolIndex()]
	}
	if text != nil {
		return protocol.TextValue(""), text
	}
	text, ok := d.text(d.rest(*first))
	if !ok {
		return protocol.Value{}, nil
	}
	if c.named != nil && first.PoolIndex() >= 0 {
		c.named[first.PoolIndex()] = append([]byte{}, text...)
	}
	return protocol.TextValue(""), text
}
