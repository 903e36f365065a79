package javaheap

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestFloorRisesAsThePlantedLeakDoes(t *testing.T) {
	collections, err := Collections(t.Context(), analysistest.Open(t, fixture.Stuck)[0], protocol.Selection{})
	if err != nil {
		t.Fatal(err)
	}
	// The workload keeps 1 MiB between one collection and the next.
	planted := float64(len(collections)-1) * (1 << 20) / time.Duration(collections[len(collections)-1].End-collections[0].End).Hours()
	if floor := HeapFloor(collections); !floor.Proven || !floor.Rising || !(math.Abs(floor.PerHour/planted-1) < 0.1) {
		t.Errorf("%+v, want a proven growth of %.0f", floor, planted)
	}
}

func TestFloorSeesThroughOldGarbage(t *testing.T) {
	var sawtooth []Collection
	for i := range int64(95) {
		c := Collection{Name: "ParallelScavenge", End: i * int64(time.Minute), After: protocol.IntValue(100 + i%10*50)}
		if i%10 == 0 {
			c.Name = "ParallelOld"
		}
		sawtooth = append(sawtooth, c)
	}
	if floor := HeapFloor(sawtooth); !floor.Proven || floor.PerHour != 0 {
		t.Errorf("a level floor gave %+v", floor)
	}
	if floor := HeapFloor(sawtooth[1:10]); floor.Proven || math.Round(floor.PerHour) != 50*60 {
		t.Errorf("young collections alone gave %+v", floor)
	}
	burst := slices.Clone(sawtooth)
	for i := range int64(50) {
		burst = slices.Insert(burst, 85, Collection{Name: "ParallelOld", End: sawtooth[85].End - 1 - i, After: protocol.IntValue(900 - i)})
	}
	if floor := HeapFloor(burst); floor.Rising || floor.PerHour != 0 {
		t.Errorf("a burst of full collections gave %+v", floor)
	}
	if floor := HeapFloor(sawtooth[:2]); !math.IsNaN(floor.PerHour) {
		t.Errorf("two collections gave %+v", floor)
	}
}
