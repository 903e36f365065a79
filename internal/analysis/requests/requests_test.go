package requests

import (
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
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

const (
	orders   = "com.acme.shop.OrdersServlet.doGet"
	checkout = "com.acme.shop.CheckoutServlet.doGet"
)

func breakdownOf(t *testing.T, open store.Slots, selection protocol.Selection) *protocol.TimeBreakdown {
	t.Helper()
	b, err := Breakdown(t.Context(), open, protocol.WorkingTime{Selection: selection})
	if err != nil {
		t.Fatal(err)
	}
	return &b
}

// cellsOf returns an entry point's cells, the largest first.
func cellsOf(b *protocol.TimeBreakdown, entry string) []protocol.TimeCell {
	return slices.DeleteFunc(slices.Clone(b.Cells), func(c protocol.TimeCell) bool { return b.Entries[c.Entry].Name != entry })
}

func TestAnExhaustedPoolLeadsAndThePaymentStandsUnderCheckout(t *testing.T) {
	b, stopwatch := breakdownOf(t, analysistest.Open(t, fixture.ServicePool), protocol.Selection{}), fixture.Stopwatch(t, fixture.ServicePool)
	if first := b.Parts[0]; first.Name != "connection pool (HikariCP)" || first.Time < b.Time*3/4 || !b.WaitsMore || b.Caution != "" {
		t.Errorf("the first part is %+v, of %d; the caution is %q", first.TimePart, b.Time, b.Caution)
	}
	agrees := func(method string, time protocol.Nanos) {
		if got, want := float64(time)/1e9, stopwatch[method]; math.Abs(got/want-1) > 0.15 {
			t.Errorf("%s took %.1f s, and by its stopwatch %.1f s", method, got, want)
		}
	}
	for _, entry := range b.Entries[:2] {
		agrees(entry.Name, entry.Time)
	}
	cells := cellsOf(b, checkout)
	payment := slices.IndexFunc(cells, func(c protocol.TimeCell) bool { return strings.HasPrefix(c.Site, "PaymentClient.authorize:") })
	if payment < 0 || b.Parts[cells[payment].Part].State != protocol.SocketIO {
		t.Fatalf("checkout has %+v", cells)
	}
	agrees("com.acme.shop.PaymentClient.authorize", cells[payment].Time)
}

func TestShortRoundTripsLeadThoughTheyAreNoEvents(t *testing.T) {
	b := breakdownOf(t, analysistest.Open(t, fixture.ServiceNPlus1), protocol.Selection{})
	first := cellsOf(b, orders)[0]
	if !strings.HasPrefix(b.Parts[first.Part].Name, "database") || !strings.HasPrefix(first.Site, "OrderRepository.") || !first.IsEstimate() {
		t.Errorf("the first cell is %+v, in %+v", first, b.Parts[first.Part].TimePart)
	}
}

func TestRowsCellsAndChartsAddUpInAnyRange(t *testing.T) {
	open, random := analysistest.Open(t, fixture.ServicePool), rand.New(rand.NewPCG(1, 1))
	whole := breakdownOf(t, open, protocol.Selection{})
	for range 10 {
		cut := 1 + random.Int64N(whole.Span.To-1)
		var both protocol.Nanos
		for _, half := range []protocol.Range{{To: cut}, {From: cut, To: whole.Span.To}} {
			b := breakdownOf(t, open, protocol.Selection{Range: half})
			var entries, parts, cells, charted float64
			for _, entry := range b.Entries {
				entries += float64(entry.Time)
			}
			for _, part := range b.Parts {
				parts += float64(part.Time)
				same := slices.IndexFunc(whole.Parts, func(p protocol.PartTime) bool { return p.Name == part.Name })
				if whole.Parts[same].TimePart != part.TimePart {
					t.Errorf("in %v, %+v looks different", half, part.TimePart)
				}
			}
			for _, cell := range b.Cells {
				cells += float64(cell.Time)
			}
			for _, threads := range b.Threads {
				charted += threads * float64(half.Length()) / buckets
			}
			if total := float64(b.Time); entries != total || parts != total || cells != total || math.Abs(charted-total) > 1+total/1e6 {
				t.Errorf("in %v: %v, %v, %v and %v, of %v", half, entries, parts, cells, charted, total)
			}
			both += b.Time
		}
		if math.Abs(float64(both-whole.Time)) > 1e3 {
			t.Errorf("cut at %d, the halves have %d of %d", cut, both, whole.Time)
		}
	}
}

func TestACellIsWhatItsLinksSelect(t *testing.T) {
	open := analysistest.Open(t, fixture.ServicePool)
	whole := breakdownOf(t, open, protocol.Selection{})
	for _, cell := range whole.Cells[:3] {
		during := protocol.During{Entry: whole.Entries[cell.Entry].Name, Part: whole.Parts[cell.Part].Name}
		if got := breakdownOf(t, open, protocol.Selection{During: during}).Time; math.Abs(float64(got)/float64(cell.Time)-1) > 0.001 {
			t.Errorf("during %s: %d, want %d", during, got, cell.Time)
		}
	}
	facts, err := Detail(t.Context(), open, protocol.TimeDetail{Entry: orders})
	if err != nil || facts.EventType != "jdk.ThreadPark" || !strings.HasPrefix(facts.Sites[0].Site, "OrderRepository.byCustomer:") ||
		len(facts.LongestWaits) != mostCalls || facts.LongestWaits[0].Length() < facts.LongestWaits[1].Length() || facts.LongestCalls[0].Whole {
		t.Errorf("got %+v and %v", facts, err)
	}
}

func TestTooLittleToGoOnIsSaid(t *testing.T) {
	for samples, want := range map[int64]string{0: "No samples show.*settings=profile", 12: "only 12 samples.*jdk.NativeMethodSample", 200: "^$"} {
		c := jfrwrite.New()
		c.DeclareJava()
		for i := range samples {
			c.Sample(i*40e6, "main", "app.Main.main")
		}
		b := breakdownOf(t, store.Slots{analysistest.OpenBytes(t, store.Options{}, c.Bytes())}, protocol.Selection{})
		if !regexp.MustCompile(want).MatchString(b.Caution) {
			t.Errorf("with %d samples: %q", samples, b.Caution)
		}
	}
}

func TestAGapInTheRecordingDoesNotThinOutTheCharts(t *testing.T) {
	var chunks [][]byte
	for day := range 3 {
		c := jfrwrite.New()
		c.Start = c.Start.Add(time.Duration(day) * 24 * time.Hour)
		c.DeclareJava()
		c.DeclareEvent("jdk.FileRead", jfrwrite.Duration, jfrwrite.EventThread, "String path")
		c.Event("jdk.FileRead", 0, int64(c.Duration), c.Thread("main"), "/data")
		chunks = append(chunks, c.Bytes())
	}
	b := breakdownOf(t, store.Slots{analysistest.OpenBytes(t, store.Options{}, slices.Concat(chunks...))}, protocol.Selection{})
	if b.Time != b.Recorded || math.Abs(b.Threads[0]-1) > 1e-6 || math.Abs(b.Parts[0].Threads[0]-1) > 1e-6 || b.Threads[buckets/4] != 0 {
		t.Errorf("one thread worked for %d of %d, and the chart has %v", b.Time, b.Recorded, b.Threads)
	}
}

func TestEntryPointsAreTheApplicationsUnderAnyServer(t *testing.T) {
	const netty, server = "java.lang.Thread.run;io.netty.util.concurrent.FastThreadLocalRunnable.run;", "weblogic.work.ExecuteThread.run;"
	for _, stacks := range []map[string]string{
		{ // a framework that is its own server, and a library with threads of its own
			netty + "io.quarkus.vertx.Recorder.runWith;com.acme.Resource.post": "com.acme.Resource.post",
			netty + "io.quarkus.vertx.Recorder.runWith":                        "Quarkus",
			"java.lang.Thread.run;org.rules.Engine.run":                        "org.rules",
		},
		{ // a server's own library, which the catalogue lacks
			server + "com.acme.Page.get": "com.acme.Page.get", server + "com.acme.Page.put": "com.acme.Page.put",
			server + "org.apache.unheardof.Parser.parse": "WebLogic",
		},
	} {
		c := jfrwrite.New()
		c.DeclareJava()
		for i, stack := range slices.Sorted(maps.Keys(stacks)) {
			c.Sample(int64(i+1)*1e9, "worker", stack)
		}
		var got []string
		for _, entry := range breakdownOf(t, store.Slots{analysistest.OpenBytes(t, store.Options{}, c.Bytes())}, protocol.Selection{}).Entries {
			got = append(got, entry.Name)
		}
		slices.Sort(got)
		if want := slices.Sorted(maps.Values(stacks)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWaitsThatThreadDumpsShowNeedNoSamples(t *testing.T) {
	b := breakdownOf(t, analysistest.Open(t, fixture.WaitsStarved), protocol.Selection{})
	if b.Measured > b.Time/2 || b.Caution != "" {
		t.Errorf("%d of %d is measured, and the caution is %q", b.Measured, b.Time, b.Caution)
	}
}
