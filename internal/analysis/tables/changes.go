package tables

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

var changes = page{
	id: "changes",
	blocks: []block{
		{rows: 20, tables: []*table{{id: "changed-figures", title: "Key figures", fill: compareFigures, note: "Totals are per second, so that recordings of any length compare"}}},
		{tables: []*table{{id: "changed-findings", title: "Findings", fill: compareFindings}}},
		{tables: []*table{{id: "changed-flags", title: "Arguments and flags that differ", fill: compareFlags}}},
		{tables: []*table{{id: "changed-environment", title: "Environment that differs", fill: compareEnvironment, named: true}}},
		{tables: []*table{{
			id: "changed-settings", title: "Recording settings that differ", fill: compareSettings,
			note: "Counts are not comparable for an event type whose settings differ",
		}}},
	},
}

var compared = []figure{
	{label: "JVM CPU, of the machine", source: cpuLoad, value: "mean(jvmUser+jvmSystem)"},
	{label: "JVM CPU, of the quota", source: cpuLoad, compute: shareOfQuota},
	{label: "Machine CPU", source: cpuLoad, value: "mean(machineTotal)"},
	{label: "Allocation", source: allocations, value: "sum([weight])/s"},
	{label: "Time in GC pauses", source: pauses, value: "sum(sumOfPauses|duration)/s"},
	{label: "Longest GC pause", source: pauses, value: "max(longestPause|duration)"},
	{label: "Collections", source: collections, value: "count/s"},
	{label: "Heap after GC", source: heapSummaries, value: `last(heapUsed) if when = "After GC"`},
	{label: "Metaspace", source: metaspace, value: "last(metaspace.used)"},
	{label: "Peak resident size", source: residentSize, value: "max(size)"},
	{label: "Most live threads", source: threadCounts, value: "max(activeCount)"},
	{label: "Threads started", source: threadStarts, value: "count/s"},
	{label: "Blocked on monitors, of one thread's time", source: monitors, value: "sum(duration)/s"},
	{label: "Parked on locks, of one thread's time", source: lockParks, value: "sum(duration)/s"},
	{label: "In file calls, of one thread's time", source: files, value: "sum(duration)/s"},
	{label: "In socket calls, of one thread's time", source: sockets, value: "sum(duration)/s"},
	{label: "Throwables", source: throwableCounts, value: "difference(throwables)/s"},
	{label: "Compilations", source: compilerCounts, value: "difference(compileCount)/s"},
	{label: "Deoptimisations", source: deoptimizations, value: "count/s"},
}

// shareOfQuota is the Overview's figure in a container, and missing outside one.
func shareOfQuota(ctx context.Context, j *job, f *protocol.KeyFigure) error {
	f.Unit = protocol.Fraction
	if _, scale, err := j.quota(ctx); scale <= 0 {
		return err
	}
	return meanCPU(ctx, j, f)
}

// sides returns the whole baseline and the selected range. Threads and filters would narrow only one of them.
func (j *job) sides() (sides [2]*job, err error) {
	sides[0], err = newJob(j.open, protocol.Selection{Slot: protocol.Baseline})
	if err == nil {
		sides[1], err = newJob(j.open, protocol.Selection{JVM: j.selection.JVM, Range: j.selection.Range})
	}
	return sides, err
}

const unlike = " (thresholds or throttles differ)"

func compareFigures(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	sides, err := j.sides()
	if err != nil {
		return err
	}
	panel.Columns = append(textColumns("Figure", "Baseline", "Now"), column("Change", protocol.Fraction))
	panel.Columns[1].Varies, panel.Columns[2].Varies, panel.Columns[3].Signed = true, true, true
	add := func(label string, lead protocol.RowLead, before, now protocol.Value) {
		change := now.Float()/before.Float() - 1
		if math.IsInf(change, 0) || strings.HasSuffix(label, unlike) {
			change = math.NaN()
		}
		addRow(panel, lead, protocol.TextValue(label), before, now, protocol.FloatValue(change))
	}
	add("Length", protocol.RowLead{Unit: protocol.Duration}, protocol.IntValue(sides[0].span().Length()), protocol.IntValue(sides[1].span().Length()))
	for _, f := range slices.Concat(applicationFigures(sides), compared) {
		var values [2]protocol.Value
		var limits []string
		lead := protocol.RowLead{Where: f.where}
		for i, side := range sides {
			types := side.types(&f.source)
			if len(types) == 0 {
				continue
			}
			shown, err := side.figure(ctx, &f)
			if err != nil {
				return err
			}
			limit, err := side.limits(ctx, &f.source)
			if err != nil {
				return err
			}
			limits = append(limits, limit)
			values[i], lead.Unit = shown.Value, shown.Unit
			if side.rec == j.rec {
				lead.Type, lead.Profile = types[0], f.profile
			}
		}
		if len(slices.Compact(limits)) > 1 {
			f.label += unlike
		}
		if values != [2]protocol.Value{} {
			add(f.label, lead, values[0], values[1])
		}
	}
	return nil
}

