package app

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// Shown is what the shell shows around and over the view.
type Shown struct {
	Declared
	Menu   *Menu
	Dialog *Dialog
	Notice *Notice
}

// A Menu is a list of commands at a point of the window.
type Menu struct {
	PageX, PageY float64
	Items        []Command
	Clearance    float64 // the height of what opened it, to stay clear of when it must open upwards
}

// A Dialog is a modal window. Render is called for every frame, and may ask.
type Dialog struct {
	Title  string
	Class  string
	Render func() *ui.Node
}

// A Notice is a passing message at the foot of the window.
type Notice struct {
	Text   string
	Failed bool // it stays until it is dismissed
}

// OpenMenu opens a menu at a point of the window.
func (a *App) OpenMenu(pageX, pageY float64, items ...Command) {
	if len(items) > 0 {
		a.Menu, a.Hover = &Menu{PageX: pageX, PageY: pageY, Items: items}, Hover{}
	}
}

// OpenDialog opens a dialog. Put its buttons in a div of the class "dialog-actions".
func (a *App) OpenDialog(title, class string, render func() *ui.Node) {
	a.Dialog = &Dialog{title, class, render}
}

// CloseDialog closes the dialog.
func (a *App) CloseDialog() { a.Dialog = nil }

// Notify shows a message for a few seconds.
func (a *App) Notify(text string) {
	notice := &Notice{Text: text}
	a.Notice = notice
	a.Invalidate()
	a.After(2000+40*len(text), func() {
		if a.Notice == notice {
			a.Notice = nil
		}
	})
}

// Fail shows why an action failed.
func (a *App) Fail(err error) {
	a.Notice = &Notice{Text: err.Error(), Failed: true}
	a.Invalidate()
}

// Copy puts a text on the clipboard as the screen shows it, and says so.
func (a *App) Copy(text string) {
	a.host.Copy(a.tree.Secrets.Plain(text), func(err error) {
		if err != nil {
			a.Fail(err)
		} else {
			a.Notify("Copied")
		}
	})
}

// Export has the workers write a file, and downloads it. Its name is the recording's,
// with an ending such as "-cpu.collapsed". The caller fills in the selection.
func (a *App) Export(export protocol.Export, ending string) { a.ExportAs(export, a.fileName(ending)) }

// ExportAs is [App.Export] under a name of its own.
func (a *App) ExportAs(export protocol.Export, name string) {
	a.Notice = &Notice{Text: "Writing " + name + "…"}
	a.once++
	a.Write(export, func(blob protocol.Handle, err error) {
		a.once = max(a.once-1, 0)
		a.download(name, blob, err)
	})
}

// Write is [App.Export] without the download.
func (a *App) Write(export protocol.Export, done func(protocol.Handle, error)) {
	a.backend.Export(export, func(blob protocol.Handle, err error) {
		if err == nil && export.Format == protocol.ReportFormat {
			blob = a.host.Report(blob)
			a.KeepPins()
		}
		done(blob, err)
	})
}

// PageSize returns how many bytes of a report are the page.
func (a *App) PageSize() int64 { return a.host.PageSize() }

// Save downloads data that the page made, named as by [App.Export].
func (a *App) Save(ending, mediaType string, data []byte) {
	a.SaveAs(a.fileName(ending), mediaType, data)
}

// SaveAs downloads data under a name of its own.
func (a *App) SaveAs(name, mediaType string, data []byte) {
	a.download(name, a.host.Blob(data, mediaType), nil)
}

// SavePicture downloads a drawing, as SVG if the ending is ".svg" and otherwise as PNG.
func (a *App) SavePicture(ending string, width, height float64, draw func(*paint.List)) {
	// Browsers refuse a canvas with a longer side, or with more pixels.
	const longestSide, mostPixels = 16384, 1 << 26
	scale := min(2, longestSide/max(width, height))
	for width*height*scale*scale > mostPixels {
		scale *= 0.9
	}
	var picture paint.List
	picture.Reset(width, height, scale, &a.Metrics)
	picture.Rect(0, 0, width, height, paint.Background)
	draw(&picture)
	if strings.HasSuffix(ending, ".svg") {
		a.Save(ending, "image/svg+xml", picture.SVG(a.host.ResolveCSS))
		return
	}
	name := a.fileName(ending)
	a.host.PNG(&picture, func(blob protocol.Handle, err error) { a.download(name, blob, err) })
}

func (a *App) fileName(ending string) string { return FileName(a.Recording.Name, ending) }

// FileName names a download after a recording.
func FileName(recording, ending string) string {
	stem, _, _ := strings.Cut(recording, ".jfr")
	return stem + ending
}

func (a *App) download(name string, blob protocol.Handle, err error) {
	if err != nil {
		a.Fail(err)
		return
	}
	a.host.Download(name, blob)
	a.Notify("Saved " + name)
}
