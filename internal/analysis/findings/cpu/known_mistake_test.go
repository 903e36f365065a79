package cpu

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/ruletest"
	"github.com/jfrscope/jfrscope/internal/analysis/mistakes"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

var mistakeRule = []rule.Rule{{ID: "known-mistake", Scope: rule.Threads, Check: knownMistake}}

func TestEachMistakeFiresOnItsStacksAndNotOnHonestUse(t *testing.T) {
	data, err := os.ReadFile("testdata/mistakes.txt")
	if err != nil {
		t.Fatal(err)
	}
	signs := map[string]string{}
	for _, block := range strings.Split(strings.TrimSpace(string(data)), "\n\n")[1:] {
		id, stacks, _ := strings.Cut(block, "\n")
		for line := range strings.SplitSeq(stacks, "\n") {
			sign, stack, _ := strings.Cut(line, " ")
			signs[id] += sign
			rec := ruletest.Case{Write: mix(work + ";" + stack)}.Open(t)
			var got, want []string
			for _, f := range ruletest.Judge(t, rec, protocol.Selection{}, mistakeRule).Findings {
				got = append(got, strings.Replace(f.Subject, "app.Work.find", "app.Work.handle", 1))
			}
			if sign == "+" {
				want = []string{id + " in app.Work.handle"}
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s raises %q, want %q", stack, got, want)
			}
		}
	}
	for _, mistake := range mistakes.All(nil) {
		if !strings.Contains(signs[mistake.ID], "+-") {
			t.Errorf("%s needs a stack that raises it and one that does not", mistake.ID)
		}
	}
}

func TestATeamsOwnMistakes(t *testing.T) {
	const file = `{"version": 1, "mistakes": [
		{"id": "tariff-per-call", "title": "loads the tariff 100% anew", "stacks": ["app.Tariff.load*"], "fix": "Use Tariff.cached."},
		{"id": "regex-per-call", "title": "compiles", "stacks": ["java.util.regex.Pattern.compile"], "percent": 90, "fix": "Hoist it."}]}`
	own, err := project.Parse(project.FileName, []byte(file))
	if err != nil {
		t.Fatal(err)
	}
	rec := ruletest.Case{Write: mix(work+";app.Tariff.loadAll", work+compile)}.Open(t)
	rec.SetProject(own)
	want := `warning: Work.handle loads the tariff 100% anew \| That takes 50.0% .*calls Tariff.loadAll.* Use Tariff.cached.[^\n]*$`
	ruletest.Expect(t, ruletest.Judge(t, rec, protocol.Selection{}, mistakeRule), ruletest.Want{"known-mistake": want})
}
