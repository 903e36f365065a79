package savecopy

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

// ReportEntry adds the dialog "Share".
var ReportEntry = app.Entry{ID: "report", New: func(a *app.App) app.View { return &reportDialog{app: a, withBaseline: true} }}

// The tabs of the dialog.
const (
	placesTab = iota
	reportRemoveTab
)

// Mail services refuse a larger attachment.
const largestMail = 20 << 20

type reportDialog struct {
	removals
	app *app.App
	tab int

	// unpinned is the only place while none is pinned. Its note outlasts Cancel.
	unpinned                            []protocol.Place
	onlyReach, withBaseline, withSource bool

	// previewed lags behind a note that is being typed, as each preview copies the whole recording.
	previewed []protocol.Place
	preview   app.Query[protocol.ReportPreview]
}

func (d *reportDialog) Always() {
	d.app.Share = d.open
	d.app.OfferExport("Share as a report…", ".html, without secrets", d.open)
}

func (d *reportDialog) open() {
	a := d.app
	here := a.Here()
	if d.unpinned != nil {
		here.Note = d.unpinned[0].Note
	}
	d.tab, d.withSource, d.unpinned = placesTab, false, []protocol.Place{here}
	d.scrub.Secrets = true
	d.preview.Forget()
	d.refresh()
	a.OpenDialog("Share as a report", "save-copy", d.Render)
}

func (d *reportDialog) places() []protocol.Place {
	if len(d.app.Pins) > 0 {
		return d.app.Pins
	}
	return d.unpinned
}

func (d *reportDialog) refresh() { d.previewed = slices.Clone(d.places()) }

func (d *reportDialog) export(places []protocol.Place) protocol.Export {
	a := d.app
	export := protocol.Export{Format: protocol.ReportFormat, Scrub: d.chosen(), Report: a.ReportOf(places)}
	export.Report.WithoutBaseline = !d.withBaseline
	if d.onlyReach {
		export.Selection.Range = a.Reach(places)
	}
	if d.withSource {
		export.Report.Source = a.OpenedSource()
	}
	return export
}

func (d *reportDialog) Render() *ui.Node {
	a, export := d.app, d.export(d.previewed)
	preview := d.preview.Ask(a, protocol.PreviewReport{Selection: export.Selection, Scrub: export.Scrub, Report: export.Report})
	var copied *protocol.CopyPreview
	if preview != nil {
		copied = &preview.CopyPreview
	}
	var panel *ui.Node
	switch d.tab {
	case placesTab:
		panel = d.renderPlaces(preview)
	case reportRemoveTab:
		panel = d.render(copied, false)
	default:
		panel = renderRemains(copied)
	}
	return ui.Div("",
		ui.Tag("p", "copy-scope muted", "One HTML file with this viewer and the recording. It opens from disk, and makes no request."),
		widget.Tabs("Parts of the dialog", d.tab, func(tab int) { d.tab = tab }, "Contents", "What to remove", "What remains"),
		ui.Div("copy-panel", panel).Key(strconv.Itoa(d.tab)).Focusable(),
		ui.Div("dialog-actions",
			ui.Span("copy-outcome muted", d.outcome(preview)).Role("status").Flag("aria-busy", d.preview.Busy()), widget.Spacer(),
			ui.Button("button", "Cancel", a.CloseDialog),
			ui.Button("button primary", "Save", func() {
				a.CloseDialog()
				a.ExportAs(d.export(d.places()), d.fileName(preview))
			}).Flag("disabled", d.preview.Err != nil && !d.preview.Busy())))
}

// fileName holds no more of the recording's name than the report does, which only a preview tells.
func (d *reportDialog) fileName(preview *protocol.ReportPreview) string {
	if preview == nil || d.preview.Busy() {
		return "jfrscope-report.html"
	}
	return app.FileName(preview.Name, "-report.html")
}

func (d *reportDialog) outcome(preview *protocol.ReportPreview) string {
	switch {
	case d.preview.Err != nil && !d.preview.Busy():
		return d.preview.Err.Error()
	case preview == nil || d.preview.Busy():
		return "Looking through the recording…"
	}
	size := d.app.PageSize() + preview.Bytes
	text := units.Plural(preview.Events, "event") + " · " + units.Bytes(size)
	if size > largestMail {
		text += ", too large for most mail"
	}
	return text
}

