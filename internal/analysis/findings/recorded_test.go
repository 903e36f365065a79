package findings

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// verdicts gives what each rule says: "passed: …", "not run: …", or a severity and the finding.
func verdicts(t *testing.T, rec *store.Recording, during protocol.Range) map[string]string {
	t.Helper()
	list, err := Find(t.Context(), rec, protocol.Selection{Range: during})
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for i, f := range list.Findings {
		all[f.ID] = f.Severity.String() + ": " + f.Title + " | " + f.Detail + " " + f.Advice
		if f.Detail == "" || f.Advice == "" || len(f.Evidence) == 0 {
			t.Errorf("%+v is incomplete", f)
		}
		if i > 0 && f.Severity > list.Findings[i-1].Severity {
			t.Errorf("%s is ranked too low", f.ID)
		}
	}
	for _, check := range list.Passed {
		all[check.ID] = "passed: " + check.Note
	}
	for _, check := range list.NotRun {
		all[check.ID] = "not run: " + check.Note
	}
	for _, rule := range rules {
		if text := all[rule.id]; text == "" || garbled.MatchString(text) {
			t.Errorf("%s says %q", rule.id, text)
		}
	}
	return all
}

var garbled = regexp.MustCompile(`NaN|Inf\b|%!|–|  |: $|planted-(secret|token)`)

func expect(t *testing.T, got, want map[string]string) {
	t.Helper()
	for id, pattern := range want {
		if !regexp.MustCompile("^" + pattern).MatchString(got[id]) {
			t.Errorf("%s says %q, want %q", id, got[id], pattern)
		}
	}
}

// recorded has what the workloads plant, and rules that must find nothing in them.
var recorded = map[string]map[string]string{
	fixture.Shop25: {
		"lock-contention": `warning.*Shop\$Ledger, held mostly by ledger-audit.*Shop.serve`, "heap-growth": `warning.*byte\[\] from Shop.serve\. Shop\$SessionCache.entries keeps.*Put a bound on Shop\$SessionCache.entries`,
		"hot-method": `info: Shop.spin.*through Shop.priceBasket`, "allocation-hotspot": `info: Shop.renderInvoice`, "secrets": `info.*DB_PASSWORD.*shop.api.token`,
		"slow-socket-io": "passed", "deadlock": "not run", "truncated-stacks": "passed", "metaspace": "passed", "small-file-io": "not run.*threshold",
	},
	fixture.Shop8:        {"lock-contention": `warning.*Ledger.*ledger-audit`, "deoptimization-storm": "not run"},
	fixture.Shop21ZGC:    {"lock-contention": `warning.*Ledger.*ledger-audit`, "allocation-stall": "passed", "gc-pause": "passed", "gc-overhead": "passed"},
	fixture.ShopSampling: {"safepoint-latency": "passed", "small-file-io": "passed", "lost-samples": "(passed|info)"},
	fixture.Loom:         {"virtual-thread-pinning": `warning.*Loom.pinned.*synchronized`, "thread-churn": "passed"},
	fixture.Chunks:       {"truncated-stacks": `(info|warning).*stackdepth`, "hot-method": "passed"},
	fixture.Stuck: {
		"deadlock": `critical: 4 threads.*transfer-out waits in Stuck.transfer.*index-writer`, "explicit-gc": `warning: System.gc\(\) caused 20.*Stuck.main.*Remove the call\. `,
		"errors": `warning: AssertionError was created 20 times.*Stuck.audit`, "full-gc": "passed", "heap-growth": `(info|warning)`,
	},
	fixture.FaultsHeap: {
		"gc-overhead": `critical.*Raise -Xmx`, "full-gc": `critical.*falls behind`,
		"humongous-allocation": `warning.*Faults.loadReport`, "allocation-hotspot": `warning: Faults.loadReport`, "heap-growth": "passed", "explicit-gc": "passed",
	},
	fixture.FaultsPause:   {"gc-pause": `(warning|critical).*Allocation Failure`},
	fixture.ShopRegressed: {"heap-growth": `warning.*path-to-gc-roots=true`},
	fixture.FaultsStalls:  {"allocation-stall": `(warning|critical).*ZGC`, "gc-pause": "passed"},
	fixture.FaultsWaits: {
		"lock-contention": `warning.*a lock in Faults.reserve.*ReentrantLock`, "slow-socket-io": `warning.*:25432.*6 reads.*Faults.queryStock`,
		"slow-file-io": `warning.*3 calls on feed.*Faults.readAll`, "small-file-io": `(info|warning): 6,000 file calls moved only 8 B.*audit.log.*Faults.writeAudit`,
		"thread-churn": `warning.*task-\*`, "late-start-recompilation": "passed",
	},
	fixture.FaultsCode: {
		"metaspace": `critical.*Faults.definePlugins`, "long-safepoint": `(warning|critical): Threads took.*UseCountedLoopSafepoints`, "safepoint-latency": `warning.*spinner`,
		"risky-flags": `warning.*-Xverify:none`, "truncated-stacks": `(info|warning)`,
	},
	fixture.FaultsCodeCache: {"code-cache-full": "critical"},
	fixture.Late21:          {"late-start-recompilation": `warning.*8324241.*retransform`, "exceptions": `info`, "secrets": "passed"},
	fixture.Late25:          {"late-start-recompilation": "passed"},
}

