package e2e

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

func showJVMView(t *testing.T, recording, title string) *browser.Page {
	t.Helper()
	page := browser.Open(t, recording)
	page.Click("nav >> text=" + title)
	page.Settle()
	return page
}

func jvmTable(id string) string { return "[data-table=" + id + "]" }

func TestZGCPauseTotalIsTheSumOfItsPauses(t *testing.T) {
	want := 0.0
	for _, pause := range fixture.Events(t, fixture.Shop21ZGC, "jdk.GCPhasePause") {
		seconds, err := strconv.ParseFloat(strings.Trim(pause.Values["duration"].(string), "PTS"), 64)
		if err != nil {
			t.Fatal(err)
		}
		want += seconds
	}
	page := showJVMView(t, fixture.Shop21ZGC, "Memory and GC")
	shown := page.WaitMatch(".figure", `Total pause\s*([\d.]+) (µs|ms)`)
	got, _ := strconv.ParseFloat(shown[1], 64)
	got *= map[string]float64{"µs": 1e-6, "ms": 1e-3}[shown[2]]
	if lastDigit := math.Pow10(int(math.Floor(math.Log10(want))) - 2); !(math.Abs(got-want) <= 0.51*lastDigit) {
		t.Errorf("the page shows %s, and the JDK's pauses add up to %g s", shown[0], want)
	}
}

func TestJVMTablesFollowTheRangeAndLeadOn(t *testing.T) {
	page := showJVMView(t, fixture.Shop25, "Locks and threads")
	contention := jvmTable("contention-by-class")
	page.WaitText(".figure", "ledger-audit")
	page.WaitText(contention, "at least 10 ms")

	// The workers queue on the ledger only in the middle fifth of the run.
	page.Drag(page.At(".jvm-charts canvas", 0.8, 0.5), page.At(".jvm-charts canvas", 0.95, 0.5))
	page.WaitGone(contention + " >> text=Shop$Ledger")
	page.Back()

	page.Click(contention + " >> text=Shop$Ledger")
	page.WaitText(".pane .stack", "serve")
	page.Click(".pane >> text=Events")
	page.WaitText("nav [aria-current]", "Events")
	page.WaitText(".row", "http-worker")
	page.Back()
	page.Click(".pane >> text=Flame graph")
	page.WaitText("nav [aria-current]", "Profile")
	page.WaitMatch("body", `\d+ waits of at least 10 ms`)
}

func TestSecretsAreMaskedUntilClicked(t *testing.T) {
	page := showJVMView(t, fixture.Shop25, "Environment")
	variables := jvmTable("environment-variables")
	page.Click("text=Variables")
	page.Fill(variables+" input", "password")
	page.Click(variables + ` [aria-label="Copy the table"]`)
	page.WaitText("body", "Copied")
	_, exported := page.Download(func() {
		page.Click(variables + ` [aria-label="Export the table"]`)
		page.Click("[role=menu] >> text=JSON")
	})
	for where, text := range map[string]string{"page": browser.Eval[string](page, "app.outerHTML"), "copy": page.Clipboard(), "export": string(exported)} {
		if !strings.Contains(text, "DB_PASSWORD") || slices.ContainsFunc(fixture.Secrets, func(secret string) bool { return strings.Contains(text, secret) }) {
			t.Errorf("the %s lacks the variable, or has a secret", where)
		}
	}
	page.Click(variables + " .masked")
	page.WaitText(variables, fixture.Secrets[0])
}

func TestADeadlockLeadsToItsDumpAndALeakToItsRoot(t *testing.T) {
	page := showJVMView(t, fixture.Stuck, "Locks and threads")
	page.Click(jvmTable("deadlocks") + " >> text=transfer-out")
	page.Click("text=Read the thread dump")
	page.WaitText("dialog pre", "waiting to lock")
	if text := page.Text("dialog pre"); strings.Contains(text, "Reference Handler") {
		t.Error("the dump is not narrowed to the thread")
	}
	page.Audit()
	page.Press("Escape")

	page.Click("nav >> text=Leaks")
	page.Click(jvmTable("old-objects") + " >> text=byte[]")
	page.WaitText(".root-path", "field pages of class Stuck$Archive")
	page.Audit()
}

func TestWhatChangedComparesWithTheBaseline(t *testing.T) {
	page := browser.Open(t, fixture.Stuck)
	page.OpenBaseline(fixture.Path(t, fixture.Steady))
	page.Click("nav >> text=What changed")
	page.Settle() // the causes come in above the tables, and move them
	page.Fill(jvmTable("changed-flags")+" input", "UseG1GC")
	page.WaitText(jvmTable("changed-flags"), "-XX:+UseG1GC")
	if row := page.Row(jvmTable("changed-flags")+" .table", "true"); row["Name"] != "UseG1GC" || row["Baseline"] != "true" || row["Now"] != "false" {
		t.Errorf("the flag's row is %v", row)
	}
	if row := page.Row(jvmTable("changed-findings")+" .table", "System.gc"); row["Change"] != "Came" {
		t.Errorf("the finding's row is %v", row)
	}
}

func TestTablesExportByTheirNames(t *testing.T) {
	page := browser.Open(t, fixture.Stuck)
	var table struct {
		Columns []string
		Rows    [][]any
	}
	if err := json.Unmarshal(page.Export(browser.Options{"format": "table", "view": "gc"}), &table); err != nil {
		t.Fatal(err)
	}
	if want := fixture.Counts(t, fixture.Stuck)["jdk.GarbageCollection"]; int64(len(table.Rows)) != want || len(table.Rows[0]) != len(table.Columns) {
		t.Errorf("%v, want %d rows", table, want)
	}
	if _, err := page.TryExport(browser.Options{"format": "table", "view": "hot"}); err == nil || !strings.Contains(err.Error(), "hot-methods") {
		t.Errorf("an unknown name gave %v", err)
	}
}
