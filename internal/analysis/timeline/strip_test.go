package timeline

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func peak(series []float64) (most float64) {
	for _, reading := range series {
		if !math.IsNaN(reading) {
			most = max(most, reading)
		}
	}
	return most
}

// With ZGC a collection lasts far longer than its pauses.
func TestTheStripKeepsTheJDKsExtremesInAFewBuckets(t *testing.T) {
	var pause, heap, samples float64
	for _, event := range fixture.Events(t, fixture.Shop21ZGC, "jdk.GCPhasePause") {
		length, err := time.ParseDuration(strings.ToLower(strings.TrimPrefix(event.Values["duration"].(string), "PT")))
		if err != nil {
			t.Fatal(err)
		}
		pause = max(pause, float64(length))
	}
	for _, event := range fixture.Events(t, fixture.Shop21ZGC, "jdk.GCHeapSummary") {
		used, _ := event.Values["heapUsed"].(json.Number).Float64()
		heap = max(heap, used)
	}
	strip, err := Strip(t.Context(), analysistest.Open(t, fixture.Shop21ZGC), protocol.Timeline{Buckets: 4})
	for _, count := range strip.Samples {
		samples += count
	}
	if err != nil || pause == 0 || math.Abs(peak(strip.Pause)-pause) > 1 || peak(strip.HeapUsed) < heap {
		t.Errorf("a pause of %v and a heap of %v (%v), want %v and %v", peak(strip.Pause), peak(strip.HeapUsed), err, pause, heap)
	}
	if want := fixture.Counts(t, fixture.Shop21ZGC)["jdk.ExecutionSample"]; samples != float64(want) {
		t.Errorf("%v samples, want %d", samples, want)
	}
}
