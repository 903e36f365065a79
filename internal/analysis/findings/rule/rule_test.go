package rule_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/ruletest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// twoThreads has a sample of "a" at 1 s, and samples of "b" at 2 s and 40 s.
func twoThreads(t *testing.T) *store.Recording {
	return ruletest.Case{Write: func(c *jfrwrite.Chunk) {
		c.Sample(rule.Second, "a", "A.main")
		c.Sample(2*rule.Second, "b", "A.main")
		c.Sample(40*rule.Second, "b", "A.main")
	}}.Open(t)
}

func judge(t *testing.T, rec *store.Recording, selection protocol.Selection, rules ...rule.Rule) protocol.FindingList {
	runner := rule.NewRunner(rec, selection)
	results, err := runner.Run(t.Context(), rules)
	if err != nil {
		t.Fatal(err)
	}
	return runner.List(results)
}

func says(id string, o rule.Outcome) rule.Rule {
	return rule.Rule{ID: id, Scope: rule.Range, Check: func(*rule.Probe) rule.Outcome { return o }}
}

func at(severity protocol.Severity, from, to int64) rule.Outcome {
	return rule.Found(severity, protocol.Range{From: from * rule.Second, To: to * rule.Second}, "Title")
}

// order writes "cause:warning symptom<cause:info".
func order(list protocol.FindingList) string {
	var words []string
	for _, f := range list.Findings {
		words = append(words, strings.TrimSuffix(f.ID+f.Subject+"<"+f.PartOf, "<")+":"+f.Severity.String())
	}
	return strings.Join(words, " ")
}

