package tables

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/query/querytest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

var update = flag.Bool("update", false, "rewrite the list of tables in docs/tables.md")

// A declaration is a source with what is read from it.
type declaration struct {
	name string
	source
	columns []column
}

func measured(name string, s source, measures ...*protocol.Measure) declaration {
	d := declaration{name: name, source: s}
	for _, m := range measures {
		if m != nil {
			d.columns = append(d.columns, column{measure: m})
		}
	}
	return d
}

func allDeclarations() (all []declaration) {
	for _, p := range append([]*page{{figures: compared}}, pages...) {
		for _, f := range p.figures {
			all = append(all, measured(f.label, f.source, f.value, f.detail))
		}
		for _, c := range p.charts {
			all = append(all, declaration{name: c.id, source: source{events: c.needs}})
			for _, s := range c.series {
				all = append(all, measured(c.id, s.source, s.value, s.low))
			}
		}
	}
	for _, t := range allTables() {
		all = append(all, declaration{t.id, t.source, t.columns})
	}
	return append(all, readByCode()...)
}

// readByCode returns the declarations that are no panel of their own.
func readByCode() (all []declaration) {
	for _, r := range readings {
		all = append(all, measured(r.purpose, r.source, r.measures...))
	}
	return append(all,
		declaration{"When a thread ended", threadEnds.source, threadEnds.columns},
		measured("Throttled time in the chart of CPU", throttling.source, throttling.value))
}

func (d *declaration) verify(t *testing.T) error {
	t.Helper()
	if d.profile != "" && !slices.Contains(profile.BuiltIn(), d.profile) {
		return fmt.Errorf("there is no profile %s", d.profile)
	}
	q, err := (&table{}).question(d.columns)
	if err != nil {
		return err
	}
	q.Events, q.Where = slices.Concat(d.events, d.fallback), d.where
	if d.weighed {
		q.Profile = d.profile
	}
	if err := querytest.Verify(t, protocol.Aggregate{Events: d.only}); err != nil {
		return err
	}
	return querytest.Verify(t, q)
}

func TestDeclarationsNameWhatTheJDKHas(t *testing.T) {
	for _, d := range allDeclarations() {
		if err := d.verify(t); err != nil {
			t.Errorf("%s: %v", d.name, err)
		}
	}
	ids := map[string]bool{}
	for _, p := range pages {
		for _, c := range p.charts {
			ids[c.id] = true
		}
	}
	for _, table := range allTables() {
		if _, err := table.question(table.columns); err != nil || ids[table.id] {
			t.Errorf("%s is declared twice, or: %v", table.id, err)
		}
		ids[table.id] = true
	}
}

// word also matches values, so that they can be passed over.
var word = regexp.MustCompile(`"[^"]*"|= \w+|[A-Za-z]\w*`)

// mutants returns a text once for each of its operators, fields and keywords, with that word changed.
func mutants(text string, change func(word string) string) (all []string) {
	for _, at := range word.FindAllStringIndex(text, -1) {
		old := text[at[0]:at[1]]
		if changed := change(old); old[0] != '"' && old[0] != '=' && changed != old {
			all = append(all, text[:at[0]]+changed+text[at[1]:])
		}
	}
	return all
}

func misspell(word string) string { return word + "x" }

func TestEveryMisspeltDeclarationIsRefused(t *testing.T) {
	tried := 0
	mustFail := func(d declaration, text string, err error) {
		tried++
		if err == nil && d.verify(t) == nil {
			t.Errorf("%s: %s passes", d.name, text)
		}
	}
	for _, d := range allDeclarations() {
		for _, c := range d.columns {
			for _, text := range mutants(c.expression(), misspell) {
				mutant, err := parseColumn(c.label, text)
				mustFail(declaration{d.name, d.source, []column{mutant}}, text, err)
			}
		}
		for _, text := range mutants(d.where, misspell) {
			mutant := d
			mutant.where = text
			mustFail(mutant, text, nil)
		}
		for i, name := range d.events {
			mutant := d
			mutant.events = slices.Replace(slices.Clone(d.events), i, i+1, misspell(name))
			mustFail(mutant, name, nil)
		}
	}
	if tried < 1000 {
		t.Errorf("only %d mutants", tried)
	}
}

