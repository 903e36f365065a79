package printout

import (
	"bufio"
	"context"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

// Text writes events to read, in the manner of jfr print, with exact values.
func Text(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	s, err := sourceOf(open, export)
	if err != nil {
		return err
	}
	w := newTextWriter(s.rec, export.StackDepth, out)
	return s.inOrder(ctx, (*store.Batch).End, w.writeEvent)
}

type textWriter struct {
	nested
	rec        *store.Recording
	events     store.Events
	clock      units.Clock
	stackDepth int
}

func newTextWriter(rec *store.Recording, stackDepth int, out *bufio.Writer) *textWriter {
	clock := units.Clock{Mode: units.Local, Start: rec.Info.Start, Offset: rec.Info.UTCOffset}
	return &textWriter{nested: nested{out: out}, rec: rec, clock: clock, stackDepth: stackDepth}
}

func (w *textWriter) writeEvent(b *store.Batch, row int32) (err error) {
	w.events, err = b.Events()
	if err != nil {
		return err
	}
	event := w.events.At(int(row))
	w.begin(event)
	w.write(printable(event.Type().Name) + " {")
	last := []*parser.Field{store.ThreadField(event.Type()), store.StackField(event.Type())}
	for field, v := range event.Value().Fields() {
		if instant := field == store.DurationField(event.Type()) && v.Int() == 0; field != last[0] && field != last[1] && !instant {
			w.member(field, v, 1)
		}
	}
	for _, field := range last {
		if v := event.Value().Get(field); v.Kind() != parser.Null {
			w.member(field, v, 1)
		}
	}
	w.write("\n}\n\n")
	w.flush()
	return w.err
}

func (w *textWriter) member(field *parser.Field, v parser.Value, level int) {
	w.newLine(level)
	w.write(printable(field.Name) + " = ")
	w.value(field, v, level)
}

func (w *textWriter) value(field *parser.Field, v parser.Value, level int) {
	switch kind := v.Kind(); {
	case v.IsMissing():
		w.write("N/A")
	case kind == parser.String || kind == parser.Char:
		w.quote(v.Text(), level)
	case kind == parser.Array:
		w.array(field, v, level)
	case field.Unit.IsSpan() && kind == parser.Int && v.Int() != math.MaxInt64:
		span, _ := v.Duration()
		w.write(span.String())
	case kind != parser.Struct:
		w.write(w.clock.Exact(filter.Number(w.rec, w.events, field, v), filter.UnitOf(field)))
	default:
		w.object(field, v, level)
	}
}

// quote keeps the lines of a text such as a thread dump, indented so that none passes for a field.
func (w *textWriter) quote(text string, level int) {
	w.write(`"`)
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			w.newLine(level + 1)
			w.write("| ")
		}
		w.write(printable(strings.ReplaceAll(line, "\t", "    ")))
	}
	w.write(`"`)
}

func (w *textWriter) name(field *parser.Field, v parser.Value) {
	w.write(printable(filter.Describe(w.rec, w.events, field, v)))
}

func (w *textWriter) object(field *parser.Field, v parser.Value, level int) {
	switch v.Type().ModernName {
	case "java.lang.Thread":
		id := w.events.ThreadOf(v)
		thread := w.rec.Threads.At(id)
		w.quote(w.events.ThreadName(id), level)
		if thread.JavaID != 0 {
			w.write(" (javaThreadId = " + strconv.FormatInt(thread.JavaID, 10) + ")")
		} else {
			w.write(" (osThreadId = " + strconv.FormatInt(thread.OSID, 10) + ")")
		}
	case "jdk.types.StackTrace":
		w.stack(field, v, level)
	case "jdk.types.OldObject":
		w.referrers(field, v, level)
	case "java.lang.Class", "jdk.types.Method", "jdk.types.ClassLoader", "jdk.types.Module", "jdk.types.Package":
		w.name(field, v)
	default:
		if !w.enter(v) {
			w.write("...")
			return
		}
		w.write("{")
		for member, value := range v.Fields() {
			w.member(member, value, level+1)
		}
		w.close("}", level)
		w.leave()
	}
}

func (w *textWriter) close(bracket string, level int) {
	w.newLine(level)
	w.write(bracket)
}

func (w *textWriter) array(field *parser.Field, v parser.Value, level int) {
	if !w.enter(v) {
		w.write("...")
		return
	}
	w.write("[")
	for item := range v.Items() {
		if !w.withinLimits() {
			break
		}
		w.newLine(level + 1)
		w.value(field, item, level+1)
	}
	w.close("]", level)
	w.leave()
}

// stack leaves out hidden frames, as jfr print does.
func (w *textWriter) stack(field *parser.Field, v parser.Value, level int) {
	w.write("[")
	count, cut := 0, v.Field("truncated").Bool()
	for frame := range v.Field("frames").Items() {
		method := frame.Field("method")
		if method.Field("hidden").Bool() {
			continue
		}
		if count == w.stackDepth || !w.withinLimits() {
			cut = true
			break
		}
		count++
		w.newLine(level + 1)
		if method.Kind() == parser.Null {
			w.write("[unknown]")
		} else {
			w.name(field, method)
		}
		if line := frame.Field("lineNumber").Int(); line > 0 {
			w.write(" line: " + strconv.FormatInt(line, 10))
		}
	}
	if cut {
		w.close("...", level+1)
	}
	w.close("]", level)
}

// referrers writes an old object, and then each object on the way to its GC root.
func (w *textWriter) referrers(field *parser.Field, object parser.Value, level int) {
	w.write("[")
	depth, through := len(w.path), ""
	for object.Kind() == parser.Struct && w.enter(object) {
		w.newLine(level + 1)
		w.write(through)
		w.name(field, object)
		if description := object.Field("description").Text(); description != "" {
			w.write(" " + printable(description))
		}
		referrer := object.Field("referrer")
		object, through = referrer.Field("object"), ""
		if referrer.Field("skip").Int() > 0 {
			w.close("...", level+1)
		}
		if array := referrer.Field("array"); array.Kind() == parser.Struct {
			through = "[" + strconv.FormatInt(array.Field("index").Int(), 10) + "] : "
		} else if name := referrer.Field("field").Field("name").Text(); name != "" {
			through = printable(name) + " : "
		}
	}
	w.path = w.path[:depth]
	w.close("]", level)
}

// printable spells out the characters that would start a line or steer a terminal.
func printable(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
