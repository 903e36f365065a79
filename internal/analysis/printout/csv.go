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

// CSV writes a row per event of one type, with the columns of the event browser's table.
func CSV(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	s, err := sourceOf(open, export)
	if err != nil {
		return err
	}
	if len(export.Events) == 0 || len(s.scope.Types) != 1 {
		return errors.New("a CSV file holds events of one type: name exactly one in the option events")
	}
	var line []byte
	var paths []*filter.Path
	for _, column := range events.Columns(s.rec, s.scope.Types[0]) {
		line = append(appendText(line, column.Name), ',')
		paths = append(paths, filter.NewPath(s.rec, column.Name))
	}
	if paths == nil {
		return nil
	}
	endLine := func() error {
		_, err := out.Write(append(line[:len(line)-1], "\r\n"...))
		line = line[:0]
		return err
	}
	if err := endLine(); err != nil {
		return err
	}
	origin := time.Unix(0, s.rec.Info.Start).UTC()
	return s.inOrder(ctx, func(b *store.Batch, row int32) protocol.Nanos { return b.Start[row] }, func(b *store.Batch, row int32) error {
		for _, path := range paths {
			reader, err := path.Bind(b)
			if err != nil {
				return err
			}
			if reader != nil {
				line = appendCell(line, reader.At(row), reader.Unit, origin)
			}
			line = append(line, ',')
		}
		return endLine()
	})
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
