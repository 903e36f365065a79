package store_test

import (
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/pace"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestQuestionsDuringALoadSeeOneStateOfIt(t *testing.T) {
	var chunks [][]byte
	for i, name := range []string{"app.First", "app.Second", "app.Third", "app.Last"} {
		c := jfrwrite.New()
		c.Start = c.Start.Add(time.Duration(i) * c.Duration)
		c.DeclareEvent(name)
		c.Event(name, 1)
		chunks = append(chunks, c.Bytes())
	}
	var shown *store.Recording
	type key struct{}
	check := func() {
		if shown == nil {
			return
		}
		types := store.Memo(shown, key{}, func() int { return len(shown.Info.Types) })
		if n := len(shown.Chunks); types != n || shown.Info.Events != int64(n) || shown.Info.Duration != shown.Chunks[n-1].Span.To {
			t.Errorf("%d chunks go with %d remembered types and %+v", n, types, shown.Info)
		}
	}
	partials, slowStart := 0, 450*time.Millisecond
	ctx := pace.With(t.Context(), func(bool) { check() })
	options := store.Options{Progress: func(protocol.Progress) {
		time.Sleep(slowStart) // only a slow load shows partial pictures
		slowStart = 0
	}}
	if _, err := store.Open(ctx, analysistest.Files(chunks...), options, func(rec *store.Recording) { shown, partials = rec, partials+1 }); err != nil {
		t.Fatal(err)
	}
	check()
	if partials < 2 || len(shown.Chunks) != len(chunks) {
		t.Errorf("%d pictures, the last of %d chunks", partials, len(shown.Chunks))
	}
}
