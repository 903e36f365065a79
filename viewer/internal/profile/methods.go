package profile

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

type methodTable struct {
	widget.Table
	rows app.Query[protocol.MethodRows]
	box  ui.Box
	// The last render's columns after the name, and its sort. A click on a head changes Table.Sort.
	figures []figure
	sort    widget.Sort
}

// A ranking is the order of the table. It outlasts the columns, which come and go.
type ranking struct {
	Chosen, Reversed bool
	Order            protocol.MethodOrder
}

// methodFigures returns the columns that leave room for the names.
func methodFigures(compared bool, width float64) []figure {
	switch {
	case compared && width < 480:
		return []figure{totalChange}
	case compared && width < 720:
		return []figure{totalBefore, totalNow, totalChange}
	case compared:
		return []figure{totalBefore, totalNow, totalChange, selfChange, verdict}
	case width < 640:
		return []figure{selfShare, totalShare}
	default:
		return []figure{selfShare, selfWeight, totalShare, totalWeight}
	}
}

// runsUpward reports whether an order's first rows are those of an ascending column.
func runsUpward(order protocol.MethodOrder) bool {
	return order == protocol.ByName || order == protocol.ByLargestChange
}

// ranking takes up a click on a column's head, and returns the order in effect.
func (v *view) ranking(compared bool) ranking {
	if t := &v.table; t.Sort != t.sort {
		order := protocol.ByName
		if t.Sort.Column > 0 {
			order = t.figures[t.Sort.Column-1].describe().order
		}
		v.Ranking, t.sort = ranking{true, t.Sort.Descending == runsUpward(order), order}, t.Sort
	}
	switch {
	case v.Ranking.Chosen && (compared || v.Ranking.Order <= protocol.ByName):
		return v.Ranking
	case compared:
		return ranking{Order: protocol.ByLargestChange}
	default:
		return ranking{Order: protocol.BySelf}
	}
}

// showRanking marks the head of the column that the rows are ordered by.
func (t *methodTable) showRanking(r ranking, figures []figure) {
	ranks := func(f figure) bool { return f.describe().order == r.Order && f != totalBefore }
	column := slices.IndexFunc(figures, ranks) + 1
	if clicked := t.sort.Column; clicked > 0 && slices.Equal(figures, t.figures) && ranks(figures[clicked-1]) {
		column = clicked
	}
	t.sort = widget.Sort{On: column > 0 || r.Order == protocol.ByName, Descending: r.Reversed == runsUpward(r.Order), Column: column}
	t.Sort, t.figures = t.sort, figures
}

// renderMethods returns the table, whose selected row is chosen.
func (v *view) renderMethods(chosen *protocol.Symbol) *ui.Node {
	a, t, spec := v.app, &v.table, v.spec()
	ranking := v.ranking(spec.Baseline != nil)
	question := protocol.MethodTable{Spec: spec, Search: v.Pattern, Order: ranking.Order, Reversed: ranking.Reversed}
	question.Offset, question.Limit = t.Window()
	answer := t.rows.Ask(a, question)
	if answer == nil {
		return t.rows.Show(nil)
	}
	if answer.Summary.Total == 0 && answer.Summary.BaseTotal == 0 {
		return t.rows.Show(v.empty())
	}
	if v.Pattern.Text != "" {
		v.search.Status = units.Plural(int64(answer.Count), "row")
	}
	asked, _ := t.rows.Answered.(protocol.MethodTable)
	at := func(row int) *protocol.MethodRow {
		row -= asked.Offset
		if row >= 0 && row < len(answer.Rows) {
			return &answer.Rows[row]
		}
		return nil
	}
	weights := flamegraph.Figures{ProfileSummary: &answer.Summary}
	figures := methodFigures(weights.Compared(), t.box.Width)
	t.showRanking(ranking, figures)
	withSymbol := func(act func(protocol.Symbol)) func(int) {
		return func(row int) {
			if method := at(row); method != nil {
				act(method.Symbol)
			}
		}
	}
	noun := v.symbolNoun()
	table := t.Render(a, widget.Rows{
		Label: noun.plural, Count: answer.Count, Empty: "Nothing matches the search.",
		Columns: append([]widget.Column{{Label: noun.singular, Code: true}}, columns(figures, weights)...),
		Row: func(row int) []protocol.Value {
			if method := at(row); method != nil {
				return append([]protocol.Value{protocol.TextValue(method.Symbol.Signature())}, values(figures, weights, method)...)
			}
			return nil
		},
		Cell: func(row, column int) *ui.Node {
			if column == 0 {
				return symbolName(at(row).Symbol)
			}
			return figures[column-1].cell(weights, at(row))
		},
		Decorate: func(row int, node *ui.Node) { node.State("aria-selected", at(row).Symbol.Key == chosen.Key) },
		OnSelect: withSymbol(func(symbol protocol.Symbol) { *chosen = symbol }),
		OnOpen:   withSymbol(v.showCalls),
		Menu:     func(row, _ int) []app.Command { return v.symbolMenu(at(row).Symbol) },
	})
	return t.rows.Show(ui.Div("fill", table).In(&t.box))
}

// symbolName returns a name after the colour that it has in the flame graph.
func symbolName(symbol protocol.Symbol) *ui.Node {
	name := ui.Span("name", symbol.Name)
	if symbol.IsCode() || symbol.Class == protocol.LeafValue {
		name = widget.Name(symbol.Name)
	}
	return ui.El("span", "symbol", name, ui.If(symbol.Parameters != "", ui.Span("symbol-parameters", symbol.Parameters))).
		Style("--swatch", string(flamegraph.SymbolSwatch(symbol).Color)).Tip(symbol.Signature())
}
