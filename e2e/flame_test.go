package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/units"
)

const flameRow = 18

func openProfile(t *testing.T, recording string) *browser.Page {
	t.Helper()
	page := browser.Open(t, recording)
	page.Click("nav >> text=Profile")
	page.WaitFor(".profile .flame canvas")
	return page
}

// jdkSamples are the events of a profile, as the JDK reads them.
type jdkSamples []fixture.Sample

func cpuByJDK(t *testing.T, recording string) jdkSamples {
	t.Helper()
	return fixture.Samples(t, recording, "jdk.ExecutionSample")
}

func (s jdkSamples) where(keep func(fixture.Sample) bool) jdkSamples {
	return slices.DeleteFunc(slices.Clone(s), func(sample fixture.Sample) bool { return !keep(sample) })
}

func (s jdkSamples) through(method string) jdkSamples {
	return s.where(func(sample fixture.Sample) bool { return strings.Contains(";"+sample.Stack+";", ";"+method+";") })
}

func (s jdkSamples) endingIn(method string) jdkSamples {
	return s.where(func(sample fixture.Sample) bool { return strings.HasSuffix(sample.Stack, ";"+method) })
}

func (s jdkSamples) count() string { return units.Count(int64(len(s))) }

func (s jdkSamples) shareOf(all jdkSamples) string {
	return units.Share(int64(len(s)), int64(len(all)))
}

// waitCell waits for a figure in the first row of a table that names a method.
func waitCell(page *browser.Page, table, method, column, want string) {
	page.Eventually(func() error {
		if got := page.Row(table, method)[column]; got != want {
			return fmt.Errorf("%s of %s is %q, want %q", column, method, got, want)
		}
		return nil
	})
}

// frameAt returns a point of a frame that is the heaviest on each level from the zoomed one.
func frameAt(page *browser.Page, method string) browser.Point {
	page.Settle()
	depth, _ := strconv.Atoi(page.Row(".flame-table", method)["Depth"])
	return page.At(".flame canvas", 0, 0).Plus(20, float64(depth)*flameRow+flameRow/2)
}

func TestFlameGraphHoversZoomsAndSearches(t *testing.T) {
	all := cpuByJDK(t, fixture.Shop25)
	price, stock := all.through("Shop.priceBasket"), all.through("Shop.checkStock")
	if ratio := float64(len(price)) / float64(len(stock)); ratio < 2 || ratio > 4.5 {
		t.Fatalf("the fixture has priceBasket at %.1f times checkStock, not about three", ratio)
	}
	page := openProfile(t, fixture.Shop25)
	waitCell(page, ".flame-table", "Shop.priceBasket", "Total", price.count())
	waitCell(page, ".flame-table", "Shop.checkStock", "Total", stock.count())

	// The picture agrees with the table: checkStock begins where priceBasket ends.
	at := frameAt(page, "Shop.priceBasket")
	edge := browser.Point{X: page.At(".flame canvas", float64(len(price))/float64(len(all)), 0).X, Y: at.Y}
	page.HoverAt(edge.Plus(-3, 0))
	page.WaitText(".tooltip", price.shareOf(all)+" · "+price.count()+" samples")
	page.HoverAt(edge.Plus(3, 0))
	page.WaitText(".tooltip", "Shop.checkStock")

	page.ClickAt(edge.Plus(3, 0))
	page.WaitGone(".flame-table >> text=Shop.priceBasket")
	page.WaitText(".pane", stock.count()+" samples")
	page.WaitMatch(".pane", `Hot lines Line \d+.*How it ran.*Callers Shop\.?\s*\.?serve 100%`)
	page.Audit()
	page.Press("Escape")
	page.WaitGone(".pane")
	page.Press("Escape")
	page.Row(".flame-table", "Shop.priceBasket")
	page.Back()
	page.WaitGone(".flame-table >> text=Shop.priceBasket")
	page.Back()

	page.Press("/")
	page.Type("checkstock")
	page.WaitText(".search-status", stock.shareOf(all))
	page.Click("text=Regular expression")
	page.Fill(".search input", "priceb|checks(")
	page.WaitText(".search-status", "Invalid")
	page.Fill(".search input", "priceb|checkstock$")
	page.Press("Enter")
	page.WaitText(".search-status", append(price, stock...).shareOf(all)+" · 1 of 2")
	page.Press("Enter")
	page.WaitText(".pane h2", "Shop.checkStock")
	page.Press("Enter", browser.Shift)
	page.WaitText(".pane h2", "Shop.priceBasket")
}

