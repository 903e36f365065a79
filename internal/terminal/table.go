package terminal

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/jfrscope/jfrscope/internal/document"
)

const (
	columnGap     = "  "
	narrowestText = 14
)

func (w *writer) table(table document.Table) {
	labels := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		labels[i] = column.Label
	}
	rows, widths := measure(append([][]string{labels}, table.Rows...))
	if w.Width != 0 && !shrink(table.Columns, widths, w.Width-len(w.indent)) {
		w.records(rows[0], rows[1:])
		return
	}
	var rules []string
	for _, width := range widths {
		rules = append(rules, strings.Repeat("-", width))
	}
	w.row(table.Columns, widths, rows[0], document.StrongStyle)
	w.row(table.Columns, widths, rules, document.MutedStyle)
	for _, row := range rows[1:] {
		w.row(table.Columns, widths, row, document.PlainStyle)
	}
}

// measure returns rows with each cell on one line, and the width of each column.
func measure(given [][]string) (rows [][]string, widths []int) {
	widths = make([]int, len(given[0]))
	for _, cells := range given {
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = document.OneLine(cell)
			widths[i] = max(widths[i], width(row[i]))
		}
		rows = append(rows, row)
	}
	return rows, widths
}

// shrink takes from the widest columns of text until all fit, and reports whether they do.
func shrink(columns []document.Column, widths []int, room int) bool {
	excess := len(columnGap)*(len(widths)-1) - room
	for i := range widths {
		if !columns[i].Numeric {
			widths[i] = min(widths[i], room)
		}
		excess += widths[i]
	}
	for ; excess > 0; excess-- {
		widest := -1
		for i, width := range widths {
			if !columns[i].Numeric && width > narrowestText && (widest < 0 || width > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return false
		}
		widths[widest]--
	}
	return true
}

func (w *writer) row(columns []document.Column, widths []int, cells []string, style document.Style) {
	fitted := make([]string, len(cells))
	for i, cell := range cells {
		if columns[i].Code {
			cell = shortenName(cell, widths[i])
		}
		cell = runewidth.Truncate(cell, widths[i], "…")
		padding := strings.Repeat(" ", max(widths[i]-width(cell), 0))
		if columns[i].Numeric {
			fitted[i] = padding + w.styled(cell, style)
		} else {
			fitted[i] = w.styled(cell, style) + padding
		}
	}
	w.line(w.indent + strings.Join(fitted, columnGap))
}

// records writes a line for each cell, for a table whose columns do not fit side by side.
func (w *writer) records(labels []string, rows [][]string) {
	for i, row := range rows {
		if i > 0 {
			w.line("")
		}
		for column, cell := range row {
			w.wrap([]document.Span{document.Muted(labels[column] + ": "), document.Text(cell)}, w.indent, w.indent+"  ")
		}
	}
}
