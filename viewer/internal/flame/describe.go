package flame

import (
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

func (g *Graph) tip(node int) *ui.Node {
	l := g.picture.Layout
	facts := flamegraph.Figures{ProfileSummary: &l.Summary}.Facts(g.frame(node).Row())
	if l.Zoomed > 0 && node > int(l.Zoomed) && len(l.BaseTotal) == 0 {
		facts = append(facts, "Of the zoomed frame", units.Share(l.Total[node], l.Total[l.Zoomed]))
	}
	if len(l.Restored) > 0 && l.Restored[node] > 0 {
		facts = append(facts, "From truncated stacks", units.Share(l.Restored[node], l.Total[node])+" of this frame; their callers are inferred")
	}
	if kind := l.Kind[node]; kind != protocol.UnknownFrame && l.SymbolOf(node).IsCode() {
		facts = append(facts, "Ran mostly as", flamegraph.Kinds[kind].Label)
	}
	if share := l.NarrowWidth[node] / l.Width[node]; share > 1e-6 {
		facts = append(facts, "Too narrow to show", units.Percent(share)+" of this frame")
	}
	if l.HidesMatch(node) {
		facts = append(facts, "Matches too narrow to show", flamegraph.Figures{ProfileSummary: &l.Summary}.WithShare(l.NarrowMatched[node]))
	}
	return widget.Tip(l.SymbolOf(node).Signature(), facts...)
}

// announcement tells a screen reader about the selected frame.
func (g *Graph) announcement() *ui.Node {
	var text string
	if frame, ok := g.Selected(); ok {
		text = frame.Symbol().Name + " " + strings.Join(flamegraph.Figures{ProfileSummary: &frame.Tree.Summary}.Facts(frame.Row()), " ")
	}
	return ui.Tag("div", "for-readers flame-selected", text).Attr("aria-live", "polite")
}

// readersTable lists the widest frames from the zoomed one on, each after its parent.
func readersTable(l *flamegraph.Layout, label string) *ui.Node {
	const mostRows = 80
	nodes := l.Widest(mostRows)
	figures := flamegraph.Figures{ProfileSummary: &l.Summary}
	titles := []string{"Frame", "Depth", "Share", "Total", "Self"}
	if figures.Compared() {
		titles = append(titles, "Change")
	}
	body := ui.El("tbody", "")
	for _, node := range nodes {
		cells := []string{
			l.SymbolOf(node).Name, strconv.Itoa(int(l.Depth[node])),
			units.Share(l.Total[node], l.Summary.Total), figures.Weight(l.Total[node]), figures.Weight(l.Self[node]),
		}
		if figures.Compared() && l.Significant[node] {
			cells = append(cells, figures.Change(l.Total[node], l.BaseTotal[node]))
		} else if figures.Compared() {
			cells = append(cells, "within noise")
		}
		body.Add(tableRow("td", cells))
	}
	return ui.Div("for-readers", ui.El("table", "flame-table",
		ui.Tag("caption", "", label+": the widest frames"), ui.El("thead", "", tableRow("th", titles)), body))
}

func tableRow(tag string, cells []string) *ui.Node {
	row := ui.El("tr", "")
	for _, cell := range cells {
		row.Add(ui.Tag(tag, "", cell))
	}
	return row
}
