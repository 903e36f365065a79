package tables

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/findings"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/secret"
)

func figureOf(t *testing.T, open store.Slots, page, label string, selection protocol.Selection) protocol.KeyFigure {
	t.Helper()
	figures := ask(t, open, page+"-figures", selection).Figures
	at := slices.IndexFunc(figures, func(f protocol.KeyFigure) bool { return f.Label == label })
	if at < 0 {
		t.Fatalf("no %s among %v", label, figures)
	}
	return figures[at]
}

func rowWith(t *testing.T, panel *protocol.Panel, text string) int {
	t.Helper()
	at := slices.IndexFunc(panel.Rows, func(row []protocol.Value) bool {
		return slices.ContainsFunc(row, func(v protocol.Value) bool { return strings.Contains(v.Text, text) })
	})
	if at < 0 {
		t.Fatalf("%s has no %s: %v", panel.Title, text, panel.Rows)
	}
	return at
}

func TestPausesAreNotConcurrentTimeAndIgnoreThreads(t *testing.T) {
	for _, name := range []string{fixture.Shop21ZGC, fixture.Shop25, fixture.Shop8, fixture.Stuck} {
		events, want := fixture.Events(t, name, "jdk.GCPhasePause"), 0.0
		for _, event := range events {
			seconds, _ := json.Number(strings.Trim(event.Values["duration"].(string), "PTS")).Float64()
			want += seconds * 1e9
		}
		got := figureOf(t, analysistest.Open(t, name), "memory", "Total pause", protocol.Selection{ThreadNames: []string{"main"}, Where: "checkout"})
		if want == 0 || math.Abs(got.Value.Float()-want) > float64(len(events)) || got.AtLeast {
			t.Errorf("%s: %+v, want %.0f ns", name, got, want)
		}
	}
}

func TestTablesAddUpToTheirFlameGraphs(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	selection := protocol.Selection{Range: protocol.Range{From: 6.5e9, To: 9.5e9}, ThreadNames: []string{"http-worker-2"}}
	for _, c := range []struct {
		table, kind string
		column      int
	}{
		{"hot-methods", "cpu", 1}, {"allocation-by-class", "alloc", 1}, {"contention-by-site", "lock", 2},
		{"exception-by-site", "exceptions", 1}, {"socket-io-by-site", "socket", 4}, {"contention-by-application-site", "lock", 4},
	} {
		flame, err := profile.Flame(t.Context(), open, protocol.Flame{Spec: protocol.ProfileSpec{Selection: selection, Kind: c.kind}})
		panel, sum := ask(t, open, c.table, selection), int64(0)
		for _, row := range panel.Rows {
			sum += row[c.column].Int()
		}
		if err != nil || sum != flame.Summary.Total || sum == 0 && c.kind != "socket" || !panel.Threaded {
			t.Errorf("%s adds up to %d, and its flame graph to %d (%v)", c.table, sum, flame.Summary.Total, err)
		}
	}
}

func TestContentionIsALowerBoundAndNamesTheHolder(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	if f := figureOf(t, open, "locks", "Blocked on monitors", protocol.Selection{}); !f.AtLeast {
		t.Errorf("%+v", f)
	}
	if f := figureOf(t, open, "locks", "Held mostly by", protocol.Selection{}); f.Value.Text != "ledger-audit" || f.Note != "Shop$Ledger" {
		t.Errorf("%+v", f)
	}
	if notes := ask(t, open, "contention-by-class", protocol.Selection{}).Notes; !strings.Contains(fmt.Sprint(notes), "at least 10 ms") {
		t.Errorf("the threshold is not among %q", notes)
	}
}

func TestALeakLeadsToItsRoot(t *testing.T) {
	open := analysistest.Open(t, fixture.Stuck)
	objects := ask(t, open, "old-objects", protocol.Selection{})
	facts, err := Detail(t.Context(), open, protocol.RowDetail{Event: *objects.Leads[rowWith(t, &objects, "Stuck.main")].Example})
	path := strings.Join(facts.Path, "\n")
	for _, step := range []string{"byte[]\nelement ", "\nfield elementData of java.util.ArrayList", "\nfield pages of class Stuck$Archive\n", "\nGC root: "} {
		if err != nil || !strings.Contains(path, step) {
			t.Errorf("no %q in\n%s\n%v", step, path, err)
		}
	}
}

