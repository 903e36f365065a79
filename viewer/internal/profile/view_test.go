package profile

import (
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/flamegraph"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
)

var sample = map[string]int{
	"app.A.main;app.A.walk;app.A.walk;lib.B.get;lib.B.hash": 5,
	"app.A.main;app.A.walk":                                 1,
	"app.A.main;app.A.save;lib.B.get":                       3,
	"app.A.idle":                                            1,
}

func show(t *testing.T, stacks map[string]int) *viewtest.Page {
	t.Helper()
	return viewtest.Show(t, viewtest.OpenBytes(t, recordingOf(stacks)), Entry)
}

func recordingOf(stacks map[string]int) []byte {
	c := jfrwrite.New()
	c.DeclareJava()
	for i, stack := range slices.Sorted(maps.Keys(stacks)) {
		for range stacks[stack] {
			c.Sample(int64(i+1)*int64(time.Second), "worker-"+string(rune('1'+i%2)), stack)
		}
	}
	return c.Bytes()
}

// frames writes the graph as "method:total", with a dot for each level.
func frames(page *viewtest.Page) string {
	var all []string
	for _, row := range page.Find(".flame-table").All("<tr>")[1:] {
		name, depth := row.Children[0].Text(), int(row.Children[1].Text()[0]-'0')
		all = append(all, strings.Repeat(".", depth)+name[strings.LastIndexByte(name, '.')+1:]+":"+row.Children[3].Text())
	}
	return strings.Join(all, " ")
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func rightClick(page *viewtest.Page, row int, across float64) {
	page.App.NoteGesture(&ui.Event{Kind: ui.PointerDown})
	page.Find(".flame-window").Send(ui.Event{Kind: ui.ContextMenu, X: across * page.Width, Y: float64(row)*flamegraph.RowHeight + 5})
}

const whole = "all:10 .main:9 ..walk:6 ...walk:5 ....get:5 .....hash:5 ..save:3 ...get:3 .idle:1"

func TestEachStepIsUndoneByItsChipAndByBack(t *testing.T) {
	for _, c := range []struct {
		row        int
		entry, now string
	}{
		{4, "Focus: merge its calls into one root", "all:8 .get:8 ..hash:5"},
		{2, "Show only stacks through here", "all:6 .main:6 ..walk:6 ...walk:5 ....get:5 .....hash:5"},
		{2, "Drop stacks through here", "all:4 .main:3 ..save:3 ...get:3 .idle:1"},
		{2, "Hide this frame", "all:10 .main:9 ..get:5 ...hash:5 ..save:3 ...get:3 .idle:1"},
		{4, "Fold lib", "all:10 .main:9 ..walk:6 ...walk:5 ....lib:5 ..save:3 ...lib:3 .idle:1"},
		{2, "Fold its recursion", "all:10 .main:9 ..walk:6 ...get:5 ....hash:5 ..save:3 ...get:3 .idle:1"},
	} {
		page := show(t, sample)
		rightClick(page, c.row, 0.1)
		page.Choose(c.entry)
		expect(t, c.entry, frames(page), c.now)
		page.Back()
		expect(t, c.entry+", back", frames(page), whole)
		page.Forward()
		expect(t, c.entry+", forward", frames(page), c.now)
		page.Find(".chip").Find("<button>").Click()
		expect(t, c.entry+", removed", frames(page), whole)
	}
}

func TestAStepOnAMethodDoesNotEmptyAGraphOfClasses(t *testing.T) {
	page := show(t, sample)
	rightClick(page, 2, 0.1)
	page.Choose("Show only stacks through here")
	page.Choose("A frame per class")
	expect(t, "classes", frames(page), "all:10 .A:10 ..B:8")
}

func TestACopiedStackIsInnermostFirstEitherWay(t *testing.T) {
	page := show(t, sample)
	rightClick(page, 3, 0.7)
	page.Choose("Copy stack")
	const want = "at lib.B.get\nat app.A.save\nat app.A.main\n"
	expect(t, "upright", page.Clipboard, want)
	page.Find("Inverted").Click()
	rightClick(page, 3, 0.6)
	page.Choose("Copy stack")
	expect(t, "inverted", page.Clipboard, want)
}

func names(page *viewtest.Page) string {
	var all []string
	for _, row := range page.All(".row") {
		all = append(all, strings.TrimLeft(strings.ReplaceAll(row.Find(".name").Text(), " ", ""), "ablipAB."))
	}
	return strings.Join(all, " ")
}

func TestTheTableKeepsItsOrderAsColumnsGo(t *testing.T) {
	page := show(t, map[string]int{"A.main;A.cut": 1, "A.main;A.get": 3, "A.run": 2})
	page.Find("Methods").Click()
	expect(t, "by self", names(page), "get run cut main")
	page.Find("Total").Click()
	expect(t, "by total", names(page), "main get run cut")
	page.Do(func() { page.Width = 500 })
	expect(t, "narrow", names(page), "main get run cut")
	page.Find("Total %").Click()
	expect(t, "reversed", names(page), "cut run get main")
	page.Find("Method").Click()
	expect(t, "by name", names(page), "cut get main run")
	page.Back()
	expect(t, "back", names(page), "cut run get main")
}

func TestASearchOpensTheTreeAtItsMatches(t *testing.T) {
	page := show(t, map[string]int{"A.main;A.hot": 20, "A.other;A.deep;A.needle": 1})
	page.Find("Tree").Click()
	expect(t, "at first", names(page), "main hot other")
	page.Find("Search").Enter("needle")
	expect(t, "searched", names(page), "main other deep needle")
}

func TestALinkShowsItsMethodWhateverWasHidden(t *testing.T) {
	page := show(t, sample)
	rightClick(page, 2, 0.7)
	page.Choose("Drop stacks through here")
	page.Do(func() { page.App.Go(app.ShowProfile{Method: "app.A.save"}) })
	expect(t, "the graph", frames(page), whole)
	expect(t, "the pane", page.Find(".facts").Text(), "Total 30.0% · 3 samples Self 0")
}

func TestALinkToAKindWithoutEventsNamesIt(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop25), Entry)
	page.Do(func() { page.App.Go(app.ShowProfile{Kind: "jdk.FileForce"}) })
	page.Find("Kind of profile").Find("jdk.FileForce")
	expect(t, "the advice", page.Find(".empty").Find("<code>").Text(), "settings=profile")
}

