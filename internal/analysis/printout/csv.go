package printout

import (
	"bufio"
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/jfrscope/jfrscope/internal/analysis/events"
	"github.com/jfrscope/jfrscope/internal/analysis/filter"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// CSV writes a row per event, with the columns of the event browser's table.
func CSV(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	s, err := sourceOf(open, export)
	if err != nil {
		return err
	}
	sorted := export.Order.SortBy != ""
	if len(export.Events) == 0 || len(s.scope.Types) != 1 && !sorted {
		return errors.New("a CSV file holds events of one type: name exactly one in the option events")
	}
	csv := CSVWriter{Out: out, Origin: time.Unix(0, s.rec.Info.Start)}
	var row []protocol.Value
	var paths []*filter.Path
	for _, column := range events.Columns(s.rec, s.scope.Types...) {
		row, csv.Units = append(row, protocol.TextValue(column.Name)), append(csv.Units, column.Unit)
		paths = append(paths, filter.NewPath(s.rec, column.Name))
	}
	if paths == nil {
		return nil
	}
	if err := csv.Write(row); err != nil {
		return err
	}
	if sorted {
		list := protocol.ListEvents{Selection: export.Selection, Type: s.scope.Types[0], Others: s.scope.Types[1:]}
		list.SortBy, list.Descending = export.Order.SortBy, export.Order.Descending
		return events.EachRow(ctx, s.rec, list, csv.Write)
	}
	return s.inOrder(ctx, func(b *store.Batch, at int32) protocol.Nanos { return b.Start[at] }, func(b *store.Batch, at int32) error {
		for i, path := range paths {
			reader, err := path.Bind(b)
			if err != nil {
				return err
			}
			row[i] = reader.At(at)
		}
		return csv.Write(row)
	})
}

// A CSVWriter writes rows of raw values.
type CSVWriter struct {
	Out    *bufio.Writer
	Units  []protocol.Unit // by column
	Origin time.Time       // of instants
	line   []byte
}

// Write writes one row.
func (w *CSVWriter) Write(row []protocol.Value) error {
	w.line = w.line[:0]
	for i, v := range row {
		if i > 0 {
			w.line = append(w.line, ',')
		}
		w.line = appendCell(w.line, v, w.Units[i], w.Origin.UTC())
	}
	w.line = append(w.line, "\r\n"...)
	_, err := w.Out.Write(w.line)
	return err
}

func appendCell(line []byte, v protocol.Value, unit protocol.Unit, origin time.Time) []byte {
	switch {
	case v.Kind == protocol.Missing:
		return line
	case v.Kind == protocol.Text:
		return appendText(line, v.Text)
	case unit == protocol.Instant:
		return origin.Add(time.Duration(v.Int())).AppendFormat(line, "2006-01-02T15:04:05.000000000Z")
	case v.Kind == protocol.Float:
		return strconv.AppendFloat(line, v.Float(), 'g', -1, 64)
	case unit == protocol.Address || unit == protocol.Duration && v.Int() == math.MaxInt64:
		return append(line, units.Exact(v, unit)...)
	default:
		return append(line, units.Exact(v, protocol.Plain)...)
	}
}

// appendText puts an apostrophe before what a spreadsheet would run as a formula.
// An empty text is quoted, to tell it from a missing one.
func appendText(line []byte, text string) []byte {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }))
	if strings.ContainsRune("=+-@＝＋－＠", first) || strings.IndexAny(text, "\t\r") == 0 {
		text = "'" + text
	}
	// Some spreadsheets part cells at semicolons or tabs.
	if text != "" && !strings.ContainsAny(text, "\",;\t\r\n") && text == strings.TrimSpace(text) {
		return append(line, text...)
	}
	return append(append(append(line, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}
