package profile

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/javaname"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/flame"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// A step is a transform, with the symbol that it was chosen on.
type step struct {
	Transform protocol.Transform
	Symbol    protocol.Symbol
}

var foldAllRecursion = step{
	Transform: protocol.Transform{Op: protocol.FoldRecursion},
	Symbol:    protocol.Symbol{Name: "all frames", Class: protocol.Marker},
}

var stepNames = [...]string{
	protocol.Focus: "Focus", protocol.Hide: "Hidden", protocol.FoldPackage: "Folded",
	protocol.FoldRecursion: "Recursion folded", protocol.Through: "Through", protocol.Without: "Without",
}

// reshapes lists the steps in the order of the context menu.
var reshapes = [...]struct {
	op         protocol.TransformOp
	key, label string
}{
	{protocol.Focus, "f", "Focus: merge its calls into one root"},
	{protocol.Through, "o", "Show only stacks through here"},
	{protocol.Without, "x", "Drop stacks through here"},
	{protocol.Hide, "h", "Hide this frame"},
	{protocol.FoldPackage, "p", "Fold its package"},
	{protocol.FoldRecursion, "r", "Fold its recursion"},
}

// stepOn returns a step on a symbol, unless it makes no sense there.
func stepOn(op protocol.TransformOp, symbol protocol.Symbol) (s step, ok bool) {
	s = step{protocol.Transform{Op: op, Target: symbol.Key}, symbol}
	if op == protocol.FoldPackage {
		s.Transform.Target = symbol.Package
	}
	folds := op == protocol.FoldPackage || op == protocol.FoldRecursion
	return s, symbol.Key != "" && (!folds || symbol.IsCode())
}

func (s step) label() string {
	if s.Transform.Op == protocol.FoldPackage {
		return packageName(s.Symbol)
	}
	return shortName(s.Symbol)
}

func packageName(symbol protocol.Symbol) string {
	if symbol.Package == "" {
		return "the default package"
	}
	return symbol.Package
}

// shortName returns "HashMap.put".
func shortName(symbol protocol.Symbol) string {
	if symbol.Parameters == "" {
		return symbol.Name
	}
	forms := javaname.Shorter(symbol.Name)
	return forms[max(len(forms)-2, 0)]
}

func (v *view) hasStep(s step) bool {
	return slices.ContainsFunc(v.Steps, func(other step) bool { return other.Transform == s.Transform })
}

func (v *view) toggleStep(s step) {
	if s.Transform.Op == protocol.Focus {
		v.Zoom = nil
	}
	if v.hasStep(s) {
		v.Steps = slices.DeleteFunc(v.Steps, func(other step) bool { return other.Transform == s.Transform })
		return
	}
	v.Steps = append(v.Steps, s)
	if op := s.Transform.Op; op == protocol.Hide || op == protocol.Without || op == protocol.FoldPackage {
		v.selected = protocol.Symbol{}
	}
}

// forget drops what refers to symbols that the profile no longer has, and would empty it.
func (v *view) forget(gone func(protocol.Symbol) bool) {
	v.Steps = slices.DeleteFunc(v.Steps, func(s step) bool { return s.Transform.Op != protocol.FoldPackage && gone(s.Symbol) })
	for _, symbol := range [...]*protocol.Symbol{&v.selected, &v.Centre} {
		if gone(*symbol) {
			*symbol = protocol.Symbol{}
		}
	}
}

// symbolMenu is the context menu of a frame or a row.
func (v *view) symbolMenu(symbol protocol.Symbol) []app.Command {
	return slices.Concat(v.reshapeMenu(symbol), []app.Command{{}}, v.destinations(symbol), v.ownership(symbol))
}

// ownership offers to correct whose code a frame's package is.
func (v *view) ownership(symbol protocol.Symbol) []app.Command {
	if symbol.Class != protocol.ApplicationCode || symbol.Package == "" {
		return nil
	}
	declare := func(own bool) func() {
		return func() {
			if err := widget.DeclarePackage(v.app, symbol.Package, own); err != nil {
				v.app.Fail(err)
			}
		}
	}
	own, said := v.app.Project().Packages.Owns(symbol.Package)
	return []app.Command{
		{},
		{Label: symbol.Package + " is my code", Checked: said && own, Run: declare(true)},
		{Label: symbol.Package + " is not my code", Checked: said && !own, Run: declare(false)},
	}
}

func (v *view) reshapeMenu(symbol protocol.Symbol) (commands []app.Command) {
	for _, reshape := range reshapes {
		if s, ok := stepOn(reshape.op, symbol); ok {
			command := app.Command{Label: reshape.label, Hint: reshape.key, Checked: v.hasStep(s), Run: func() { v.toggleStep(s) }}
			if reshape.op == protocol.FoldPackage {
				command.Label = "Fold " + packageName(symbol)
			}
			commands = append(commands, command)
		}
	}
	return commands
}

func (v *view) declareStepKeys() {
	for _, reshape := range reshapes {
		v.app.Key(reshape.key, reshape.label, func() {
			if s, ok := stepOn(reshape.op, v.subject()); ok {
				v.toggleStep(s)
			}
		})
	}
	v.app.Key("c", "Show its callers and callees", func() {
		if symbol := v.subject(); symbol.Key != "" {
			v.showCalls(symbol)
		}
	})
}

// selectedFrame returns the selected node of the graph or the tree on show.
func (v *view) selectedFrame() (flame.Frame, bool) {
	if v.shown.showsGraph() {
		return v.graph.Selected()
	}
	frame := flame.Frame{Tree: v.tree.shown, Node: v.tree.Selected() + 1}
	return frame, v.shown == treeTab && frame.Node > 0 && frame.Node < len(frame.Tree.Parent)
}

// subject returns the symbol that a key acts on.
func (v *view) subject() protocol.Symbol {
	if v.shown == callsTab {
		return v.Centre
	}
	if frame, ok := v.selectedFrame(); ok && v.selected.Key == "" {
		return frame.Symbol()
	}
	return v.selected
}