func TestAbsentPanelsSayWhy(t *testing.T) {
	open := analysistest.Open(t, fixture.Stuck)
	for view, want := range map[string]string{
		"locks": "None took 10 ms or longer", "memory": "NativeMemoryTracking", "vm": "jdk.ClassLoad#enabled=true`", "io": "jdk.SocketRead#threshold",
	} {
		if layout, err := Layout(t.Context(), open, protocol.PageLayout{View: view}); err != nil || !strings.Contains(fmt.Sprint(layout.Absent), want) {
			t.Errorf("%s: no %q in %v (%v)", view, want, layout.Absent, err)
		}
	}
}

func TestWhatChanged(t *testing.T) {
	open := analysistest.Open(t, fixture.Stuck, fixture.Steady)
	for _, c := range [][3]string{
		{"changed-flags", "UseSerialGC", "-XX:+UseSerialGC  given"},
		{"changed-settings", "jdk.ThreadDump#period", "jdk.ThreadDump#period 60 s 2s"},
		{"changed-environment", "Java Application Arguments", "Java Application Arguments Steady 15 Stuck 5"},
		{"changed-findings", "System.gc", "Came Not found "},
	} {
		panel := ask(t, open, c[0], protocol.Selection{})
		row := panel.Rows[rowWith(t, &panel, c[1])]
		if got := row[0].Text + " " + row[1].Text + " " + row[2].Text; !strings.HasPrefix(got, c[2]) {
			t.Errorf("%s: %q, want %q", c[0], got, c[2])
		}
	}
	if same := ask(t, store.Slots{open[0], open[0]}, "changed-flags", protocol.Selection{}); len(same.Rows) > 0 {
		t.Errorf("a recording differs from itself: %v", same.Rows)
	}
}

func written(t *testing.T, write func(*jfrwrite.Chunk)) *store.Recording {
	t.Helper()
	c := jfrwrite.New()
	c.DeclareJava()
	write(c)
	return analysistest.OpenBytes(t, store.Options{}, c.Bytes())
}

func TestTheHolderWhoCausedMostWaitingIsNamedThoughAnotherHeldLonger(t *testing.T) {
	open := store.Slots{written(t, func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.JavaMonitorEnter", jfrwrite.Duration, jfrwrite.EventThread, jfrwrite.StackTrace,
			"*java.lang.Class monitorClass", "*java.lang.Thread previousOwner", "long address")
		wait := func(thread, site string, from, length time.Duration, previous string, address int) {
			stack := c.Stack("org.apache.catalina.core.StandardWrapperValve.invoke;app.Cart.doGet;" + site)
			c.Event("jdk.JavaMonitorEnter", from, length, c.Thread(thread), stack, c.Class("java.lang.Object"), c.Thread(previous), address)
		}
		wait("lonely", "app.Stock.count", time.Second, 3*time.Second, "long-holder", 1)
		previous := "crowd-holder"
		for i, waiter := range strings.Fields("a b c d e f g h i") {
			wait(waiter, "app.Prices.find", 5*time.Second, time.Second+time.Duration(i), previous, 2)
			previous = waiter
		}
	})}
	if f := figureOf(t, open, "locks", "Held mostly by", protocol.Selection{}); f.Value.Text != "crowd-holder" {
		t.Errorf("the figure is %+v", f)
	}
	list, err := findings.Find(t.Context(), open[0], protocol.Selection{})
	at := slices.IndexFunc(list.Findings, func(f protocol.Finding) bool { return f.ID == "lock-contention" })
	if err != nil || at < 0 || !strings.Contains(list.Findings[at].Title, "crowd-holder") {
		t.Errorf("the findings are %+v (%v)", list.Findings, err)
	}
}

func TestAChangedSecretIsListedButMasked(t *testing.T) {
	with := func(password string) *store.Recording {
		return written(t, func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.InitialEnvironmentVariable", "String key", "String value")
			c.Event("jdk.InitialEnvironmentVariable", time.Second, "DB_PASSWORD", password)
		})
	}
	panel := ask(t, store.Slots{with("new"), with("old")}, "changed-environment", protocol.Selection{})
	if len(panel.Rows) != 1 || !slices.Equal(panel.Rows[0], texts("DB_PASSWORD", secret.Masked, secret.Masked)) || !slices.Equal(panel.Leads[0].Unmasked, texts("DB_PASSWORD", "old", "new")) {
		t.Errorf("%+v", panel)
	}
}

