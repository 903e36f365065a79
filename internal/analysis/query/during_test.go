package query

import (
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestDuringKeepsAndCutsWhatAThreadDidInsideAnEvent(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("app.Request", jfrwrite.Duration, jfrwrite.EventThread, "String url")
	c.DeclareEvent("app.Wait", jfrwrite.Duration, jfrwrite.EventThread)
	c.DeclareEvent("app.Gauge")
	c.Event("app.Request", 100, 100, c.Thread("a"), "/slow")
	c.Event("app.Request", 300, 10, c.Thread("a"), "/quick")
	c.Event("app.Wait", 50, 50, c.Thread("a")) // ends as the request begins
	c.Event("app.Wait", 120, 30, c.Thread("a"))
	c.Event("app.Wait", 190, 115, c.Thread("a")) // 10 in the first request, and 5 in the second
	c.Event("app.Wait", 120, 30, c.Thread("b"))
	c.Event("app.Gauge", 20)
	rec := analysistest.OpenBytes(t, store.Options{}, c.Bytes())
	for line, want := range map[string][2]int64{
		"app.Wait": {4, 225}, "app.Wait during app.Request": {2, 45}, `app.Wait during app.Request where url = "/quick"`: {1, 5},
		"app.Wait during slowest 50% of app.Request": {2, 40}, `app.Wait during app.Request where url = "none"`: {0, 0},
		"app.Gauge during app.Request": {1, 0},
	} {
		q := MustParse(line + " show count, sum(duration)")
		q.Buckets, q.Span = 7, protocol.Range{To: 400}
		total, charted := run(t, rec, q).Total, 0.0
		for _, value := range total.Series[1] {
			charted += value
		}
		if got := [2]int64{total.Values[0].Int(), total.Values[1].Int()}; got != want || charted != float64(want[1]) {
			t.Errorf("%s: %v and %v in the chart, want %v", line, got, charted, want)
		}
	}
}
