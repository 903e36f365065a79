package e2e

import (
	"bytes"
	"fmt"
	"image/png"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/units"
)

func TestProfileKinds(t *testing.T) {
	const kind = "select[aria-label='Kind of profile']"
	page := openProfile(t, fixture.Shop25)
	page.Select(kind, "Allocation")
	page.WaitText(".profile-measures", "By bytes")
	page.Click("text=Allocated class")
	page.Row(".flame-table", "char[]")
	page.HoverAt(frameAt(page, "Shop.serve").Plus(0, flameRow))
	page.WaitMatch(".tooltip", `Shop.renderInvoice.*Total [5-9]\d\.\d% · [\d.]+ [MG]iB`)

	var blocked int64
	for _, sample := range fixture.Samples(t, fixture.Shop25, "jdk.JavaMonitorEnter") {
		blocked += sample.Duration
	}
	page.Select(kind, "Monitor contention")
	waitCell(page, ".flame-table", "all", "Total", units.Duration(blocked))
	page.Select(kind, "Java Monitor Blocked")
	waitCell(page, ".flame-table", "all", "Total", units.Count(fixture.Counts(t, fixture.Shop25)["jdk.JavaMonitorEnter"]))
	page.Select("select[aria-label=Weight]", "By duration")
	waitCell(page, ".flame-table", "all", "Total", units.Duration(blocked))

	page.Select(kind, "CPU time")
	page.WaitText(".empty", "jdk.CPUTimeSample#enabled=true")
	page.Click("text=Show CPU")
	page.Row(".flame-table", "Shop.priceBasket")
}

func TestProfileAngles(t *testing.T) {
	all := cpuByJDK(t, fixture.Shop25)
	spin := all.endingIn("Shop.spin")
	page := openProfile(t, fixture.Shop25)
	page.Click("text=Inverted")
	waitCell(page, ".flame-table", "Shop.spin", "Depth", "1")
	waitCell(page, ".flame-table", "Shop.spin", "Total", spin.count())
	page.Press("i")

	page.Click(".tabs >> text=Tree")
	waitCell(page, ".table", "checkStock", "Total", all.through("Shop.checkStock").count())
	page.Click(".table >> text=serve")
	page.Press("ArrowLeft")
	page.WaitGone(".table >> text=checkStock")
	page.Press("*")
	page.Row(".table", "checkStock")
	page.Audit()
	page.Press("Escape")

	page.Press("]")
	page.WaitText(".row[aria-rowindex='2']", "spin")
	waitCell(page, ".table", "spin", "Self", spin.count())
	page.Click(".table >> text=Total %")
	page.WaitText(".row[aria-rowindex='2']", "run")
	page.DoubleClickAt(page.At(".table >> text=spin", 0.5, 0.5))
	const callers = ".calls-graphs > :first-child .flame-table"
	waitCell(page, callers, "Shop.priceBasket", "Total", spin.through("Shop.priceBasket").count())
	page.Click(".table >> text=serve")
	waitCell(page, ".calls-graphs > :last-child .flame-table", "Shop.checkStock", "Share", all.through("Shop.checkStock").shareOf(all.through("Shop.serve")))
	page.Audit()

	page.Click(".tabs >> text=Flame")
	page.Click("text=Group")
	page.Click("text=Group by thread pool")
	waitCell(page, ".flame-table", "http-worker-*", "Total", all.where(func(s fixture.Sample) bool { return strings.HasPrefix(s.Thread, "http-worker-") }).count())
}

func TestProfileStepsLinksAndExports(t *testing.T) {
	all := cpuByJDK(t, fixture.Shop25)
	price := all.through("Shop.priceBasket")
	page := openProfile(t, fixture.Shop25)
	page.RightClickAt(frameAt(page, "Shop.priceBasket"))
	page.Click("text=Copy name")
	page.WaitText(".notice", "Copied")
	if copied := page.Clipboard(); copied != "Shop.priceBasket" {
		t.Errorf("copied %q", copied)
	}
	page.RightClickAt(frameAt(page, "Shop.priceBasket"))
	page.Click(".menu >> text=Focus")
	waitCell(page, ".flame-table", "all", "Total", price.count())

	export := func(entry string) []byte {
		_, content := page.Download(func() {
			page.Click("header >> text=Export")
			page.Click(".menu >> text=" + entry)
		})
		return content
	}
	if got, want := string(export("Collapsed stacks")), fmt.Sprintf("Shop.priceBasket;Shop.spin %d\n", len(price.endingIn("Shop.spin"))); !strings.Contains("\n"+got, "\n"+want) || strings.Contains(got, "serve") {
		t.Errorf("the collapsed stacks are %q, want %q", got, want)
	}
	for _, entry := range []string{"Flame graph as SVG", "Profile for pprof"} {
		if got := export(entry); !bytes.Contains(got, []byte("Shop.spin")) || bytes.Contains(got, []byte("checkStock")) {
			t.Errorf("%s is not what is on screen: %q", entry, got)
		}
	}
	picture, err := png.Decode(bytes.NewReader(export("Flame graph as PNG")))
	if err != nil {
		t.Fatal(err)
	}
	const focusedRow = 2 * (48 + flameRow*1.5) // under the heading, at twice the size
	if picture.At(picture.Bounds().Dx()/2, focusedRow) == picture.At(1, 1) {
		t.Error("the PNG is blank where the focused frame should be")
	}
	page.Back()
	waitCell(page, ".flame-table", "all", "Total", all.count())

	page.Press("k", browser.Ctrl)
	page.Type("checkstock")
	page.Click("dialog >> text=Shop.checkStock")
	page.WaitText(".pane h2", "Shop.checkStock")
	page.Click(".pane >> text=Its events")
	page.WaitText("nav [aria-current]", "Events")
	page.WaitText(".footer", all.through("Shop.checkStock").count()+" ")
}

