package profile

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestPprofReadsTheExport(t *testing.T) {
	output := pprof(t, exported(t, Pprof, analysistest.Open(t, fixture.Shop25), protocol.Export{Profile: "cpu"}))
	stacks, holding := fixture.Collapsed(t, fixture.Shop25, "jdk.ExecutionSample"), int64(0)
	for stack, weight := range stacks {
		if strings.Contains(stack, "Shop.priceBasket") {
			holding += weight
		}
	}
	found := false
	for line := range strings.Lines(output) {
		fields := strings.Fields(line)
		found = found || len(fields) == 6 && fields[5] == "Shop.priceBasket" && fields[3] == fmt.Sprint(holding)
	}
	if !found || !strings.Contains(output, fmt.Sprintf("of %d total", total(stacks))) {
		t.Errorf("want %d samples, %d of them in priceBasket:\n%s", total(stacks), holding, output)
	}
}

func TestPprofHasTheLinesThatTheJDKPrints(t *testing.T) {
	const event = "jdk.JavaMonitorEnter"
	want := map[string]int{}
	for _, e := range fixture.Events(t, fixture.Shop25, event) {
		top := e.Values["stackTrace"].(map[string]any)["frames"].([]any)[0].(map[string]any)
		method := top["method"].(map[string]any)
		want[fmt.Sprint(method["name"], ":", top["lineNumber"])]++
	}
	open := analysistest.Open(t, fixture.Shop25)
	for _, export := range []protocol.Export{{Profile: event}, {Spec: &protocol.ProfileSpec{Kind: event, Group: protocol.ByThread}}} {
		got := map[string]int{}
		for line := range strings.Lines(pprof(t, exported(t, Pprof, open, export), "-lines", "-nodefraction=0")) {
			if fields := strings.Fields(line); len(fields) == 7 && strings.Contains(fields[6], ".java:") && fields[0] != "0" {
				count, _ := strconv.Atoi(fields[0])
				got[path.Ext(fields[5])[1:]+fields[6][strings.IndexByte(fields[6], ':'):]] += count
			}
		}
		if len(want) == 0 || !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func pprof(t *testing.T, profile []byte, flags ...string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "profile.pb")
	if err := os.WriteFile(file, profile, 0o600); err != nil {
		t.Fatal(err)
	}
	arguments := slices.Concat([]string{"tool", "pprof", "-top", "-symbolize=none"}, flags, []string{file})
	output, err := exec.CommandContext(t.Context(), "go", arguments...).CombinedOutput()
	if err != nil {
		t.Fatal(err, string(output))
	}
	return string(output)
}

func TestCollapsedStacksAreDistinct(t *testing.T) {
	open := analysistest.Open(t, fixture.Chunks)
	lines := strings.Count(string(exported(t, Collapsed, open, protocol.Export{})), "\n")
	if distinct := len(collapsed(t, open, protocol.Export{})); lines != distinct || lines < 100 {
		t.Errorf("%d lines for %d stacks", lines, distinct)
	}
}
