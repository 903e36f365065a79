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
	var headings []protocol.Value
	var paths []string
	for _, column := range events.Columns(s.rec, s.scope.Types...) {
		headings, csv.Units = append(headings, protocol.TextValue(column.Name)), append(csv.Units, column.Unit)
		paths = append(paths, column.Name)
	}
	if paths == nil {
		return nil
	}
	if err := csv.Write(headings); err != nil {
		return err
	}
	if sorted {
		list := protocol.ListEvents{Selection: export.Selection, Type: s.scope.Types[0], Others: s.scope.Types[1:]}
		list.SortBy, list.Descending = export.Order.SortBy, export.Order.Descending
		return events.EachRow(ctx, s.rec, list, csv.Write)
	}
	row := filter.NewRow(s.rec, paths...)
	return s.inOrder(ctx, func(b *store.Batch, at int32) protocol.Nanos { return b.Start[at] }, func(b *store.Batch, at int32) error {
		if err := row.Move(b, at); err != nil {
			return err
		}
		for column := range paths {
			value, text := row.Borrow(column)
			csv.addCell(column, &value, text)
		}
		return csv.endLine()
	})
}

// A CSVWriter writes rows of raw values.
type CSVWriter struct {
	Out        *bufio.Writer
	Units      []protocol.Unit // by column
	Origin     time.Time       // of instants
	line       []byte
	second     int64 // of the latest instant, in Unix time
	secondText []byte
}

// Write writes one row.
func (w *CSVWriter) Write(row []protocol.Value) error {
	for column := range row {
		w.addCell(column, &row[column], nil)
	}
	return w.endLine()
}

// addCell takes a text as a value or, if there are any, as bytes.
func (w *CSVWriter) addCell(column int, v *protocol.Value, text []byte) {
	line := w.line
	if column > 0 {
		line = append(line, ',')
	}
	switch unit := w.Units[column]; {
	case v.Kind == protocol.Missing:
	case len(text) > 0 && isPlain(text):
		line = append(line, text...)
	case v.Kind == protocol.Text && len(text) == 0 && v.Text != "" && isPlain(v.Text):
		line = append(line, v.Text...)
	case v.Kind == protocol.Text:
		line = appendText(line, v.Text+string(text))
	case unit == protocol.Instant:
		line = w.appendInstant(line, w.Origin.Add(time.Duration(v.Int())))
	case v.Kind == protocol.Float:
		line = strconv.AppendFloat(line, v.Float(), 'g', -1, 64)
	case unit == protocol.Address || unit == protocol.Duration && v.Int() == math.MaxInt64:
		line = append(line, units.Exact(*v, unit)...)
	case v.Kind == protocol.Int:
		line = strconv.AppendInt(line, int64(v.Bits), 10)
	default:
		line = append(line, units.Exact(*v, protocol.Plain)...)
	}
	w.line = line
}

// appendInstant spells out the date only once a second.
func (w *CSVWriter) appendInstant(line []byte, instant time.Time) []byte {
	if instant.Unix() != w.second || w.secondText == nil {
		w.second, w.secondText = instant.Unix(), instant.UTC().AppendFormat(w.secondText[:0], "2006-01-02T15:04:05")
	}
	line = append(line, w.secondText...)
	point := len(line)
	line = strconv.AppendInt(line, int64(time.Second)+int64(instant.Nanosecond()), 10) // the 1 keeps the zeros after it
	line[point] = '.'
	return append(line, 'Z')
}

func (w *CSVWriter) endLine() error {
	w.line = append(w.line, "\r\n"...)
	_, err := w.Out.Write(w.line)
	w.line = w.line[:0]
	return err
}

// isPlain quickly finds most texts that appendText would leave as they are.
func isPlain[T string | []byte](text T) bool {
	for i := range len(text) {
		if c := text[i]; c < '-' && c != ' ' || c == ';' || c > '~' {
			return false
		}
	}
	first := text[0]
	return first != ' ' && first != '-' && first != '=' && first != '@' && text[len(text)-1] != ' '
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
