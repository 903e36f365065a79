package profile

import (
	"os"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// BenchmarkNewRange draws half of a recording, at ever another place. $JFR names a larger one than the fixture.
func BenchmarkNewRange(b *testing.B) {
	data, err := os.ReadFile(os.Getenv("JFR"))
	if err != nil {
		data = fixture.Bytes(b, fixture.Chunks)
	}
	open := store.Slots{analysistest.OpenBytes(b, store.Options{}, data)}
	length, shift := open[protocol.Current].Info.Duration, int64(0)
	for _, kind := range []string{"cpu", "alloc", "time"} {
		b.Run(kind, func(b *testing.B) {
			draw := func(r protocol.Range) {
				defer open.BeginQuestion()()
				spec := protocol.ProfileSpec{Kind: kind, Selection: protocol.Selection{Range: r}}
				if _, err := Flame(b.Context(), open, protocol.Flame{Spec: spec, MinShare: 1.0 / 1200}); err != nil {
					b.Fatal(err)
				}
			}
			draw(protocol.Range{})
			for b.Loop() {
				shift++
				draw(protocol.Range{From: length/4 + shift, To: length * 3 / 4})
			}
		})
	}
}
