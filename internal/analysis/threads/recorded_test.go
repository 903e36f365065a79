package threads

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/requests"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func near(a, b, slack int64) bool { return a >= b-slack && a <= b+slack }

func TestTimeAtMonitorsEqualsTheJDKs(t *testing.T) {
	for _, name := range []string{fixture.Shop25, fixture.Shop8, fixture.ShopSampling} {
		open := analysistest.Open(t, name)
		afterClassLoading := protocol.Range{From: 1e9, To: open[0].Info.Duration}
		for _, within := range []protocol.Range{afterClassLoading, {From: open[0].Info.Duration / 3, To: open[0].Info.Duration / 2}} {
			want := map[string]int64{}
			for _, event := range fixture.Samples(t, name, monitorEnter) {
				want[event.Thread] += within.Clip(event.Start, event.Start+event.Duration)
			}
			list := protocol.ThreadList{Selection: protocol.Selection{Range: within}, Search: "http-worker"}
			rows := ask(t, Lanes, open, protocol.Lanes{List: list, Count: 999}).Rows
			for _, row := range rows {
				got := row.Spent(protocol.FigureOf(protocol.Blocked)).Measured
				if got == 0 || !near(got, want[row.Name], 2000) { // the JDK rounds each event's ticks
					t.Errorf("%s in %v: %s was blocked for %d, want %d", name, within, row.Name, got, want[row.Name])
				}
			}
			if len(rows) != 4 {
				t.Errorf("%s has the workers %v", name, rows)
			}
		}
	}
}

func TestLanesPoolsAndTheSplitAgreeWithRequests(t *testing.T) {
	open := analysistest.Open(t, fixture.ServicePool)
	selection := protocol.Selection{Range: protocol.Range{From: 3e9, To: 9e9}}
	want := ask(t, requests.Breakdown, open, protocol.WorkingTime{Selection: selection})
	rows := ask(t, Lanes, open, protocol.Lanes{List: protocol.ThreadList{Selection: selection, Pools: true, Search: "-"}, Count: 999}).Rows
	var atPool, inSplits int64
	for _, row := range rows[1:] {
		if row.Threads == 0 {
			atPool += row.Values[protocol.FigureOf(protocol.PoolWait)]
			inSplits += partsOf(ask(t, TimeSplit, open, protocol.TimeSplit{Thread: row.Thread, Range: selection.Range}))[protocol.PoolWait]
		}
	}
	pool := ask(t, Pools, open, protocol.Pools{Selection: selection}).Pools[0]
	if time := want.Parts[0].Time; want.Parts[0].State != protocol.PoolWait || atPool != time || pool.Parts[0].Time != time || !near(inSplits, time, time/1000) {
		t.Errorf("Requests has %+v; the lanes have %d, the pool %d and the splits %d", want.Parts[0], atPool, pool.Parts[0].Time, inSplits)
	}
	if rows[0].Name != pool.Name || rows[0].Values[protocol.WorkingFigure] != pool.Time {
		t.Errorf("the first lane is %+v, and the first pool %s with %d", rows[0], pool.Name, pool.Time)
	}
}

func TestAHealthyServicesWorkersAreIdleAndNeverAllBusy(t *testing.T) {
	open := analysistest.Open(t, fixture.ServiceHealthy)
	workers := ask(t, Lanes, open, protocol.Lanes{List: protocol.ThreadList{Pools: true}, Count: 1}).Rows[0]
	if !strings.HasSuffix(workers.Name, "-exec-*") || workers.Values[protocol.IdleFigure] < 3*workers.Values[protocol.WorkingFigure] {
		t.Errorf("the busiest row is %+v", workers)
	}
	for _, pool := range ask(t, Pools, open, protocol.Pools{}).Pools {
		if pool.FullTime > 0 {
			t.Errorf("all of %s were busy in %v", pool.Name, pool.Full)
		}
		for bucket, alive := range pool.Alive {
			if pool.Working[bucket]+pool.Idle[bucket] > alive+1e-9 {
				t.Fatalf("%s has %v working and %v idle threads, of %v", pool.Name, pool.Working[bucket], pool.Idle[bucket], alive)
			}
		}
	}
}

