package filter

import (
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/parser"
)

// A decoder reads a field from the events themselves.
type decoder struct {
	*Field
	rec    *store.Recording
	events store.Events
	buffer []byte
}

func newDecoder(rec *store.Recording, b *store.Batch, field *Field) (*decoder, error) {
	events, err := b.Events()
	if err != nil {
		return nil, err
	}
	// A chunk that was read again has types of its own.
	again := *field
	again.steps = make([]*parser.Field, len(field.steps))
	of := events.Type
	for i, step := range field.steps {
		again.steps[i] = of.Field(step.Name)
		if again.steps[i] == nil {
			again.steps = field.steps
			break
		}
		of = structOf(again.steps[i])
	}
	return &decoder{Field: &again, rec: rec, events: events}, nil
}

func (d *decoder) first(row int32) parser.Value { return d.events.At(int(row)).Value().Get(d.steps[0]) }

func (d *decoder) rest(v parser.Value) parser.Value {
	for _, step := range d.steps[1:] {
		v = v.Get(step)
	}
	return v
}

// appender decodes each constant once, and keeps each distinct text once.
func (d *decoder) appender(out *store.Derived) func(row int32) {
	if d.Kind != protocol.Text {
		out.Numbers = make([]int64, d.events.Len())
		return func(row int32) { out.Numbers[row] = d.number(d.rest(d.first(row))) }
	}
	out.Codes, out.Texts = make([]uint32, d.events.Len()), []string{""}
	codes := map[string]uint32{}
	var byConstant []uint32
	pooled := d.steps[0].Pooled && !d.steps[0].Array || d.steps[0].Type.Name == "java.lang.String"
	return func(row int32) {
		v, known := d.first(row), &out.Codes[row]
		if index := v.PoolIndex(); index >= 0 && pooled {
			known = entry(&byConstant, uint32(index))
		}
		if *known == 0 {
			if text, ok := d.text(d.rest(v)); ok {
				*known = codes[string(text)]
				if *known == 0 {
					*known, out.Texts = uint32(len(out.Texts)), append(out.Texts, string(text))
					codes[out.Texts[*known]] = *known
				}
			}
		}
		out.Codes[row] = *known
	}
}

func (d *decoder) value(v parser.Value) protocol.Value {
	return Number(d.rec, d.events, d.steps[len(d.steps)-1], v)
}

func (d *decoder) number(v parser.Value) int64 {
	n := d.value(v)
	if n.Kind == protocol.Missing {
		return store.MissingInt
	}
	return int64(n.Bits)
}

// Number returns a number or boolean of the given field in its base unit, and a
// missing value for anything else.
func Number(rec *store.Recording, events store.Events, field *parser.Field, v parser.Value) protocol.Value {
	switch kind := v.Kind(); {
	case v.IsMissing() && (kind != parser.Int || field.Unit != parser.Address):
		return protocol.Value{}
	case kind == parser.Bool:
		return protocol.BoolValue(v.Bool())
	case kind == parser.Float:
		f := v.Float()
		if v.Type().Name == "float" { // 0.1, as Java prints it, and not 0.10000000149
			var digits [32]byte
			f, _ = strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], f, 'g', -1, 32)), 64)
		}
		return protocol.Value{Kind: protocol.Float, Bits: uint64(floatBits(f))}
	case kind != parser.Int:
		return protocol.Value{}
	case field.Unit.IsTimestamp():
		const maxTime = 1 << 61
		origin := rec.Info.Start
		return protocol.IntValue(min(max(events.Data.Nanos(v.Int(), field.Unit), origin-maxTime), origin+maxTime) - origin)
	case field.Unit.IsSpan():
		return protocol.IntValue(events.Data.Nanos(v.Int(), field.Unit))
	case field.Unit == parser.Address || field.Unsigned && v.Type().Name == "long":
		return protocol.UintValue(uint64(v.Int()))
	default:
		return protocol.IntValue(v.Int())
	}
}

