// Package ruletest tests a family of rules.
package ruletest

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/query/querytest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Want maps the ids of rules to patterns that their verdicts must start with: see [Verdicts].
type Want = map[string]string

// A Case is a recording, and what some rules must say of it.
type Case struct {
	Name      string                // the fixture's, if empty
	Fixture   string                // or else:
	Write     func(*jfrwrite.Chunk) // fills a chunk of one minute, with Java's types declared
	Selection protocol.Selection
	Want      Want
}

// Open opens the case's recording.
func (c Case) Open(t *testing.T) *store.Recording {
	if c.Fixture != "" {
		return analysistest.Open(t, c.Fixture)[0]
	}
	chunk := jfrwrite.New()
	chunk.Duration = time.Minute
	chunk.DeclareJava()
	c.Write(chunk)
	return analysistest.OpenBytes(t, store.Options{}, chunk.Bytes())
}

// Run tries a family on its cases. Each rule must fire in one and be ruled out in
// another. Of a recording that holds next to nothing, each must say that it cannot tell.
func Run(t *testing.T, rules []rule.Rule, cases []Case) {
	for _, c := range cases {
		t.Run(c.Name+c.Fixture, func(t *testing.T) { Expect(t, Judge(t, c.Open(t), c.Selection, rules), c.Want) })
	}
	bare := Case{Write: func(c *jfrwrite.Chunk) { c.Sample(1, "main", "A.main") }}
	ofNothing := Verdicts(Judge(t, bare.Open(t), protocol.Selection{}, rules))
	for _, r := range rules {
		expects := func(start *regexp.Regexp) bool {
			return slices.ContainsFunc(cases, func(c Case) bool { return start.MatchString(c.Want[r.ID]) })
		}
		if !expects(fires) || !expects(ruledOut) {
			t.Errorf("%s needs a case in which it fires, and one in which it is ruled out", r.ID)
		}
		if !cannotTell.MatchString(ofNothing[r.ID]) {
			t.Errorf("of a recording with one sample, %s says %q", r.ID, ofNothing[r.ID])
		}
	}
}

var (
	fires      = regexp.MustCompile(`^\(?(info|warning|critical)`)
	ruledOut   = regexp.MustCompile(`^ruled-out`)
	cannotTell = regexp.MustCompile(`^cannot-tell`)
	garbled    = regexp.MustCompile(`NaN|Inf\b|%!|%s|(^| )–|  |: $|planted-(secret|token)`)
)

// Judge runs some rules, and holds what they say to [Sound].
func Judge(t *testing.T, rec *store.Recording, selection protocol.Selection, rules []rule.Rule) protocol.FindingList {
	t.Helper()
	runner := rule.NewRunner(rec, selection)
	runner.OnAsk = func(q protocol.Aggregate) {
		if q.Profile == "" {
			querytest.Check(t, q)
		}
	}
	results, err := runner.Run(t.Context(), rules)
	if err != nil {
		t.Fatal(err)
	}
	list := runner.List(results)
	Sound(t, list)
	return list
}

// Sound checks that no rule failed, and that every card is whole and readable.
func Sound(t *testing.T, list protocol.FindingList) {
	t.Helper()
	const longestCard = 900
	for _, f := range list.Findings {
		if f.Detail == "" || f.Advice == "" || len(f.Evidence) == 0 {
			t.Errorf("%+v is incomplete", f)
		}
		if text := f.Title + " " + f.Detail + " " + f.Advice; len([]rune(text)) > longestCard {
			t.Errorf("%s is too long to read: %s", f.ID, text)
		}
	}
	verdicts := Verdicts(list)
	for _, check := range list.Checks {
		if check.Failed || garbled.MatchString(verdicts[check.ID]) {
			t.Errorf("%s says %q", check.ID, verdicts[check.ID])
		}
	}
}

// Verdicts gives what each rule says: "ruled-out: reason", "cannot-tell: reason", or for each
// finding, on a line of its own, "severity: title | detail advice [cost] [part of id]".
func Verdicts(list protocol.FindingList) map[string]string {
	all := map[string]string{}
	for _, check := range list.Checks {
		if check.Outcome != protocol.Found {
			all[check.ID] = check.Outcome.String() + ": " + check.Reason
		}
	}
	for _, f := range list.Findings {
		if all[f.ID] != "" {
			all[f.ID] += "\n"
		}
		all[f.ID] += f.Severity.String() + ": " + f.Title + " | " + f.Detail + " " + f.Advice
		if f.Cost.Label != "" {
			all[f.ID] += " [" + f.Cost.Label + "]"
		}
		if f.PartOf != "" {
			all[f.ID] += " [part of " + f.PartOf + "]"
		}
	}
	return all
}

// Expect holds a list against what is wanted.
func Expect(t *testing.T, list protocol.FindingList, want Want) {
	t.Helper()
	got := Verdicts(list)
	for id, pattern := range want {
		if !regexp.MustCompile("^" + pattern).MatchString(got[id]) {
			t.Errorf("%s says %q, want %q", id, got[id], pattern)
		}
	}
}
