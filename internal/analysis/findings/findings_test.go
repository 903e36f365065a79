package findings

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/ruletest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func judge(t *testing.T, rec *store.Recording, selection protocol.Selection) protocol.FindingList {
	t.Helper()
	list, err := Find(t.Context(), rec, selection)
	if err != nil {
		t.Fatal(err)
	}
	ruletest.Sound(t, list)
	return list
}

func TestHealthyRecordingsRaiseNoAlarm(t *testing.T) {
	for _, name := range []string{fixture.Steady, fixture.SteadyAgain, fixture.Values8, fixture.Values25} {
		for _, f := range judge(t, analysistest.Open(t, name)[0], protocol.Selection{}).Findings {
			// The machine may have been busy while they were recorded.
			if f.IsFault() && f.ID != "competing-processes" {
				t.Errorf("%s: %s", name, f.Title)
			}
		}
	}
}

func exported[T any](t *testing.T, open store.Slots, write func(context.Context, store.Slots, protocol.Export, *bufio.Writer) error) (rows []T) {
	var text bytes.Buffer
	out := bufio.NewWriter(&text)
	if err := write(t.Context(), open, protocol.Export{}, out); err != nil || out.Flush() != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text.Bytes(), &rows); err != nil {
		t.Fatal(err)
	}
	return rows
}

// The audit holds the ledger in the middle fifth of 15 seconds.
func TestFindingsSayWhenAndFollowTheRange(t *testing.T) {
	open := analysistest.Open(t, fixture.Shop25)
	all := exported[exportedFinding](t, open, Export)
	f := all[slices.IndexFunc(all, func(f exportedFinding) bool { return f.ID == "lock-contention" })]
	if f.Severity != "warning" || f.From < 5500 || f.From > 6700 || f.To < 8700 || f.To > 9900 {
		t.Errorf("got %+v", f)
	}
	for during, want := range map[protocol.Range]ruletest.Want{
		{From: 0, To: 5 * rule.Second}:                 {"lock-contention": "(ruled-out|cannot-tell)", "secrets": "info"},
		{From: 7 * rule.Second, To: 7*rule.Second + 1}: {"gc-overhead": "cannot-tell"},
		{From: rule.Minute, To: 2 * rule.Minute}:       {"gc-overhead": "cannot-tell", "lock-contention": "cannot-tell"},
	} {
		ruletest.Expect(t, judge(t, open[0], protocol.Selection{Range: during}), want)
	}
}

func TestChecksGiveEveryRuleOneOfThreeOutcomes(t *testing.T) {
	got := map[string]string{}
	for _, check := range exported[exportedCheck](t, analysistest.Open(t, fixture.Shop25), ExportChecks) {
		got[check.ID] = check.Outcome + ": " + check.Reason
	}
	if len(got) != len(slices.Concat(families...)) {
		t.Errorf("%d checks", len(got))
	}
	for id, start := range map[string]string{"lock-contention": "found: ", "gc-pause": "ruled-out: ", "safepoint-latency": "cannot-tell: "} {
		if !strings.HasPrefix(got[id], start) {
			t.Errorf("%s says %q", id, got[id])
		}
	}
}

func TestARecordingOfNextToNothingExportsNoEmptyList(t *testing.T) {
	bare := ruletest.Case{Write: func(c *jfrwrite.Chunk) { c.Sample(1, "main", "A.main") }}
	got := exported[exportedFinding](t, store.Slots{bare.Open(t)}, Export)
	if len(got) != 1 || got[0].ID != "too-little-recorded" || !strings.Contains(got[0].Detail, "settings=") {
		t.Errorf("got %+v", got)
	}
}

func TestAdviceWorksOnOldJDKs(t *testing.T) {
	tooNew := regexp.MustCompile(`ZGC|[Vv]irtual thread|#[a-zA-Z]+=|AOTCache|AutoCreateSharedArchive|ArchiveClassesAtExit`)
	for _, name := range []string{fixture.Shop25, fixture.FaultsPause, fixture.FaultsHeap, fixture.FaultsCode, fixture.Late21, fixture.ServicePool} {
		for _, major := range []int{8, 11} {
			open := store.Slots{analysistest.OpenBytes(t, store.Options{}, fixture.Bytes(t, name))}
			open[0].Info.JVMs[0].Major = major
			for _, f := range exported[exportedFinding](t, open, Export) {
				if tooNew.MatchString(f.Detail) {
					t.Errorf("of %s as JDK %d, %s says: %s", name, major, f.ID, f.Detail)
				}
			}
		}
	}
}

func TestFamiliesArriveOneByOne(t *testing.T) {
	open, checks := analysistest.Open(t, fixture.Steady), 0
	for count, family := range families {
		checks += len(family)
		list, err := List(t.Context(), open, protocol.Findings{Families: count + 1})
		if err != nil || len(list.Checks) != checks || checks+list.Pending != len(slices.Concat(families...)) {
			t.Errorf("%d families give %d checks and %d to come: %v", count+1, len(list.Checks), list.Pending, err)
		}
	}
}

func TestPatienceEndsAtTheFirstFault(t *testing.T) {
	// Leaks are in the first family, and waits in the fifth.
	for name, want := range map[string]int{fixture.MemoryLeak: 1, fixture.ServicePool: 5, fixture.ServiceHealthy: len(families)} {
		list, err := List(t.Context(), analysistest.Open(t, name), protocol.Findings{Families: 1, Patience: protocol.Nanos(time.Hour)})
		if err != nil || list.Families != want {
			t.Errorf("%s: %d families ran, want %d: %v", name, list.Families, want, err)
		}
	}
}

func TestCorpusHasSoundFindings(t *testing.T) {
	want := map[string]ruletest.Want{
		"hotspot-cms-fullgc": {"full-gc": "warning", "gc-pause": "warning"},
		"hotspot17-quarkus-container": {
			"heap-exhausted": `critical.*43 full collections could not bring it below 96.1 MiB`, "late-start-recompilation": "ruled-out",
			"container-throttling": "warning", "slow-file-io": "cannot-tell.*overlap",
		},
		"hotspot17-container-idle": {"container-throttling": "ruled-out"},
	}
	for _, public := range fixture.Corpus(t) {
		name, _, _ := strings.Cut(public.Name, ".jfr")
		if public.Events < 300_000 || want[name] != nil {
			t.Run(name, func(t *testing.T) {
				ruletest.Expect(t, judge(t, analysistest.OpenBytes(t, store.Options{}, public.Bytes(t)), protocol.Selection{}), want[name])
			})
		}
	}
}

func textOf(t *testing.T, pattern string) (text string) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text += string(content)
	}
	return text
}

func TestEveryRuleIsDocumentedAndEveryFamilyTested(t *testing.T) {
	manual, seen := textOf(t, filepath.Join(fixture.Root(t), "docs", "*.md")), map[string]bool{}
	for _, r := range slices.Concat(families...) {
		if seen[r.ID] || r.Title == "" || r.Scope == 0 || !strings.Contains(manual, "`"+r.ID+"`") {
			t.Errorf("%s needs an id of its own, a title, a scope and a place in docs", r.ID)
		}
		seen[r.ID] = true
	}
	// ruletest.Run wants a case for each outcome of each rule.
	if tested := strings.Count(textOf(t, "*/*_test.go"), "ruletest.Run(t, Rules,"); tested != len(families) {
		t.Errorf("%d of %d families call ruletest.Run", tested, len(families))
	}
}
