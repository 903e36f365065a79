// Package savecopy has the dialogs that save the recording without its secrets: as a copy, and as a report.
package savecopy

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// Entry adds "Save a copy" to the Export menu.
var Entry = app.Entry{ID: "copy", New: newDialog}

// The tabs.
const (
	removeTab = iota
	typesTab
	remainsTab
)

// A dialog's state is not tracked: patterns are secrets, and have no place in history.
type dialog struct {
	app   *app.App
	tab   int
	whole bool // rather than the selection
	removals
	types   typeChooser
	preview app.Query[protocol.CopyPreview]
}

func newDialog(a *app.App) app.View {
	return &dialog{app: a}
}

func (d *dialog) Always() {
	d.app.OfferExport("Save a copy…", ".jfr, without secrets", func() {
		d.tab, d.scrub.Secrets = removeTab, true // as the menu entry promises
		d.preview.Forget()
		d.app.OpenDialog("Save a copy", "save-copy", d.Render)
	})
}

func (d *dialog) export() protocol.Export {
	export := protocol.Export{Format: "jfr", Events: d.types.names(d.app.Recording), Scrub: d.chosen()}
	if !d.whole {
		export.Selection = d.app.Selection
	}
	return export
}

func (d *dialog) Render() *ui.Node {
	a, export := d.app, d.export()
	chosen, all := d.types.count(a.Recording)
	var preview *protocol.CopyPreview
	if chosen > 0 {
		preview = d.preview.Ask(a, protocol.PreviewCopy{Selection: export.Selection, Events: export.Events, Scrub: export.Scrub})
	}
	var panel *ui.Node
	switch d.tab {
	case removeTab:
		panel = d.render(preview, true)
	case typesTab:
		panel = d.types.render(a.Recording)
	default:
		panel = renderRemains(preview)
	}
	typesTitle := "Event types (" + units.Count(chosen) + " of " + units.Count(all) + ")"
	outcome, isEmpty := d.outcome(chosen, preview)
	return ui.Div("",
		d.renderScope(),
		widget.Tabs("Parts of the dialog", d.tab, func(tab int) { d.tab = tab }, "What to remove", typesTitle, "What remains"),
		ui.Div("copy-panel", panel).Key(units.Count(int64(d.tab))).Focusable(),
		ui.Div("dialog-actions",
			ui.Span("copy-outcome muted", outcome).Role("status").Flag("aria-busy", chosen > 0 && d.preview.Busy()), widget.Spacer(),
			ui.Button("button", "Cancel", a.CloseDialog),
			ui.Button("button primary", "Save", func() {
				a.CloseDialog()
				a.Export(export, "-copy.jfr")
			}).Flag("disabled", isEmpty)))
}

// outcome lets a large recording be saved without waiting for its preview.
func (d *dialog) outcome(types int64, preview *protocol.CopyPreview) (text string, isEmpty bool) {
	switch {
	case types == 0:
		return "Choose at least one event type.", true
	case d.preview.Busy() || preview == nil && d.preview.Err == nil:
		return "Looking through the recording…", false
	case d.preview.Err != nil:
		return d.preview.Err.Error(), true
	case preview.Events == 0:
		return "The selection has no events of these types.", true
	}
	return units.Plural(preview.Events, "event") + " · " + units.Bytes(preview.Bytes), false
}

func (d *dialog) renderScope() *ui.Node {
	a := d.app
	parts := a.SelectionParts(a.Selection, a.ThreadLabel)
	if parts == nil {
		return ui.Tag("p", "copy-scope muted", "The whole recording, as a file that the JDK's tools read. To save a part, select it first.")
	}
	chosen, text := 0, strings.Join(parts, " · ")
	if d.whole {
		chosen, text = 1, units.Duration(a.Recording.Duration)
	}
	return ui.Div("copy-scope", widget.Segmented("What to copy", chosen, func(i int) { d.whole = i == 1 }, "Selection", "Whole recording"),
		ui.Span("copy-line muted", text).Tip(text))
}
