package e2e

import (
	"bytes"
	"encoding/binary"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/e2e/browser"
	"github.com/jfrscope/jfrscope/internal/fixture"
)

// countSummaries notes each answer from a worker that this one starts.
const countSummaries = `self.summaries = 0; self.Worker = class extends Worker {
	constructor(...args) { super(...args); this.addEventListener('message', () => self.summaries++); }
}; undefined`

func TestALargeRecordingIsSharedWithAHelperThatThenEnds(t *testing.T) {
	one := fixture.Bytes(t, fixture.Shop25)
	rounds := 100<<20/len(one) + 1
	large := bytes.Repeat(one, rounds)
	for round := range rounds { // each later in time, or it would count as a repeat
		start := large[round*len(one)+32:]
		binary.BigEndian.PutUint64(start, binary.BigEndian.Uint64(start)+uint64(round)*uint64(time.Minute))
	}
	page := browser.Start(t)
	if browser.Eval[int](page, "navigator.hardwareConcurrency") < 2 {
		t.Skip("this machine has one core")
	}
	worker := page.Workers(1)[0]
	browser.Eval[any](worker, countSummaries)
	page.Drop(browser.File(t, "large.jfr", large))
	names := make([]string, rounds)
	for i := range names {
		names[i] = fixture.Shop25
	}
	page.WaitText("header", eventsByJDK(t, names...))
	page.Workers(1)
	if browser.Eval[int](worker, "self.summaries") == 0 {
		t.Error("no helper summarized a chunk")
	}
}
