package e2e

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/units"
)

func openThreads(t *testing.T, name string) *browser.Page {
	t.Helper()
	page := browser.Open(t, name)
	page.Click("nav >> text=Threads")
	page.WaitFor(".lane")
	page.Settle()
	return page
}

// laneAt returns the point of a thread's band of states at a fraction of the range on show.
func laneAt(page *browser.Page, thread string, across float64) browser.Point {
	return browser.Point{X: page.At(".lanes-picture", across, 0).X, Y: page.At(".lanes >> text="+thread, 0.5, 0.5).Y}
}

// secondsSelected waits until the range in the selection's chip is as wanted.
func secondsSelected(page *browser.Page, want func(from, to float64) bool) (from, to float64) {
	page.Eventually(func() error {
		ends := page.WaitMatch(".chip-text", `^([\d.]+)–([\d.]+) s`)
		from, _ = strconv.ParseFloat(ends[len(ends)-2], 64)
		to, _ = strconv.ParseFloat(ends[len(ends)-1], 64)
		if !want(from, to) {
			return fmt.Errorf("%v–%v s is selected", from, to)
		}
		return nil
	})
	page.Settle()
	return from, to
}

func TestTheConvoyAndItsOwnerShowWithoutAClick(t *testing.T) {
	page := openThreads(t, fixture.Shop25)
	var waited int64
	for _, wait := range fixture.Samples(t, fixture.Shop25, "jdk.JavaMonitorEnter") {
		waited += wait.Duration
	}
	page.WaitMatch(".headline", `4 threads waited `+units.Duration(waited)+` for Shop\$Ledger ?, held (mostly )?by ledger-audit`)
	page.Screenshots("threads-convoy")

	// The share of a lane's pixels that have a state's colour, in each fifth of the run.
	fifths := func(thread, state string) []float64 {
		return browser.Eval[[]float64](page, `((y, state) => {
			const canvas = document.querySelector('.lanes-picture canvas');
			const color = parseInt(getComputedStyle(canvas).getPropertyValue(state).trim().slice(1), 16);
			const row = canvas.getContext('2d').getImageData(0, y - canvas.getBoundingClientRect().top, canvas.width, 1).data;
			const shares = [0, 0, 0, 0, 0];
			for (let x = 0; x < canvas.width; x++) {
				if ((row[4*x] << 16 | row[4*x + 1] << 8 | row[4*x + 2]) === color) shares[Math.floor(5 * x / canvas.width)] += 5 / canvas.width;
			}
			return shares;
		})(%s, %s)`, laneAt(page, thread, 0).Y, state)
	}
	for _, worker := range []string{"http-worker-1", "http-worker-4"} {
		if blocked := fifths(worker, "--state-blocked"); blocked[2] < 0.6 || blocked[0]+blocked[4] > 0.05 {
			t.Errorf("%s looks blocked for %v of each fifth", worker, blocked)
		}
	}
	if holding := fifths("ledger-audit", "--state-holding"); holding[0] > 0 || slices.Max(holding) == 0 {
		t.Errorf("ledger-audit is marked as the holder in %v of each fifth", holding)
	}
	page.Audit()
}

func TestHoverAndClickGiveTheEventAndItsOwner(t *testing.T) {
	page := openThreads(t, fixture.Shop25)
	wait := slices.MaxFunc(fixture.Samples(t, fixture.Shop25, "jdk.JavaMonitorEnter"), func(a, b fixture.Sample) int { return int(a.Duration - b.Duration) })
	page.Click(".headline .link")
	from, to := secondsSelected(page, func(from, to float64) bool { return to > from })
	middle := laneAt(page, wait.Thread, (float64(wait.Start+wait.Duration/2)/1e9-from)/(to-from))
	page.HoverAt(middle)
	for _, want := range []string{"Waiting for the lock Shop$Ledger", units.Duration(wait.Duration), "Previous owner", "ledger-audit", ".serve"} {
		page.WaitText(".tip", want)
	}
	page.ClickAt(middle)
	page.WaitMatch(".pane .owners", "previous owner was .*ledger-audit")
	page.WaitText(".pane .stack", ".serve")
	page.Screenshots("threads-event")
	page.Click(".pane >> text=Why was this slow?")
	page.WaitText(".why-verdict", "mostly waiting for the lock")
	page.WaitText(".why-about", wait.Thread)
}

func TestTheSlowestOrderWasMostlyBlockedOnLedger(t *testing.T) {
	var slowest time.Duration
	for _, order := range fixture.Events(t, fixture.Shop25, "shop.Order") {
		length, _ := time.ParseDuration(strings.ToLower(strings.TrimPrefix(order.Values["duration"].(string), "PT")))
		slowest = max(slowest, length)
	}
	page := openThreads(t, fixture.Shop25)
	page.Click("text=Longest events")
	page.Click(".table >> text=shop.Order")
	page.WaitMatch(".why-about", `^shop\.Order .* `+units.Duration(int64(slowest)))
	page.WaitMatch(".why-verdict", `^It was mostly waiting for the lock Shop\$Ledger ?, held (mostly )?by ledger-audit`)
	page.Row(".why-events .table", "JavaMonitorEnter")
	page.WaitUntil(`document.querySelector('.why-stacks').textContent.includes('Shop.serve')`)
	page.Audit()
	page.Click("text=Show in its lane")
	page.WaitFor(".lanes-chosen")
	page.Screenshots("threads-why")
	page.Press("Escape")
	page.WaitGone(".why")
}

