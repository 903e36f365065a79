package threads

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const ms = int64(time.Millisecond)

func ask[Q, A any](tb testing.TB, answer func(context.Context, store.Slots, Q) (A, error), open store.Slots, question Q) A {
	tb.Helper()
	a, err := answer(tb.Context(), open, question)
	if err != nil {
		tb.Fatal(err)
	}
	return a
}

func threadNamed(tb testing.TB, open store.Slots, name string) protocol.ThreadID {
	tb.Helper()
	place := ask(tb, FindLane, open, protocol.FindLane{Name: name})
	if place.Thread == protocol.NoThread {
		tb.Fatalf("no thread %q", name)
	}
	return place.Thread
}

func laneOf(tb testing.TB, window protocol.LaneWindow, name string) protocol.Lane {
	tb.Helper()
	i := slices.IndexFunc(window.Rows, func(r protocol.ThreadRow) bool { return r.Name == name })
	if i < 0 {
		tb.Fatalf("no lane %q", name)
	}
	return window.Lanes[i]
}

// A script writes a recording of ten seconds, in which a sample stands for 20 ms.
type script struct{ *jfrwrite.Chunk }

func newScript() script {
	c := jfrwrite.New()
	c.DeclareJava()
	const length, thread = jfrwrite.Duration, jfrwrite.EventThread
	c.DeclareEvent(monitorEnter, length, thread, "*java.lang.Class monitorClass", "*java.lang.Thread previousOwner", "long address")
	for _, name := range []string{"jdk.FileRead", "jdk.SocketRead", "jdk.ThreadSleep", "jdk.ThreadPark", gcPause, "app.Request"} {
		c.DeclareEvent(name, length, thread, "String path", jfrwrite.StackTrace)
	}
	c.DeclareEvent(vmOperation, length, thread, "boolean safepoint")
	c.DeclareEvent(collection, length, "long sumOfPauses @Timespan(TICKS)")
	c.DeclareEvent("jdk.ThreadStart", thread, "*java.lang.Thread thread")
	c.DeclareEvent("jdk.ThreadEnd", thread, "*java.lang.Thread thread")
	return script{c}
}

func (s script) did(thread, eventType string, from, to int64, about string) {
	s.Event(eventType, from, to-from, s.Thread(thread), about, s.Stack(inTask))
}

// inTask is a stack in which any wait is work.
const inTask = "org.apache.catalina.core.StandardWrapperValve.invoke;app.Cart.doGet;app.Cart.load"

func (s script) idled(thread string, from, to int64) {
	const forTask = "java.util.concurrent.ThreadPoolExecutor.getTask;java.util.concurrent.LinkedBlockingQueue.take"
	s.Event("jdk.ThreadPark", from, to-from, s.Thread(thread), "", s.Stack(forTask))
}

func partsOf(split protocol.TimeParts) (parts [protocol.States]int64) {
	for _, cause := range split.Causes {
		parts[cause.State] += cause.Time
	}
	parts[protocol.Unexplained] = split.Unexplained
	return parts
}

func (s script) blocked(thread string, from, to int64, previous string, address int) {
	s.Event(monitorEnter, from, to-from, s.Thread(thread), s.Class("app.Lock"), s.Thread(previous), address)
}

func (s script) open(tb testing.TB) store.Slots {
	tb.Helper()
	return store.Slots{analysistest.OpenBytes(tb, store.Options{}, s.Bytes())}
}

