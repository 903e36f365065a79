package parser_test

import (
	"maps"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
)

func TestCountsEqualTheJDKs(t *testing.T) {
	for _, name := range fixture.Judged() {
		f := mustRead(t, fixture.Bytes(t, name))
		if got, want := f.counts(), fixture.Counts(t, name); !maps.Equal(got, want) || f.damage != nil {
			t.Errorf("%s: damage %q, counts\n got %v\nwant %v", name, f.damage, got, want)
		}
	}
}

func TestCorpus(t *testing.T) {
	for _, public := range fixture.Corpus(t) {
		t.Run(public.Name, func(t *testing.T) {
			data := public.Bytes(t)
			var finished int64
			for _, chunk := range mustRead(t, data).chunks {
				for event := range chunk.Events() {
					if !event.Valid() && public.JDKReads {
						t.Fatalf("a %s is not valid", event.Type().Name)
					}
					if !chunk.Unfinished {
						finished++
					}
				}
			}
			// Format 0.9 gains events for its settings, and is counted in package legacy.
			if finished != public.Events && public.Version != "0.9" {
				t.Errorf("%d events, want %d", finished, public.Events)
			}
			exercise(data)
		})
	}
}

func TestScanningAllocatesNothingPerEvent(t *testing.T) {
	chunk := mustRead(t, fixture.Bytes(t, fixture.Shop25)).chunks[0]
	ints := make([]int64, 4)
	allocations := testing.AllocsPerRun(1, func() {
		for event := range chunk.Events() {
			event.Ints(ints)
			event.Field("eventThread").Field("javaThreadId").Int()
		}
	})
	if allocations > 5 {
		t.Errorf("%v allocations", allocations)
	}
}
