package query

import (
	"fmt"
	"maps"
	"math/rand"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// countsBy returns the number of events in each row, by the text or number of its first key.
func countsBy(t *testing.T, rec *store.Recording, line string) map[string]int64 {
	t.Helper()
	counts, q := map[string]int64{}, MustParse(line)
	for _, row := range run(t, rec, q).Rows {
		key := row.Values[0].Text
		if row.Values[0].IsNumber() {
			key = fmt.Sprint(row.Values[0].Int())
		}
		counts[key] = row.Events
		if led := run(t, rec, protocol.Aggregate{Events: q.Events, Selection: protocol.Selection{Where: row.Where}}); led.Total.Events != row.Events {
			t.Errorf("%s leads to %d events, and its row has %d", row.Where, led.Total.Events, row.Events)
		}
	}
	return counts
}

func TestCPUByEndpointEqualsAJoinOfTheJDKsEvents(t *testing.T) {
	type order struct {
		from, to int64
		endpoint string
	}
	rec, orders := analysistest.Open(t, fixture.Shop25)[0], map[string][]order{}
	for _, event := range fixture.Events(t, fixture.Shop25, "shop.Order") {
		start, _ := time.Parse(time.RFC3339Nano, event.Values["startTime"].(string))
		duration, _ := time.ParseDuration(strings.ToLower(strings.TrimPrefix(event.Values["duration"].(string), "PT")))
		thread := event.Values["eventThread"].(map[string]any)["javaName"].(string)
		from := start.UnixNano() - rec.Info.Start
		orders[thread] = append(orders[thread], order{from, from + int64(duration), event.Values["endpoint"].(string)})
	}
	want := map[string]int64{}
	for _, sample := range fixture.Samples(t, fixture.Shop25, "jdk.ExecutionSample") {
		endpoint := ""
		for _, o := range orders[sample.Thread] {
			if o.from <= sample.Start && sample.Start < o.to {
				endpoint = o.endpoint
			}
		}
		want[endpoint]++
	}
	got := countsBy(t, rec, "jdk.ExecutionSample by endpoint@shop.Order")
	if !maps.Equal(got, want) || want["/checkout"] == 0 {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestPausesByTheCauseOfTheirCollection(t *testing.T) {
	causes, want := map[any]string{}, map[string]int64{}
	for _, event := range fixture.Events(t, fixture.Stuck, "jdk.GarbageCollection") {
		causes[event.Values["gcId"]] = event.Values["cause"].(string)
	}
	for _, event := range fixture.Events(t, fixture.Stuck, "jdk.GCPhasePause") {
		want[causes[event.Values["gcId"]]]++
	}
	got := countsBy(t, analysistest.Open(t, fixture.Stuck)[0], "jdk.GCPhasePause by cause@GarbageCollection[gcId]")
	if !maps.Equal(got, want) || want["System.gc()"] == 0 {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestAKeyJoinsAcrossThreadsUnderAnotherName(t *testing.T) {
	c := jfrwrite.New()
	c.DeclareEvent("app.Span", "long id @Unsigned", "String url")
	c.DeclareEvent("app.Work", "long spanId")
	c.Event("app.Span", 9, 1, "/later")
	c.Event("app.Span", 5, 1, "/first")
	c.Event("app.Span", 1, 1, nil)
	for _, id := range []int{1, 1, 2} {
		c.Event("app.Work", 3, id)
	}
	got := countsBy(t, analysistest.OpenBytes(t, store.Options{}, c.Bytes()), "app.Work by url@app.Span[spanId:id]")
	if !maps.Equal(got, map[string]int64{"/first": 2, "": 1}) {
		t.Error(got)
	}
}

func TestTheEnclosingEventIsTheLatestThatIsStillOpen(t *testing.T) {
	for seed := range int64(20) {
		random, c := rand.New(rand.NewSource(seed)), jfrwrite.New()
		c.DeclareJava()
		c.DeclareEvent("app.Span", jfrwrite.Duration, jfrwrite.EventThread, "int id")
		c.DeclareEvent("app.Tick", jfrwrite.EventThread)
		want := map[string]int64{}
		for thread := range 2 {
			owners := make([]string, 100)
			for from := range 70 {
				if length := random.Intn(30); random.Intn(5) == 0 {
					c.Event("app.Span", time.Duration(from), length, c.Thread(fmt.Sprint(thread)), 100*thread+from)
					for at := range length {
						owners[from+at] = fmt.Sprint(100*thread + from)
					}
				}
			}
			for at, owner := range owners {
				c.Event("app.Tick", time.Duration(at), c.Thread(fmt.Sprint(thread)))
				want[owner]++
			}
		}
		if got := countsBy(t, analysistest.OpenBytes(t, store.Options{}, c.Bytes()), "app.Tick by id@app.Span"); !maps.Equal(got, want) {
			t.Errorf("seed %d: %v, want %v", seed, got, want)
		}
	}
}