func TestMostlyTruncatedStacksOfferTheInvertedGraph(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareJava()
	for i, stack := range []string{"[truncated];A.x;A.leaf", "[truncated];A.y;A.leaf", "A.main"} {
		c.Sample(int64(i+1), "main", stack)
	}
	page := viewtest.Show(t, viewtest.OpenBytes(t, c.Bytes()), Entry)
	if text := page.Find(".profile-notice").Text(); !strings.HasPrefix(text, "66.7%") || !strings.Contains(text, "stackdepth") {
		t.Errorf("the notice reads %q", text)
	}
	page.Find("Show the inverted graph").Click()
	expect(t, "inverted", frames(page), "all:3 .leaf:2 ..x:1 ...[truncated]:1 ..y:1 ...[truncated]:1 .main:1")
}

func TestMarkupInANameStaysTextInThePicture(t *testing.T) {
	const name = `A.</text><script>"&`
	page := show(t, map[string]int{name: 1})
	page.Choose("Flame graph as SVG")
	var texts []string
	for _, file := range page.Downloads {
		for decoder := xml.NewDecoder(strings.NewReader(string(file))); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			if text, ok := token.(xml.CharData); ok {
				texts = append(texts, string(text))
			}
		}
	}
	if !slices.Contains(texts, name) {
		t.Errorf("the picture's texts are %q", texts)
	}
}

// Whatever the user does, in any order, no render or handler may panic, and no question may fail.
func TestRandomUse(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 2))
	page := viewtest.Show(t, viewtest.Open(t, fixture.ShopRegressed, fixture.Shop25), Entry)
	a := page.App
	page.Height = 200
	a.ChooseBaseline, a.SwapBaseline = func() {}, func() {}
	anyOf := func(selector string, act func(*viewtest.Element)) {
		if all := page.All(selector); len(all) > 0 {
			act(all[random.IntN(len(all))])
		}
	}
	pick := func(choices string) string {
		all := strings.Split(choices, " ")
		return all[random.IntN(len(all))]
	}
	search := func(act func(*viewtest.Element)) {
		anyOf(".search", func(field *viewtest.Element) { act(field.Find("<input>")) })
	}
	actions := []func(){
		func() { anyOf("<button>", (*viewtest.Element).Click) },
		func() { anyOf(".choice", (*viewtest.Element).Click) },
		func() { anyOf(".row", (*viewtest.Element).Click) },
		func() {
			anyOf(".flame-window", func(e *viewtest.Element) {
				e.Send(ui.Event{Kind: [...]ui.EventKind{ui.Click, ui.ContextMenu, ui.PointerMove}[random.IntN(3)], X: random.Float64() * page.Width, Y: random.Float64() * 150})
			})
		},
		func() {
			anyOf(pick(".flame-scroll .table"), func(e *viewtest.Element) {
				e.Press(pick("ArrowUp ArrowDown ArrowDown ArrowLeft ArrowRight Enter End Backspace Escape * f o x h p r c i m"))
			})
		},
		func() { search(func(e *viewtest.Element) { e.Enter(pick(" spin ( java nowhere")) }) },
		func() { search(func(e *viewtest.Element) { e.Press(pick("Enter Shift+Enter")) }) },
		func() { page.Find("Kind of profile").Enter(pick("cpu time alloc lock wall leak shop.Order")) },
		func() {
			from := random.Int64N(int64(5 * time.Second))
			page.Do(func() { a.SelectRange(protocol.Range{From: from, To: from + random.Int64N(int64(2*time.Second))}) })
		},
		func() { page.Do(func() { a.Selection = protocol.Selection{} }) },
	}
	for step := range 1000 {
		if a.Menu == nil {
			actions[random.IntN(len(actions))]()
		} else if item := a.Menu.Items[random.IntN(len(a.Menu.Items))]; item.Run != nil {
			page.Choose(item.Label)
		}
		if problems := page.All(".problem"); len(problems) > 0 {
			t.Fatalf("step %d: %s", step, problems[0].Text())
		}
	}
}
