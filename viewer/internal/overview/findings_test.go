package overview

import (
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
)

// elsewhere stands in for the views that links lead to.
type elsewhere struct{ link app.Link }

func (e *elsewhere) Render() *ui.Node     { return ui.Div("view") }
func (e *elsewhere) Follow(link app.Link) { e.link = link }

func show(t *testing.T, backend *viewtest.Backend) (*viewtest.Page, *elsewhere) {
	other := new(elsewhere)
	entries := []app.Entry{Entry}
	for _, id := range []string{"memory", "locks", "threads", "profile"} {
		entries = append(entries, app.Entry{ID: id, Title: id, New: func(*app.App) app.View { return other }})
	}
	return viewtest.Show(t, backend, entries...), other
}

func wantText(t *testing.T, e *viewtest.Element, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(e.Text(), part) {
			t.Errorf("%q is not in %q", part, e.Text())
		}
	}
}

// listing answers every question for findings with one list.
func listing(t *testing.T, jvm int, list protocol.FindingList) *viewtest.Backend {
	backend := viewtest.Open(t, fixture.Values8)
	backend.Recordings[protocol.Current].JVMs[0].Major = jvm
	viewtest.Answer(backend, func(q protocol.Findings) (protocol.FindingList, error) {
		list.Selection, list.Selection.JVM = q.Selection, 1
		return list, nil
	})
	return backend
}

func TestALinkDropsWhatItsRuleDidNotFollow(t *testing.T) {
	selected, own := protocol.Range{From: 1, To: 9}, protocol.Range{From: 2, To: 3}
	for _, c := range []struct {
		scope       protocol.Scope
		when, want  protocol.Range
		keepThreads bool
	}{
		{protocol.RecordingScope, protocol.Range{}, protocol.Range{}, false},
		{protocol.RangeScope, protocol.Range{}, selected, false},
		{protocol.ThreadScope, own, own, true},
	} {
		f := protocol.Finding{Title: "A fault", Scope: c.scope, Severity: protocol.Warning, Range: c.when, Cost: protocol.Cost{Impact: protocol.Slows}}
		f.Evidence = []protocol.Evidence{{Label: "Lanes", View: "threads", Section: "lanes"}}
		page, other := show(t, listing(t, 21, protocol.FindingList{Findings: []protocol.Finding{f}}))
		page.Do(func() {
			page.App.Selection = protocol.Selection{Range: selected, ThreadNames: []string{"main"}, Where: "nothing"}
		})
		page.Find("A fault").Click()
		got := page.App.Selection
		if got.Range != c.want || got.Where != "" || got.HasThreads() != c.keepThreads || other.link.(app.ShowView).Section != "lanes" {
			t.Errorf("scope %d leads to %+v with %+v", c.scope, other.link, got)
		}
	}
}

func TestNoAllClearForAJVMThatWasNotJudged(t *testing.T) {
	page, _ := show(t, viewtest.OpenBytes(t, slices.Concat(fixture.Bytes(t, fixture.Steady), fixture.Bytes(t, fixture.Loom))))
	wantText(t, page.Find(".findings"), "Of 2 JVMs, only", "Check another")
	jvms := page.App.Recording.JVMs
	steady := slices.IndexFunc(jvms, func(jvm protocol.JVM) bool { return jvm.Major == 25 })
	page.Do(func() { page.App.SelectRange(jvms[1-steady].Span) })
	wantText(t, page.Find(".findings"), "only OpenJDK 21", "Loom.pinned")
	page.Do(func() { page.App.SelectJVM(protocol.JVMID(steady + 1)) })
	wantText(t, page.Find(".findings-clear"), "Too little was recorded to judge")
}

func TestAcceptingACardPutsItInTheProject(t *testing.T) {
	page, _ := show(t, viewtest.Open(t, fixture.Loom))
	page.Find("Accept").Click()
	accepted := page.App.Project().Accepted
	if len(accepted) != 1 || accepted[0].ID != "virtual-thread-pinning" {
		t.Fatalf("accepted %+v", accepted)
	}
	wantText(t, page.Find(".findings"), "No new faults found", "Accepted")
	lines := page.All(".brief")
	lines[len(lines)-1].Find(".finding-line").Click()
	page.Find("Stop accepting").Click()
	wantText(t, page.Find(".fault"), "Loom.pinned")
}

func TestAnOldJDKGetsASettingsFile(t *testing.T) {
	checks := []protocol.Check{{Outcome: protocol.RuledOut}, {Title: "Throws", Needs: []protocol.Need{{Event: "jdk.JavaExceptionThrow"}}}}
	page, _ := show(t, listing(t, 11, protocol.FindingList{Checks: checks}))
	wantText(t, page.Find(".findings-clear"), "No faults found, but 1 of 2 checks cannot tell", "Throws", "settings=jfrscope.jfc")
	page.Find("jfrscope.jfc").Click()
	if file := string(page.Downloads["jfrscope.jfc"]); !strings.Contains(file, `<event name="jdk.JavaExceptionThrow">`) {
		t.Errorf("saved %q", file)
	}
}

func TestResultsShowAsTheyArrive(t *testing.T) {
	backend := listing(t, 21, protocol.FindingList{})
	var page *viewtest.Page
	early := protocol.Finding{Title: "An early fault", Evidence: []protocol.Evidence{{View: "memory"}}}
	viewtest.Answer(backend, func(q protocol.Findings) (protocol.FindingList, error) {
		backend.Held = q.Families == 1
		return protocol.FindingList{
			Selection: protocol.Selection{JVM: 1}, Findings: []protocol.Finding{early},
			Checks: make([]protocol.Check, q.Families), Families: q.Families, Pending: 3 - q.Families,
		}, nil
	})
	page, _ = show(t, backend)
	wantText(t, page.Find(".findings"), "An early fault", "1 of 3 done")
	if len(page.All(".findings-clear")) > 0 {
		t.Error("a verdict before all checks have run")
	}
	backend.Held = false
	page.Settle()
	wantText(t, page.Find(".findings"), "3 checks")
}

func TestALargeRecordingListsItsOwnEventsAfterTheFindings(t *testing.T) {
	backend := listing(t, 21, protocol.FindingList{})
	backend.Recordings[protocol.Current].Bytes = 2 * largeBytes
	viewtest.Answer(backend, func(q protocol.Findings) (protocol.FindingList, error) {
		backend.Held = q.Families == 1
		return protocol.FindingList{Selection: protocol.Selection{JVM: 1}, Families: q.Families, Pending: 2 - q.Families}, nil
	})
	page, _ := show(t, backend)
	if len(page.All(".overview-events")) > 0 {
		t.Error("they are listed while the findings run")
	}
	backend.Held = false
	page.Settle()
	wantText(t, page.Find(".overview-events"), "Application events")
}

func TestFindingsNameThePartOfTheSelectionThatTheyIgnore(t *testing.T) {
	page, _ := show(t, listing(t, 25, protocol.FindingList{}))
	page.Do(func() { page.App.Selection.During = protocol.During{Event: "jdk.ThreadSleep"} })
	wantText(t, page.Find(".findings-note"), "Findings ignore During.")
	page.Do(func() { page.App.Selection.Where = "duration > 1s" })
	wantText(t, page.Find(".findings-note"), "Findings ignore the filter and During.")
}
