package shell_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/shell"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
)

// rig is a shell on the real analysis, and its host.
type rig struct {
	viewtest.Host
	*viewtest.Page
	shell *shell.Shell
	now   protocol.Nanos
	ended []string // how each load ended
}

func (r *rig) Now() protocol.Nanos        { return r.now }
func (*rig) SetTheme(shell.Theme)         {}
func (*rig) StoredTheme() shell.Theme     { return shell.SystemTheme }
func (*rig) StoreTheme(shell.Theme)       {}
func (*rig) UsesCommandKey() bool         { return false }
func (*rig) Version() string              { return "" }
func (*rig) Licences() string             { return "" }
func (*rig) Example(string) protocol.File { return protocol.File{} }
func (*rig) OfflineCopy() protocol.Handle { return nil }

func (*rig) ReadFile(file protocol.File, limit int64) ([]byte, error) {
	data := file.Handle.([]byte)
	return data[:min(int64(len(data)), limit)], nil
}

type view struct{ app *app.App }

func (v view) Render() *ui.Node {
	v.app.Ignores(app.FilterChip)
	return ui.Span("", "Showing "+v.app.Current().Title)
}

func start(t *testing.T) *rig {
	t.Helper()
	page := viewtest.New(t, viewtest.OpenBytes(t))
	r := &rig{Host: viewtest.Host{Page: page}, Page: page}
	newView := func(a *app.App) app.View { return view{a} }
	r.shell = shell.New(r, page.Backend, []app.Entry{
		{ID: "none", Title: "None", New: newView, HasData: func(*protocol.Recording) bool { return false }},
		{ID: "events", Title: "Events", New: newView},
		{ID: "changes", Title: "What changed", New: newView, NeedsBaseline: true},
	})
	page.App = r.shell.App
	page.Settle()
	return r
}

func sources(t *testing.T, fixtures ...string) []shell.Source {
	t.Helper()
	var files []protocol.File
	for _, name := range fixtures {
		files = append(files, protocol.File{Name: name, Handle: fixture.Bytes(t, name)})
	}
	return shell.Sources(files)
}

func (r *rig) open(slot protocol.Slot, sources []shell.Source) {
	r.shell.Open(slot, sources, func(_ protocol.Recording, err error) {
		if err == nil {
			err = errors.New(r.Find(".content").Text())
		}
		r.ended = append(r.ended, err.Error())
	})
	r.Settle()
}

func contains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q is not in %q", want, text)
	}
}

func TestProgressPartialResultsAndCancel(t *testing.T) {
	r := start(t)
	r.Backend.Held = true
	r.open(protocol.Current, sources(t, fixture.Shop25))
	r.now = 2e9
	r.Do(func() { r.Backend.Progress(protocol.Progress{Done: 100 << 20, Total: 400 << 20}) })
	contains(t, r.Text(), "Read 100 MiB of 400 MiB · about 6 s left Cancel")

	r.Do(func() {
		r.Backend.Progress(protocol.Progress{Done: 200 << 20, Total: 400 << 20, Partial: &protocol.Recording{Name: "big.jfr", Duration: 1e9}})
	})
	contains(t, r.Find("<header>").Text(), "Partial Read 200 MiB of 400 MiB")
	contains(t, r.Find(".chips").Text(), "read so far")
	r.shell.Export(protocol.Export{Format: "summary"}, func(_ protocol.Handle, err error) { r.ended = append(r.ended, err.Error()) })
	r.Find("Cancel").Click()
	r.Backend.Held = false
	r.Settle()
	r.Find("Choose a file")
	contains(t, strings.Join(r.ended, "|")+"|", "still being read. Try again when it is open.|Opening was cancelled.|")
}

func TestEveryLoadEndsOnceAndTheNextOneOpens(t *testing.T) {
	r := start(t)
	r.open(protocol.Baseline, sources(t, fixture.Shop25))
	r.open(protocol.Current, []shell.Source{{Name: "empty folder"}})
	contains(t, r.Find(".refusal").Text(), "holds no files")
	r.Backend.Held = true
	r.open(protocol.Current, sources(t, fixture.Shop8))
	r.Backend.Held = false
	r.open(protocol.Current, sources(t, fixture.Shop25))
	r.Do(func() { r.Backend.Crash(errors.New("out of memory")) })
	contains(t, r.Find(".refusal").Text(), "out of memory")
	r.open(protocol.Current, sources(t, fixture.Shop25))
	want := []string{"No recording is open", "holds no files", "Another recording", "Showing Events", "Showing Events"}
	if len(r.ended) != len(want) {
		t.Fatalf("the loads ended with %q", r.ended)
	}
	for i := range want {
		contains(t, r.ended[i], want[i])
	}
}

