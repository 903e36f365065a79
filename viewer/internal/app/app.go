// Package app is what every view stands on: the open recordings, the one
// selection, questions to the workers, links, history, and the loop that turns
// state into frames. It is plain Go; the browser is behind [Host].
package app

import (
	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/internal/units"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// Host is what the app needs of the browser. Only ListSource blocks.
type Host interface {
	Root() ui.Element
	// RequestFrame has [App.Frame] called soon.
	RequestFrame()
	After(milliseconds int, run func())
	// Scale returns the device pixels per CSS pixel.
	Scale() float64
	CharWidth(font paint.Font, char rune) float64
	// ResolveCSS replaces the variables in a value of "color" or "font".
	ResolveCSS(property, value string) string
	// UTCOffset returns the offset of the user's zone at a time in Unix nanoseconds.
	UTCOffset(at int64) protocol.Nanos
	// SetHistory adds or replaces an entry, which [App.Revisit] gets back.
	SetHistory(index int, fragment string, replace bool)
	Copy(text string, done func(error))
	Blob(data []byte, mediaType string) protocol.Handle
	PNG(picture *paint.List, done func(protocol.Handle, error))
	Download(name string, blob protocol.Handle)
	// Go runs work away from the page's events, where it may block.
	Go(work func())
	// ListSource lists what a file chooser gave. Call it within Go.
	ListSource(files []protocol.File) ([]source.Root, error)
	// Report returns a copy of the page that carries the result of the export "report".
	Report(elements protocol.Handle) protocol.Handle
	// PageSize returns the size of the page in bytes, without what a report adds.
	PageSize() int64
	// FolderPicker returns nil, or a function to call within Go that lets the user choose a folder of source.
	FolderPicker() func() ([]source.Root, error)
	// Fault logs a bug in the page.
	Fault(message string)
}

// App is the state of the page. Views read its fields, and change them through its methods.
type App struct {
	Recording *protocol.Recording // never nil while views exist
	Baseline  *protocol.Recording // nil unless one is open
	Partial   bool                // Recording is only what has been read so far
	Selection protocol.Selection
	// ThreadLabel names the selected threads: "http-worker-*".
	ThreadLabel string
	// Pins are the places that the user keeps for a report, or that a report came with.
	Pins []protocol.Place
	// Clock writes moments in the way that the user chose.
	Clock   units.Clock
	Metrics paint.Metrics
	Hover   Hover
	// MyCode has every stack trace fold the frames that are not the application's.
	MyCode bool
	// Dragging is set while a drag changes questions in every frame. They then wait
	// for the last answer instead of replacing it, so that pictures follow the drag.
	Dragging bool
	// ChooseBaseline lets the user pick a recording to compare against. Call it from a handler.
	ChooseBaseline func()
	// SwapBaseline exchanges the recording and its baseline, and makes all views anew. Call it from a handler.
	SwapBaseline func()

	// Shown is what the shell shows around and over the view.
	Shown

	host     Host
	backend  protocol.Backend
	tree     *ui.Tree
	page     func() *ui.Node
	entries  []Entry
	views    []*Instance
	current  *Instance
	project  projectFile
	keptPins []protocol.Place // as they were when a report last had them
	source   sourceFiles

	asking
	history
	loop
}

// Hover is the moment under the pointer, which every chart shows.
type Hover struct {
	At protocol.Nanos
	On bool
}

// New returns an app without a recording. page renders all of the page.
func New(host Host, backend protocol.Backend, entries []Entry, page func() *ui.Node) *App {
	a := &App{host: host, backend: backend, entries: entries, page: page, tree: ui.NewTree(host.Root())}
	a.Metrics.Measure = host.CharWidth
	a.tree.Secrets = ui.Secrets{Revealed: map[int]string{}, Reveal: a.revealSecret}
	return a
}

// SetRecording shows a recording, or more of the one that is loading. nil closes it.
func (a *App) SetRecording(recording *protocol.Recording, partial bool) {
	a.Recording, a.Partial = recording, partial
	a.generation++
	a.Invalidate()
	if recording == nil {
		a.Baseline, a.views, a.current, a.Shown, a.Hover, a.Dragging = nil, nil, nil, Shown{}, Hover{}, false
		a.Selection, a.ThreadLabel, a.firstPicture, a.asked, a.once = protocol.Selection{}, "", nil, nil, 0
		a.Pins = nil
		a.forgetHistory()
		a.MaskSecrets()
		return
	}
	a.Clock.Start, a.Clock.Offset, a.Clock.Length = recording.Start, a.host.UTCOffset(recording.Start), recording.Span().To
	if a.views == nil {
		a.createViews()
	}
	for _, v := range a.views {
		v.empty = v.HasData != nil && !v.HasData(recording)
	}
	if !a.navigated {
		a.current = a.firstWithData()
	}
}

// SetBaseline sets the recording to compare against; nil takes it away.
func (a *App) SetBaseline(baseline *protocol.Recording) {
	if baseline == a.Baseline {
		return
	}
	a.Baseline = baseline
	a.generation++
	a.Invalidate()
	if a.current != nil && !a.current.Listed() {
		a.current = a.firstWithData()
	}
}

// Span returns the selected range, or else all the time of the selected JVM or the recording.
func (a *App) Span() protocol.Range { return a.Selection.Range.Or(a.Whole()) }

// Whole returns all the time of the selected JVM, or of the recording.
func (a *App) Whole() protocol.Range { return a.Recording.SpanOf(a.Selection.JVM) }

// SelectRange selects a range of time; the zero Range selects all of it.
func (a *App) SelectRange(r protocol.Range) {
	if !r.IsAll() {
		r.To = max(r.To, r.From+1)
	}
	a.Selection.Range = r
}

// SelectThreads selects threads by id or by name, under a label for their chip.
// With neither, it selects all threads.
func (a *App) SelectThreads(label string, ids []protocol.ThreadID, names []string) {
	a.Selection.Threads, a.Selection.ThreadNames, a.ThreadLabel = ids, names, label
}

// SelectedThreads names the selected threads by their label, or else counts them.
func (a *App) SelectedThreads() string { return threadsCalled(a.ThreadLabel, a.Selection) }

func threadsCalled(label string, s protocol.Selection) string {
	if label != "" {
		return label
	}
	return units.Plural(int64(len(s.Threads)+len(s.ThreadNames)), "thread")
}

// SelectJVM selects one JVM, or all. Threads belong to a JVM, so it selects all threads.
func (a *App) SelectJVM(jvm protocol.JVMID) {
	a.Selection.JVM = jvm
	a.SelectThreads("", nil, nil)
}

// SetFilter sets the selection's filter: an expression, or plain text.
func (a *App) SetFilter(where string) { a.Selection.Where = where }

// SetDuring keeps only the time that threads spent inside some events; the zero During keeps all.
func (a *App) SetDuring(during protocol.During) { a.Selection.During = during }

// MainJVM returns the selected JVM, or else the one with the most events.
func (a *App) MainJVM() protocol.JVMID {
	if a.Selection.JVM != protocol.AllJVMs {
		return a.Selection.JVM
	}
	return a.Recording.MainJVM()
}

// OneJVM returns the selection narrowed to [App.MainJVM], for what must never be
// summed over JVMs. The shell tells the user which one it is.
func (a *App) OneJVM() protocol.Selection {
	selection := a.Selection
	selection.JVM, a.UsesOneJVM = a.MainJVM(), true
	return selection
}

// Type returns the event type with a modern name, or nil.
func (a *App) Type(name string) *protocol.EventType {
	for i := range a.Recording.Types {
		if a.Recording.Types[i].Name == name {
			return &a.Recording.Types[i]
		}
	}
	return nil
}

// OwnTypes returns the names of the application's own event types that have events.
func (a *App) OwnTypes() (names []string) {
	for i := range a.Recording.Types {
		if t := &a.Recording.Types[i]; t.Custom && t.Count > 0 {
			names = append(names, t.Name)
		}
	}
	return names
}
