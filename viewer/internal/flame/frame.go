package flame

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A Frame is a node of a call tree. Node 0 is the root, which stands for all stacks.
type Frame struct {
	Tree *protocol.FlameTree
	Node int
}

// Symbol returns what the frame is called.
func (f Frame) Symbol() protocol.Symbol { return f.Tree.Symbols[f.Tree.Symbol[f.Node]] }

// Path returns the keys that lead from the root to the frame.
func (f Frame) Path() []string { return f.Tree.Path(f.Node) }

// Row returns the frame's weights.
func (f Frame) Row() protocol.MethodRow {
	tree, node := f.Tree, f.Node
	row := protocol.MethodRow{Symbol: f.Symbol(), Self: tree.Self[node], Total: tree.Total[node]}
	if len(tree.BaseTotal) > 0 {
		row.BaseSelf, row.BaseTotal, row.Significant = tree.BaseSelf[node], tree.BaseTotal[node], tree.Significant[node]
	}
	return row
}

// CopyCommands returns the menu entries that copy the frame's name and its stack.
func (f Frame) CopyCommands(a *app.App, inverted bool) []app.Command {
	return []app.Command{
		{Label: "Copy name", Run: func() { a.Copy(f.Symbol().Name) }},
		{Label: "Copy stack", Run: func() { a.Copy(f.stackText(a, inverted)) }},
	}
}

// stackText writes the way to the frame as a stack trace, innermost call first.
func (f Frame) stackText(a *app.App, inverted bool) string {
	var frames []widget.StackFrame
	for ; f.Node > 0; f.Node = int(f.Tree.Parent[f.Node]) {
		frames = append(frames, widget.StackFrame{Method: f.Symbol().Name})
	}
	if inverted {
		slices.Reverse(frames)
	}
	return widget.StackText(a, frames, false)
}
