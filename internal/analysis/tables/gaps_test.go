package tables

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/query"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestDumpsOfOneJVMADayApartHaveAGapThatThinsOutNoRate(t *testing.T) {
	const day = 24 * time.Hour
	var dumps [][]byte
	var length time.Duration
	for _, later := range []time.Duration{0, day} {
		c := jfrwrite.New()
		started := c.Start.UnixMilli()
		c.Start, length = c.Start.Add(later), c.Duration
		c.DeclareJava()
		c.DeclareEvent("jdk.JVMInformation", "String jvmName", "String jvmVersion", "long jvmStartTime @Timestamp(MILLISECONDS_SINCE_EPOCH)", "long pid")
		c.Event("jdk.JVMInformation", 0, "OpenJDK 64-Bit Server VM", "OpenJDK 64-Bit Server VM (21.0.1+12)", started, 7)
		c.DeclareEvent("jdk.FileRead", jfrwrite.Duration, jfrwrite.EventThread)
		c.Event("jdk.FileRead", 0, length, c.Thread("main"))
		dumps = append(dumps, c.Bytes())
	}
	rec := analysistest.OpenBytes(t, store.Options{}, dumps...)
	if want := []protocol.Range{{From: int64(length), To: int64(day)}}; len(rec.Info.JVMs) != 1 || !slices.Equal(rec.Info.Gaps(1), want) {
		t.Fatalf("the JVMs are %+v, want one with the gap %v", rec.Info.JVMs, want)
	}
	reading := protocol.Aggregate{Events: jdk("FileRead"), Measures: []protocol.Measure{*shareOfTime}, Buckets: 10}
	groups, err := query.Run(t.Context(), rec, reading)
	if err != nil {
		t.Fatal(err)
	}
	if threads := groups.Total.Series[0]; math.Abs(threads[0]-1) > 1e-6 || math.Abs(threads[9]-1) > 1e-6 {
		t.Errorf("one thread read all the time, and the chart has %v", threads)
	}
}
