package threads

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func near(a, b, slack int64) bool { return a >= b-slack && a <= b+slack }

func TestTotalsEqualTheJDKs(t *testing.T) {
	type figure struct {
		thread string
		state  protocol.State
	}
	for _, name := range []string{fixture.Shop25, fixture.Shop8, fixture.ShopSampling} {
		open := analysistest.Open(t, name)
		for _, within := range []protocol.Range{{}, {From: open[0].Info.Duration / 3, To: open[0].Info.Duration / 2}} {
			want := map[figure]int64{}
			for _, s := range append([]source{samplers[0]}, waits...) {
				for _, event := range fixture.Samples(t, name, s.name) {
					if s.state != protocol.Running {
						want[figure{event.Thread, s.state}] += within.Clip(event.Start, event.Start+event.Duration)
					} else if within.Overlaps(event.Start, event.Start) {
						want[figure{event.Thread, s.state}] += 1e6
					}
				}
			}
			got := map[figure]int64{}
			for _, row := range ask(t, Lanes, open, protocol.Lanes{List: protocol.ThreadList{Selection: protocol.Selection{Range: within}}, Count: 999}).Rows {
				for state, time := range append(row.Time[:], row.Samples*1e6) {
					got[figure{row.Name, protocol.State(state)}] += time
				}
			}
			for f := range want {
				if !near(got[f], want[f], 2000) { // the JDK rounds each event's ticks
					t.Errorf("%s in %v: %v is %d, want %d", name, within, f, got[f], want[f])
				}
			}
			if want[figure{"http-worker-1", protocol.Blocked}] == 0 {
				t.Errorf("%s in %v has no blocking to compare", name, within)
			}
		}
	}
}

func TestTheSlowestOrderWasBlockedOnLedger(t *testing.T) {
	var longest time.Duration
	for _, order := range fixture.Events(t, fixture.Shop25, "shop.Order") {
		length, _ := time.ParseDuration(strings.ToLower(strings.TrimPrefix(order.Values["duration"].(string), "PT")))
		longest = max(longest, length)
	}
	open := analysistest.Open(t, fixture.Shop25)
	orders := ask(t, LongestEvents, open, protocol.LongestEvents{PerType: 3}).Types[0]
	slowest := orders.Events[0]
	if orders.Type != "shop.Order" || orders.Count != fixture.Counts(t, fixture.Shop25)["shop.Order"] || !near(slowest.End-slowest.Start, int64(longest), 2) {
		t.Fatalf("got %+v, want an order of %v", orders, longest)
	}
	span := protocol.Range{From: slowest.Start, To: slowest.End}
	split := ask(t, TimeSplit, open, protocol.TimeSplit{Thread: slowest.Thread, Range: span})
	if cause := split.Causes[0]; cause.State != protocol.Blocked || cause.Subject != "Shop$Ledger" || cause.Holder.Name != "ledger-audit" || cause.Time < span.Length()*3/4 {
		t.Errorf("got %+v", split)
	}
	like := ask(t, EventLike, open, protocol.EventLike{Type: "shop.Order", Selection: protocol.Selection{Range: span, ThreadNames: []string{slowest.ThreadName}}})
	if *like.Event != slowest || !strings.HasPrefix(slowest.Subject, "/") {
		t.Errorf("found %+v, want %+v", like.Event, slowest)
	}
}

func TestTheConvoyAndItsOwnerComeFirst(t *testing.T) {
	for _, name := range []string{fixture.Shop25, fixture.Shop8, fixture.Shop21ZGC} {
		open := analysistest.Open(t, name)
		convoy, length := ask(t, Contention, open, protocol.Contention{}), open[0].Info.Duration
		if convoy.Monitor != "Shop$Ledger" || convoy.Holder.Name != "ledger-audit" || convoy.Holder.Share < 0.9 || convoy.Threads < 4 ||
			convoy.Range.From < length/4 || convoy.Range.To > length*3/4 {
			t.Errorf("%s: %+v", name, convoy)
		}
		window := ask(t, Lanes, open, protocol.Lanes{List: protocol.ThreadList{Pools: true}, Count: 6, Buckets: 500})
		if holds := laneOf(t, window, "ledger-audit").Holds; window.Rows[0].Name != "http-worker-*" || len(holds) == 0 || window.Labels[holds[0].Label] != "Shop$Ledger" {
			t.Errorf("%s: rows %+v with holds %v", name, window.Rows, holds)
		}
	}
}