func TestCardsAreJoinedAndRanked(t *testing.T) {
	info, warning, critical := at(protocol.Info, 0, 0), at(protocol.Warning, 0, 0), at(protocol.Critical, 0, 0)
	for _, c := range []struct {
		name, want string
		rules      []rule.Rule
	}{
		{"by cost", "dead:critical dying:warning large:warning small:critical fact:info remark:warning", []rule.Rule{
			says("remark", warning.Remark()), says("fact", info.Costs(0.9, rule.Estimated)), says("small", critical.Stops(0.1)),
			says("large", warning.Costs(0.6, rule.AtLeast)), says("dying", warning.Ends("Soon")), says("dead", critical.Ends("Now")),
		}},
		{"a cause is as grave as its symptoms", "cause:critical symptom<cause:critical deeper<cause:warning other:warning", []rule.Rule{
			says("other", warning.Stops(0.3)), says("symptom", critical.Stops(0.5)), says("deeper", warning.PartOf("symptom")),
			says("cause", info.Explains("symptom", "absent")),
		}},
		{"only at the same time", "early:warning late:warning", []rule.Rule{
			says("early", at(protocol.Warning, 1, 5).Explains("late")), says("late", at(protocol.Warning, 30, 35)),
		}},
		{"only of the same subject", "poolA:warning lockA<pool:warning lockB:warning", []rule.Rule{
			says("pool", warning.About("A").ExplainsSame("lock")), says("lock", rule.All(warning.About("A"), warning.About("B"))),
		}},
		{"an excuse covers only its own time", "always:warning warm:info brief<warm:info", []rule.Rule{
			says("warm", at(protocol.Info, 0, 10).Excuses("It passes.", "brief", "always")), says("brief", at(protocol.Critical, 2, 4)), says("always", warning),
		}},
		{"no circles", "a:warning b<a:warning", []rule.Rule{says("a", warning.Explains("b")), says("b", warning.Explains("a"))}},
	} {
		if got := order(judge(t, twoThreads(t), protocol.Selection{}, c.rules...)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAFailureStaysWithItsRules(t *testing.T) {
	runs := 0
	broken := rule.Shared(func(p *rule.Probe) int {
		runs++
		p.Keep(errors.New("unreadable"))
		return 0
	})
	needsBroken := func(p *rule.Probe) rule.Outcome { return rule.RuledOut(strings.Repeat("x", broken.Of(p))) }
	list := judge(t, twoThreads(t), protocol.Selection{},
		rule.Rule{ID: "panics", Scope: rule.Range, Check: func(*rule.Probe) rule.Outcome { panic("a bug") }},
		rule.Rule{ID: "first", Scope: rule.Range, Check: needsBroken}, rule.Rule{ID: "second", Scope: rule.Threads, Check: needsBroken},
		says("sound", at(protocol.Warning, 0, 0)))
	ruletest.Expect(t, list, ruletest.Want{
		"panics": "cannot-tell.*a bug", "first": "cannot-tell.*unreadable", "second": "cannot-tell.*unreadable", "sound": "warning",
	})
	if runs != 1 {
		t.Errorf("the shared fact was worked out %d times", runs)
	}
}

func TestCancellingIsNoFailureOfARule(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := rule.NewRunner(twoThreads(t), protocol.Selection{}).Run(ctx, []rule.Rule{says("any", rule.RuledOut("No."))})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func countingRules() (rules []rule.Rule) {
	count := func(p *rule.Probe) rule.Outcome {
		return rule.RuledOut(rule.Times(p.Run(rule.Ask{Events: rule.JDK("ExecutionSample")}).Total.Events))
	}
	return []rule.Rule{
		{ID: "recording", Scope: rule.Recording, Check: count},
		{ID: "range", Scope: rule.Range, Check: count},
		{ID: "threads", Scope: rule.Threads, Check: count},
	}
}

func TestEachRuleFollowsItsScope(t *testing.T) {
	selection := protocol.Selection{Range: protocol.Range{To: 10 * rule.Second}, ThreadNames: []string{"b"}, Where: "nothing"}
	ruletest.Expect(t, judge(t, twoThreads(t), selection, countingRules()...), ruletest.Want{
		"recording": "ruled-out: 3 times", "range": "ruled-out: 2 times", "threads": "ruled-out: once",
	})
}

func TestAJVMIsJudgedOnlyWhereItRan(t *testing.T) {
	var files [][]byte
	for i, samples := range []int64{5, 2} {
		c := jfrwrite.New()
		c.Start, c.Duration = c.Start.Add(time.Duration(i)*time.Hour), time.Minute
		c.DeclareJava()
		for n := range samples {
			c.Sample(n*rule.Second, "main", "A.main")
		}
		files = append(files, c.Bytes())
	}
	rec := analysistest.OpenBytes(t, store.Options{}, files...)
	later := protocol.Range{From: rule.Hour - rule.Second, To: rule.Hour + rule.Minute}
	for _, c := range []struct {
		selection protocol.Selection
		want      string
		others    int
	}{
		{protocol.Selection{}, "ruled-out: 5 times", 1},
		{protocol.Selection{Range: later}, "ruled-out: 2 times", 0},
		{protocol.Selection{Range: later, JVM: 1}, "cannot-tell.*not recorded", 0},
		{protocol.Selection{Range: protocol.Range{From: 10 * rule.Minute, To: 20 * rule.Minute}}, "cannot-tell.*not recorded", 0},
	} {
		list := judge(t, rec, c.selection, countingRules()...)
		ruletest.Expect(t, list, ruletest.Want{"range": c.want})
		if len(list.OtherJVMs) != c.others {
			t.Errorf("%+v leaves %v unjudged", c.selection, list.OtherJVMs)
		}
	}
}

func TestAbridgeKeepsBothEndsOfTheBlame(t *testing.T) {
	var lines []protocol.StackLine
	for method := range strings.FieldsSeq("park a b c call OWN1 OWN2 x OWN3 y z OWN4 ENTRY server run") {
		lines = append(lines, protocol.StackLine{Method: method, Own: method == strings.ToUpper(method)})
	}
	var got []string
	for _, line := range rule.Abridge(lines) {
		got = append(got, line.Method+strings.Repeat(".", line.Skipped))
	}
	if want := "park ... call OWN1 OWN2 x OWN3 ... ENTRY"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