func TestFlameGraphByKeyboardAndUpsideDown(t *testing.T) {
	page := openProfile(t, fixture.Shop25)
	page.ClickAt(frameAt(page, "Shop.serve"))
	for _, step := range [][2]string{{"ArrowDown", "Shop.priceBasket"}, {"ArrowRight", "Shop.checkStock"}, {"ArrowUp", "Shop.serve"}, {"End", "Shop.spin"}} {
		page.Settle()
		page.Press(step[0])
		page.WaitText(".flame-selected", step[1])
	}
	page.Press("ArrowUp")
	page.Press("Enter")
	page.WaitGone(".flame-table >> text=Shop.checkStock")
	page.Press("Backspace")
	page.Row(".flame-table", "Shop.checkStock")
	page.Press("x")
	page.WaitText(".profile-chips", "Without Shop.priceBasket")
	page.WaitGone(".flame-table >> text=Shop.priceBasket")

	page.Click("text=Display")
	page.Click("text=Colour by frame type")
	page.WaitText(".flame .legend", "Compiled")
	page.Click("text=Display")
	page.Click("text=Root at the bottom")
	page.Settle()
	page.HoverAt(page.At(".flame canvas", 0.5, 1).Plus(0, -flameRow*1.5))
	page.WaitText(".tooltip", "java.lang.Thread.run")
	page.Press("?")
	page.WaitText("dialog", "Walk the frames")
}

// A selectedRange is read from its chip, which rounds the ends.
type selectedRange struct{ from, to, slack int64 }

func readRange(t *testing.T, page *browser.Page) selectedRange {
	t.Helper()
	ends := page.WaitMatch(".chips", `([\d.]+)–([\d.]+) s`)
	ends = ends[len(ends)-2:]
	from, _ := strconv.ParseFloat(ends[0], 64)
	to, _ := strconv.ParseFloat(ends[1], 64)
	slack := int64(1e9)
	for _, digits, _ := strings.Cut(ends[1], "."); digits != ""; digits = digits[1:] {
		slack /= 10
	}
	return selectedRange{int64(from * 1e9), int64(to * 1e9), slack}
}

// waitRootInRange waits until the graph has the samples of the selected range.
func waitRootInRange(t *testing.T, page *browser.Page, all jdkSamples) {
	t.Helper()
	page.Eventually(func() error {
		r := readRange(t, page)
		within := func(margin int64) int {
			return len(all.where(func(s fixture.Sample) bool { return s.Start >= r.from-margin && s.Start < r.to+margin }))
		}
		least, most := within(-r.slack), within(r.slack)
		got, _ := strconv.Atoi(page.Row(".flame-table", "all")["Total"])
		if got < least || got > most || most == len(all) {
			return fmt.Errorf("the graph has %d of %d samples, want %d to %d", got, len(all), least, most)
		}
		return nil
	})
}

func TestFlameGraphFollowsTheStripAndTheHeatMap(t *testing.T) {
	all := cpuByJDK(t, fixture.Shop25)
	page := openProfile(t, fixture.Shop25)
	page.Drag(page.At(".strip canvas", 0.2, 0.5), page.At(".strip canvas", 0.4, 0.5))
	waitRootInRange(t, page, all)
	page.Press("Escape")
	waitCell(page, ".flame-table", "all", "Total", all.count())

	page.Click(".tabs >> text=Heat map")
	page.Drag(page.At(".profile-heat canvas", 0.7, 0.5), page.At(".profile-heat canvas", 0.85, 0.5))
	waitRootInRange(t, page, all)
}

func TestDeepStacksScrollFromRootToLeaf(t *testing.T) {
	var stack []string
	for depth := range 2048 {
		stack = append(stack, "deep.Node.visit"+strconv.Itoa(depth+1))
	}
	chunk := jfrwrite.New()
	chunk.DeclareJava()
	chunk.Sample(1, "main", strings.Join(stack, ";"))
	page := browser.Start(t)
	page.Resize(1000, 700, 2)
	page.Open(browser.File(t, "deep.jfr", chunk.Bytes()))
	page.Click("nav >> text=Profile")
	at := frameAt(page, "visit3")
	page.WaitUntil(`(c => c.width === 2 * c.clientWidth && c.clientHeight < 700)(document.querySelector('.flame canvas'))`)
	page.Wheel(at, 1000*flameRow)
	page.WaitText(".tooltip", "visit1003(")
	page.ClickAt(at)
	page.WaitText(".pane h2", "visit1003")
	page.Press("End")
	page.WaitText(".flame-selected", "visit2048")
	page.HoverAt(page.At(".flame-cursor", 0.5, 0.5))
	page.WaitText(".tooltip", "visit2048(")
}