func TestDeadlockedThreadsAreStuckInTheirLanesAndSplits(t *testing.T) {
	open := analysistest.Open(t, fixture.Stuck)
	groups := ask(t, Stuck, open, protocol.StuckThreads{}).Groups
	held := slices.IndexFunc(groups, func(g protocol.StuckGroup) bool { return g.Holder.ID != protocol.NoThread })
	if held < 0 {
		t.Fatalf("no group has a holder: %+v", groups)
	}
	for _, g := range groups { // Stuck.java has one deadlock of monitors, and one of ReentrantLocks
		if !g.Deadlocked || g.Holder.ID == protocol.NoThread || g.Holder == g.Threads[0] {
			t.Errorf("%s waits for %q; deadlocked: %v", g.Threads[0].Name, g.Holder.Name, g.Deadlocked)
		}
	}
	group := groups[held]
	thread, within := group.Threads[0], protocol.Range{From: group.Latest, To: group.Until}
	cause := ask(t, TimeSplit, open, protocol.TimeSplit{Thread: thread.ID, Range: within}).Causes[0]
	if !cause.Unfinished || cause.State != protocol.Blocked || cause.Holder.Name != group.Holder.Name || len(group.HolderStack) == 0 {
		t.Errorf("%s spent its time on %+v; its group is %+v", thread.Name, cause, group)
	}
	window := ask(t, Lanes, open, protocol.Lanes{Count: 99, Buckets: 500})
	bars := laneOf(t, window, thread.Name).Bars
	if last := bars[len(bars)-1]; last.Basis != protocol.Unfinished || !strings.HasSuffix(window.Labels[last.Label], "held by "+group.Holder.Name) {
		t.Errorf("its lane ends in %+v, %q", last, window.Labels[last.Label])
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
	if cause := split.Causes[0]; cause.State != protocol.Blocked || cause.Name != "lock Shop$Ledger" || cause.Holder.Name != "ledger-audit" || cause.Time < span.Length()*3/4 {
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
	if want := fixture.Counts(t, fixture.Loom)["jdk.VirtualThreadStart"]; pool.Name != "virtual threads" || pool.Open || int64(pool.Threads) != want || window.Total > 99 {
		t.Fatalf("got %+v among %d rows, want %d threads", pool, window.Total, want)
	}
	if lane := laneOf(t, window, "virtual threads"); lane.Peak < 2 || len(lane.Marks) == 0 {
		t.Errorf("the pool's lane: %+v", lane)
	}
	poolThreads := ask(t, PoolThreads, open, protocol.PoolThreads{List: list, Pool: pool.Name}).Threads
	list.Search = "main"
	place := ask(t, FindLane, open, protocol.FindLane{List: list, Thread: poolThreads[len(poolThreads)/2]})
	if row := ask(t, Lanes, open, protocol.Lanes{List: place.List, First: place.Row, Count: 1}).Rows[0]; row.Thread != place.Thread || row.Life.Length() >= pool.Life.Length() {
		t.Errorf("at %+v stands %+v", place, row)
	}
	if pools := ask(t, Pools, open, protocol.Pools{}).Pools; !slices.ContainsFunc(pools, func(p protocol.PoolUse) bool {
		return p.Virtual && p.Time == pool.Values[protocol.WorkingFigure] && p.Full == nil
	}) {
		t.Errorf("no pool has the virtual threads' %d ns of work", pool.Values[protocol.WorkingFigure])
	}
}

func TestCorpus(t *testing.T) {
	for _, public := range fixture.Corpus(t) {
		rec := analysistest.OpenBytes(t, store.Options{}, public.Bytes(t))
		open := store.Slots{rec}
		window := ask(t, Lanes, open, protocol.Lanes{List: protocol.ThreadList{Pools: true}, Count: 8, Buckets: 300})
		ask(t, LongestEvents, open, protocol.LongestEvents{PerType: 2})
		ask(t, Pools, open, protocol.Pools{})
		ask(t, Stuck, open, protocol.StuckThreads{})
		for _, row := range window.Rows {
			ask(t, EventAt, open, protocol.EventAt{Thread: row.Thread, Step: 1})
			sum := int64(0)
			for _, part := range partsOf(ask(t, TimeSplit, open, protocol.TimeSplit{Thread: row.Thread, Range: rec.Info.Span()})) {
				sum += max(part, 0)
			}
			if sum != rec.Info.Span().Length() {
				t.Errorf("%s: the parts of %s add up to %d", public.Name, row.Name, sum)
			}
		}
	}
}
