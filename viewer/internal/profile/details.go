package profile

import (
	"slices"
	"strconv"

	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// details is the pane beside a tab.
type details struct {
	widget.Pane
	facts       app.Query[protocol.MethodFacts]
	changes     app.Query[protocol.MethodRows]
	hideChanges bool
	long        string // the title of the list that is shown in full
}

func (v *view) renderPane() *ui.Node {
	a, p := v.app, &v.pane
	if v.otherSide() == nil {
		p.hideChanges = false
	} else if v.selected.Key == "" && v.shown == graphTab && !p.hideChanges {
		return p.Render(a, "Largest changes", func() { p.hideChanges = true }, v.largestChanges())
	}
	if v.selected.Key == "" {
		return nil
	}
	var content *ui.Node
	if facts := p.facts.Ask(a, protocol.MethodDetail{Spec: v.spec(), Key: v.selected.Key}); facts != nil {
		content = v.describe(facts)
	}
	return p.Render(a, shortName(v.selected), func() { v.selected = protocol.Symbol{} }, p.facts.Show(content))
}

func (v *view) largestChanges() *ui.Node {
	p := &v.pane
	answer := p.changes.Ask(v.app, protocol.MethodTable{Spec: v.spec(), Order: protocol.ByLargestChange, Limit: 12})
	if answer == nil {
		return p.changes.Show(nil)
	}
	weights, list := flamegraph.Figures{ProfileSummary: &answer.Summary}, ui.El("ul", "shares")
	for _, row := range answer.Rows {
		if row.Significant {
			list.Add(v.shareOf(row, weights, 0))
		}
	}
	text := "In totals " + weights.ScaledPer + ". Sampling noise is left out."
	if len(answer.Rows) == 0 || !answer.Rows[0].Significant {
		text = "No change is larger than sampling noise."
	} else if weights.ScaledUnit == protocol.Fraction {
		text = "In percentage points of the whole profile. Sampling noise is left out."
	}
	return p.changes.Show(ui.Div("details", ui.Tag("p", "muted", text), list,
		widget.Actions(ui.Button("link", "All changes", func() { v.Tab = methodsTab }))))
}

func (v *view) describe(facts *protocol.MethodFacts) *ui.Node {
	a, symbol, weights := v.app, v.selected, flamegraph.Figures{ProfileSummary: &facts.Summary}
	content := ui.Div("details", ui.If(symbol.Signature() != shortName(symbol)+"()" && symbol.Parameters != "", ui.Tag("p", "signature", symbol.Signature())))
	figures := weights.Facts(facts.Row)
	if frame, ok := v.selectedFrame(); ok && !weights.Compared() {
		if here := frame.Row(); here.Symbol.Key == facts.Row.Symbol.Key && here.Total != facts.Row.Total {
			figures[0], figures[2] = "Total, in all places", "Self, in all places"
			figures = append([]string{"This frame", weights.WithShare(here.Total)}, figures...)
		}
	}
	actions := widget.Actions()
	for _, command := range v.destinations(symbol) {
		actions.Add(ui.Button("link", command.Label, command.Run))
	}
	actions.Add(widget.MenuButton(a, "link menu-link", "Reshape", func() []app.Command { return v.reshapeMenu(symbol) }))
	return content.Add(widget.Facts(figures...), actions, v.hotLines(facts), frameTypes(facts),
		v.neighbours("Callers", facts.Callers, facts), v.neighbours("Callees", facts.Callees, facts))
}

// list returns a section with the first few of count items, or nil without any.
func (p *details) list(title string, count int, item func(int) *ui.Node) *ui.Node {
	const atFirst, atMost = 6, 200
	if count == 0 {
		return nil
	}
	shown := min(count, atFirst)
	if p.long == title {
		shown = min(count, atMost)
	}
	list := ui.El("ul", "shares").Label(title)
	for i := range shown {
		list.Add(item(i))
	}
	more := ui.Button("link", "Show "+units.Count(int64(min(count, atMost)-shown))+" more", func() { p.long = title })
	return widget.Section(title, list, ui.If(shown < min(count, atMost), more)).Key(title)
}

func (v *view) hotLines(facts *protocol.MethodFacts) *ui.Node {
	if !slices.ContainsFunc(facts.Lines, func(line protocol.LineWeight) bool { return line.Line > 0 }) {
		return nil
	}
	weights := flamegraph.Figures{ProfileSummary: &facts.Summary}
	return v.pane.list("Hot lines", len(facts.Lines), func(i int) *ui.Node {
		line, label := facts.Lines[i], "Unknown line"
		item := ui.Div("share")
		link, isJava := v.sourceOf(facts.Row.Symbol)
		if line.Line > 0 {
			label, link.Frame.Line = "Line "+strconv.Itoa(line.Line), line.Line
		}
		if line.Line > 0 && isJava {
			item = ui.Button("share", "", func() { v.app.Go(link) })
		}
		item.Add(ui.Span("share-label", label), ui.Span("muted", weights.Weight(line.Total)))
		return ui.El("li", "", shareBar(item, line.Total, facts.Row.Total).
			Tip("Self: "+weights.Weight(line.Self)+". In its calls: "+weights.Weight(line.Total-line.Self)+"."))
	})
}

func (v *view) neighbours(title string, rows []protocol.MethodRow, facts *protocol.MethodFacts) *ui.Node {
	return v.pane.list(title, len(rows), func(i int) *ui.Node {
		return v.shareOf(rows[i], flamegraph.Figures{ProfileSummary: &facts.Summary}, facts.Row.Total)
	})
}

// shareOf returns an item that leads to a symbol, with its share of whole or else its change.
func (v *view) shareOf(row protocol.MethodRow, weights flamegraph.Figures, whole int64) *ui.Node {
	button := ui.Button("share", "", func() { v.selected = row.Symbol }).Add(symbolName(row.Symbol)).
		On(ui.ContextMenu, func(e *ui.Event) {
			e.Consume()
			v.app.OpenMenu(e.PageX, e.PageY, v.symbolMenu(row.Symbol)...)
		})
	if weights.Compared() {
		return ui.El("li", "", button.Add(change(weights, row.Total, row.BaseTotal, row.Significant)))
	}
	return ui.El("li", "", shareBar(button, row.Total, whole))
}

func shareBar(item *ui.Node, part, whole int64) *ui.Node {
	return item.Add(ui.Span("share-figure", units.Share(part, whole))).
		Style("--share", strconv.FormatFloat(float64(part)/float64(max(whole, 1)), 'f', 3, 64))
}

// frameTypes splits a method's weight by how it was running.
func frameTypes(facts *protocol.MethodFacts) *ui.Node {
	if facts.Kinds[protocol.UnknownFrame] == facts.Row.Total || !facts.Row.Symbol.IsCode() {
		return nil
	}
	bar, legend := ui.Div("split-bar"), ui.Div("legend")
	for kind, weight := range facts.Kinds {
		if swatch := flamegraph.Kinds[kind]; weight > 0 {
			bar.Add(ui.Div("").Style("background", string(swatch.Color)).Style("flex-grow", strconv.Itoa(1+int(1000*float64(weight)/float64(facts.Row.Total)))))
			legend.Add(widget.Swatch(swatch.Color, swatch.Label+" "+units.Share(weight, facts.Row.Total)))
		}
	}
	return widget.Section("How it ran", bar, legend).Key("kinds")
}