func (d *reportDialog) renderPlaces(preview *protocol.ReportPreview) *ui.Node {
	a, places := d.app, d.places()
	list := ui.El("ol", "share-places")
	for i := range places {
		list.Add(d.renderPlace(i, preview))
	}
	hint := ui.Tag("p", "copy-note muted", "To lead a reader through several places, close this and pin each one, with the pin above the view or the key N.")
	if len(a.Pins) > 0 {
		hint = ui.El("p", "copy-note", ui.Button("link", "Add the place where you are now", func() {
			a.Pins = append(a.Pins, a.Here())
			d.refresh()
		}))
	}
	return ui.Div("", list, hint, ui.Div("share-parts", d.renderParts(preview)...))
}

func (d *reportDialog) renderPlace(i int, preview *protocol.ReportPreview) *ui.Node {
	a, places := d.app, d.places()
	place, number := &places[i], strconv.Itoa(i+1)
	head := ui.Div("share-place", ui.Span("pin-number", number), ui.Span("copy-line", a.Describe(place)).Tip(a.Describe(place)), widget.Spacer())
	if i > 0 {
		head.Add(widget.IconButton(widget.UpIcon, "Move place "+number+" up", func() {
			places[i-1], places[i] = places[i], places[i-1]
			d.refresh()
		}))
	}
	if len(a.Pins) > 0 {
		head.Add(widget.IconButton(widget.CloseIcon, "Unpin place "+number, func() {
			a.Pins = slices.Delete(a.Pins, i, i+1)
			d.refresh()
		}))
	}
	item := ui.El("li", "", head, widget.TextArea("A note on place "+number, &place.Note).On(ui.Change, func(*ui.Event) { d.refresh() }))
	if preview == nil || d.preview.Busy() || i >= len(preview.Places) {
		return item
	}
	saved := preview.Places[i]
	return item.Add(
		ui.If(saved.Note != d.previewed[i].Note, ui.Tag("p", "share-warning copy-kept", "It is saved as: "+saved.Note)),
		ui.If(saved.Altered || d.namesASecret(&d.previewed[i]),
			ui.Tag("p", "share-warning copy-kept", "Its filter or view names text that is removed, so the report may show other events here.")))
}

// namesASecret reports whether a place loses a masked value, which is gone before the preview sees it.
func (d *reportDialog) namesASecret(place *protocol.Place) bool {
	sent := d.app.ReportOf([]protocol.Place{*place}).Places[0]
	return sent.Selection.Where != place.Selection.Where || sent.Selection.During != place.Selection.During || sent.State != place.State
}

func (d *reportDialog) renderParts(preview *protocol.ReportPreview) (nodes []*ui.Node) {
	a := d.app
	row := func(label string, content ...*ui.Node) {
		nodes = append(nodes, ui.Span("muted", label), ui.Div("share-part", content...))
	}
	if reach := a.Reach(d.places()); reach.IsAll() {
		row("Recording", ui.Span("", "All of it, whatever threads or filter a place shows."))
	} else {
		chosen, note := 0, "Other threads and events stay in, so that the figures hold."
		if d.onlyReach {
			chosen, note = 1, "Times then count from its start, and a comparison with the rest sees only this part."
		}
		row("Recording", widget.Segmented("How much of the recording", chosen, func(i int) { d.onlyReach = i == 1 }, "All of it", "Only "+a.Clock.Range(reach)),
			ui.Span("muted", note))
	}
	if a.Baseline != nil {
		row("Baseline", widget.Checkbox("Include "+a.Baseline.Name, &d.withBaseline))
	}
	if files := a.OpenedSource(); len(files) > 0 {
		var paths []string
		for _, file := range files {
			paths = append(paths, file.Path)
		}
		row("Source", widget.Checkbox("Include what has been shown: "+units.Plural(int64(len(files)), "file"), &d.withSource),
			ui.Span("muted", firstFew(paths)).Tip(strings.Join(paths, "\n")))
	}
	if !a.Project().IsEmpty() {
		row("Project", ui.Span("", "Its packages, known mistakes, accepted findings and questions."))
	}
	if preview == nil {
		return nodes
	}
	removed, kept := units.RemovedAndKept(preview.Found, d.chosen())
	row("Removed", ui.Span("", capitalised(cmp.Or(removed, "nothing, as no secret was found"))+"."))
	if kept != "" {
		row("Kept", ui.Span("copy-kept", capitalised(kept)+"."), ui.Button("link", "Remove some of these", func() { d.tab = reportRemoveTab }))
	}
	return nodes
}