func TestCPUIsDrawnAgainstAContainersQuota(t *testing.T) {
	open := store.Slots{written(t, func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.CPUInformation", "int hwThreads")
		c.DeclareEvent("jdk.ContainerConfiguration", "long cpuSlicePeriod @Timespan(MICROSECONDS)", "long cpuQuota @Timespan(MICROSECONDS)")
		c.DeclareEvent("jdk.ContainerCPUThrottling", "long cpuThrottledTime @Timespan(NANOSECONDS)")
		c.DeclareEvent("jdk.CPULoad", "float jvmUser @Percentage", "float jvmSystem @Percentage", "float machineTotal @Percentage")
		c.Event("jdk.CPUInformation", 0, 16)
		c.Event("jdk.ContainerConfiguration", 0, 100_000, 200_000)
		c.Event("jdk.CPULoad", 0, 0.0, 0.0, 0.0)
		for second := range int64(3) {
			c.Event("jdk.CPULoad", time.Duration(second+1)*time.Second, 0.0625, 0.03125, 0.5)
			c.Event("jdk.ContainerCPUThrottling", time.Duration(second)*time.Second, second*250_000_000)
		}
	})}
	if f := figureOf(t, open, "key", "JVM CPU", protocol.Selection{}); f.Value.Float() != 0.75 || f.Note != "of a quota of 2 CPU" {
		t.Errorf("one and a half of two processors gave %v %s", f.Value.Float(), f.Note)
	}
	peaks := map[string]float64{}
	for _, s := range ask(t, open, "cpu", protocol.Selection{}).Series {
		peaks[s.Label] = slices.Max(slices.DeleteFunc(s.Values, math.IsNaN))
	}
	if fmt.Sprint(peaks) != "map[JVM:0.75 Quota:1 Throttled time:0.25]" {
		t.Error(peaks)
	}
	open[protocol.Baseline] = open[protocol.Current]
	changed := map[string]float64{}
	for _, row := range ask(t, open, "changed-figures", protocol.Selection{}).Rows {
		changed[row[0].Text] = row[2].Float()
	}
	if changed["JVM CPU, of the quota"] != 0.75 || changed["JVM CPU, of the machine"] != 1.5/16 {
		t.Error(changed)
	}
}

func TestHeapsOfTwoJVMsAreNotSummed(t *testing.T) {
	open := store.Slots{analysistest.OpenBytes(t, store.Options{}, fixture.Bytes(t, fixture.Shop25), fixture.Bytes(t, fixture.Stuck))}
	for jvm, name := range map[protocol.JVMID]string{protocol.AllJVMs: fixture.Shop25, open[0].Info.MainJVM()%2 + 1: fixture.Stuck} {
		want := fixture.Counts(t, name)["jdk.GarbageCollection"]
		if got := figureOf(t, open, "memory", "Collections", protocol.Selection{JVM: jvm}).Value.Int(); got != want {
			t.Errorf("JVM %d: %d collections, want the %d of %s", jvm, got, want, name)
		}
	}
}

func TestAProfilersHeapReadingsAreNotAfterCollections(t *testing.T) {
	open := store.Slots{written(t, func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.GCHeapSummary", "String when", "long heapUsed @DataAmount(BYTES)")
		c.Event("jdk.GCHeapSummary", time.Second, "After GC", 1000)
	})}
	figures, lines := ask(t, open, "memory-figures", protocol.Selection{}).Figures, ask(t, open, "heap", protocol.Selection{}).Series
	if len(figures) > 0 || lines[0].Label != "Used" || slices.ContainsFunc(lines, func(s protocol.PanelSeries) bool { return s.Label == "After GC" }) {
		t.Errorf("%+v, %+v", figures, lines)
	}
}

func TestCommittedHeapDropsAtTheCollectionThatShrankIt(t *testing.T) {
	open := store.Slots{written(t, func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.GCHeapMemoryUsage", "long used @DataAmount(BYTES)", "long committed @DataAmount(BYTES)")
		c.Event("jdk.GCHeapMemoryUsage", 1000, 30, 500)
		c.Event("jdk.GCHeapMemoryUsage", 2000, 10, 100)
	})}
	lines := ask(t, open, "heap", protocol.Selection{}).Series
	if line := lines[len(lines)-1]; line.Label != "Committed" || line.Values[0] != 500 || line.Low == nil || line.Low[0] != 100 {
		t.Errorf("%+v", line)
	}
}