// text is valid until the next call.
func (d *decoder) text(v parser.Value) ([]byte, bool) {
	if v.Kind() == parser.Null {
		return nil, false
	}
	d.buffer = describer{d.rec, d.events}.append(d.buffer[:0], d.steps[len(d.steps)-1], v, 0)
	if d.pool {
		d.buffer = append(d.buffer[:0], javaname.Pool(string(d.buffer))...)
	}
	return d.buffer, true
}

// Describe writes any value of the given field in one line. A thread, class or
// method is its name; a long array or a deep struct is cut short.
func Describe(rec *store.Recording, events store.Events, field *parser.Field, v parser.Value) string {
	return string(describer{rec, events}.append(nil, field, v, 0))
}

type describer struct {
	rec    *store.Recording
	events store.Events
}

// namedBy gives, for each type that has a name, the fields to find it in.
var namedBy = map[string][]string{
	threadType: nil, classType: nil, methodType: nil, stackType: nil,
	"jdk.types.ClassLoader": {"name", "type"}, "jdk.types.Module": {"name"}, "jdk.types.Package": {"name"},
	"jdk.types.ThreadGroup": {"name"}, "jdk.types.OldObject": {"type"}, "jdk.types.StackFrame": {"method"},
}

func hasName(t *parser.Type) bool {
	_, ok := namedBy[t.ModernName]
	return ok
}

const (
	maxDescribedDepth = 3
	maxDescribedBytes = 400
)

func (d describer) append(out []byte, field *parser.Field, v parser.Value, depth int) []byte {
	switch kind := v.Kind(); {
	case kind == parser.String || kind == parser.Char:
		return v.AppendTo(out)
	case kind != parser.Struct && kind != parser.Array:
		unit := unitOf[field.Unit]
		if !field.Array {
			unit = UnitOf(field)
		}
		return append(out, units.Format(Number(d.rec, d.events, field, v), unit)...)
	case depth > maxDescribedDepth:
		return append(out, "…"...)
	case kind == parser.Struct && hasName(v.Type()):
		return d.appendName(out, v, depth)
	case kind == parser.Array:
		out = append(out, '[')
		separator := ""
		for item := range v.Items() {
			out = append(out, separator...)
			if len(out) > maxDescribedBytes {
				out = append(out, "…"...)
				break
			}
			out, separator = d.append(out, field, item, depth+1), ", "
		}
		return append(out, ']')
	}
	out = append(out, '{')
	for inner, value := range v.Fields() {
		if inner.Index > 0 {
			out = append(out, ", "...)
		}
		if len(out) > maxDescribedBytes {
			out = append(out, "…"...)
			break
		}
		out = d.append(append(append(out, inner.Name...), ": "...), inner, value, depth+1)
	}
	return append(out, '}')
}

func (d describer) appendName(out []byte, v parser.Value, depth int) []byte {
	t := v.Type()
	switch t.ModernName {
	case threadType:
		return append(out, d.events.ThreadName(d.events.ThreadOf(v))...)
	case classType:
		return append(out, javaname.Class(v.Field("name").Text())...)
	case methodType:
		id := d.events.MethodOf(v)
		return append(out, MethodName(d.rec.Stacks.Methods[id])...)
	case stackType:
		for frame := range v.Field("frames").Items() {
			return d.append(out, t.Field("frames"), frame, depth+1)
		}
	}
	for _, name := range namedBy[t.ModernName] {
		if value := v.Field(name); value.Kind() == parser.Struct || value.Text() != "" {
			if t.ModernName == "jdk.types.Package" {
				return append(out, javaname.ExactClass(value.Text())...)
			}
			return d.append(out, t.Field(name), value, depth+1)
		}
	}
	return out
}

// MethodName returns "java.util.HashMap.put(Object, Object)".
func MethodName(m store.Method) string {
	name := javaname.Method(m.Class, m.Name)
	if javaname.IsLibrary(m.Class) {
		return name
	}
	return name + javaname.Parameters(m.Descriptor)
}
