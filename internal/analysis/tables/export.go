package tables

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/printout"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jsonstring"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

var unitNames = [...]string{
	protocol.Count: "count", protocol.Bytes: "bytes", protocol.Bits: "bits", protocol.Duration: "nanoseconds",
	protocol.Instant: "nanoseconds from the start", protocol.Fraction: "fraction", protocol.Hertz: "hertz", protocol.PerSecond: "per second",
	protocol.BytesPerSecond: "bytes per second", protocol.BitsPerSecond: "bits per second", protocol.Address: "address",
}

// exportedPanel returns every row of the table that an export names, searched and sorted as it says. Secrets stay masked.
func exportedPanel(ctx context.Context, open store.Slots, export protocol.Export) (*job, *protocol.Panel, error) {
	j, err := newJob(open, export.Selection)
	if err != nil {
		return nil, nil, err
	}
	j.allFields = true
	t, err := j.findTable(ctx, export.View)
	if err != nil {
		return nil, nil, err
	}
	var panel protocol.Panel
	if err := j.fillTable(ctx, t, &panel); err != nil {
		return nil, nil, err
	}
	return j, &panel, arrange(&panel, export.Order)
}

// arrange leaves the rows that the screen shows, in its order.
func arrange(panel *protocol.Panel, order protocol.RowOrder) error {
	search := strings.ToLower(order.Search)
	var kept []int
	for i, row := range panel.Rows {
		if slices.ContainsFunc(row, func(v protocol.Value) bool { return strings.Contains(strings.ToLower(v.Text), search) }) {
			kept = append(kept, i)
		}
	}
	if order.SortBy != "" {
		column := slices.IndexFunc(panel.Columns, func(c protocol.PanelColumn) bool { return c.Label == order.SortBy })
		if column < 0 {
			return fmt.Errorf("the table has no column %q to sort by", order.SortBy)
		}
		slices.SortStableFunc(kept, func(i, j int) int {
			return query.Order(panel.Rows[i][column], panel.Rows[j][column], !order.Descending)
		})
	}
	rows, links := panel.Rows, panel.Leads
	panel.Rows, panel.Leads = nil, nil
	for _, i := range kept {
		addRow(panel, links[i], rows[i]...)
	}
	return nil
}

// Export writes a table as JSON, with raw values.
func Export(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	_, panel, err := exportedPanel(ctx, open, export)
	if err != nil {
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
		if _, err := out.Write(appendList(append(text, "\n  "...), row)); err != nil {
			return err
		}
		text = text[:0]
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

// ExportCSV writes a table as CSV, with raw values under headings that name their units.
func ExportCSV(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	j, panel, err := exportedPanel(ctx, open, export)
	if err != nil {
		return err
	}
	var headings []protocol.Value
	var columnUnits []protocol.Unit
	for _, c := range panel.Columns {
		headings, columnUnits = append(headings, protocol.TextValue(c.RawHeading())), append(columnUnits, c.Unit)
	}
	csv := printout.CSVWriter{Out: out, Units: columnUnits, Origin: time.Unix(0, j.rec.Info.Start)}
	for _, row := range append([][]protocol.Value{headings}, panel.Rows...) {
		if err := csv.Write(row); err != nil {
			return err
		}
	}
	return nil
}
