package query

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func run(tb testing.TB, rec *store.Recording, q protocol.Aggregate) protocol.Groups {
	tb.Helper()
	groups, err := Run(tb.Context(), rec, q)
	if err != nil {
		tb.Fatal(err)
	}
	return groups
}

func TestOrdersByEndpointAgreeWithTheJDK(t *testing.T) {
	durations, payloads := map[string][]int64{}, map[string]int64{}
	for _, event := range fixture.Events(t, fixture.Shop25, "shop.Order") {
		endpoint := event.Values["endpoint"].(string)
		duration, _ := time.ParseDuration(strings.ToLower(strings.TrimPrefix(event.Values["duration"].(string), "PT")))
		payload, _ := event.Values["payload"].(json.Number).Int64()
		durations[endpoint], payloads[endpoint] = append(durations[endpoint], int64(duration)), payloads[endpoint]+payload
	}
	rec := analysistest.Open(t, fixture.Shop25)[0]
	q := protocol.Aggregate{Events: []string{"shop.Order"}, GroupBy: []string{"endpoint"}, Histogram: "duration", Measures: []protocol.Measure{
		{}, {Op: protocol.OpSum, Path: "payload"}, {Op: protocol.OpMin, Path: "duration"}, {Op: protocol.OpMax, Path: "duration"},
		{Op: protocol.OpPercentile, Path: "duration", Percentile: 50}, {Op: protocol.OpPercentile, Path: "duration", Percentile: 99},
	}}
	groups := run(t, rec, q)
	if len(groups.Rows) != 4 || groups.Approximate || len(groups.Bins) < 3 {
		t.Fatalf("%d rows, %d bins, approximate: %v", len(groups.Rows), len(groups.Bins), groups.Approximate)
	}
	count := func(where string) int64 {
		return run(t, rec, protocol.Aggregate{Events: q.Events, Selection: protocol.Selection{Where: where}}).Total.Events
	}
	for _, row := range groups.Rows {
		endpoint := row.Values[0].Text
		sorted := slices.Sorted(slices.Values(durations[endpoint]))
		n := len(sorted)
		for i, want := range []int64{int64(n), payloads[endpoint], sorted[0], sorted[n-1], sorted[(n+1)/2-1], sorted[(99*n+99)/100-1]} {
			if got := row.Values[i+1].Int(); got != want {
				t.Errorf("%s of %s is %d, want %d", groups.Columns[i+1].Name, endpoint, got, want)
			}
		}
		if got := count(row.Where); got != int64(n) {
			t.Errorf("%s leads to %d events, want %d", row.Where, got, n)
		}
	}
	for _, bin := range groups.Bins {
		if got := count(bin.Where); got != bin.Count {
			t.Errorf("%s leads to %d events, and its bin has %d", bin.Where, got, bin.Count)
		}
	}
}

func TestTopFramesOverChunksAgreeWithTheJDK(t *testing.T) {
	want := map[string]int64{}
	for _, sample := range fixture.Samples(t, fixture.Chunks, "jdk.ExecutionSample") {
		want[sample.Thread+" "+sample.Stack[strings.LastIndexByte(sample.Stack, '.')+1:]]++
	}
	groups := run(t, analysistest.Open(t, fixture.Chunks)[0], protocol.Aggregate{Events: []string{"jdk.ExecutionSample"}, GroupBy: []string{"eventThread", "stackTrace.leafFrame"}})
	for _, row := range groups.Rows {
		method, _, _ := strings.Cut(row.Values[1].Text, "(")
		want[row.Values[0].Text+" "+method[strings.LastIndexByte(method, '.')+1:]] -= row.Events
	}
	for name, difference := range want {
		if difference != 0 {
			t.Errorf("%s is off by %d", name, difference)
		}
	}
}

