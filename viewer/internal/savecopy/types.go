package savecopy

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A typeChooser ticks off the types that have events. At first all are chosen.
type typeChooser struct {
	leftOut []bool // by Recording.Types
	search  string
}

func (c *typeChooser) isChosen(i int) bool { return i >= len(c.leftOut) || !c.leftOut[i] }

func (c *typeChooser) choose(i int, chosen bool) {
	c.leftOut = append(c.leftOut, make([]bool, max(0, i+1-len(c.leftOut)))...)
	c.leftOut[i] = !chosen
}

func (c *typeChooser) count(r *protocol.Recording) (chosen, all int64) {
	for i := range r.Types {
		if r.Types[i].Count > 0 {
			all++
			if c.isChosen(i) {
				chosen++
			}
		}
	}
	return chosen, all
}

func (c *typeChooser) names(r *protocol.Recording) (names []string) {
	for i := range r.Types {
		if r.Types[i].Count > 0 && c.isChosen(i) {
			names = append(names, r.Types[i].Name)
		}
	}
	return names
}

func (c *typeChooser) render(r *protocol.Recording) *ui.Node {
	var listed []int
	for _, custom := range []bool{true, false} {
		for i := range r.Types {
			t := &r.Types[i]
			if t.Count > 0 && t.Custom == custom && strings.Contains(strings.ToLower(t.Name+" "+t.Label), strings.ToLower(c.search)) {
				listed = append(listed, i)
			}
		}
	}
	chooseListed := func(chosen bool) func() {
		return func() {
			for _, i := range listed {
				c.choose(i, chosen)
			}
		}
	}
	list := ui.Div("", ui.Div("copy-tools", widget.Field("Search event types", &c.search),
		ui.Button("link", "Choose these", chooseListed(true)), ui.Button("link", "Leave these out", chooseListed(false))))
	for _, i := range listed {
		t, chosen := &r.Types[i], c.isChosen(i)
		box := widget.Checkbox(t.Name, &chosen).On(ui.Input, func(*ui.Event) { c.choose(i, chosen) })
		list.Add(ui.Div("copy-row copy-type", box, ui.Span("copy-count", units.Count(t.Count)), ui.Span("copy-count muted", units.Bytes(t.Bytes))).Key(t.Recorded))
	}
	return list.Add(ui.If(listed == nil, ui.Tag("p", "copy-note muted", "No event type matches.")))
}
