package parquetfile

import (
	"slices"
	"strings"
	"unicode"

	"github.com/parquet-go/parquet-go"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A table is the schema of a file, and the way to fill it.
type table struct {
	rec     *store.Recording
	root    group
	columns []column // the schema's leaves, in its order
	nulls   []parquet.Value
	methods []parquet.Value // their names, by MethodID
}

// A column is a leaf of the schema. Its values carry Parquet's definition level:
// how many of the optional or repeated nodes on the way to the leaf are there.
type column struct {
	eventType    string // whose struct it is in; empty for a column of all events
	appendValues func(values []parquet.Value, b *store.Batch, rows []int32) ([]parquet.Value, error)
}

func text() parquet.Node { return parquet.Encoded(parquet.String(), &parquet.RLEDictionary) }

func textValue(s string) parquet.Value { return parquet.ByteArrayValue([]byte(s)) }

// Spark reads no finer timestamp.
func timestamp() parquet.Node { return parquet.Timestamp(parquet.Microsecond) }

func (t *table) timestampValue(at protocol.Nanos) parquet.Value {
	return parquet.Int64Value((t.rec.Info.Start + at) / 1000)
}

func newTable(rec *store.Recording, types []string, stackDepth int) *table {
	t := &table{rec: rec, nulls: make([]parquet.Value, rowsPerRun)}
	t.addCommon("type", text(), func(b *store.Batch, _ int32) parquet.Value { return textValue(b.Type.ModernName) })
	t.addCommon("start_time", timestamp(), func(b *store.Batch, row int32) parquet.Value { return t.timestampValue(b.Start[row]) })
	t.addCommon("start_nanos", parquet.Int(64), func(b *store.Batch, row int32) parquet.Value { return parquet.Int64Value(b.Start[row]) })
	t.addCommon("duration_nanos", parquet.Int(64), func(b *store.Batch, row int32) (null parquet.Value) {
		if b.Duration == nil {
			return null
		}
		return parquet.Int64Value(b.Duration[row])
	})
	t.addCommon("thread", text(), func(b *store.Batch, row int32) (null parquet.Value) {
		if b.ThreadAt(row) == protocol.NoThread {
			return null
		}
		return textValue(b.ThreadName(b.Thread[row]))
	})
	t.addCommon("thread_id", parquet.Int(64), func(b *store.Batch, row int32) (null parquet.Value) {
		if id := rec.Threads.At(b.ThreadAt(row)).JavaID; id != 0 {
			return parquet.Int64Value(id)
		}
		return null
	})
	t.addStack("stack", text(), stackDepth, func(node store.Node) parquet.Value { return t.methodName(node.Method) })
	t.addStack("stack_lines", parquet.Int(32), stackDepth, func(node store.Node) parquet.Value { return parquet.Int32Value(int32(node.Line())) })
	t.addCommon("recording", text(), func(*store.Batch, int32) parquet.Value { return textValue(rec.Info.Name) })
	t.addCommon("jvm", parquet.Int(32), func(b *store.Batch, _ int32) parquet.Value { return parquet.Int32Value(int32(b.Chunk.JVM)) })
	for _, name := range types {
		t.addFields(name)
	}
	return t
}

func (t *table) schema() *parquet.Schema { return parquet.NewSchema("event", &t.root) }

func (t *table) addCommon(name string, node parquet.Node, valueAt func(b *store.Batch, row int32) parquet.Value) {
	t.root.add(name, parquet.Optional(node))
	t.columns = append(t.columns, column{appendValues: func(values []parquet.Value, b *store.Batch, rows []int32) ([]parquet.Value, error) {
		for _, row := range rows {
			values = append(values, defined(valueAt(b, row), 1))
		}
		return values, nil
	}})
}

// defined gives an optional value its level, which for a null is that of its parent.
func defined(value parquet.Value, level int) parquet.Value {
	if value.IsNull() {
		level--
	}
	return value.Level(0, level, 0)
}

// addStack adds a list with an item for each frame, innermost first. It is null for an event without a stack.
func (t *table) addStack(name string, node parquet.Node, depth int, valueOf func(store.Node) parquet.Value) {
	t.root.add(name, parquet.Optional(parquet.List(node)))
	t.columns = append(t.columns, column{appendValues: func(values []parquet.Value, b *store.Batch, rows []int32) ([]parquet.Value, error) {
		tree := &t.rec.Stacks
		for _, row := range rows {
			frames := 0
			for id := b.StackAt(row); id != store.NoStack && frames != depth; id = tree.Node(id).Parent {
				values = append(values, valueOf(tree.Node(id)).Level(min(frames, 1), 2, 0))
				frames++
			}
			if frames == 0 {
				values = append(values, parquet.NullValue())
			}
		}
		return values, nil
	}})
}

func (t *table) methodName(id store.MethodID) parquet.Value {
	for _, method := range t.rec.Stacks.Methods[len(t.methods):] {
		t.methods = append(t.methods, textValue(javaname.Method(method.Class, method.Name)))
	}
	return t.methods[id]
}

// A group keeps its fields in the order of adding, where parquet.Group sorts them.
type group struct {
	parquet.Group
	places map[string]int // by name in lower case, as SQL knows no other
}

// add gives a node a name that SQL need not quote, and that no other in the group has.
func (g *group) add(name string, node parquet.Node) {
	if g.Group == nil {
		g.Group, g.places = parquet.Group{}, map[string]int{}
	}
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
	for name == "" || g.places[strings.ToLower(name)] != 0 {
		name += "_"
	}
	g.Group[name] = node
	g.places[strings.ToLower(name)] = len(g.Group)
}

func (g *group) Fields() []parquet.Field {
	fields := g.Group.Fields()
	slices.SortFunc(fields, func(a, b parquet.Field) int {
		return g.places[strings.ToLower(a.Name())] - g.places[strings.ToLower(b.Name())]
	})
	return fields
}
