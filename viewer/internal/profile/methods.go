package profile

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/flame"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

type methodTable struct {
	widget.Table
	rows app.Query[protocol.MethodRows]
}

// methodFigures returns the columns after the name. A brief table has only those that rank it.
func methodFigures(compared, brief bool) []figure {
	switch {
	case compared && brief:
		return []figure{totalChange}
	case compared:
		return []figure{totalBefore, totalNow, totalChange, selfChange, verdict}
	case brief:
		return []figure{selfShare, totalShare}
	default:
		return []figure{selfShare, selfWeight, totalShare, totalWeight}
	}
}

// order translates the table's sort, and says which one is in effect.
func (v *view) order(figures []figure, compared bool) (order protocol.MethodOrder, reversed bool) {
	sort := v.Sort
	switch {
	case sort.On && sort.Column == 0:
		return protocol.ByName, sort.Descending
	case sort.On && sort.Column <= len(figures):
		return figures[sort.Column-1].describe().order, !sort.Descending
	case compared:
		return protocol.ByLargestChange, false
	default:
		return protocol.BySelf, false
	}
}

func (v *view) renderMethods(brief bool) *ui.Node {
	a, t, spec := v.app, &v.table, v.spec()
	question := protocol.MethodTable{Spec: spec, Search: v.Pattern}
	question.Offset, question.Limit = t.Window()
	question.Order, question.Reversed = v.order(methodFigures(spec.Baseline != nil, brief), spec.Baseline != nil)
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
		if row -= asked.Offset; row >= 0 && row < len(answer.Rows) {
			return &answer.Rows[row]
		}
		return nil
	}
	weights := flame.Figures{ProfileSummary: &answer.Summary}
	figures := methodFigures(weights.Compared(), brief)
	chosen := &v.selected
	if brief {
		chosen = &v.Centre
	}
	withSymbol := func(act func(protocol.Symbol)) func(int) {
		return func(row int) {
			if method := at(row); method != nil {
				act(method.Symbol)
			}
		}
	}
	noun := v.symbolNoun()
	return t.rows.Show(t.Render(a, widget.Rows{
		Label: noun.plural, Count: answer.Count, Sort: &v.Sort, Empty: "Nothing matches the search.",
		Columns: append([]widget.Column{{Label: noun.singular, Code: true}}, columns(figures, weights)...),
		Row: func(row int) []protocol.Value {
			if method := at(row); method != nil {
				return append([]protocol.Value{protocol.TextValue(flame.Signature(method.Symbol))}, values(figures, weights, method)...)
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
	}))
}

// symbolName returns a name after the colour that it has in the flame graph.
func symbolName(symbol protocol.Symbol) *ui.Node {
	name := ui.Span("name", symbol.Name)
	if flame.IsCode(symbol) || symbol.Class == protocol.LeafValue {
		name = widget.Name(symbol.Name)
	}
	return ui.El("span", "symbol", name, ui.If(symbol.Parameters != "", ui.Span("symbol-parameters", symbol.Parameters))).
		Style("--swatch", string(flame.SymbolSwatch(symbol).Color)).Tip(flame.Signature(symbol))
}
