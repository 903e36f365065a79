package tables

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/findings"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

var changes = page{
	id: "changes",
	blocks: []block{
		{rows: 20, tables: []*table{{
			id: "changed-figures", title: "Key figures", fill: compareFigures,
			note: "Totals are per second, so that recordings of any length compare",
		}}},
		{tables: []*table{{id: "changed-findings", title: "Findings", fill: compareFindings}}},
		{tables: []*table{{id: "changed-flags", title: "Arguments and flags that differ", fill: compareFlags, named: 2}}},
		{tables: []*table{{id: "changed-environment", title: "Environment that differs", fill: compareEnvironment, named: 2}}},
		{tables: []*table{{
			id: "changed-settings", title: "Recording settings that differ", fill: compareSettings,
			note: "Counts are not comparable for an event type whose settings differ",
		}}},
	},
}

// sides returns the whole baseline and the selected range. Threads and filters would narrow only one of them.
func (j *job) sides() (sides [2]*job, err error) {
	sides[0], err = newJob(j.open, protocol.Selection{Slot: protocol.Baseline})
	if err == nil {
		sides[1], err = newJob(j.open, protocol.Selection{JVM: j.selection.JVM, Range: j.selection.Range})
	}
	return sides, err
}

// A change is what became of a finding. The table lists them in this order.
type change uint8

const (
	came change = iota
	worse
	went
	milder
	stayed
	unknown
)

func (c change) String() string {
	return [...]string{"Came", "Worse", "Went", "Milder", "Stayed", "Unknown"}[c]
}

// A verdict is what one recording says about a rule and a subject, such as contention and one lock.
type verdict struct {
	outcome  protocol.Outcome
	severity protocol.Severity
	text     string
}

// verdictOn words a list's finding of a rule, which is nil if it has none.
func verdictOn(list *protocol.FindingList, id string, f *protocol.Finding) verdict {
	if f != nil {
		return verdict{protocol.Found, f.Severity, f.Title + " (" + f.Severity.String() + ")"}
	}
	if slices.ContainsFunc(list.Checks, func(c protocol.Check) bool { return c.ID == id && c.Outcome != protocol.CannotTell }) {
		return verdict{outcome: protocol.RuledOut, text: "Not found"}
	}
	return verdict{outcome: protocol.CannotTell, text: "Cannot tell"}
}

func changeOf(before, now verdict) change {
	switch {
	case before.outcome == protocol.CannotTell || now.outcome == protocol.CannotTell:
		return unknown
	case before.outcome == protocol.RuledOut:
		return came
	case now.outcome == protocol.RuledOut:
		return went
	default:
		return [...]change{milder, stayed, worse}[1+cmp.Compare(now.severity, before.severity)]
	}
}

func compareFindings(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	sides, err := j.sides()
	var lists [2]protocol.FindingList
	for i := 0; i < len(sides) && err == nil; i++ {
		lists[i], err = findings.Find(ctx, sides[i].rec, sides[i].selection)
	}
	addFindings(panel, &lists[0], &lists[1])
	return err
}

func addFindings(panel *protocol.Panel, baseline, current *protocol.FindingList) {
	panel.Columns, panel.Empty = textColumns("Change", "Baseline", "Now"), "Neither recording has a finding."
	var rows [unknown + 1][][]protocol.Value
	for _, pair := range pairUp(baseline.Findings, current.Findings) {
		id := cmp.Or(pair.before, pair.now).ID
		before, now := verdictOn(baseline, id, pair.before), verdictOn(current, id, pair.now)
		c := changeOf(before, now)
		if (c == worse || c == milder) && !haveOneSubject(pair.before, pair.now) {
			c = stayed // the side that recorded less is less sure, and not better off
		}
		rows[c] = append(rows[c], texts(c.String(), before.text, now.text))
	}
	for _, row := range slices.Concat(rows[:]...) {
		addRow(panel, protocol.RowLink{View: "overview"}, row...)
	}
}

// A findingPair is one fault as each side has it. One of the two may be nil.
type findingPair struct{ before, now *protocol.Finding }

