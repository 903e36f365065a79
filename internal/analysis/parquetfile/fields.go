package parquetfile

import (
	"math"

	"github.com/parquet-go/parquet-go"

	"github.com/jfrscope/jfrscope/internal/analysis/events"
	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// addFields adds the struct of an event type, unless the columns of all events say everything.
func (t *table) addFields(eventType string) {
	var own group
	for _, field := range events.Columns(t.rec, eventType) {
		if field.IsCommon() {
			continue
		}
		node, convert := t.representation(field)
		own.add(field.Name, parquet.Optional(node))
		path := filter.NewPath(t.rec, field.Name)
		t.columns = append(t.columns, column{eventType, func(values []parquet.Value, b *store.Batch, rows []int32) ([]parquet.Value, error) {
			reader, err := path.Bind(b)
			for _, row := range rows {
				var value parquet.Value
				// Another JVM of the recording may have declared the field as something else.
				if v := reader.At(row); v.Kind != protocol.Missing && (v.Kind == field.Kind || v.IsNumber() && field.IsNumber()) {
					value = convert(v)
				}
				values = append(values, defined(value, 2))
			}
			return values, err
		}})
	}
	if own.Group != nil {
		t.root.add(eventType, parquet.Optional(&own))
	}
}

// representation returns a field's type in Parquet, and what converts its values.
func (t *table) representation(field *filter.Field) (parquet.Node, func(protocol.Value) parquet.Value) {
	switch {
	case field.Kind == protocol.Bool:
		return parquet.Leaf(parquet.BooleanType), func(v protocol.Value) parquet.Value { return parquet.BooleanValue(v.Bits != 0) }
	case !field.IsNumber():
		return text(), func(v protocol.Value) parquet.Value { return textValue(v.Text) }
	case field.Unit == protocol.Instant:
		return timestamp(), func(v protocol.Value) (null parquet.Value) {
			if v.Int() > math.MaxInt64-max(t.rec.Info.Start, 0) { // "never"
				return null
			}
			return t.timestampValue(v.Int())
		}
	case field.Kind == protocol.Float:
		return parquet.Leaf(parquet.DoubleType), func(v protocol.Value) parquet.Value { return parquet.DoubleValue(v.Float()) }
	case field.Kind == protocol.Uint:
		return parquet.Uint(64), func(v protocol.Value) parquet.Value { return parquet.Int64Value(v.Int()) }
	default:
		return parquet.Int(64), func(v protocol.Value) parquet.Value { return parquet.Int64Value(v.Int()) }
	}
}
