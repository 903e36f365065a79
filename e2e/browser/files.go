package browser

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

// Options are those of a window.jfrscope call.
type Options map[string]any

// Opened is what window.jfrscope.open gives.
type Opened struct {
	Events   int64    `json:"events"`
	Chunks   int      `json:"chunks"`
	Warnings []string `json:"warnings"`
}

// outcome is a settled promise.
type outcome[T any] struct {
	Value   T       `json:"value"`
	Refusal *string `json:"refusal"`
}

func (o outcome[T]) result() (T, error) {
	if o.Refusal != nil {
		return o.Value, errors.New(*o.Refusal)
	}
	return o.Value, nil
}

// Open opens files through window.jfrscope, and waits until they are shown.
func (p *Page) Open(paths ...string) Opened {
	p.t.Helper()
	opened, err := p.TryOpen(Options{}, paths...)
	p.check(err)
	return opened
}

// OpenBaseline opens files beside the current recording.
func (p *Page) OpenBaseline(paths ...string) Opened {
	p.t.Helper()
	opened, err := p.TryOpen(Options{"baseline": true}, paths...)
	p.check(err)
	return opened
}

// TryOpen is Open for files that may be refused.
func (p *Page) TryOpen(options Options, paths ...string) (Opened, error) {
	p.t.Helper()
	p.Pick(paths...)
	return Eval[outcome[Opened]](p, "probe.outcome(jfrscope.open(probe.files, %s))", options).result()
}

// Pick makes files on disk into the File objects of the array probe.files.
func (p *Page) Pick(paths ...string) {
	p.t.Helper()
	Eval[any](p, "void document.body.append(Object.assign(document.createElement('input'), { id: 'probe-files', type: 'file', multiple: true, hidden: true }))")
	p.Choose("#probe-files", paths...)
	Eval[any](p, "(input => { probe.files = [...input.files]; input.remove(); })(document.getElementById('probe-files'))")
}

// Export returns the file that window.jfrscope.export makes.
func (p *Page) Export(options Options) []byte {
	p.t.Helper()
	file, err := p.TryExport(options)
	p.check(err)
	return file
}

// TryExport is Export for options that may be refused.
func (p *Page) TryExport(options Options) ([]byte, error) {
	p.t.Helper()
	return Eval[outcome[[]byte]](p, "probe.outcome(jfrscope.export(%s).then(probe.base64))", options).result()
}

// Download takes steps that start a download, and returns the saved file.
func (p *Page) Download(steps func()) (name string, content []byte) {
	p.t.Helper()
	dir := p.t.TempDir()
	callBrowser(p, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: dir, EventsEnabled: new(true),
		BrowserContextID: chromedp.FromContext(p.ctx).BrowserContextID,
	})
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	names, saved := map[string]string{}, make(chan [2]string, 1)
	p.check(chromedp.ListenBrowser(ctx, func(event any) {
		switch e := event.(type) {
		case *browser.EventDownloadWillBegin:
			names[e.GUID] = e.SuggestedFilename
		case *browser.EventDownloadProgress:
			file := filepath.Join(dir, e.GUID)
			if _, err := os.Stat(file); err == nil && e.State == browser.DownloadProgressStateCompleted && len(saved) == 0 {
				saved <- [2]string{names[e.GUID], file}
			}
		}
	}))
	steps()
	select {
	case download := <-saved:
		content, err := os.ReadFile(download[1])
		p.check(err)
		return download[0], content
	case <-ctx.Done():
		p.t.Fatal("nothing was downloaded")
		return "", nil
	}
}

// File writes a file for the length of the test, and returns its path.
func File(t testing.TB, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// Missing skips a test that needs a tool beyond Go and Chromium. In CI, which
// installs them all, it fails the test instead.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("JFRSCOPE_ALL_TOOLS") != "" {
		t.Fatal(why)
	}
	t.Skip(why)
}
