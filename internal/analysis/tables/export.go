package tables

import (
	"bufio"
	"context"
	"math"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jsonstring"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

var unitNames = [...]string{
	protocol.Count: "count", protocol.Bytes: "bytes", protocol.Bits: "bits", protocol.Duration: "nanoseconds",
	protocol.Instant: "nanoseconds from the start", protocol.Fraction: "fraction", protocol.Hertz: "hertz", protocol.PerSecond: "per second",
	protocol.BytesPerSecond: "bytes per second", protocol.BitsPerSecond: "bits per second", protocol.Address: "address",
}

// Export writes a table as JSON, with raw values. Secrets stay masked.
func Export(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	t, err := findTable(export.View)
	if err != nil {
		return err
	}
	j, err := newJob(open, export.Selection)
	if err != nil {
		return err
	}
	var panel protocol.Panel
	if err := j.fillTable(ctx, t, &panel); err != nil {
		return err
	}
	var labels, unitsOf []protocol.Value
	for _, c := range panel.Columns {
		labels, unitsOf = append(labels, protocol.TextValue(c.Label)), append(unitsOf, texts(unitNames[c.Unit])...)
	}
	text := appendList([]byte(`{"columns": `), labels)
	text = appendList(append(text, ",\n \"units\": "...), unitsOf)
	text = appendList(append(text, ",\n \"notes\": "...), texts(panel.Notes...))
	text = append(text, ",\n \"rows\": ["...)
	for i, row := range panel.Rows {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendList(append(text, "\n  "...), row)
	}
	_, err = out.Write(append(text, "\n ]}\n"...))
	return err
}

func appendList(out []byte, values []protocol.Value) []byte {
	out = append(out, '[')
	for i, v := range values {
		if i > 0 {
			out = append(out, ", "...)
		}
		switch {
		case v.Kind == protocol.Text:
			out = jsonstring.Append(out, v.Text)
		case v.Kind == protocol.Missing || math.IsInf(v.Float(), 0):
			out = append(out, "null"...)
		default:
			out = append(out, spell(v)...)
		}
	}
	return append(out, ']')
}