// applicationFigures are the rate and latency of the application's own event types, if both sides have them.
func applicationFigures(sides [2]*job) (figures []figure) {
	const most = 12
	for i := range sides[1].rec.Info.Types {
		t := &sides[1].rec.Info.Types[i]
		if s := (source{events: t.Name}); t.Custom && len(figures) < most && len(sides[0].types(&s)) > 0 && len(sides[1].types(&s)) > 0 {
			figures = append(figures, figure{label: t.Name, source: s, value: "count/s"})
			if t.HasDuration {
				figures = append(figures, figure{label: t.Name + ", median", source: s, value: "p50(duration)"}, figure{label: t.Name + ", P99", source: s, value: "p99(duration)"})
			}
		}
	}
	return figures
}

// compareFindings lists what came, then what went, then what stayed.
func compareFindings(ctx context.Context, j *job, _ *table, panel *protocol.Panel) error {
	sides, err := j.sides()
	var lists [2]protocol.FindingList
	for i := 0; i < len(sides) && err == nil; i++ {
		lists[i], err = findings.Find(ctx, sides[i].rec, sides[i].selection)
	}
	panel.Columns, panel.Empty = textColumns("Change", "Baseline", "Now"), "Neither recording has a finding."
	for _, wanted := range []string{"Came", "Worse", "Went", "Milder", "Stayed", "Unknown"} {
		var listed []string
		for _, f := range slices.Concat(lists[1].Findings, lists[0].Findings) {
			before, textBefore := outcomeOf(&lists[0], f.ID)
			now, textNow := outcomeOf(&lists[1], f.ID)
			if changeOf(before, now) == wanted && !slices.Contains(listed, f.ID) {
				listed = append(listed, f.ID)
				addRow(panel, protocol.RowLead{View: "overview"}, texts(wanted, textBefore, textNow)...)
			}
		}
	}
	return err
}

// The outcomes of a check below those of a finding, which are its severity.
const notRun, passed = -2, -1

func outcomeOf(list *protocol.FindingList, id string) (outcome int, text string) {
	for i := range list.Findings {
		if f := &list.Findings[i]; f.ID == id {
			return int(f.Severity), f.Title + " (" + f.Severity.String() + ")"
		}
	}
	if slices.ContainsFunc(list.ChecksWith(protocol.RuledOut), func(c protocol.Check) bool { return c.ID == id }) {
		return passed, "Passed"
	}
	return notRun, "Could not be checked"
}

func changeOf(before, now int) string {
	switch {
	case before == notRun || now == notRun:
		return "Unknown"
	case before == passed:
		return "Came"
	case now == passed:
		return "Went"
	default:
		return [...]string{"Milder", "Stayed", "Worse"}[1+cmp.Compare(now, before)]
	}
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
		values := map[string][2]protocol.Value{}
		for i, side := range sides {
			var rows protocol.Panel
			if err := side.fillRows(ctx, t, &rows); err != nil {
				return err
			}
			for _, row := range rows.Rows {
				pair := values[row[0].Text]
				pair[i] = protocol.TextValue("given")
				if len(row) > 1 {
					pair[i] = row[1]
				}
				values[row[0].Text] = pair
			}
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			switch pair := values[name]; {
			case pair[0] == pair[1] || slices.Contains(notCompared, name):
			case isAllOnes(pair[0]) && isAllOnes(pair[1]):
			case (pair[0].Kind == protocol.Missing || pair[1].Kind == protocol.Missing) && t != &arguments:
				addRow(&oneSided, protocol.RowLead{}, protocol.TextValue(name), pair[0], pair[1])
			default:
				addRow(panel, protocol.RowLead{}, protocol.TextValue(name), pair[0], pair[1])
			}
		}
	}
	panel.Rows, panel.Leads = append(panel.Rows, oneSided.Rows...), append(panel.Leads, oneSided.Leads...)
	return nil
}

// isAllOnes knows both spellings of the largest flag: older JDKs record it as signed.
func isAllOnes(v protocol.Value) bool { return v.Text == "-1" || v.Text == "18446744073709551615" }

// These differ between any two runs, or are compared piece by piece.
var notCompared = []string{"JVM Command Line Arguments", "JVM Start Time", "Process Identifier", "Physical Memory: Used Size", "Swap Space: Free Size"}