func TestProfileDuringEvents(t *testing.T) {
	// Of 100 requests, every fourth is a checkout, and one is slow. Each has a sample, and so has each gap.
	chunk := jfrwrite.New()
	chunk.DeclareJava()
	chunk.DeclareEvent("shop.Order", jfrwrite.Duration, jfrwrite.EventThread, "java.lang.String endpoint")
	for i := range 100 {
		start, length, endpoint, stack := time.Duration(i)*100*time.Millisecond, 10*time.Millisecond, "/cart", "Shop.browse"
		if i%4 == 0 {
			endpoint, stack = "/checkout", "Shop.pay"
		} else if i == 41 {
			length, stack = 50*time.Millisecond, "Shop.retry"
		}
		chunk.Event("shop.Order", start, length, chunk.Thread("main"), endpoint)
		chunk.Sample(int64(start+length/2), "main", stack)
		chunk.Sample(int64(start+80*time.Millisecond), "main", "Shop.idle")
	}
	page := browser.Start(t)
	page.Open(browser.File(t, "orders.jfr", chunk.Bytes()))
	page.Click("nav >> text=Profile")
	page.Click("text=During…")
	page.WaitText(".during-outcome", "100 samples")
	page.Fill("dialog input", `endpoint = "/check`)
	page.WaitText(".during-outcome", "closing quote")
	page.Type(`out"`)
	page.WaitText(".during-outcome", "25 samples")
	page.Audit()
	page.Press("Enter")
	page.WaitText(".chips", `shop.Order where endpoint = "/checkout"`)
	waitCell(page, ".flame-table", "Shop.pay", "Share", "100%")

	page.Click("text=Remove: During")
	waitCell(page, ".flame-table", "Shop.idle", "Share", "50.0%")
	page.Click("text=During…")
	page.Click("text=Slowest 1%")
	page.Click("text=Apply")
	waitCell(page, ".flame-table", "Shop.retry", "Share", "100%")
}

func TestProfileComparisons(t *testing.T) {
	now, before := cpuByJDK(t, fixture.ShopRegressed), cpuByJDK(t, fixture.Shop25)
	page := openProfile(t, fixture.ShopRegressed)
	page.Choose("input[aria-label=Baseline]", fixture.Path(t, fixture.Shop25))
	page.WaitText(".regressions .fault", "Shop.validateAddress")
	page.Click("nav >> text=Profile")
	grown := now.through("Shop.validateAddress").shareOf(now)
	page.WaitMatch(".pane .shares", `validateAddress \+`+strings.TrimSuffix(grown, "%")+" pp")
	waitCell(page, ".flame-table", "Shop.serve", "Change", "within noise")
	page.Audit()
	page.Click("text=All changes")
	waitCell(page, ".table", "validateAddress", "Now", grown)
	waitCell(page, ".table", "validateAddress", "Significance", "significant")
	waitCell(page, ".table", "priceBasket", "Baseline", before.through("Shop.priceBasket").shareOf(before))

	// Each order still prices one basket, so per order only the new work is a change.
	page.Select("select[aria-label='How to compare']", "Per shop.Order")
	page.WaitMatch(".row[aria-rowindex='2']", `validateAddress.* \+[\d.]+ 0 significant`)
	page.Fill(".search input", "priceBasket")
	waitCell(page, ".table", "priceBasket", "Significance", "within noise")
	page.Press("Escape")
	page.Click("header >> text=Remove: Baseline")
	page.WaitGone(".profile-chips")

	page.Select("select[aria-label='Kind of profile']", "Monitor contention")
	page.Drag(page.At(".strip canvas", 0.4, 0.5), page.At(".strip canvas", 0.7, 0.5))
	page.Click("text=Compare with the rest")
	page.WaitText(".regressions .fault", "Shop$Ledger")
	page.Click(".tabs >> text=Changes")
	page.Select("select[aria-label='How to compare']", "Per second")
	page.WaitMatch(".row[aria-rowindex='2']", `\+[\d.]+ m?s .*significant`)

	page.Click(".profile-controls >> text=Compare")
	page.Click("text=Keep this range")
	page.WaitText(".profile-chips", "Now drag")
	page.Drag(page.At(".strip canvas", 0.75, 0.5), page.At(".strip canvas", 0.95, 0.5))
	page.Click(".tabs >> text=Changes")
	page.WaitMatch(".row[aria-rowindex='2']", `−[\d.]+ m?s .*significant`)
}
