package jvm

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/panel"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

type page struct {
	app    *app.App
	id     string
	state  struct{ Tabs []string } // the ids of the tables that the user chose
	layout app.Query[protocol.PageBlocks]
	slots  map[string]*slot
	pane   widget.Pane
	lead   func() *ui.Node // what stands above the panels, if anything

	selected string   // the table whose row the pane is about
	reveal   string   // the panel that a link led to
	ignored  app.Chip // the parts of the selection that narrow no panel on show
}

// A slot holds the state of one panel, of whichever kind.
type slot struct {
	figures   panel.Figures
	chart     panel.Chart
	histogram panel.Histogram
	table     panel.Table
	box       ui.Box
}

func newPage(id string) func(*app.App) app.View {
	return func(a *app.App) app.View {
		p := &page{app: a, id: id, slots: map[string]*slot{}}
		a.Track(&p.state)
		return p
	}
}

// Follow shows the panel whose id is the link's section.
func (p *page) Follow(link app.Link) {
	if show, ok := link.(app.ShowView); ok && show.Section != "" {
		p.choose(show.Section)
		p.reveal = show.Section
	}
}

// choose puts a table in front of the others of its block.
func (p *page) choose(id string) {
	others := slices.DeleteFunc(slices.Clone(p.state.Tabs), func(other string) bool { return other == id })
	p.state.Tabs = slices.Insert(others, 0, id)
}

func (p *page) chosen(block *protocol.PageBlock) int {
	for _, id := range p.state.Tabs {
		if tab := slices.Index(block.IDs, id); tab >= 0 {
			return tab
		}
	}
	return 0
}

func (p *page) Render() *ui.Node {
	a := p.app
	layout := p.layout.Ask(a, protocol.PageLayout{JVM: a.OneJVM().JVM, View: p.id})
	if layout == nil || p.layout.Err != nil {
		return ui.Div("view", p.layout.Show(nil))
	}
	content, charts := ui.Div("scroll jvm-page").Key(p.id), ui.Div("jvm-charts")
	var pane *ui.Node
	charted := false
	p.ignored = app.ThreadsChip | app.DuringChip | app.FilterChip
	if p.lead != nil {
		content.Add(p.lead().Key("lead"))
		p.ignored &^= app.ThreadsChip
	}
	for i := range layout.Blocks {
		block := &layout.Blocks[i]
		id := block.IDs[p.chosen(block)]
		node := p.block(block, id).Key(block.IDs[0])
		if block.Kind == protocol.ChartPanel || block.Kind == protocol.HistogramPanel {
			content.Add(ui.If(!charted, charts))
			charts.Add(node)
			charted = true
		} else {
			content.Add(node)
		}
		if id == p.selected {
			pane = p.details(&p.slots[id].table)
		}
	}
	if slot := p.slots[p.reveal]; slot != nil && p.settled(layout) {
		slot.box.Reveal()
		p.reveal = ""
	}
	a.Ignores(p.ignored)
	return ui.Div("view", widget.Split(content.Add(absent(layout)).Focusable().Role("region").Label(a.Current().Title), pane))
}

// settled reports whether every table on show has its height.
func (p *page) settled(layout *protocol.PageBlocks) bool {
	for i := range layout.Blocks {
		if block := &layout.Blocks[i]; p.slots[block.IDs[p.chosen(block)]].table.Busy() {
			return false
		}
	}
	return true
}

func (p *page) block(block *protocol.PageBlock, id string) (node *ui.Node) {
	a, s := p.app, p.slots[id]
	if s == nil {
		s = &slot{}
		p.slots[id] = s
	}
	var answer *protocol.Panel
	switch block.Kind {
	case protocol.FiguresPanel:
		node, answer = s.figures.Render(a, id), s.figures.Answer()
	case protocol.ChartPanel:
		node, answer = s.chart.Render(a, id, 0), s.chart.Answer()
	case protocol.HistogramPanel:
		node, answer = s.histogram.Render(a, id), s.histogram.Answer()
	case protocol.TablePanel:
		heading := ui.Div("heading", ui.Tag("h2", "", block.Title))
		if len(block.Tabs) > 1 {
			heading.Add(widget.Segmented(block.Title, p.chosen(block), func(tab int) { p.choose(block.IDs[tab]) }, block.Tabs...))
		}
		node, answer = s.table.Render(a, id, heading, block.Rows, func() { p.selectIn(id) }).In(&s.box), s.table.Answer()
	}
	if answer != nil {
		p.declare(block.Kind, answer)
	}
	return node
}

func (p *page) declare(kind protocol.PanelKind, answer *protocol.Panel) {
	p.ignored &= panel.Ignored(answer)
	if kind == protocol.FiguresPanel {
		p.app.Footer(answer.Notes...)
	}
}

func (p *page) selectIn(id string) {
	if previous := p.slots[p.selected]; previous != nil && p.selected != id {
		previous.table.Deselect()
	}
	p.selected = id
}

func (p *page) details(table *panel.Table) *ui.Node {
	title, content := table.Details(p.app)
	if content == nil {
		return nil
	}
	return p.pane.Render(p.app, title, table.Deselect, content...)
}

// absent lists the panels that have no events, each with the reason, in place of empty boxes.
func absent(layout *protocol.PageBlocks) *ui.Node {
	if len(layout.Absent) == 0 {
		return nil
	}
	list := ui.El("dl", "facts")
	for _, panels := range layout.Absent {
		list.Add(ui.Tag("dt", "", strings.Join(panels.Titles, ", ")), ui.El("dd", "", widget.Prose("", panels.Advice)))
	}
	return ui.El("section", "section jvm-absent", widget.Heading("Not in this recording"), list)
}