func TestSplitCountsEachMomentOnce(t *testing.T) {
	s := newScript()
	s.did("t", "jdk.FileRead", 900*ms, 1100*ms, "/db") // began before the range
	s.did("t", "jdk.ThreadPark", 1020*ms, 1080*ms, "") // inside the read
	s.blocked("t", 1200*ms, 1600*ms, "owner", 1)
	s.did("VM", gcPause, 1550*ms, 1650*ms, "young") // half of it in the wait
	s.Event(vmOperation, 1549*ms, 103*ms, s.Thread("VM"), true)
	s.Event(vmOperation, 1800*ms, 50*ms, s.Thread("VM"), false) // stops nobody
	s.Sample(1700*ms, "t", inTask)
	s.idled("t", 1900*ms, 2500*ms)
	s.did("other", "jdk.ThreadSleep", 0, 3000*ms, "")
	open := s.open(t)

	got := ask(t, TimeSplit, open, protocol.TimeSplit{Thread: threadNamed(t, open, "t"), Range: protocol.Range{From: 1000 * ms, To: 2000 * ms}})
	want := [protocol.States]int64{
		protocol.FileIO: 100 * ms, protocol.Blocked: 400 * ms, protocol.GCPause: 50 * ms, protocol.Safepoint: 2 * ms,
		protocol.Running: 20 * ms, protocol.Idle: 100 * ms, protocol.Unexplained: 328 * ms,
	}
	if partsOf(got) != want {
		t.Errorf("got %v, want %v", partsOf(got), want)
	}
	if c := got.Causes; c[0].Name != "lock Lock" || c[0].Holder.Name != "owner" || c[1].Name != "file /db" {
		t.Errorf("causes: %+v", c)
	}
}

