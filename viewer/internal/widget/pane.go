package widget

import (
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// Split returns main, filling the view, with a [Pane] beside it unless that is nil.
func Split(main, pane *ui.Node) *ui.Node { return ui.Div("split", ui.Div("split-main", main), pane) }

// A Pane shows the details of what is selected. The user can drag its edge.
type Pane struct {
	width    float64 // zero leaves it to the style sheet
	box      ui.Box
	dragging bool
}

// Render returns the pane. Its button and Esc call dismiss, unless that is nil.
func (p *Pane) Render(a *app.App, title string, dismiss func(), content ...*ui.Node) *ui.Node {
	head := ui.Div("pane-head", ui.Tag("h2", "", title))
	if dismiss != nil {
		a.OnEscape(app.Closes, dismiss)
		head.Add(IconButton(CloseIcon, "Close the details", dismiss))
	}
	edge := ui.Div("pane-edge").On(ui.PointerDown, func(e *ui.Event) {
		e.Capture()
		e.Consume()
		p.dragging = true
	}).On(ui.PointerMove, func(e *ui.Event) {
		if p.dragging {
			p.width = max(p.box.Left+p.box.Width-e.PageX, 1)
		}
	}).On(ui.PointerUp, func(*ui.Event) { p.dragging = false })
	pane := ui.El("section", "pane", edge, head, ui.Div("pane-body", content...).Focusable()).Label("Details").In(&p.box)
	if p.width > 0 {
		pane.Px("width", p.width)
	}
	return pane
}
