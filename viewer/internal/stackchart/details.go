package stackchart

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// Details returns the pane about the chosen frame, or nil. Call it after Render.
func (c *Chart) Details(a *app.App) *ui.Node {
	index := c.chosen()
	if index == none {
		return nil
	}
	frames := &c.bars.Frames
	symbol, span := &c.bars.Symbols[frames.Symbol[index]], rangeOf(frames, index)
	narrow := app.Narrow{Range: span, Thread: c.bars.Thread, ThreadName: c.bars.ThreadName}
	profile := app.ShowProfile{Narrow: narrow, Kind: "time"}
	if symbol.Class <= protocol.NativeCode {
		profile.Method = symbol.Name
	}
	callers := ui.El("ol", "stack")
	for row := c.cursor.row - 1; row >= 0; row-- {
		caller := c.frameAt(row, c.cursor.at)
		if caller == none {
			break
		}
		name := c.bars.Symbols[frames.Symbol[caller]].Name
		callers.Add(ui.El("li", "", ui.Button("stack-frame", "", func() { c.choose(a, row, caller) }).Add(widget.Name(name)).Tip(name)))
	}
	links := widget.Actions(ui.Button("link", "Zoom to it", func() { c.zoomToChosen(a) }),
		a.Link("Flame graph of this time", profile), a.Link("Events", app.ShowEvents{Narrow: narrow}))
	source, isJava := app.SourceOf(profile.Method, 0, protocol.ProfileSpec{Kind: profile.Kind})
	source.Narrow = narrow
	links.Add(ui.If(isJava, a.Link("Source", source)))
	return c.pane.Render(a, nameOf(symbol), func() { c.cursor.on = false },
		links, widget.Facts(c.facts(a, frames, index)...), ui.If(c.cursor.row > 0, widget.Section("Called from", callers)))
}
