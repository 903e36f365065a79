package profile

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
	"github.com/jfrscope/jfrscope/viewer/internal/widget"
)

func clickFrame(page *viewtest.Page, row int, across float64) {
	page.App.NoteGesture(&ui.Event{Kind: ui.PointerDown})
	page.Find(".flame-window").Send(ui.Event{Kind: ui.Click, X: across * page.Width, Y: float64(row)*flamegraph.RowHeight + 5})
}

// download chooses an export, and returns its lines in order.
func download(page *viewtest.Page, entry string) string {
	clear(page.Downloads)
	page.Choose(entry)
	var lines []string
	for _, file := range page.Downloads {
		lines = strings.Split(strings.TrimSpace(string(file)), "\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

func TestTheZoomStaysOnItsFrameAsOthersComeAndGo(t *testing.T) {
	page := show(t, sample)
	rightClick(page, 2, 0.1)
	page.Choose("Hide this frame")
	clickFrame(page, 2, 0.1)
	expect(t, "zoomed", frames(page), "..get:5 ...hash:5")
	page.Find(".chip").Find("<button>").Click()
	expect(t, "with its callers back", frames(page), "....get:5 .....hash:5")
}

func TestTheCallersTabExportsTheStacksThroughItsMethod(t *testing.T) {
	page := show(t, sample)
	rightClick(page, 2, 0.7)
	page.Choose("Callers and callees")
	expect(t, "the file", download(page, "Collapsed stacks"), "app.A.main;app.A.save;lib.B.get 3")
	if picture := download(page, "Callers as SVG"); !strings.Contains(picture, "app.A.main") || strings.Contains(picture, "lib.B.get") {
		t.Errorf("the picture of the callers is %s", picture)
	}
}

func TestAFrameOfTheBaselineAloneExportsTheBaseline(t *testing.T) {
	page := viewtest.Show(t, viewtest.OpenBytes(t, recordingOf(map[string]int{"A.kept": 5}), recordingOf(map[string]int{"A.kept": 5, "A.gone": 5})), Entry)
	clickFrame(page, 1, 0.95)
	if slices.ContainsFunc(page.App.Exports, func(c app.Command) bool { return c.Label == "Collapsed stacks" }) {
		t.Error("an empty file is offered")
	}
	expect(t, "the file", download(page, "The baseline’s collapsed stacks"), "A.gone 5")
}

func TestPickingAThreadOrItsPool(t *testing.T) {
	page := show(t, sample)
	page.Find("Threads…").Click()
	page.Find("<dialog>").Find("worker-1").Click()
	expect(t, "one thread", frames(page), "all:2 .idle:1 .main:1 ..walk:1")
	page.Find("Threads…").Click()
	page.Find("Find a thread").Enter("work")
	page.Find("Find a thread").Press("Enter")
	expect(t, "the pool", frames(page), whole)
	if len(page.App.Selection.Threads) != 2 {
		t.Errorf("selected %+v", page.App.Selection)
	}
}

func TestTheCautionCountsWhatIsLeft(t *testing.T) {
	page := show(t, map[string]int{"A.main;A.hot": 200, "A.main;A.rare": 29})
	if len(page.All(".flame-caution")) > 0 {
		t.Error("229 samples get a caution")
	}
	rightClick(page, 2, 0.95)
	page.Choose("Focus: merge its calls into one root")
	expect(t, "the caution", page.Find(".flame-caution").Text(), "Only 29 samples: shares are rough")
}

func TestSwappingTheSidesOfAComparison(t *testing.T) {
	page := show(t, sample)
	first, second := protocol.Range{From: 1e9, To: 2e9}, protocol.Range{From: 2e9, To: 3e9}
	now := func() string { return page.Find(".flame-table").All("<tr>")[1].Children[3].Text() }
	page.Do(func() { page.App.SelectRange(first) })
	page.Find("Compare with the rest").Click()
	page.Find("Flame").Click()
	expect(t, "the range", now(), "1")
	page.Find("Swap sides").Click()
	expect(t, "the rest", now(), "9")
	page.Choose("Keep this range, to compare another with it")
	page.Do(func() { page.App.SelectRange(second) })
	page.Find("Flame").Click()
	expect(t, "the second range", now(), "3")
	page.Find("Swap sides").Click()
	expect(t, "the first range", now(), "1")
}

func TestLeakCandidatesSayWhatDoesNotApply(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop25), Entry)
	page.Do(func() { page.App.SelectRange(protocol.Range{From: 1e9, To: 2e9}) })
	page.Find("Compare with the rest").Click()
	page.Find("Kind of profile").Enter("leak")
	if text := page.Find(".profile-chips").Text(); !strings.Contains(text, "does not apply") || page.App.Ignored&app.DuringChip == 0 {
		t.Errorf("the chips read %q, and %b are greyed", text, page.App.Ignored)
	}
}

func TestMyCodeKeepsTheZoom(t *testing.T) {
	page := show(t, map[string]int{"java.lang.Thread.run;org.apache.coyote.P.service;com.acme.A.get;java.util.Map.get;java.util.Map.hash": 3})
	clickFrame(page, 3, 0.5)
	page.Find("My code").Click()
	expect(t, "folded", frames(page), "..get:3 ...JDK:3")
	page.Back()
	expect(t, "back", frames(page), "...get:3 ....get:3 .....hash:3")
}

type stackView struct {
	app   *app.App
	stack widget.Stack
}

func (v *stackView) Render() *ui.Node {
	var frames []protocol.Frame
	for class := range strings.FieldsSeq("java/util/Map com/zaxxer/hikari/Pool com/acme/A org/apache/coyote/P java/lang/Thread") {
		frames = append(frames, protocol.Frame{Class: class, Method: "m"})
	}
	return v.stack.Render(v.app, frames)
}

func TestMyCodeInAStackTrace(t *testing.T) {
	entry := app.Entry{ID: "stack", Title: "Stack", New: func(a *app.App) app.View { return &stackView{app: a} }}
	page := viewtest.Show(t, viewtest.OpenBytes(t, recordingOf(map[string]int{"org.apache.coyote.P.m;com.acme.A.m": 1})), entry)
	rows := func() string { return strings.ReplaceAll(page.Find(".stack").Text(), " ", "") }
	page.Find("My code").Click()
	expect(t, "folded", rows(), "HikariCP2framescom.acme.A.mTomcat2frames")
	page.Find(".stack-run").Click()
	expect(t, "one run opened", rows(), "java.util.Map.mcom.zaxxer.hikari.Pool.mcom.acme.A.mTomcat2frames")
	if own := page.All(".own"); len(own) != 1 {
		t.Errorf("%d frames stand out", len(own))
	}
}

func TestTheTimeProfileSaysWhatItRestsOn(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.ServicePool), Entry)
	page.Find("Kind of profile").Enter("time")
	basis := regexp.MustCompile(`of working threads\. 9\d\.\d% is measured and [\d.]+% estimated\..* of idle time is left out`)
	if text := page.Find(".profile-measures").Text(); !basis.MatchString(text) {
		t.Errorf("the line reads %q", text)
	}
	page.Find("Inverted").Click()
	hasIdle := func() bool { return strings.Contains(page.Find(".flame-table").Text(), "[idle: ") }
	without := hasIdle()
	page.Find("Idle time").Click()
	if without || !hasIdle() {
		t.Errorf("idle time shows: %v at first, %v with the switch", without, hasIdle())
	}
}

