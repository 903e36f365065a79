package store_test

import (
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/pace"
)

func TestAQuestionGivesWayOnlyToOneThatHoldsTheChunkBefore(t *testing.T) {
	for _, overtaken := range []bool{false, true} {
		var chunks [][]byte
		for i := range 2 {
			c := jfrwrite.New()
			c.Start = c.Start.Add(time.Duration(i) * c.Duration)
			c.DeclareEvent("app.Order", "long price")
			c.Event("app.Order", 1, 7)
			chunks = append(chunks, c.Bytes())
		}
		rec, gaveWay := analysistest.OpenBytes(t, store.Options{CacheBudget: 1}, chunks...), 0
		scan := func(atStep func()) {
			ctx := pace.With(t.Context(), func(now bool) {
				atStep()
				if now {
					gaveWay++
				}
			})
			err := rec.Scan(ctx, store.Scope{Types: []string{"app.Order"}}, func(b *store.Batch) error { return b.Need(false, "price") })
			if err != nil {
				t.Fatal(err)
			}
		}
		waiting := overtaken
		scan(func() {
			if waiting {
				waiting = false
				scan(func() {})
			}
		})
		if gaveWay > 0 != overtaken {
			t.Errorf("overtaken: %v, but questions gave way %d times", overtaken, gaveWay)
		}
	}
}
