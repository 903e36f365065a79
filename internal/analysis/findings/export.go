package findings

import (
	"bufio"
	"context"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jsonstring"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Export writes the findings as JSON. Times are milliseconds from the recording's start.
func Export(ctx context.Context, open store.Slots, export protocol.Export, out *bufio.Writer) error {
	list, err := List(ctx, open, protocol.Findings{Selection: export.Selection})
	if err != nil {
		return err
	}
	whole := export.Selection.Range.Or(open[export.Selection.Slot].Info.JVMs[list.JVM-1].Span)
	text := []byte("[")
	for i, f := range list.Findings {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, "\n  {"...)
		for _, member := range [][2]string{{"id", f.ID}, {"severity", f.Severity.String()}, {"title", f.Title}, {"detail", f.Detail + " " + f.Advice}} {
			text = append(jsonstring.Append(append(text, `"`+member[0]+`": `...), member[1]), ", "...)
		}
		text = strconv.AppendFloat(append(text, `"from": `...), float64(f.Range.Or(whole).From)/1e6, 'f', -1, 64)
		text = strconv.AppendFloat(append(text, `, "to": `...), float64(f.Range.Or(whole).To)/1e6, 'f', -1, 64)
		text = append(text, '}')
	}
	_, err = out.Write(append(text, "\n]\n"...))
	return err
}