func TestPlantedCausesAreNamed(t *testing.T) {
	for name, want := range recorded {
		t.Run(name, func(t *testing.T) { expect(t, verdicts(t, analysistest.Open(t, name)[0], protocol.Range{}), want) })
	}
}

func TestHealthyRecordingsRaiseNoAlarm(t *testing.T) {
	for _, name := range []string{fixture.Steady, fixture.SteadyAgain, fixture.Values8, fixture.Values25} {
		for id, verdict := range verdicts(t, analysistest.Open(t, name)[0], protocol.Range{}) {
			// The machine may have been busy while they were recorded.
			if !regexp.MustCompile(`^(passed|not run|info)`).MatchString(verdict) && id != "competing-processes" {
				t.Errorf("%s: %s", name, verdict)
			}
		}
	}
}

// The audit holds the ledger in the middle fifth of 15 seconds.
func TestFindingsSayWhenAndFollowTheRange(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	var text bytes.Buffer
	out := bufio.NewWriter(&text)
	if err := Export(t.Context(), open, protocol.Export{}, out); err != nil || out.Flush() != nil {
		t.Fatal(err)
	}
	var exported []struct {
		ID, Severity string
		From, To     float64
	}
	if err := json.Unmarshal(text.Bytes(), &exported); err != nil {
		t.Fatal(err)
	}
	if f := exported[0]; f.ID != "lock-contention" || f.Severity != "warning" || f.From < 5500 || f.From > 6700 || f.To < 8700 || f.To > 9900 {
		t.Errorf("the first finding is %+v", f)
	}
	expect(t, verdicts(t, open[0], protocol.Range{From: 0, To: 5 * second}), map[string]string{"lock-contention": "passed", "secrets": "info"})
	for _, r := range []protocol.Range{{From: 7 * second, To: 7*second + 1}, {From: minute, To: 2 * minute}, {From: -minute, To: -second}} {
		expect(t, verdicts(t, open[0], r), map[string]string{"gc-overhead": "not run", "lock-contention": "passed"})
	}
}

func TestCorpusHasSoundFindings(t *testing.T) {
	want := map[string]map[string]string{
		"hotspot-cms-fullgc":          {"full-gc": "warning", "gc-pause": "warning"},
		"hotspot17-quarkus-container": {"container-throttling": "warning", "slow-file-io": "not run.*overlap", "slow-socket-io": "not run.*overlap"},
		"hotspot17-container-idle":    {"container-throttling": "passed", "lock-contention": "passed", "slow-socket-io": "passed"},
	}
	for _, public := range fixture.Corpus(t) {
		if name, _, _ := strings.Cut(public.Name, ".jfr"); public.Events < 300_000 || want[name] != nil {
			t.Run(name, func(t *testing.T) {
				expect(t, verdicts(t, analysistest.OpenBytes(t, store.Options{}, public.Bytes(t)), protocol.Range{}), want[name])
			})
		}
	}
}

func TestEveryRuleIsDocumentedAndSeenBothWays(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(fixture.Root(t), "docs", "findings.md"))
	if err != nil {
		t.Fatal(err)
	}
	steady := verdicts(t, analysistest.Open(t, fixture.Steady)[0], protocol.Range{})
	for _, rule := range rules {
		patterns := []string{steady[rule.id]}
		for _, want := range recorded {
			patterns = append(patterns, want[rule.id])
		}
		for _, c := range built {
			patterns = append(patterns, c.want[rule.id])
		}
		fires := slices.ContainsFunc(patterns[1:], regexp.MustCompile(`^\(?(info|warning|critical)`).MatchString)
		passes := slices.ContainsFunc(patterns, regexp.MustCompile(`^passed`).MatchString)
		if documented := bytes.Contains(manual, []byte("`"+rule.id+"`")); !fires || !passes || !documented {
			t.Errorf("%s: seen to fire %v, seen to pass %v, documented %v", rule.id, fires, passes, documented)
		}
	}
}
