package e2e

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
)

// opensWhole opens paths, and checks that they hold the events that the JDK counts in a fixture.
func opensWhole(t *testing.T, page *browser.Page, name string, paths ...string) browser.Opened {
	t.Helper()
	opened := page.Open(paths...)
	summarisesAs(t, page, name)
	return opened
}

func summarisesAs(t *testing.T, page *browser.Page, name string) {
	t.Helper()
	countsAs(t, string(page.Export(browser.Options{"format": "summary"})), name)
}

func countsAs(t *testing.T, summary, name string) {
	t.Helper()
	got, want := fixture.ParseSummary(summary), fixture.Counts(t, name)
	for _, counts := range []map[string]int64{got, want} {
		maps.DeleteFunc(counts, func(_ string, count int64) bool { return count == 0 })
	}
	if len(want) == 0 || !maps.Equal(got, want) {
		t.Errorf("the events are %v, and the JDK counts %v", got, want)
	}
}

// wrap returns what fill writes through the writer that newWriter makes.
func wrap[W io.Closer](t *testing.T, newWriter func(io.Writer) W, fill func(W) error) []byte {
	t.Helper()
	var packed bytes.Buffer
	writer := newWriter(&packed)
	if err := fill(writer); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func compressed[W io.WriteCloser](t *testing.T, newWriter func(io.Writer) W, data []byte) []byte {
	t.Helper()
	return wrap(t, newWriter, func(w W) error { _, err := w.Write(data); return err })
}

func TestWrappersOpen(t *testing.T) {
	plain := fixture.Bytes(t, fixture.Chunks)
	folder := fstest.MapFS{"logs/notes.txt": {Data: []byte("notes")}, "logs/app.jfr": {Data: plain}}
	newZstd := func(w io.Writer) *zstd.Encoder { encoder, _ := zstd.NewWriter(w); return encoder }
	page := browser.Start(t)
	for name, data := range map[string][]byte{
		"plain":    plain,
		"gzip.jfr": slices.Concat(compressed(t, gzip.NewWriter, plain[:1000]), compressed(t, gzip.NewWriter, plain[1000:])),
		"a.zst":    compressed(t, newZstd, plain),
		"a.lz4":    compressed(t, lz4.NewWriter, plain),
		"a.zip":    wrap(t, zip.NewWriter, func(w *zip.Writer) error { return w.AddFS(folder) }),
		"a.tgz":    compressed(t, gzip.NewWriter, wrap(t, tar.NewWriter, func(w *tar.Writer) error { return w.AddFS(folder) })),
	} {
		if opened := opensWhole(t, page, fixture.Chunks, browser.File(t, name, data)); len(opened.Warnings) > 0 {
			t.Errorf("%s: %q", name, opened.Warnings)
		}
	}
	page.Workers(1) // the recording's: the other five have given their memory back
}

func TestDroppedFolderOpensWithoutItsOtherFiles(t *testing.T) {
	folder := filepath.Dir(browser.File(t, "app.jfr", fixture.Bytes(t, fixture.Values25)))
	if err := os.WriteFile(filepath.Join(folder, "notes.txt"), []byte("notes"), 0o644); err != nil {
		t.Fatal(err)
	}
	page := browser.Start(t)
	page.Drop(folder)
	page.WaitText("body", "notes.txt was left out")
	summarisesAs(t, page, fixture.Values25)
}

func TestCutWrapperKeepsWhatCameOut(t *testing.T) {
	packed := compressed(t, gzip.NewWriter, fixture.Bytes(t, fixture.Chunks))
	page := browser.Start(t)
	whole := page.Open(fixture.Path(t, fixture.Chunks))
	cut := page.Open(browser.File(t, "cut.gz", packed[:len(packed)*9/10]))
	if cut.Events == 0 || cut.Events >= whole.Events {
		t.Errorf("kept %d of %d events", cut.Events, whole.Events)
	}
	page.WaitText("body", "cut.gz is cut short")
}

func TestBadInputIsNamedAndTheNextFileOpens(t *testing.T) {
	page := browser.Start(t)
	for content, cause := range map[string]string{
		"":                                      "is empty",
		"JAVA PROFILE 1.0.2\x00\x00\x00\x00":    "heap dump",
		"<!DOCTYPE html><title>Sign in</title>": "web page",
		"FLR\x00\x00\x02\x00\x01 and no more":   "cannot be read",
		"\x1f\x8b and no gzip":                  "damaged gzip",
	} {
		page.Drop(browser.File(t, "bad.jfr", []byte(content)))
		page.WaitText("body", cause)
	}
	opensWhole(t, page, fixture.Values25, fixture.Path(t, fixture.Values25))
}

func TestCancelEndsTheWorker(t *testing.T) {
	page := browser.Start(t)
	// A slow disk, and a load that never gets its next turn.
	browser.Eval[any](page.Workers(1)[0], `(({ read }) => {
		jfrscopeHost.read = (...args) => { for (const end = Date.now() + 20; Date.now() < end;); return read(...args); };
		jfrscopeHost.requestTurn = () => {};
		self.stalled = true;
	})(jfrscopeHost)`)
	page.Drop(fixture.Path(t, fixture.Shop25))
	page.Click("text=Cancel")
	page.WaitGone("text=Cancel")
	opensWhole(t, page, fixture.Values25, fixture.Path(t, fixture.Values25))
	if browser.Eval[bool](page.Workers(1)[0], "'stalled' in self") {
		t.Error("the cancelled worker still runs")
	}
}

func TestWorkerTroubleBecomesAMessage(t *testing.T) {
	chunk := jfrwrite.New()
	chunk.DeclareEvent("app.Note", "java.lang.String text")
	for range 32 { // more than the memory that a worker starts with
		chunk.Event("app.Note", 1, strings.Repeat("x", 1<<20))
	}
	small, large := fixture.Path(t, fixture.Shop25), browser.File(t, "large.jfr", chunk.Bytes())
	for name, c := range map[string]struct{ file, fault, message string }{
		"out of memory": {large, `(resume => {
			Go.prototype._resume = function () {
				const { mem } = this._inst.exports;
				mem.grow(65536 - mem.buffer.byteLength / 65536);
				this.mem = new DataView(mem.buffer);
				resume.call(this);
			};
		})(Go.prototype._resume)`, "ran out of memory"},
		"fatal panic":     {small, `jfrscopeHost.post = () => { throw new Error('planted'); }`, "crashed"},
		"trap":            {small, `Go.prototype._resume = () => { throw new RangeError('planted'); }`, "crashed"},
		"panic in a load": {small, `jfrscopeHost.join = () => { throw new Error('planted'); }`, "a fault of its own"},
		"no room":         {small, `self.Blob = class { slice() { return null; } }`, "no room left"},
	} {
		t.Run(name, func(t *testing.T) {
			page := browser.Start(t)
			page.ExpectProblems() // the worker's last words
			// A fault that came sooner would end the rehearsal, and that worker would simply be replaced.
			browser.Eval[any](page.Workers(1)[0], "addEventListener('message', () => void ("+c.fault+"), { capture: true, once: true })")
			if _, err := page.TryOpen(browser.Options{}, c.file); err == nil || !strings.Contains(err.Error(), c.message) {
				t.Errorf("the answer was %v", err)
			}
			page.WaitText("body", c.message)
			opensWhole(t, page, fixture.Values25, fixture.Path(t, fixture.Values25))
		})
	}
}

func TestChangedFileMustBeDroppedAgain(t *testing.T) {
	file := browser.File(t, "app.jfr", fixture.Bytes(t, fixture.Values25))
	page := browser.Start(t)
	page.Pick(file)
	browser.Eval[float64](page, "probe.files[0].size") // the browser notes the file's state when first asked
	if err := os.Chtimes(file, time.Time{}, time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	browser.Eval[any](page, "probe.outcome(jfrscope.open(probe.files))")
	page.WaitMatch("body", `app\.jfr can no longer be read.*Drop it again`)
	opensWhole(t, page, fixture.Values25, file)
}
