package profile

import (
	"math"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestACostPerEventDividesByTheEventsItBelongsTo(t *testing.T) {
	c := newChunk()
	c.DeclareEvent("app.Request", jfrwrite.Duration, jfrwrite.EventThread, "String path")
	c.DeclareEvent("app.Query", jfrwrite.Duration, jfrwrite.EventThread)
	c.Event("app.Request", 1*time.Second, 3*time.Second, c.Thread("a"), "/page")
	c.Event("app.Request", 2*time.Second, 1*time.Second, c.Thread("a"), "/included")
	c.Event("app.Request", 5*time.Second, 2*time.Second, c.Thread("a"), "/search")
	c.Event("app.Request", 5*time.Second, 1*time.Second, c.Thread("b"), "/ping")
	c.Event("app.Query", 6*time.Second, time.Second/2, c.Thread("a"))
	for _, at := range []int64{1.5e9, 2.5e9, 3.5e9, 5.5e9, 6.1e9, 6.2e9} {
		c.Sample(at, "a", "A.serve")
	}
	open := opened(t, c)
	for _, c := range []struct {
		where  string
		during protocol.During
		want   float64
	}{
		{want: 6.0 / 4},
		{where: `path = "/ping"`, want: 6.0 / 4},
		{where: `eventThread = a`, want: 6.0 / 3},
		{during: protocol.During{Event: "app.Request", Where: `path = "/page"`}, want: 3},
		{during: protocol.During{Event: "app.Query"}, want: 2},
	} {
		selection := protocol.Selection{Where: c.where}
		tree, err := Flame(t.Context(), open, protocol.Flame{Spec: protocol.ProfileSpec{
			Selection: selection, During: c.during, Baseline: &protocol.Comparison{Selection: selection, By: protocol.ByEvent, Event: "app.Request"},
		}})
		if got := float64(tree.Summary.Total) * tree.Summary.Scale; err != nil || math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%+v: %v samples a request, %v", c, got, err)
		}
	}
}