// reference words every table, figure and chart for the manual.
func reference() string {
	var text strings.Builder
	for _, p := range pages {
		heading := "`#" + p.id + "`"
		if p == &overview {
			heading = "The Overview"
		}
		fmt.Fprintf(&text, "\n### %s\n\n| Panel | Events | Columns |\n|---|---|---|\n", heading)
		for _, b := range p.blocks {
			for _, t := range b.tables {
				text.WriteString(referenceRow(t))
			}
		}
		figures := p.figures
		if p == &changes {
			figures = compared
		}
		var others []declaration
		for _, f := range figures {
			others = append(others, measured("Figure: "+f.label, f.source, f.value, f.detail))
		}
		for _, c := range p.charts {
			for _, s := range c.series {
				others = append(others, measured("Chart: "+c.title+", "+s.label, s.source, s.value, s.low))
			}
		}
		for _, d := range others {
			if d.columns != nil {
				text.WriteString(d.row())
			}
		}
	}
	text.WriteString("\n### What other figures are computed from\n\n| For | Events | Columns |\n|---|---|---|\n")
	for _, d := range readByCode() {
		text.WriteString(d.row())
	}
	return text.String()
}

func code(text string) string { return "`" + strings.ReplaceAll(text, "|", `\|`) + "`" }

func referenceRow(t *table) string {
	return (&declaration{code(t.id) + ": " + t.title, t.source, t.columns}).row()
}

func (d *declaration) row() string { return "| " + d.name + d.cells() }

// cells is the end of a row: the events, and what is read from them.
func (d *declaration) cells() string {
	var cells []string
	for _, c := range d.columns {
		cells = append(cells, strings.TrimSpace(c.label+" "+code(c.expression())))
	}
	events := strings.ReplaceAll(strings.Join(slices.Concat(d.events, d.fallback), ", "), "jdk.", "")
	if d.weighed {
		events = code("profile " + d.profile)
	}
	if d.where != "" {
		events += " where " + code(d.where)
	}
	return " | " + events + " | " + strings.Join(cells, "; ") + " |\n"
}

func manual(t *testing.T) (path, introduction, list string) {
	t.Helper()
	path = filepath.Join(fixture.Root(t), "docs", "tables.md")
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	start := strings.Index(string(content), "\n### ")
	return path, string(content[:start]), string(content[start:])
}

func TestTheManualListsEveryColumn(t *testing.T) {
	path, introduction, list := manual(t)
	if *update {
		if err := os.WriteFile(path, []byte(introduction+reference()), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if list != reference() {
		t.Errorf("the tables differ from %s. If that is meant, run this test with -update and read the difference", path)
	}
}

// The JDK's metadata cannot tell that mean was meant and not max. The manual does.
func TestASoundButDifferentDeclarationDisagreesWithTheManual(t *testing.T) {
	_, _, list := manual(t)
	swap := func(word string) string {
		if _, err := query.ParseMeasure(word + "(duration)"); err == nil && word != "distinct" {
			return "distinct"
		}
		return "endTime"
	}
	for _, declared := range allDeclarations() {
		if declared.columns != nil && !strings.Contains(list, declared.cells()) {
			t.Fatalf("the manual lacks %s", declared.name)
		}
		for i, c := range declared.columns {
			for _, text := range mutants(c.expression(), swap) {
				changed, err := parseColumn(c.label, text)
				mutant := declared
				mutant.columns = slices.Replace(slices.Clone(declared.columns), i, i+1, changed)
				if err == nil && strings.Contains(list, mutant.cells()) {
					t.Errorf("%s: %s passes for %s", declared.name, text, c.expression())
				}
			}
		}
	}
}
