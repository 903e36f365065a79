package tables

import (
	"bufio"
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/findings"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func ask(t *testing.T, open store.Slots, id string, selection protocol.Selection) protocol.Panel {
	t.Helper()
	panel, err := Panel(t.Context(), open, protocol.PanelQuestion{Selection: selection, ID: id, Buckets: 50, MaxRows: 5000})
	if err != nil {
		t.Fatalf("%s: %v", id, err)
	}
	return panel
}

type exportedTable struct {
	Columns, Units []string
	Rows           [][]any
	text           string
}

func exported(t *testing.T, open store.Slots, id string) (table exportedTable) {
	t.Helper()
	var text bytes.Buffer
	out := bufio.NewWriter(&text)
	if err := Export(t.Context(), open, protocol.Export{View: id}, out); err != nil || out.Flush() != nil {
		t.Fatalf("%s: %v", id, err)
	}
	if err := json.Unmarshal(text.Bytes(), &table); err != nil {
		t.Fatalf("%s: %v\n%s", id, err, &text)
	}
	table.text = text.String()
	return table
}

// sweep asks for every panel that the pages list, and exports every table.
func sweep(t *testing.T, open store.Slots) {
	t.Helper()
	span := open[0].Info.Span()
	for _, p := range pages {
		layout, err := Layout(t.Context(), open, protocol.PageLayout{View: p.id})
		if err != nil || len(layout.Blocks)+len(layout.Absent) == 0 && p != &overview {
			t.Fatalf("%s: %+v, %v", p.id, layout, err)
		}
		for _, b := range layout.Blocks {
			for _, id := range b.IDs {
				whole := ask(t, open, id, protocol.Selection{})
				checkPanel(t, id, &whole)
				if b.Kind == protocol.ChartPanel && len(whole.Series) == 0 || b.Kind == protocol.TablePanel && len(whole.Rows) == 0 && p != &changes {
					t.Errorf("%s is shown, but blank", id)
				}
				if p == &changes {
					continue
				}
				part := ask(t, open, id, protocol.Selection{Range: protocol.Range{From: span.To / 3, To: span.To/2 + 1}, ThreadNames: []string{"main"}, Where: "a"})
				checkPanel(t, id, &part)
				if b.Kind == protocol.TablePanel && len(whole.Rows) > 0 {
					checkLink(t, open, id, &whole.Leads[0])
				}
			}
		}
	}
	checkEvidence(t, open)
	for _, table := range allTables() {
		text := exported(t, open, table.id).text
		for _, secret := range fixture.Secrets {
			if strings.Contains(text, secret) {
				t.Errorf("the export of %s gives away %s", table.id, secret)
			}
		}
	}
}

// checkEvidence follows the links from findings to tables.
func checkEvidence(t *testing.T, open store.Slots) {
	t.Helper()
	list, err := findings.Find(t.Context(), open[0], protocol.Selection{})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range list.Findings {
		for _, e := range f.Evidence {
			at := slices.IndexFunc(pages, func(p *page) bool { return p.id == e.View })
			if table := declaredTable(e.Section); at >= 0 && e.Section != "" && !slices.ContainsFunc(pages[at].blocks, func(b block) bool { return slices.Contains(b.tables, table) }) {
				t.Errorf("%s leads to %s, which the view %s does not have", f.ID, e.Section, e.View)
			}
		}
	}
}

func checkPanel(t *testing.T, id string, panel *protocol.Panel) {
	t.Helper()
	sane := func(label string, n float64, unit protocol.Unit) {
		signed := unit == protocol.Instant || unit == protocol.Plain || strings.HasPrefix(label, "Growth") || label == "Change" || id == "active-recordings"
		if math.IsInf(n, 0) || n < 0 && !signed || unit == protocol.Bytes && n > 1<<50 && label != "Maximum size" {
			t.Errorf("%s: %s is %v", id, label, n)
		}
	}
	for _, f := range panel.Figures {
		sane(f.Label, f.Value.Float(), f.Unit)
		if f.Value.IsNumber() && f.Unit == protocol.Plain || strings.ContainsAny(f.Note, "#") {
			t.Errorf("%s: %+v", id, f)
		}
	}
	for _, s := range panel.Series {
		for _, n := range s.Values {
			sane(s.Label, n, panel.Unit)
		}
	}
	if len(panel.Rows) != len(panel.Leads) {
		t.Fatalf("%s: %d rows and %d links", id, len(panel.Rows), len(panel.Leads))
	}
	for _, row := range panel.Rows {
		if len(row) != len(panel.Columns) {
			t.Fatalf("%s: %d cells in %d columns", id, len(row), len(panel.Columns))
		}
		for i, v := range row {
			sane(panel.Columns[i].Label, v.Float(), panel.Columns[i].Unit)
		}
	}
}

// checkLink follows a row to its events and its details.
func checkLink(t *testing.T, open store.Slots, id string, link *protocol.RowLink) {
	t.Helper()
	if link.Types != nil {
		selection := protocol.Selection{Where: link.Where}
		events, err := query.Run(t.Context(), open[0], protocol.Aggregate{Selection: selection, Events: link.Types})
		if err != nil || events.Total.Events == 0 || link.Where != "" && !events.Filtered {
			t.Errorf("%s: no %s where %s (%v)", id, link.Types, link.Where, err)
		}
	}
	if link.Example != nil {
		if _, err := Detail(t.Context(), open, protocol.RowDetail{Event: *link.Example}); err != nil {
			t.Errorf("%s: %v", id, err)
		}
	}
}

func TestEveryPageOfEveryFixture(t *testing.T) {
	for _, name := range append(fixture.Judged(), fixture.Killed, fixture.FaultsHeap, fixture.FaultsStalls, fixture.FaultsWaits, fixture.FaultsCode, fixture.Late21) {
		t.Run(name, func(t *testing.T) { sweep(t, analysistest.Open(t, name, fixture.Steady)) })
	}
}

func TestEveryPageOfTheCorpus(t *testing.T) {
	baseline := analysistest.Open(t, fixture.Steady)[0]
	for _, file := range fixture.Corpus(t) {
		t.Run(file.Name, func(t *testing.T) {
			sweep(t, store.Slots{analysistest.OpenBytes(t, store.Options{}, file.Bytes(t)), baseline})
		})
	}
}
