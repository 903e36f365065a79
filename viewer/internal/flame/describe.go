package flame

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

func (g *Graph) tip(node int) *ui.Node {
	l := g.picture.layout
	facts := Figures{&l.Summary}.Facts(g.frame(node).Row())
	if l.Zoomed > 0 && node > int(l.Zoomed) && len(l.BaseTotal) == 0 {
		facts = append(facts, "Of the zoomed frame", units.Share(l.Total[node], l.Total[l.Zoomed]))
	}
	if kind := l.Kind[node]; kind != protocol.UnknownFrame && node > 0 {
		facts = append(facts, "Ran mostly as", Kinds[kind].Label)
	}
	if share := l.narrowWidth[node] / l.width[node]; share > 1e-6 {
		facts = append(facts, "Too narrow to show", units.Percent(share)+" of this frame")
	}
	if l.hidesMatch(node) {
		facts = append(facts, "Matches too narrow to show", Figures{&l.Summary}.WithShare(l.narrowMatched[node]))
	}
	return widget.Tip(Signature(*l.symbol(node)), facts...)
}

// announcement tells a screen reader about the selected frame.
func (g *Graph) announcement() *ui.Node {
	var text string
	if frame, ok := g.Selected(); ok {
		text = frame.Symbol().Name + " " + strings.Join(Figures{&frame.Tree.Summary}.Facts(frame.Row()), " ")
	}
	return ui.Tag("div", "for-readers flame-selected", text).Attr("aria-live", "polite")
}

// readersTable lists the widest frames from the zoomed one on, each after its parent.
func readersTable(l *layout, label string) *ui.Node {
	const mostRows = 80
	nodes := widest(l, mostRows)
	figures := Figures{&l.Summary}
	titles := []string{"Frame", "Depth", "Share", "Total", "Self"}
	if figures.Compared() {
		titles = append(titles, "Change")
	}
	body := ui.El("tbody", "")
	for _, node := range nodes {
		cells := []string{
			l.symbol(node).Name, strconv.Itoa(int(l.Depth[node])),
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

// widest returns the zoomed node and its widest descendants, in preorder.
func widest(l *layout, most int) []int {
	var kept []int
	narrowest := 0 // a place in kept; of equals the last, so that no child outlives its parent
	for node := int(l.Zoomed); node < len(l.width); node++ {
		if len(kept) == most {
			if l.width[node] <= l.width[kept[narrowest]] {
				continue
			}
			kept = slices.Delete(kept, narrowest, narrowest+1)
		}
		kept, narrowest = append(kept, node), 0
		for place, other := range kept {
			if l.width[other] <= l.width[kept[narrowest]] {
				narrowest = place
			}
		}
	}
	return kept
}