func TestLanesZoomAndPan(t *testing.T) {
	page := openThreads(t, fixture.Shop25)
	middle := page.At(".lanes-picture", 0.5, 0.5)
	page.Drag(page.At(".lanes-picture", 0.3, 0.5), page.At(".lanes-picture", 0.7, 0.5))
	from, to := secondsSelected(page, func(from, to float64) bool { return math.Abs(to/from-7.0/3) < 0.15 })
	narrower := func(f, t float64) bool { return f > from && t < to }
	later := func(f, t float64) bool { return f > from && t > to }
	earlier := func(f, t float64) bool { return f < from && t < to }

	page.Wheel(middle, -100, browser.Ctrl) // as a pinch does
	from, to = secondsSelected(page, narrower)
	page.Wheel(page.At(".lanes-ruler", 0.5, 0.5), -100)
	from, to = secondsSelected(page, narrower)
	page.Drag(middle, middle.Plus(-200, 0), browser.Shift)
	from, to = secondsSelected(page, later)
	page.Wheel(middle, -200, browser.Shift)
	from, to = secondsSelected(page, earlier)
	page.Press("w")
	from, to = secondsSelected(page, narrower)
	page.Press("d")
	from, to = secondsSelected(page, later)
	page.Press("a")
	from, to = secondsSelected(page, earlier)
	page.Press("s")
	secondsSelected(page, func(f, t float64) bool { return f < from && t > to })
	for range 2 {
		page.Drag(middle, middle.Plus(8, 0))
		page.Settle()
	}
	page.WaitMatch(".chip-text", `\([\d.]+ µs\)`)
}

func TestSelectingThreadsFiltersEveryView(t *testing.T) {
	samples := map[string]int64{}
	for _, sample := range fixture.Samples(t, fixture.Shop25, "jdk.ExecutionSample") {
		samples[sample.Thread]++
	}
	page := openThreads(t, fixture.Shop25)
	page.Click(".lanes >> text=http-worker-2")
	page.WaitText(".chip-text", "http-worker-2")
	page.Click(".lanes >> text=http-worker-4", browser.Ctrl)
	page.WaitText(".chip-text", "2 threads")
	page.Click("nav >> text=Profile")
	page.WaitText(".frame", units.Plural(samples["http-worker-2"]+samples["http-worker-4"], "sample"))

	page.Click("nav >> text=Threads")
	page.Select("select[aria-label='Sort threads']", "By name")
	page.Settle()
	page.Click(".lanes >> text=http-worker-1")
	page.Click(".lanes >> text=http-worker-3", browser.Shift)
	page.WaitText(".chip-text", "3 threads")
	page.Click("text=Totals")
	var blocked int64
	for _, wait := range fixture.Samples(t, fixture.Shop25, "jdk.JavaMonitorEnter") {
		if wait.Thread == "http-worker-3" {
			blocked += wait.Duration
		}
	}
	if got, want := page.Row(".table", "http-worker-3")["Lock"], units.Duration(blocked); got != want {
		t.Errorf("the table has %s at locks, want %s", got, want)
	}
	page.Click(".table-head >> text=Blocking")
	page.WaitMatch(".row[aria-rowindex='2']", "^ledger-audit")
	page.Audit()
}

func TestLanesByKeyboard(t *testing.T) {
	page := openThreads(t, fixture.Shop25)
	page.Press("k", browser.Ctrl)
	page.Type("ledger-au")
	page.WaitMatch("[role=option]:first-child", "^ledger-audit") // until threads are found, a finding that names it comes first
	page.Press("Enter")
	page.WaitText(".lane.cursor", "ledger-audit")
	page.Press("/")
	page.Eventually(func() error {
		page.Press("Tab")
		if !browser.Eval[bool](page, `document.activeElement.matches('.lanes-scroll')`) {
			return fmt.Errorf("the focus is on %s", browser.Eval[string](page, `document.activeElement.className`))
		}
		return nil
	})
	page.Press("ArrowRight")
	page.WaitText(".pane", "ledger-audit")
	page.Press("Escape")
	page.Press("y")
	page.WaitText(".why-about", "ledger-audit")
	page.Press("ArrowUp")
	page.Press(" ")
	page.WaitText(".chip-text", "http-worker-")
	page.Press("Home")
	page.Press("ArrowLeft")
	page.WaitGone(".lanes >> text=http-worker-4")
}