func TestThrowSiteIsBelowTheExceptionsOwnConstructors(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("demo.Throw", jfrwrite.StackTrace, "*java.lang.Class thrownClass")
	c.Event("demo.Throw", 1, c.Stack("a.Main.main;a.Cart.<init>;a.Bad.<init>;a.Bad.<init>;java.lang.Throwable.<init>"), c.Class("a.Bad"))
	groups := run(t, analysistest.OpenBytes(t, store.Options{}, c.Bytes()), protocol.Aggregate{Events: []string{"demo.Throw"}, GroupBy: []string{"stackTrace.throwSite"}})
	if got := groups.Rows[0].Values[0].Text; !strings.HasPrefix(got, "a.Cart.<init>") {
		t.Errorf("the site is %s", got)
	}
}

const second = protocol.Nanos(time.Second)

func transfers(tb testing.TB) *store.Recording {
	c := jfrwrite.New()
	c.DeclareEvent("demo.In", jfrwrite.Duration, "String name", "long read")
	c.DeclareEvent("demo.Out", jfrwrite.Duration, "String name", "long written")
	c.Event("demo.In", 6*second, 0, "a", 70)
	c.Event("demo.In", 1*second, 3*second, "a", 10)
	c.Event("demo.In", 2*second, second, "b", 20)
	c.Event("demo.In", 6*second, 0, "b", store.MissingInt)
	c.Event("demo.Out", 9*second, 0, nil, math.MaxInt64)
	return analysistest.OpenBytes(tb, store.Options{}, c.Bytes())
}