func TestEventAtGivesTheJDKsPreviousOwner(t *testing.T) {
	open, waits := analysistest.Open(t, fixture.Shop25), fixture.Events(t, fixture.Shop25, monitorEnter)
	if len(waits) == 0 {
		t.Fatal("no waits to compare")
	}
	nameOf := func(thread any) string { return thread.(map[string]any)["javaName"].(string) }
	for _, wait := range waits {
		start, _ := time.Parse(time.RFC3339Nano, wait.Values["startTime"].(string))
		at := start.UnixNano() - open[0].Info.Start + 1000
		got := ask(t, EventAt, open, protocol.EventAt{Thread: threadNamed(t, open, nameOf(wait.Values["eventThread"])), At: at})
		if got.Event.State > protocol.Safepoint && (got.Event.PreviousName != nameOf(wait.Values["previousOwner"]) || len(got.Stack) == 0) {
			t.Errorf("at %d: got %+v, want %v", at, got.Event, wait.Values)
		}
	}
}

func TestVirtualThreadsFormOnePool(t *testing.T) {
	open, list := analysistest.Open(t, fixture.Loom), protocol.ThreadList{Pools: true}
	window := ask(t, Lanes, open, protocol.Lanes{List: list, Count: 99, Buckets: 500})
	pool := slices.MaxFunc(window.Rows, func(a, b protocol.ThreadRow) int { return cmp.Compare(a.Threads, b.Threads) })
	if want := fixture.Counts(t, fixture.Loom)["jdk.VirtualThreadStart"]; pool.Name != "virtual-*" || pool.Open || int64(pool.Threads) != want || window.Total > 99 {
		t.Fatalf("got %+v among %d rows, want %d threads", pool, window.Total, want)
	}
	if lane := laneOf(t, window, "virtual-*"); lane.Peak < 2 || len(lane.Marks) == 0 {
		t.Errorf("the pool's lane: %+v", lane)
	}
	poolThreads := ask(t, PoolThreads, open, protocol.PoolThreads{List: list, Pool: pool.Name}).Threads
	list.Search = "main"
	place := ask(t, FindLane, open, protocol.FindLane{List: list, Thread: poolThreads[len(poolThreads)/2]})
	if row := ask(t, Lanes, open, protocol.Lanes{List: place.List, First: place.Row, Count: 1}).Rows[0]; row.Thread != place.Thread || row.Life.Length() >= pool.Life.Length() {
		t.Errorf("at %+v stands %+v", place, row)
	}
}

func TestCorpus(t *testing.T) {
	for _, public := range fixture.Corpus(t) {
		rec := analysistest.OpenBytes(t, store.Options{}, public.Bytes(t))
		open := store.Slots{rec}
		window := ask(t, Lanes, open, protocol.Lanes{List: protocol.ThreadList{Pools: true}, Count: 8, Buckets: 300})
		ask(t, LongestEvents, open, protocol.LongestEvents{PerType: 2})
		for _, row := range window.Rows {
			ask(t, EventAt, open, protocol.EventAt{Thread: row.Thread, Step: 1})
			sum := int64(0)
			for _, part := range ask(t, TimeSplit, open, protocol.TimeSplit{Thread: row.Thread, Range: rec.Info.Span()}).Parts {
				sum += max(part, 0)
			}
			if sum != rec.Info.Span().Length() {
				t.Errorf("%s: the parts of %s add up to %d", public.Name, row.Name, sum)
			}
		}
		if public.Name == "asprof3-wall-jdk8.jfr" && !slices.ContainsFunc(window.Lanes[len(window.Lanes)-1].Marks, func(m protocol.Mark) bool {
			_, _, state, _ := m.Parts()
			return state == protocol.OffCPU
		}) {
			t.Errorf("%s shows no time off the CPU", public.Name)
		}
	}
}
