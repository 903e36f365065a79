package printout

import (
	"bufio"
	"context"
	"math"
	"strconv"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jsonstring"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// JSON writes what jfr print --json does. A constant that lies within itself is null there.
func JSON(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	s, err := sourceOf(open, export)
	if err != nil {
		return err
	}
	w := jsonWriter{nested: nested{out: out}, stackDepth: export.StackDepth, indent: 2}
	w.write("{\n  \"recording\": {\n    \"events\": [")
	separator := ""
	err = s.inOrder(ctx, (*store.Batch).End, func(b *store.Batch, row int32) error {
		w.write(separator)
		separator = ", "
		return w.writeEvent(b, row)
	})
	if err != nil {
		return err
	}
	w.write("]\n  }\n}\n")
	w.flush()
	return w.err
}

type jsonWriter struct {
	nested
	stackDepth int
	indent     int // of an event's braces
	chunk      *parser.Chunk
	zone       *time.Location
	text       []byte
}

func (w *jsonWriter) writeEvent(b *store.Batch, row int32) error {
	events, err := b.Events()
	if err != nil {
		return err
	}
	if events.Data != w.chunk {
		w.chunk, w.zone = events.Data, time.FixedZone("", int(events.Data.UTCOffset()/time.Second))
	}
	event, level := events.At(int(row)), w.indent+1
	w.begin(event)
	w.write("{")
	w.key("type", level)
	w.quote(event.Type().Name)
	w.write(", ")
	w.key("values", level)
	w.object(event.Value(), level)
	w.newLine(level - 1)
	w.write("}")
	w.flush()
	return w.err
}

func (w *jsonWriter) key(name string, level int) {
	w.newLine(level)
	w.quote(name)
	w.write(": ")
}

func (w *jsonWriter) value(field *parser.Field, v parser.Value, level int) {
	switch v.Kind() {
	case parser.Null:
		w.write("null")
	case parser.Bool:
		w.buf = strconv.AppendBool(w.buf, v.Bool())
	case parser.Int:
		w.integer(field, v)
	case parser.Float:
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			w.write("null")
		} else {
			w.buf = appendJavaFloat(w.buf, f, floatBits(v))
		}
	case parser.Char, parser.String:
		w.text = v.AppendTo(w.text[:0])
		w.quote(string(w.text))
	case parser.Struct:
		w.object(v, level)
	case parser.Array:
		w.array(field, v, level)
	}
}

func (w *jsonWriter) integer(field *parser.Field, v parser.Value) {
	switch {
	case field.Unit.IsSpan():
		w.buf = append(appendJavaDuration(append(w.buf, '"'), w.chunk, v.Int(), field.Unit), '"')
	case field.Unit.IsTimestamp():
		w.buf = append(appendJavaTime(append(w.buf, '"'), v, w.zone), '"')
	case field.Unsigned:
		w.buf = strconv.AppendUint(w.buf, uint64(v.Int()), 10)
	default:
		w.buf = strconv.AppendInt(w.buf, v.Int(), 10)
	}
}

func (w *jsonWriter) object(v parser.Value, level int) {
	if !w.enter(v) {
		w.write("null")
		return
	}
	w.write("{")
	for field, member := range v.Fields() {
		if field.Index > 0 {
			w.write(", ")
		}
		w.key(field.Name, level+1)
		w.value(field, member, level+1)
	}
	w.newLine(level)
	w.write("}")
	w.leave()
}

func (w *jsonWriter) array(field *parser.Field, v parser.Value, level int) {
	limit, count := -1, 0
	if isStackFrame(v.Type()) {
		limit = w.stackDepth
	}
	// An array can hold itself too, through a constant whose only field it is.
	if !w.enter(v) {
		w.write("null")
		return
	}
	w.write("[")
	for item := range v.Items() {
		if count == limit || !w.withinLimits() {
			break
		}
		count++
		if count > 1 {
			w.write(", ")
		}
		w.value(field, item, level)
	}
	w.write("]")
	w.leave()
}

func (w *jsonWriter) quote(text string) { w.buf = jsonstring.Append(w.buf, text) }
