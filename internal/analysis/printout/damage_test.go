package printout_test

import (
	"encoding/json"
	"math/rand"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/events"
	"github.com/jfrscope/jfrscope/internal/analysis/printout"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Most fields are decoded only when they are asked for, so opening a file proves little.
func TestWhatOpensOfACorruptFileCanBeExportedAndBrowsed(t *testing.T) {
	const rounds = 30
	random, sound, opened := rand.New(rand.NewSource(1)), fixture.Bytes(t, fixture.Values25), 0
	for round := range rounds {
		data := append([]byte(nil), sound...)
		for range 1 + random.Intn(3) { // more would nearly always hit the metadata
			data[random.Intn(len(data))] = byte(random.Intn(256))
		}
		rec, err := store.Open(t.Context(), analysistest.Files(data), store.Options{}, func(*store.Recording) {})
		if err != nil {
			continue
		}
		opened++
		open := store.Slots{rec}
		if !json.Valid([]byte(run(t, printout.JSON, open, protocol.Export{StackDepth: 2}))) {
			t.Errorf("round %d: the JSON is not valid", round)
		}
		run(t, printout.Text, open, protocol.Export{StackDepth: -1})
		for _, eventType := range rec.Info.Types {
			if eventType.Count == 0 {
				continue
			}
			run(t, printout.CSV, open, protocol.Export{Events: []string{eventType.Name}})
			window, err := events.List(t.Context(), open, protocol.ListEvents{Type: eventType.Name, Count: 1})
			if err != nil || len(window.Refs) != 1 {
				t.Fatalf("round %d: no row of %s (%v)", round, eventType.Name, err)
			}
			if _, err := events.Inspect(t.Context(), open, protocol.InspectEvent{Ref: window.Refs[0]}); err != nil {
				t.Errorf("round %d: %v", round, err)
			}
		}
	}
	if opened < rounds/5 {
		t.Errorf("only %d files opened", opened)
	}
}
