package threads

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/viewer/internal/app"
	"github.com/jfrscope/jfrscope/viewer/internal/ui"
	"github.com/jfrscope/jfrscope/viewer/internal/viewtest"
)

func wantText(t *testing.T, element *viewtest.Element, want string) {
	t.Helper()
	if got := element.Text(); !strings.Contains(got, want) {
		t.Errorf("got %q, want %q in it", got, want)
	}
}

func TestTheOwnersLaneSaysWhatItHolds(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop25), Entry)
	labels := 0
	for _, label := range page.Find(".lanes-picture").Find("<canvas>").Labels {
		if strings.Contains(label.Text, "holds Shop$Ledger") {
			labels++
			wantText(t, page.All(".lane")[int(label.Y/page.App.Current().View.(*view).lanes.rowHeight())], "ledger-audit")
		}
	}
	if labels != 1 {
		t.Errorf("%d lanes hold the ledger", labels)
	}
}

func TestALinkToAnEventExplainsIt(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop25), Entry)
	wait := fixture.Samples(t, fixture.Shop25, "jdk.JavaMonitorEnter")[0]
	span := protocol.Range{From: wait.Start, To: wait.Start + wait.Duration}
	page.Find("Search threads").Enter("main")
	page.Do(func() { page.App.Go(app.ShowThreads{LaneName: wait.Thread, Span: span, Event: "jdk.JavaMonitorEnter"}) })
	wantText(t, page.Find(".why-verdict"), "mostly waiting for the lock Shop$Ledger")
	wantText(t, page.Find(".cursor"), wait.Thread)
	if r := page.App.Selection.Range; r.From > span.From || r.To < span.To || r.Length() > 2*span.Length() {
		t.Errorf("selected %v for %v", r, span)
	}
	page.Back()
	if len(page.All(".why")) > 0 || page.Find("Search threads").Value() != "main" || !page.App.Selection.Range.IsAll() {
		t.Errorf("Back left: %s", page.Text())
	}
}

func TestALinkOpensTheTabThatItNames(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop25), Entry)
	page.Find("Totals").Click()
	page.Do(func() { page.App.Go(app.ShowView{ID: Entry.ID, Section: "lanes"}) })
	wantText(t, page.Find("Thread lanes"), "ledger-audit")
}

func TestRandomInputNeverFaults(t *testing.T) {
	keys := []string{"ArrowDown", "ArrowUp", "ArrowLeft", "ArrowRight", "End", "Home", "PageDown", " ", "Enter", "y", "z", "Escape"}
	for seed, name := range []string{fixture.Shop8, fixture.ShopSampling, fixture.Values25} {
		page, random := viewtest.Show(t, viewtest.Open(t, name), Entry), rand.New(rand.NewPCG(uint64(seed), 1))
		for range 120 {
			x, y := random.Float64()*page.Width, random.Float64()*page.Height
			switch picture := page.Find(".lanes-picture"); random.IntN(6) {
			case 0:
				picture.ClickAt(x, y)
			case 1:
				picture.Drag(x, x+y/10, y)
			case 2:
				page.Find("Search threads").Enter([]string{"", "", "work", "nothing"}[random.IntN(4)])
			case 3:
				picture.Send(ui.Event{Kind: ui.Wheel, Mod: x > y, DeltaX: x - y, DeltaY: y - 200})
			default:
				page.Find("Thread lanes").Press(keys[random.IntN(len(keys))])
			}
			if len(page.All(".problem")) > 0 {
				t.Fatalf("%s: %s", name, page.Find(".problem").Text())
			}
		}
	}
}

func TestAStateFromOutsideIsRepaired(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop25), Entry)
	page.Do(func() {
		v := page.App.Current().View.(*view)
		v.Tab, v.Sort.Column, v.Explained = -4, 99, &protocol.ThreadEvent{State: 200, Thread: 1 << 20, End: 5}
	})
	wantText(t, page.Find("Thread lanes"), "ledger-audit")
}

func TestTimeOutsideDuringIsNotCalledUnrecorded(t *testing.T) {
	page := viewtest.Show(t, viewtest.Open(t, fixture.Shop25), Entry)
	wantText(t, page.Find(".legend"), "Nothing recorded")
	page.Do(func() { page.App.Selection.During = protocol.During{Event: "shop.Order", Slowest: 0.1} })
	wantText(t, page.Find(".legend"), "Nothing in the selection")
}