func TestStuckThreadsShowWithTheirHolders(t *testing.T) {
	page := openThreads(t, fixture.Stuck)
	page.Click(".headline >> text=Show the stacks")
	page.WaitMatch(".stuck", `transfer-out ?had been waiting for the lock .*transfer-in ?holds it`)
	page.WaitMatch(".stuck", `index-reader ?had been waiting for the lock .*index-writer ?holds it. The JVM reports a deadlock`)
	page.WaitMatch(".stuck-stacks", `Stuck ?\.transfer`)
	page.Screenshots("threads-stuck")
	page.Audit()
	page.Click(".stuck .actions >> text=index-reader")
	page.WaitText(".lane.cursor", "index-reader")
	page.ClickAt(laneAt(page, "index-reader", 0.5))
	page.WaitMatch(".why-verdict", `held by index-writer.*does not hold all of that wait`)
}

func TestTheStackChartSearchesFoldsAndZoomsToSamples(t *testing.T) {
	page := openThreads(t, fixture.Chunks)
	page.HoverAt(page.At(".lanes >> text=compiler-2", 0.5, 0.5))
	page.Click(".lane:hover .lane-opener")
	page.WaitUntil(`document.querySelector('select[aria-label=Thread]')?.selectedOptions[0]?.text === 'compiler-2'`)
	page.Settle()
	page.Screenshots("threads-stack-chart")

	// The first frame of each phase comes after that of the phase before.
	before := -1.0
	for _, phase := range []string{"parseFiles", "enterTrees", "attribute"} {
		page.Fill(".threads .search input", "JavaCompiler."+phase)
		page.Settle()
		page.Press("Enter")
		page.WaitText(".pane h2", "JavaCompiler."+phase)
		start, _ := strconv.ParseFloat(page.WaitMatch(".pane .facts", `([\d.]+)–`)[1], 64)
		if start <= before {
			t.Errorf("%s begins at %v s, and the phase before at %v s", phase, start, before)
		}
		before = start
	}
	page.Audit()
	page.Click("text=Zoom to it")
	from, to := secondsSelected(page, func(from, to float64) bool { return from <= before+0.01 && to > before })
	middle := page.At(".stack-chart-frames", 0.5, 0.1)
	page.Wheel(middle, -100, browser.Ctrl)
	from, _ = secondsSelected(page, func(f, t float64) bool { return f > from && t < to })
	page.Drag(middle, middle.Plus(-100, 0), browser.Shift)
	secondsSelected(page, func(f, _ float64) bool { return f > from })

	page.Back()
	page.Fill(".threads .search input", "Thread.run")
	page.WaitMatch(".threads .search", `\d%`)
	page.Click("text=My code")
	page.WaitText(".threads .search", "No match")
}

func TestThousandsOfVirtualThreads(t *testing.T) {
	page := openThreads(t, fixture.Loom)
	count := fixture.Counts(t, fixture.Loom)["jdk.VirtualThreadStart"]
	page.WaitText(".lane[aria-expanded=false]", units.Count(count))
	page.Click(".lane[aria-expanded=false] .thread-arrow")
	page.WaitMatch(".lane", `virtual-\d+`)
	page.Wheel(page.At(".lanes-picture", 0.5, 0.5), float64(count)*12)
	name := page.WaitMatch(".lane", `(virtual-\d{3,})`)
	if lanes := len(page.Texts(".lane")); lanes > 40 {
		t.Errorf("%d lanes are in the document", lanes)
	}
	page.Fill(".threads .search input", name[len(name)-1])
	page.WaitMatch(".lanes-count", `^\d{1,2} threads?$`)
	page.WaitText(".lane", name[len(name)-1])
}

func TestDraggingOnTheHeatMapSelectsTheRange(t *testing.T) {
	page := browser.Open(t, fixture.Shop25)
	page.Click("nav >> text=Profile")
	page.Click("text=Heat map")
	page.WaitText(".heat-about", "A column is 1.00 s")
	page.Settle()

	// cell returns where a point is in time, by the tooltip there.
	cell := func(at browser.Point) (from, to float64) {
		page.HoverAt(at)
		page.Settle()
		ends := page.WaitMatch(".tip", `([\d.]+)–([\d.]+) s`)
		from, _ = strconv.ParseFloat(ends[len(ends)-2], 64)
		to, _ = strconv.ParseFloat(ends[len(ends)-1], 64)
		return from, to
	}
	first, last := page.At(".heat-area", 0.15, 0.7), page.At(".heat-area", 0.35, 0.3)
	from, _ := cell(first)
	_, to := cell(last)
	page.Drag(first, last)
	samplesIn := func(from, to float64) string {
		var count int64
		for _, sample := range fixture.Samples(t, fixture.Shop25, "jdk.ExecutionSample") {
			if at := float64(sample.Start) / 1e9; at >= from && at < to {
				count++
			}
		}
		return units.Plural(count, "sample") + " every"
	}
	page.WaitText(".frame", samplesIn(from, to))
	if _, within := math.Modf(from); within < 0.1 || within > 0.4 || to-from < 0.5 {
		t.Errorf("the drag went from %v to %v s", from, to)
	}
	page.Screenshots("heat-map")
	page.Audit()

	page.Press("ArrowRight", browser.Shift)
	page.WaitText(".frame", samplesIn(from, to+1))
	page.Click("text=Zoom to the selection")
	page.WaitFor("text=Show all")
}
