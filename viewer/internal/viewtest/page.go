// Package viewtest runs views natively, on a document and a browser made for tests.
package viewtest

import (
	"testing"

	"github.com/jfrscope/jfrscope/internal/paint"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/source"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
)

// A Page is an app under test. Each action on it ends with [Page.Settle].
type Page struct {
	*Element
	App           *app.App
	Backend       *Backend
	Width, Height float64
	Focused       *Element
	Clipboard     string
	Downloads     map[string][]byte

	t       testing.TB
	dirty   bool
	history []visit
	visit   int
}

type visit struct {
	index    int
	fragment string
}

// New returns an empty page. The caller sets App.
func New(t testing.TB, backend *Backend) *Page {
	p := &Page{Backend: backend, Width: 1000, Height: 600, Downloads: map[string][]byte{}, t: t, history: make([]visit, 1)}
	p.Element = &Element{Tag: "div", page: p}
	return p
}

// Show shows the first of some views, with its dialog and its tooltip, on the
// backend's recordings. The footer, the menu and the exports are fields of App.
func Show(t testing.TB, backend *Backend, entries ...app.Entry) *Page {
	p := New(t, backend)
	p.App = app.New(Host{p}, backend, entries, func() *ui.Node {
		page := ui.Div("page", p.App.RenderView())
		if dialog := p.App.Dialog; dialog != nil {
			page.Add(ui.El("dialog", "", dialog.Render()))
		}
		return page.Add(ui.Div("tooltip", p.App.Tip.Content))
	})
	p.App.SetRecording(backend.Recordings[protocol.Current], false)
	p.App.SetBaseline(backend.Recordings[protocol.Baseline])
	p.Do(func() { p.App.Go(app.ShowView{ID: entries[0].ID}) })
	return p
}

// Do changes the app's state as one step of history.
func (p *Page) Do(change func()) {
	p.App.NoteGesture(&ui.Event{Kind: ui.PointerDown})
	change()
	p.App.Invalidate()
	p.Settle()
}

// Settle renders frames and answers questions until nothing is left to do.
func (p *Page) Settle() {
	for frames := 0; p.dirty || p.Backend.step(); frames++ {
		if frames > 1000 {
			p.t.Fatal("the page never settles")
		}
		p.dirty = false
		p.App.Frame()
	}
}

// Choose runs an entry of the open menu, the Export menu or the palette.
func (p *Page) Choose(label string) {
	p.t.Helper()
	commands := append(p.App.Exports, p.App.Commands...) //nolint:gocritic // both are rebuilt for the next frame
	if p.App.Menu != nil {
		commands = p.App.Menu.Items
	}
	for _, command := range commands {
		if command.Label == label && command.Run != nil {
			p.App.Menu = nil
			p.Do(command.Run)
			return
		}
	}
	p.t.Fatalf("no command %q in %v", label, commands)
}

// Back presses the browser's Back button.
func (p *Page) Back() { p.travel(-1) }

// Forward presses the browser's Forward button.
func (p *Page) Forward() { p.travel(1) }

func (p *Page) travel(steps int) {
	p.visit += steps
	if p.visit < 0 || p.visit >= len(p.history) {
		p.t.Fatal("history ends here")
	}
	p.App.Revisit(p.history[p.visit].index, p.history[p.visit].fragment)
	p.Settle()
}

// Host is the [app.Host] of a page. Its timers never fire, and a blob is a []byte.
type Host struct{ Page *Page }

func (h Host) Root() ui.Element                           { return handle{h.Page.Element} }
func (h Host) RequestFrame()                              { h.Page.dirty = true }
func (h Host) After(int, func())                          {}
func (h Host) Scale() float64                             { return 1 }
func (h Host) CharWidth(paint.Font, rune) float64         { return 7 }
func (h Host) ResolveCSS(_, value string) string          { return value }
func (h Host) UTCOffset(int64) protocol.Nanos             { return 0 }
func (h Host) Blob(data []byte, _ string) protocol.Handle { return data }
func (h Host) Download(name string, blob protocol.Handle) { h.Page.Downloads[name] = blob.([]byte) }
func (h Host) Fault(message string)                       { h.Page.t.Error(message) }

// Report leaves out the page, which has no size here.
func (h Host) Report(elements protocol.Handle) protocol.Handle { return elements }

func (h Host) PageSize() int64 { return 0 }

func (h Host) PNG(_ *paint.List, done func(protocol.Handle, error)) { done([]byte("PNG"), nil) }

func (h Host) Copy(text string, done func(error)) {
	h.Page.Clipboard = text
	done(nil)
}

func (h Host) SetHistory(index int, fragment string, replace bool) {
	p := h.Page
	if !replace {
		p.visit++
		p.history = append(p.history[:p.visit], visit{})
	}
	p.history[p.visit] = visit{index, fragment}
}

// Go runs work at once, as nothing in a test blocks.
func (h Host) Go(work func()) { work() }

// ListSource takes each file's handle for a root that is listed already.
func (h Host) ListSource(files []protocol.File) (roots []source.Root, err error) {
	for _, file := range files {
		roots = append(roots, file.Handle.(source.Root))
	}
	return roots, nil
}

// FolderPicker returns nil, as in a browser that has only file inputs.
func (h Host) FolderPicker() func() ([]source.Root, error) { return nil }
