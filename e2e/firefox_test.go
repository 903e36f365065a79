package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/units"
)

const exportCPU = `jfrscope.export({format: 'collapsed', profile: 'cpu'}).then(blob => blob.text())`

// inFirefox runs a script that drives Firefox, and returns what it prints.
func inFirefox(t *testing.T, script string, args ...string) []byte {
	t.Helper()
	firefox, err := exec.LookPath("firefox-esr")
	if err != nil {
		firefox, err = exec.LookPath("firefox")
	}
	if _, missing := os.Stat("../node_modules/puppeteer-core"); err != nil || missing != nil {
		browser.Missing(t, "needs Firefox, Node.js and npm ci")
	}
	driver := exec.CommandContext(t.Context(), "node", append([]string{script, firefox}, args...)...)
	driver.Stderr = t.Output()
	output, err := driver.Output()
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// shopStacksAsJDK compares a collapsed CPU profile of fixture.Shop25 with the JDK's.
func shopStacksAsJDK(t *testing.T, collapsed string) {
	t.Helper()
	stacks := map[string]int64{}
	for line := range strings.Lines(collapsed) {
		space := strings.LastIndexByte(line, ' ')
		weight, _ := strconv.ParseInt(strings.TrimSpace(line[space:]), 10, 64)
		stacks[strings.TrimPrefix(line[:space], "[truncated];")] += weight
	}
	if want := fixture.Collapsed(t, fixture.Shop25, "jdk.ExecutionSample"); !maps.Equal(stacks, want) {
		t.Errorf("the CPU profile has %d stacks that are not the JDK's %d", len(stacks), len(want))
	}
}

func TestFirefox(t *testing.T) {
	output := inFirefox(t, "firefox.mjs", browser.FileURL(browser.PageFile()), fixture.Path(t, fixture.Shop25))
	var saw struct {
		Summary, Collapsed, Matched, Zoomed, Range string
		Colours                                    int
		Views                                      map[string]string
		Problems                                   []string
	}
	if err := json.Unmarshal(output, &saw); err != nil {
		t.Fatal(err)
	}

	for _, problem := range saw.Problems {
		t.Error(problem)
	}
	countsAs(t, saw.Summary, fixture.Shop25)
	shopStacksAsJDK(t, saw.Collapsed)
	var all, checkingStock int64
	for _, sample := range fixture.Samples(t, fixture.Shop25, "jdk.ExecutionSample") {
		all++
		if strings.Contains(sample.Stack, "checkStock") {
			checkingStock++
		}
	}
	for _, c := range []struct{ what, got, want string }{
		{"the search", saw.Matched, units.Share(checkingStock, all)},
		{"the clicked frame", saw.Zoomed, "Thread.run"},
		{"the dragged range", saw.Range, "–"},
		{"the events", saw.Views["#events"], "Order"},
	} {
		if !strings.Contains(c.got, c.want) {
			t.Errorf("%s says %q, without %q", c.what, c.got, c.want)
		}
	}
	for view, text := range saw.Views {
		if strings.TrimSpace(text) == "" {
			t.Errorf("%s is blank", view)
		}
	}
	if saw.Colours < 10 {
		t.Errorf("the flame graph has %d colours", saw.Colours)
	}
}