func TestAggregates(t *testing.T) {
	type (
		ask = protocol.Aggregate
		ms  = []protocol.Measure
	)
	rec, in, both, byName := transfers(t), []string{"demo.In"}, []string{"demo.In", "demo.Out"}, []string{"name"}
	during := func(from, to protocol.Nanos) protocol.Selection {
		return protocol.Selection{Range: protocol.Range{From: from * second, To: to * second}}
	}
	last := ms{{Op: protocol.OpLast, Path: "read"}}
	for name, c := range map[string]struct {
		q    ask
		want string
	}{
		"by time, not by file order": {ask{Events: in, GroupBy: byName, Measures: ms{{Op: protocol.OpDifference, Path: "read"}, {Op: protocol.OpFirst, Path: "read"}, {Op: protocol.OpMean, Path: "read"}}}, "a 60 10 40; b - 20 20"},
		"beyond 63 bits":             {ask{Events: both, Measures: ms{{Op: protocol.OpSum, Path: "read|written"}, {Path: "read"}, {Op: protocol.OpMax, Path: "read+read"}}}, "9223372036854775907 3 140"},
		"missing last":               {ask{Events: both, GroupBy: byName, SortBy: 1, Ascending: true}, "a; b; -"},
		"time cut to the range":      {ask{Events: in, Selection: during(3, 5), Measures: ms{{Op: protocol.OpSum, Path: "duration", PerSecond: true}, {Op: protocol.OpMax, Path: "duration"}}}, "0.5 3000000000"},
		"filters of measures":        {ask{Events: in, Measures: ms{{Where: "name = a"}, {Where: "read > 10"}}}, "2 2"},
		"selection spares Out":       {ask{Events: both, Selection: protocol.Selection{Where: "read = 10"}, Measures: ms{{}}}, "2"},
		"own filter does not":        {ask{Events: both, Where: "read = 10", Measures: ms{{}}}, "1"},
		"nothing":                    {ask{Events: []string{"demo.None"}, Measures: ms{{}, {Op: protocol.OpMax, Path: "read"}}}, "0 -"},
		"latest":                     {ask{Events: in, Selection: during(5, 6), Keep: protocol.Latest, GroupBy: byName, Measures: last}, "b 20; a 10"},
		"latest, before any":         {ask{Events: in, Selection: during(0, 1), Keep: protocol.Latest, Measures: last}, "10"},
		"latest of all":              {ask{Events: in, Keep: protocol.Latest, Measures: last}, "70"},
		"last batch":                 {ask{Events: in, Keep: protocol.LastBatch, GroupBy: byName, Measures: last}, "a 70; b -"},
		"single events":              {ask{Events: in, Each: true, GroupBy: []string{"read", "name"}, SortBy: 1, Ascending: true, Limit: 1}, "10 a"},
		"time spread over buckets":   {ask{Events: in, Buckets: 5, Measures: ms{{Op: protocol.OpSum, Path: "duration", PerSecond: true}}}, "0.4 [0.5 1.5 0 0 0]"},
		"series of groups":           {ask{Events: in, Buckets: 2, GroupBy: byName, Limit: 1, Measures: ms{{Op: protocol.OpMax, Path: "read"}}}, "a 70 [10 70]"},
		"rate of a counter":          {ask{Events: in, Buckets: 5, Measures: ms{{Op: protocol.OpDifference, Path: "read", PerSecond: true}}}, "12 [NaN 10 NaN 12.5 NaN]"},
	} {
		var rows []string
		for _, row := range run(t, rec, c.q).Rows {
			var cells []string
			for _, v := range row.Values {
				cells = append(cells, strings.Trim(strings.Replace(protocol.Equals(protocol.Column{}, v), "missing", "-", 1), ` ="`))
			}
			for _, series := range row.Series {
				cells = append(cells, fmt.Sprint(series))
			}
			rows = append(rows, strings.Join(cells, " "))
		}
		if got := strings.Join(rows, "; "); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestGroupsThatFindNoRoomAreStillExact(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareEvent("app.Failure", jfrwrite.Duration, "String message", "int code")
	for i := range 3000 {
		message := "Pool exhausted"
		if i < 2000 {
			message = fmt.Sprint("Order ", i)
		}
		c.Event("app.Failure", time.Duration(i), i%7, message, i%2)
	}
	rec := analysistest.OpenBytes(t, store.Options{}, c.Bytes())
	for _, line := range []string{
		"by message show count, p90(duration) limit 5", "by message, code show sum(duration), count%", "by code, message sort message ascending limit 3",
		"by message show max(duration), count limit 7", "by message show sum(duration) if code = 1, count limit 90 sort sum(duration) if code = 1 ascending",
	} {
		q := MustParse("app.Failure " + line)
		q.Buckets = 4
		cramped := engine{Aggregate: q, rec: rec, budget: budget{left: exactValues}, maxGroups: 100}
		got, err := cramped.run(t.Context())
		if want := run(t, rec, q); err != nil || fmt.Sprint(got) != fmt.Sprint(want) || want.Count < 2001 {
			t.Errorf("%s: %d groups, led by %v; want %d, led by %v (%v)", line, got.Count, got.Rows[0], want.Count, want.Rows[0], err)
		}
		if first := got.Rows[0].Values; q.SortBy == 0 && q.Measures[0].Op.IsTotal() && first[0].Text != "Pool exhausted" {
			t.Errorf("%s starts with %v", line, first)
		}
	}
}

func TestPercentilesAreExactWithinTheBudgetAndCloseBeyond(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for _, left := range []int{1 << 20, 10} {
		b, q, all := budget{left: left}, quantiles{kind: protocol.Int}, make([]int64, 20_000)
		for i := range all {
			all[i] = int64(math.Exp(random.Float64()*20)) - 3
			q.add(protocol.IntValue(all[i]), &b)
		}
		slices.Sort(all)
		for percent, rank := range map[float64]int{0: 1, 7: 1400, 50: 10_000, 99.9: 19_980, 100: 20_000} {
			got, want := q.percentile(percent, &b).Int(), all[rank-1]
			if b.approximate != (left == 10) || got != want && (!b.approximate || math.Abs(float64(got-want)) > 0.004*math.Abs(float64(want))) {
				t.Errorf("budget %d, P%v: %d, want %d", left, percent, got, want)
			}
		}
	}
}

func TestTheBestOfManyGroupsAreThoseOfAFullSort(t *testing.T) {
	for seed := range int64(80) {
		random, c := rand.New(rand.NewSource(seed)), jfrwrite.New()
		c.DeclareEvent("app.Sql", jfrwrite.Duration, "String sql", "int rows")
		for i := range 400 {
			c.Event("app.Sql", time.Duration(i), random.Intn(4), fmt.Sprint(random.Intn(1+i)), random.Intn(9)-3)
		}
		rec := analysistest.OpenBytes(t, store.Options{}, c.Bytes())
		q := MustParse("app.Sql by sql show count, sum(rows) if duration > 1ns, sum(duration)%, count(sql) if rows > 0, p50(rows), p90(rows), " +
			"min(rows) if duration > 0, mean(duration), max(sql), distinct(rows), last(rows)")
		q.SortBy, q.Ascending, q.Limit = int(seed%13), random.Intn(2) == 0, 1+random.Intn(20)
		cramped := engine{Aggregate: q, rec: rec, budget: budget{left: exactValues}, maxGroups: 1 + random.Intn(30)}
		got, err := cramped.run(t.Context())
		if want := run(t, rec, q); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("seed %d, %s:\n%v\nwant\n%v (%v)", seed, q.Line(), got.Rows, want.Rows, err)
		}
	}
}

// BenchmarkUniqueTexts is the Events view's table, grouped by a text that no two events share.
func BenchmarkUniqueTexts(b *testing.B) {
	for _, chunks := range []int{2, 20} {
		var dumps [][]byte
		for chunk := range chunks {
			c := jfrwrite.New()
			c.Start = c.Start.Add(time.Duration(chunk) * c.Duration)
			c.DeclareEvent("app.Sql", jfrwrite.Duration, "String sql")
			for i := range 50_000 {
				c.Event("app.Sql", i*1000, i*7919%1000, fmt.Sprintf("select %0300d", (chunk*50_000+i)*7919%1_000_003))
			}
			dumps = append(dumps, c.Bytes())
		}
		rec := analysistest.OpenBytes(b, store.Options{}, dumps...)
		q := MustParse("app.Sql by sql show count, sum(duration), min(duration), mean(duration), p99(duration), max(duration) limit 2000")
		b.Run(fmt.Sprint(chunks*50_000), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				run(b, rec, q)
			}
		})
	}
}