func TestSplitEqualsAMillisecondByMillisecondCount(t *testing.T) {
	for seed := range uint64(40) {
		random, s := rand.New(rand.NewPCG(seed, 1)), newScript()
		states := slices.Repeat([]protocol.State{protocol.Unexplained}, 300)
		for i := range 2 + random.IntN(25) {
			from := random.Int64N(250)
			to := from + random.Int64N(40)
			eventType, state := gcPause, protocol.GCPause
			if i%2 == 0 {
				eventType, state = "jdk.FileRead", protocol.FileIO
			}
			s.did("t", eventType, from*ms, to*ms, strconv.Itoa(random.IntN(2)))
			for at := from; at < to; at++ {
				if states[at] != protocol.FileIO {
					states[at] = state
				}
			}
		}
		var want [protocol.States]int64
		for _, state := range states[50:200] {
			want[state] += ms
		}
		open := s.open(t)
		question := protocol.TimeSplit{Thread: threadNamed(t, open, "t"), Range: protocol.Range{From: 50 * ms, To: 200 * ms}}
		if got := partsOf(ask(t, TimeSplit, open, question)); got != want {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestAConcurrentCollectionIsNoPause(t *testing.T) {
	s := newScript()
	s.Event(collection, 100*ms, 200*ms, 3*ms)
	s.Event(collection, 500*ms, 40*ms, 40*ms)
	if got := ask(t, TimeSplit, s.open(t), protocol.TimeSplit{Range: protocol.Range{To: 1000 * ms}}); partsOf(got)[protocol.GCPause] != 40*ms {
		t.Errorf("got %v", got)
	}
}

func TestTheHolderIsWhoMadeTheQueueWait(t *testing.T) {
	s := newScript()
	s.blocked("a", 1010*ms, 1500*ms, "slow", 1)
	s.blocked("b", 1000*ms, 1501*ms, "a", 1)
	s.blocked("c", 1002*ms, 1502*ms, "b", 1)
	s.blocked("d", 1400*ms, 1501*ms+1, "elsewhere", 2) // another monitor of the class
	s.blocked("a", 5000*ms, 5010*ms, "later", 1)
	open := s.open(t)

	c := ask(t, EventAt, open, protocol.EventAt{Thread: threadNamed(t, open, "c"), At: 1200 * ms}).Event
	if c.PreviousName != "b" || c.Holder.Name != "slow" || c.Holder.Share != 498.0/500 {
		t.Errorf("c's wait: %+v", c)
	}
	held := map[string]int64{}
	for _, row := range ask(t, Lanes, open, protocol.Lanes{Count: 99}).Rows {
		held[row.Name] = row.Values[protocol.HeldFigure]
	}
	if held["slow"] != 500*ms || held["a"] != ms || held["b"] != ms || held["c"] != 0 || held["later"] != 10*ms {
		t.Errorf("held: %v", held)
	}
	convoy := ask(t, Contention, open, protocol.Contention{})
	if convoy.Threads != 4 || convoy.Holder.Name != "slow" || convoy.Range != (protocol.Range{From: 1000 * ms, To: 1502 * ms}) {
		t.Errorf("convoy: %+v", convoy)
	}
}

func TestTheHolderToBlameCausedMostWaiting(t *testing.T) {
	s := newScript()
	s.blocked("lonely", 1000*ms, 4000*ms, "long-holder", 1)
	previous := "crowd-holder"
	for i := range int64(9) {
		waiter := "w" + strconv.FormatInt(i, 10)
		s.blocked(waiter, 5000*ms, 6000*ms+i, previous, 2)
		previous = waiter
	}
	open := s.open(t)
	holder := ask(t, Contention, open, protocol.Contention{}).Holder
	if holder.Name != "crowd-holder" || math.Abs(holder.Share-9.0/12) > 1e-6 {
		t.Errorf("got %+v, want 9 s of 12", holder)
	}
	early := protocol.Selection{Range: protocol.Range{From: 2000 * ms, To: 5100 * ms}}
	holder = ask(t, Contention, open, protocol.Contention{Selection: early}).Holder
	if holder.Name != "long-holder" || math.Abs(holder.Share-2/2.9) > 1e-6 {
		t.Errorf("got %+v, want 2 s of 2.9", holder)
	}
}

func TestTheRecordersOwnWaitsAreNoContention(t *testing.T) {
	for wait, want := range map[int64]string{13 * ms: "app.Lock", 2000 * ms: "jdk.jfr.internal.PlatformRecorder"} {
		s := newScript()
		s.Event(monitorEnter, 0, wait, s.Thread("main"), s.Class("jdk.jfr.internal.PlatformRecorder"), s.Thread("JFR Periodic Tasks"), 1)
		s.Event(monitorEnter, 0, 3000*ms, s.Thread("JFR Periodic Tasks"), s.Class("java.lang.Object"), s.Thread("main"), 2)
		s.blocked("worker", 0, 11*ms, "main", 3)
		if got := ask(t, Contention, s.open(t), protocol.Contention{}).Monitor; got != want {
			t.Errorf("after %d ms at the recorder's lock: got %s, want %s", wait/ms, got, want)
		}
	}
}

func TestANameOfSeveralThreadsLeadsToAllOfThem(t *testing.T) {
	s := newScript()
	s.did("other", "jdk.FileRead", 0, ms, "")
	for key := 900; key < 903; key++ {
		s.Constant("java.lang.Thread", int64(key), "db", key, "db", key)
		s.Event("jdk.FileRead", 0, ms, key, "", 0)
	}
	open := s.open(t)
	place := ask(t, FindLane, open, protocol.FindLane{Name: "db"})
	if window := ask(t, Lanes, open, protocol.Lanes{List: place.List, Count: 9}); window.Total != 3 {
		t.Errorf("the list has %+v", window.Rows)
	}
}

func TestLanesFromHoursToMicroseconds(t *testing.T) {
	s := newScript()
	s.Duration = 10 * time.Hour
	const at = int64(5*time.Hour + time.Second)
	s.did("t", "jdk.ThreadSleep", 0, at, "")
	s.did("t", "jdk.FileRead", at, at+2000, "short")
	s.did("t", "jdk.ThreadSleep", at+2000, at+int64(time.Hour), "")
	s.did("t", "app.Request", at, at+1, "")
	s.did("VM", gcPause, 2*at-at/2, 2*at-at/2+1, "")
	open := s.open(t)

	all := ask(t, Lanes, open, protocol.Lanes{Count: 9, Buckets: 500})
	want := []protocol.Mark{protocol.NewMark(250, 251, protocol.Span, protocol.LaneLevels), protocol.NewMark(250, 251, protocol.FileIO, 2)}
	if lane := laneOf(t, all, "t"); !slices.Equal(lane.Marks, want) || len(lane.Bars) != 2 {
		t.Errorf("ten hours: %+v", lane)
	}
	if !slices.Equal(all.Pauses, []protocol.Mark{protocol.NewMark(375, 376, protocol.GCPause, 1)}) {
		t.Errorf("pauses: %+v", all.Pauses)
	}
	found := ask(t, EventAt, open, protocol.EventAt{Thread: threadNamed(t, open, "t"), At: at + 30e9, Reach: 72e9})
	if found.Event.Subject != "short" {
		t.Errorf("under the mark: %+v", found.Event)
	}
	near := ask(t, Lanes, open, protocol.Lanes{Count: 9, Buckets: 500, Range: protocol.Range{From: at - 1000, To: at + 4000}})
	if bars := laneOf(t, near, "t").Bars; !slices.ContainsFunc(bars, func(b protocol.Bar) bool {
		return b.From == at && b.To == at+2000 && near.Labels[b.Label] == "file short"
	}) {
		t.Errorf("five microseconds: %+v", bars)
	}
}

func TestARestlessLaneKeepsItsOneBlockInFewMarks(t *testing.T) {
	s, random := newScript(), rand.New(rand.NewPCG(1, 1))
	for at := int64(0); at < 10_000*ms; at += 10 * ms {
		s.did("t", []string{"jdk.ThreadSleep", "jdk.FileRead", "jdk.SocketRead"}[random.IntN(3)], at, at+random.Int64N(10*ms), "")
	}
	s.blocked("t", 7010*ms-1, 7010*ms, "owner", 1)
	marks := laneOf(t, ask(t, Lanes, s.open(t), protocol.Lanes{Count: 9, Buckets: 500}), "t").Marks
	if from, to, state, _ := marks[len(marks)-1].Parts(); len(marks) > 500 || state != protocol.Blocked || from > 350 || to <= 350 {
		t.Errorf("%d marks, the last of state %d from %d to %d", len(marks), state, from, to)
	}
}

func TestPositionsStayOnTheGrid(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		from, buckets := random.Int64N(1<<50)-1<<49, 1+random.IntN(maxBuckets)
		g := newGrid(protocol.Range{From: from, To: from + 1 + random.Int64N(1<<random.IntN(56))}, buckets)
		at := from + random.Int64N(g.Length())
		want := float64(at-from) / float64(g.Length()) * float64(buckets) * whole
		if g.position(g.To+1) != uint64(buckets)*whole || !near(int64(g.position(at)), int64(want), 1) {
			t.Fatalf("%+v: the end is at %d; %d is at %d, want %.1f", g, g.position(g.To), at, g.position(at), want)
		}
	}
}

func TestOnlySamplesMakeAThreadRunning(t *testing.T) {
	s := newScript()
	s.Event("jdk.ThreadStart", 2000*ms, s.Thread("parent"), s.Thread("t"))
	s.Sample(3010*ms, "t", "A.work")
	s.Sample(4005*ms, "t", "A.work")
	s.did("t", "jdk.ThreadSleep", 4000*ms, 5000*ms, "") // an event beats an estimate
	window := ask(t, Lanes, s.open(t), protocol.Lanes{Count: 9, Buckets: 1000})
	if marks := laneOf(t, window, "t").Marks; !slices.Equal(marks, []protocol.Mark{protocol.NewMark(300, 302, protocol.Running, protocol.LaneLevels)}) {
		t.Errorf("marks: %+v", marks)
	}
	if rows := window.Rows; len(rows) != 2 || rows[0].Life.From != 2000*ms || rows[1].Name != "parent" || rows[1].Life.From != 0 {
		t.Errorf("rows: %+v", rows)
	}
}

func TestAThreadMayLiveSeveralTimes(t *testing.T) {
	for events, want := range map[string]protocol.Range{
		"SE": {From: 1000 * ms, To: 2000 * ms}, "SESE": {From: 1000 * ms, To: 4000 * ms},
		"SES": {From: 1000 * ms, To: 10_000 * ms}, "ESE": {To: 3000 * ms}, "E": {To: 1000 * ms},
	} {
		s := newScript()
		for i, event := range slices.Backward([]byte(events)) {
			s.Event(map[byte]string{'S': "jdk.ThreadStart", 'E': "jdk.ThreadEnd"}[event], int64(i+1)*1000*ms, s.Thread("t"), s.Thread("t"))
		}
		if got := ask(t, Lanes, s.open(t), protocol.Lanes{Count: 1}).Rows[0].Life; got != want {
			t.Errorf("%s: got %v, want %v", events, got, want)
		}
	}
}

func TestSteppingVisitsEveryEventOnce(t *testing.T) {
	s := newScript()
	s.did("t", "jdk.ThreadSleep", 300*ms, 400*ms, "4")
	s.did("t", "jdk.FileRead", 90*ms, 100*ms, "1")
	s.did("t", "jdk.FileRead", 100*ms, 110*ms, "2")
	s.did("t", "app.Request", 100*ms, 500*ms, "3")
	s.did("other", "jdk.FileRead", 200*ms, 210*ms, "x")
	open := s.open(t)
	for step, want := range map[int]string{1: "1234", -1: "4321"} {
		got, q := "", protocol.EventAt{Thread: threadNamed(t, open, "t"), Step: step, At: int64(1-step) * 1e9}
		for q.After = ask(t, EventAt, open, q).Event; q.After != nil && len(got) < 9; q.After = ask(t, EventAt, open, q).Event {
			got += q.After.Subject
		}
		if got != want {
			t.Errorf("step %d: got %s, want %s", step, got, want)
		}
	}
}

func TestListOrdersAndPools(t *testing.T) {
	s := newScript()
	s.did("worker-10", "jdk.FileRead", 0, 30*ms, "")
	s.did("worker-2", "jdk.FileRead", 0, 10*ms, "")
	s.did("Zed", "jdk.FileRead", 5000*ms, 5035*ms, "")
	s.idled("alone-1", 0, 9000*ms)
	open, byFile := s.open(t), protocol.ByFigure+protocol.ThreadOrder(protocol.FileIO)
	early := protocol.Selection{Range: protocol.Range{To: 1000 * ms}}
	for _, c := range []struct {
		list protocol.ThreadList
		want []string
	}{
		{protocol.ThreadList{Order: protocol.ByThreadName}, []string{"alone-1", "worker-2", "worker-10", "Zed"}},
		{protocol.ThreadList{Order: byFile}, []string{"Zed", "worker-10", "worker-2", "alone-1"}},
		{protocol.ThreadList{Order: byFile, Reversed: true}, []string{"alone-1", "worker-2", "worker-10", "Zed"}},
		{protocol.ThreadList{Pools: true}, []string{"worker-*", "worker-10", "worker-2", "Zed", "alone-1"}},
		{protocol.ThreadList{Pools: true, Toggled: []string{"worker-*"}}, []string{"worker-*", "Zed", "alone-1"}},
		{protocol.ThreadList{Pools: true, Search: "KER-1"}, []string{"worker-10"}},
		{protocol.ThreadList{Selection: early, OnlyActive: true}, []string{"worker-10", "worker-2", "alone-1"}},
	} {
		var got []string
		for _, row := range ask(t, Lanes, open, protocol.Lanes{List: c.list, Count: 9}).Rows {
			got = append(got, row.Name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, want %v", c.list, got, c.want)
		}
	}
}

func TestAPoolsNameKeepsTheNumbersThatItsThreadsShare(t *testing.T) {
	for want, names := range map[string][]string{
		"http-nio-8080-exec-*": {"http-nio-8080-exec-1", "http-nio-8080-exec-12", "http-nio-8080-exec-1"},
		"job-*":                {"job-3f2b8c1e-abcd-4e6f-9a0b-c1d2e3f4a5b6", "job-0a2b8c1e-abcd-4e6f-9a0b-c1d2e3f4a5bf"},
	} {
		s := newScript()
		for _, name := range names {
			s.did(name, "jdk.FileRead", 0, ms, "")
		}
		row := ask(t, Lanes, s.open(t), protocol.Lanes{List: protocol.ThreadList{Pools: true}, Count: 1}).Rows[0]
		if row.Name != want || row.Threads != 2 {
			t.Errorf("got %q of %d threads, want %q", row.Name, row.Threads, want)
		}
	}
}

func TestAPoolIsFullOnlyWhileNoThreadIsIdle(t *testing.T) {
	s := newScript()
	for _, worker := range []string{"worker-1", "worker-2", "worker-3"} {
		s.idled(worker, 0, 2000*ms)
		s.did(worker, "jdk.FileRead", 2000*ms, 5000*ms, "/slow")
	}
	s.idled("worker-1", 5000*ms, 10_000*ms)
	s.did("worker-2", "jdk.ThreadSleep", 5000*ms, 10_000*ms, "")
	s.did("worker-3", "jdk.ThreadSleep", 5000*ms, 10_000*ms, "")
	s.idled("spare-1", 0, 10_000*ms)
	s.idled("spare-2", 0, 10_000*ms)
	s.did("loner", "jdk.FileRead", 0, 10_000*ms, "")
	pools := ask(t, Pools, s.open(t), protocol.Pools{}).Pools
	if len(pools) != 1 || pools[0].Name != "worker-*" || pools[0].Time != 19_000*ms {
		t.Fatalf("got %+v", pools)
	}
	pool := pools[0]
	if !slices.Equal(pool.Full, []protocol.Range{{From: 2000 * ms, To: 5000 * ms}}) || pool.FullThreads != 3 || pool.SpareTime != 7000*ms ||
		pool.FullPart.Name != "file /slow" || pool.FullPart.Time != 9000*ms || pool.FullSite != "Cart.load:1" {
		t.Errorf("got %+v", pool)
	}
	if last := len(pool.Working) - 1; math.Abs(pool.Working[last]-2)+math.Abs(pool.Idle[last]-1)+math.Abs(pool.Alive[last]-3) > 1e-6 {
		t.Errorf("at the end, %v work and %v are idle, of %v", pool.Working[last], pool.Idle[last], pool.Alive[last])
	}
}

func TestThreadsNamedWithAUUIDFormAPool(t *testing.T) {
	s := newScript()
	s.did("session-0f8fad5b-d9cb-469f-a165-70867728950e", "jdk.FileRead", 0, 1000*ms, "/a")
	s.did("session-7c9e6679-7425-40de-944b-e07fc1f90ae7", "jdk.FileRead", 0, 1000*ms, "/a")
	first := ask(t, Lanes, s.open(t), protocol.Lanes{List: protocol.ThreadList{Pools: true}, Count: 9}).Rows[0]
	if first.Name != "session-*" || first.Threads != 2 {
		t.Errorf("the first row is %+v", first)
	}
}

func TestALargePoolStartsOpenOnlyIfItDidAllTheWork(t *testing.T) {
	for elsewhere, want := range map[int64]bool{1 * ms: true, 9000 * ms: false} {
		s := newScript()
		for i := range 2 * largestOpenPool {
			s.did("worker-"+strconv.Itoa(i), "jdk.FileRead", 0, 1000*ms, "/a")
		}
		s.did("other", "jdk.FileRead", 0, elsewhere, "/b")
		if first := ask(t, Lanes, s.open(t), protocol.Lanes{List: protocol.ThreadList{Pools: true}, Count: 1}).Rows[0]; first.Open != want {
			t.Errorf("with %d ns of work elsewhere, the first row is %+v", elsewhere, first)
		}
	}
}

func BenchmarkLanes(b *testing.B) {
	s := newScript()
	for i := range int64(2_000_000) {
		s.did("worker-"+strconv.FormatInt(i%40, 10), []string{"jdk.SocketRead", "jdk.ThreadPark", "app.Request"}[i%3], i*5000, i*5000+i%7*20000, "")
	}
	open, q := s.open(b), protocol.Lanes{List: protocol.ThreadList{Pools: true, Toggled: []string{"worker-*"}}, Count: 64, Buckets: 600}
	ask(b, Lanes, open, q)
	for b.Loop() {
		ask(b, Lanes, open, q)
	}
}