func TestTwoJVMsAreComparedOrMerged(t *testing.T) {
	r := start(t)
	r.open(protocol.Current, sources(t, fixture.Shop25, fixture.Shop8))
	r.Find("JVM").Enter("2")
	contains(t, r.Find(".chips").Text(), "Only JVM 2")
	r.Find("Compare, with the older as baseline").Click()
	older, newer := r.App.Baseline, r.App.Recording
	if older.Start >= newer.Start {
		t.Errorf("the baseline %s is not the older recording", older.Name)
	}
	r.Find("Showing What changed")
	r.Find("Swap the recording and its baseline").Click()
	contains(t, r.Find("<header>").Text(), older.Name+" "+older.JVMs[0].Name)
	r.Find("Showing What changed")
	r.shell.Export(protocol.Export{Format: "summary"}, func(summary protocol.Handle, _ error) {
		contains(t, string(summary.([]byte)), time.Unix(0, older.Start).UTC().Format(time.DateTime))
	})
	r.Find("Remove: Baseline " + newer.Name).Click()
	contains(t, r.Find("<nav>").Text()+"|"+r.Find(".content").Text(), "None Events|Showing Events")
}

func TestBadInputAndCancellingLeaveTheWorkInProgress(t *testing.T) {
	r := start(t)
	r.open(protocol.Current, sources(t, fixture.Shop25))
	r.open(protocol.Baseline, sources(t, fixture.Shop8))
	r.Do(func() {
		r.App.Go(app.ShowView{ID: "changes", Narrow: app.Narrow{Range: protocol.Range{From: 6e9, To: 9e9}, Where: "x > 1"}})
	})
	work := func() string { return r.Find("<header>").Text() + r.Find(".chips").Text() + r.Find(".content").Text() }
	before := work()
	notes := shell.Sources([]protocol.File{{Name: "notes.txt", Handle: []byte("some notes")}})
	for _, slot := range []protocol.Slot{protocol.Current, protocol.Baseline} {
		r.open(slot, notes)
		contains(t, r.Find(".notice").Text(), "notes.txt is ")
		contains(t, work(), before)

		r.Backend.Held = true
		r.open(slot, sources(t, fixture.Values25))
		r.Do(func() {
			r.Backend.Progress(protocol.Progress{Done: 1, Total: 4, Partial: &protocol.Recording{Name: "part"}})
		})
		contains(t, r.Find("<header>").Text(), "Opening "+fixture.Values25)
		r.Find("Cancel").Click()
		r.Backend.Held = false
		r.Settle()
		contains(t, r.Find(".notice").Text(), "was cancelled")
		contains(t, work(), before)
	}

	r.open(protocol.Baseline, notes)
	r.open(protocol.Baseline, sources(t, fixture.Values25))
	if left := r.Find(".notices").Text(); left != "" {
		t.Errorf("the message %q outlived the next good baseline", left)
	}
	r.open(protocol.Current, sources(t, fixture.Shop8))
	if r.App.Baseline != nil || r.App.Selection.Where != "" || r.App.Recording.Name != fixture.Shop8 {
		t.Errorf("the replacement shows %q", work())
	}
}

func TestAFolderKeepsItsName(t *testing.T) {
	r := start(t)
	files := sources(t, fixture.Shop25, fixture.Shop8)
	r.open(protocol.Current, []shell.Source{{Name: "monday", Files: append(files[0].Files[:1:1], files[1].Files...)}})
	contains(t, r.Find(".file-name").Text(), "monday")
}

func TestAChipThatDoesNotApplyIsGreyed(t *testing.T) {
	r := start(t)
	r.open(protocol.Current, sources(t, fixture.Shop25))
	r.Do(func() {
		r.App.Go(app.ShowEvents{Narrow: app.Narrow{Range: protocol.Range{From: 6e9, To: 9e9}, ThreadName: "main", Where: "x > 1"}})
	})
	contains(t, r.Find(".chips").Text(), "Time 6.0–9.0 s (3.00 s) Threads main Filter x > 1")
	contains(t, r.Find(".ignored").Text(), "Filter")
	r.Find("Remove: Threads main").Click()
	contains(t, r.Find(".chips").Text(), "(3.00 s) Filter")
}

func TestStripFallsBackOnTheApplicationsEvents(t *testing.T) {
	chunk := jfrwrite.New()
	chunk.DeclareEvent("shop.Order")
	for range 3 {
		chunk.Event("shop.Order", 1000)
	}
	r := start(t)
	r.open(protocol.Current, shell.Sources([]protocol.File{{Name: "orders.jfr", Handle: chunk.Bytes()}}))
	contains(t, r.Find(".strip").Text(), "Application events")
	contains(t, r.Find(".strip").All("<td>")[0].Text(), "3")
}
