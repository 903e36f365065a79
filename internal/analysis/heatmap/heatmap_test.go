package heatmap

import (
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func ask(t *testing.T, open store.Slots, kind string, within protocol.Range) protocol.HeatCells {
	t.Helper()
	heat, err := Cells(t.Context(), open, protocol.HeatMap{Spec: protocol.ProfileSpec{Kind: kind, Selection: protocol.Selection{Range: within}}, Columns: 200})
	if err != nil {
		t.Fatal(err)
	}
	return heat
}

func TestCellsHoldTheJDKsSamples(t *testing.T) {
	heat := ask(t, analysistest.Open(t, fixture.Shop25), "cpu", protocol.Range{})
	if heat.Period != 1e9 || heat.From != 0 {
		t.Fatalf("columns of %d ns from %d", heat.Period, heat.From)
	}
	want := make([]int64, len(heat.Cells))
	for _, sample := range fixture.Samples(t, fixture.Shop25, "jdk.ExecutionSample") {
		want[sample.Start/20e6]++
	}
	for cell := range want {
		if heat.Cells[cell] != want[cell] {
			t.Errorf("cell %d has %d samples, want %d", cell, heat.Cells[cell], want[cell])
		}
	}
}

func TestDurationsAreSpreadOverTheirCells(t *testing.T) {
	open, waits := analysistest.Open(t, fixture.Shop25), fixture.Samples(t, fixture.Shop25, "jdk.JavaMonitorEnter")
	cut := protocol.Range{From: waits[0].Start + 30e6, To: waits[0].Start + 700e6}
	for _, within := range []protocol.Range{{}, cut} {
		heat := ask(t, open, "lock", within)
		for cell, got := range heat.Cells {
			want, r := int64(0), heat.Cell(cell)
			for _, wait := range waits {
				want += within.Clip(max(wait.Start, r.From), min(wait.Start+wait.Duration, r.To))
			}
			if got < want-20 || got > want+20 {
				t.Errorf("in %v, cell %d has %d ns, want %d", within, cell, got, want)
			}
		}
	}
}

func TestWorkThatRepeatsLinesUpInALongRecording(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareJava()
	c.Duration = 2 * time.Hour
	for at := 7 * time.Second; at < c.Duration; at += time.Minute {
		c.Sample(int64(at), "timer", "Job.run")
	}
	open := store.Slots{analysistest.OpenBytes(t, store.Options{}, c.Bytes())}
	heat := ask(t, open, "cpu", protocol.Range{})
	if heat.Period != 60e9 || len(heat.Cells) != 120*rows {
		t.Fatalf("%d cells in columns of %d ns", len(heat.Cells), heat.Period)
	}
	for cell, samples := range heat.Cells {
		if (samples == 1) != (cell%rows == 5) {
			t.Fatalf("cell %d has %d samples", cell, samples)
		}
	}
	if part := ask(t, open, "cpu", protocol.Range{From: 3600.5e9, To: 3660e9}); part.Period != 1e9 || part.From != 3600e9 || part.Cells[7*rows] != 1 {
		t.Errorf("a minute of it has columns of %d ns from %d", part.Period, part.From)
	}
}

func TestAnyLengthGivesABoundedMap(t *testing.T) {
	for length := protocol.Nanos(1); length < 1<<60; length = length*3 + 1 {
		if p := period(length, 100); p%rows != 0 || length/p > 100 {
			t.Errorf("%d ns in columns of %d", length, p)
		}
	}
}
