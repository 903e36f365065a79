package main

import (
	"bytes"
	"testing"

	"github.com/jfrscope/jfrscope/internal/fixture"
)

func TestTheWalkMeetsEveryEventThatTheJDKCounts(t *testing.T) {
	var want int64
	for _, count := range fixture.Counts(t, fixture.Chunks) {
		want += count
	}
	data := fixture.Bytes(t, fixture.Chunks)
	if _, events, err := timedWalk(bytes.NewReader(data), int64(len(data))); err != nil || events != want {
		t.Errorf("%d events, and the JDK counts %d: %v", events, want, err)
	}
	if _, _, err := timedWalk(bytes.NewReader(data), int64(len(data)-1)); err == nil {
		t.Error("a file that is cut short passes for a whole one")
	}
}
