package profile

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/flame"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// calls shows two graphs of one symbol: its callers grow up from it, and its callees down.
type calls struct {
	callers, callees flame.Graph
	shown            string // the key that the graphs were last asked for
}

func (v *view) showCalls(symbol protocol.Symbol) { v.Tab, v.Centre = callsTab, symbol }

// chooseTab opens Callers on the method that is selected, if one is.
func (v *view) chooseTab(chosen tab) {
	if symbol := v.subject(); chosen == callsTab && symbol.Key != "" && symbol.IsCode() {
		v.Centre = symbol
	}
	v.Tab = chosen
}

func (v *view) renderCalls() *ui.Node {
	c := &v.calls
	table := v.renderMethods(&v.Centre)
	methods := v.table.rows.Answer()
	if methods == nil || v.table.rows.Err != nil || methods.Summary.Total == 0 && methods.Summary.BaseTotal == 0 {
		return table
	}
	if v.Centre.Key == "" && len(methods.Rows) > 0 && !v.table.rows.Busy() {
		v.Centre = methods.Rows[0].Symbol
	}
	if v.Centre.Key == "" {
		return table
	}
	if c.shown != v.Centre.Key {
		c.shown = v.Centre.Key
		c.callers.Reset()
		c.callees.Reset()
	}
	options := flame.Options{
		Label: "Callers", RootName: "↑ Callers", Spec: v.spec(), Callers: v.Centre.Key, Upward: true, ByKind: v.ByKind, NoLegend: true,
		Shaped: true,
		Empty:  ui.Div("placeholder"),
		Menu:   func(frame flame.Frame) []app.Command { return v.symbolMenu(frame.Symbol()) },
	}
	callers := c.callers.Render(v.app, options)
	options.Label, options.Callers, options.Upward, options.NoLegend = "Callees", "", false, false
	options.Spec.Transforms = append(options.Spec.Transforms, protocol.Transform{Op: protocol.Focus, Target: v.Centre.Key})
	if !v.Centre.IsRoot() {
		options.Spec.Group = protocol.Ungrouped
	}
	options.Empty = widget.Empty("It is in no stack of this selection", "")
	options.RootName = "↓ Callees"
	callees := c.callees.Render(v.app, options)
	return ui.Div("calls", ui.Div("calls-table", table), ui.Div("calls-graphs", ui.Div("fill", callers), ui.Div("fill", callees)))
}
