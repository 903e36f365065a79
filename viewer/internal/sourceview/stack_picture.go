package sourceview

import (
	"github.com/jfrscope/jfrscope/internal/findingtext"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// StackPicture returns a card's small picture of its stack, whose frames lead to their source, or nil without one.
func StackPicture(a *app.App, f *protocol.Finding) *ui.Node {
	list := ui.El("ol", "finding-stack mono").Label("Stack, innermost frame first")
	blamed := false
	for _, line := range f.Stack {
		text := findingtext.StackLine(line, true)
		item := ui.Tag("li", "", text)
		if link, isJava := LinkOf(f, line); isJava {
			item = ui.El("li", "", ui.Button("source-link", text, func() { a.Go(link) }))
		}
		item.Tip(findingtext.StackLine(line, false))
		list.Add(item.ClassIf(line.Own, "own").ClassIf(line.Own && !blamed, "blamed"))
		blamed = blamed || line.Own
	}
	return ui.If(f.Stack != nil, list)
}