// pairUp puts each finding in one pair. Those of one subject are matched first.
func pairUp(baseline, current []protocol.Finding) (pairs []findingPair) {
	var left []*protocol.Finding
	for i := range baseline {
		left = append(left, &baseline[i])
	}
	for i := range current {
		pairs = append(pairs, findingPair{now: &current[i]})
	}
	for _, same := range []func(a, b *protocol.Finding) bool{haveOneSubject, differInWhatWasRecorded} {
		for i, pair := range pairs {
			at := slices.IndexFunc(left, func(f *protocol.Finding) bool { return f.ID == pair.now.ID && same(f, pair.now) })
			if pair.before == nil && at >= 0 {
				pairs[i].before = left[at]
				left = slices.Delete(left, at, at+1)
			}
		}
	}
	for _, f := range left {
		pairs = append(pairs, findingPair{before: f})
	}
	return pairs
}

func haveOneSubject(a, b *protocol.Finding) bool { return a.Subject == b.Subject }

// differInWhatWasRecorded reports whether two findings on the whole JVM are one fault under two names. A leak
// is named by its field if there are paths to GC roots, else by where it allocates, and without stacks not at all.
func differInWhatWasRecorded(a, b *protocol.Finding) bool {
	blames := func(f *protocol.Finding, method string) bool {
		return method == "" || slices.ContainsFunc(f.Stack, func(line protocol.StackLine) bool { return line.Method == method })
	}
	return a.Scope != protocol.ThreadScope && (blames(a, b.Subject) || blames(b, a.Subject))
}

func compareFlags(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	return j.compareTables(ctx, panel, &arguments, &flags)
}

func compareEnvironment(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	return j.compareTables(ctx, panel, &jvmFacts, &machineFacts, &containerInfo, &properties, &variables)
}

func compareSettings(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	return j.compareTables(ctx, panel, &recorderSettings)
}

// compareTables lists the names whose values differ, in tables of names and values.
func (j *job) compareTables(ctx context.Context, panel *protocol.Panel, tables ...*table) error {
	sides, err := j.sides()
	if err != nil {
		return err
	}
	panel.Columns, panel.Empty = textColumns("Name", "Baseline", "Now"), "Only one side recorded this, or neither."
	var oneSided protocol.Panel // last, because between two JDKs there are hundreds
	for _, t := range tables {
		if len(sides[0].types(&t.source)) == 0 || len(sides[1].types(&t.source)) == 0 {
			continue
		}
		panel.Empty = "Nothing differs."
		values, err := valuesByName(ctx, sides, t)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			pair, into := values[name], panel
			if (pair[0].Kind == protocol.Missing || pair[1].Kind == protocol.Missing) && t != &arguments {
				into = &oneSided
			}
			if !meanTheSame(t, pair[0], pair[1]) {
				addRow(into, protocol.RowLink{}, protocol.TextValue(name), pair[0], pair[1])
			}
		}
	}
	panel.Rows, panel.Leads = append(panel.Rows, oneSided.Rows...), append(panel.Leads, oneSided.Leads...)
	return nil
}

// given is the value of a name that has none of its own, such as an argument.
const given = "given"

func valuesByName(ctx context.Context, sides [2]*job, t *table) (map[string][2]protocol.Value, error) {
	values := map[string][2]protocol.Value{}
	for i, side := range sides {
		side.comparing = true
		var rows protocol.Panel
		if err := side.fillRows(ctx, t, &rows); err != nil {
			return nil, err
		}
		for _, row := range rows.Rows {
			pair := values[row[0].Text]
			pair[i] = protocol.TextValue(given)
			if len(row) > 1 {
				pair[i] = row[1]
			}
			values[row[0].Text] = pair
		}
	}
	return values, nil
}

func meanTheSame(t *table, a, b protocol.Value) bool {
	if t == &recorderSettings && startsWithDigit(a.Text) && startsWithDigit(b.Text) {
		return units.Setting(a.Text) == units.Setting(b.Text) || sameSpan(a.Text, b.Text)
	}
	return a == b || isAllOnes(a) && isAllOnes(b)
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

func sameSpan(a, b string) bool {
	x, errA := time.ParseDuration(strings.ReplaceAll(a, " ", ""))
	y, errB := time.ParseDuration(strings.ReplaceAll(b, " ", ""))
	return errA == nil && errB == nil && x == y
}

// isAllOnes knows both spellings of the largest flag: older JDKs record it as signed.
func isAllOnes(v protocol.Value) bool { return v.Text == "-1" || v.Text == "18446744073709551615" }

// notCompared has the fields that differ between any two runs, or are compared piece by piece.
var notCompared = map[string][]string{
	"jdk.JVMInformation": {"jvmArguments", "jvmStartTime", "pid"}, "jdk.PhysicalMemory": {"usedSize"}, "jdk.SwapSpace": {"freeSize"},
}