func TestTwoRangesOpenOnTheirCauses(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop25), Entry)
	page.Do(func() { page.App.SelectRange(protocol.Range{From: 6e9, To: 9e9}) })
	page.Find("Compare with the rest").Click()
	expect(t, "the tabs", page.Find(".tabs").Text(), "Flame Tree Changes Callers Heat map Causes")
	page.Find(".finding-title").Click()
	expect(t, "the pane", page.Find(".pane").Find("<h2>").Text(), "Shop.serve")
	if chips := page.Find(".profile-chips").Text(); !strings.Contains(chips, "the rest of the recording") || page.Find("Kind of profile").Value() != "time" {
		t.Errorf("the graph is of %s, and its chips read %q", page.Find("Kind of profile").Value(), chips)
	}
	page.Back()
	page.Find("Accept").Click()
	page.Find("No regression but those that the project file accepts.")
}

func TestWhoseCodeIsCorrectedInAClick(t *testing.T) {
	page := show(t, map[string]int{"org.apache.coyote.P.service;com.acme.A.get;org.tools.B.sum;org.tools.C.add": 3})
	page.Find("My code").Click()
	expect(t, "at first", frames(page), "all:3 .Tomcat:3 ..get:3 ...tools:3")
	rightClick(page, 2, 0.5)
	page.Choose("com.acme is not my code")
	page.Do(func() { widget.OpenOwnPackages(page.App) })
	if err := widget.DeclarePackage(page.App, "org tools", true); err == nil {
		t.Error("a name with a space was taken for a package")
	}
	page.Do(func() { _ = widget.DeclarePackage(page.App, "org.tools.*", true) })
	if got := frames(page); !strings.HasSuffix(got, "..sum:3 ...add:3") || strings.Contains(got, "get") {
		t.Errorf("after the corrections the graph is %s", got)
	}
	if saved := strings.Join(strings.Fields(string(page.App.Project().Format())), ""); !strings.Contains(saved, `"own":["org.tools"],"notOwn":["com.acme"]`) {
		t.Errorf("the project file is %s", saved)
	}
}

func TestSelfIsOfTheInnermostFrameEitherWayUp(t *testing.T) {
	page := show(t, map[string]int{"A.run;A.spin": 9, "A.run": 1})
	self := func(row int) string {
		page.Find(".flame-window").Send(ui.Event{Kind: ui.PointerMove, X: page.Width / 4, Y: float64(row)*flamegraph.RowHeight + 5})
		_, text, _ := strings.Cut(page.Find(".tip").Text(), "Self ")
		return strings.Fields(text)[0]
	}
	page.Find("Inverted").Click()
	expect(t, "spin", self(1), "90.0%")
	expect(t, "run, as the caller of spin", self(2), "0")
}

func TestTheCallersTabOpensOnTheSelectedMethod(t *testing.T) {
	page := show(t, sample)
	clickFrame(page, 2, 0.7)
	page.Find(".tabs").Find("Callers").Click()
	expect(t, "the stacks", download(page, "Collapsed stacks"), "app.A.main;app.A.save;lib.B.get 3")
}

func TestTheCPUProfileOfAServiceThatWaitsLeadsToTheTimeProfile(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.ServicePool), Entry)
	page.Find(".profile-notice").Find("<button>").Click()
	if text := page.Find(".profile-measures").Text(); !strings.Contains(text, "of working threads") {
		t.Errorf("the view says %q", text)
	}
	if notices := show(t, sample).Find(".profile-notices").Text(); notices != "" {
		t.Errorf("a program that only runs has the notice %q", notices)
	}
}
