package tables

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/secret"
)

// maskSecrets keeps the row as it was in its link. The first column names so many of the columns after it.
func maskSecrets(panel *protocol.Panel, named int) {
	fields := make([]string, len(panel.Columns))
	for i, c := range panel.Columns {
		fields[i] = c.Name
		if m, err := query.ParseMeasure(c.Name); err == nil {
			fields[i] = m.Path
		}
	}
	key, value := secret.Pair(fields)
	for r, row := range panel.Rows {
		names := slices.Clone(fields)
		if value >= 0 {
			names[value] = row[key].Text
		}
		for i, v := range row {
			if i > 0 && i <= named {
				names[i] = row[0].Text
			}
			if v.Kind != protocol.Text || i <= named && v.Text == given {
				continue
			}
			masked := secret.Mask(names[i], v.Text)
			if masked == v.Text {
				continue
			}
			if panel.Leads[r].Unmasked == nil {
				panel.Leads[r].Unmasked = slices.Clone(row)
			}
			row[i].Text = masked
		}
	}
}