func BenchmarkMillionEvents(b *testing.B) {
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("demo.Read", jfrwrite.Duration, jfrwrite.EventThread, "String path")
	for i := range 1_000_000 {
		c.Event("demo.Read", i*1000, i*7919%50_000_000, c.Thread(fmt.Sprint("worker-", i%16)), fmt.Sprint("/data/", i%100))
	}
	rec := analysistest.OpenBytes(b, store.Options{}, c.Bytes())
	q := protocol.Aggregate{
		Selection: protocol.Selection{Where: `duration > 1ms and path ~ "data" and eventThread != "worker-1"`}, Events: []string{"demo.Read"}, GroupBy: []string{"path"},
		Measures: []protocol.Measure{{}, {Op: protocol.OpSum, Path: "duration"}, {Op: protocol.OpPercentile, Path: "duration", Percentile: 99}},
	}
	run(b, rec, q)
	for b.Loop() {
		run(b, rec, q)
	}
}

func TestARateLeavesOutTimeThatItsJVMDidNotRecord(t *testing.T) {
	var dumps [][]byte
	for _, after := range []time.Duration{0, time.Hour} {
		c := jfrwrite.New()
		c.Start, c.StartTicks = c.Start.Add(after), int64(after)
		c.DeclareEvent("app.Tick")
		for i := range 20 {
			c.Event("app.Tick", after+time.Duration(i)*time.Second/2)
		}
		dumps = append(dumps, c.Bytes())
	}
	rec := analysistest.OpenBytes(t, store.Options{}, dumps...)
	for _, r := range []protocol.Range{{}, {From: 5e9, To: 60e9}, {From: -10e9, To: 2e9}, {From: 5e9, To: 3603e9}} {
		q := protocol.Aggregate{Selection: protocol.Selection{Range: r}, Events: []string{"app.Tick"}, Measures: []protocol.Measure{{PerSecond: true}}}
		if rate := run(t, rec, q).Total.Values[0].Float(); rate != 2 {
			t.Errorf("%v a second in %v", rate, r)
		}
	}
}
