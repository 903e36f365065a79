package threaddump

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

const sample = `Full thread dump

"say "hi" 1" #32 [18492] daemon prio=5 cpu=76,50ms elapsed=9,48s tid=0x01 nid=18492 waiting for monitor entry  [0x02]
   java.lang.Thread.State: BLOCKED (on object monitor)
	at shop.Cart.add(app@1.0/Cart.java:12)
	- waiting to lock <0x00f0> (a java.lang.Class for shop.Prices)
	at shop.Cart$$Lambda/0x0800.run(Unknown Source)
	- locked <0x00e0> (a [I)

"old" daemon prio=10 tid=0x03 nid=0x1a in Object.wait() [0x04]
   java.lang.Thread.State: TIMED_WAITING (on object monitor)
	at java.lang.Object.wait(Native Method)
	- waiting on <0x00d0> (a shop.Mailbox)
	at shop.Mailbox.take(Mailbox.java:7)
	- locked <0x00d0> (a shop.Mailbox)

"carrier" #40 cpu=1.00ms
   Carrying virtual thread #41

JNI global refs: 5
`

func TestParse(t *testing.T) {
	want := []Thread{
		{
			Name: `say "hi" 1`, JavaID: 32, Status: Blocked, CPU: 76_500_000,
			Frames: []Frame{{"shop.Cart", "add", 12, false}, {"shop.Cart$$Lambda/0x0800", "run", 0, false}},
			Awaits: Lock{0xf0, "java.lang.Class", 0}, Holds: []Lock{{0xe0, "int[]", 1}},
		},
		{
			Name: "old", Status: Waiting, CPU: -1,
			Frames: []Frame{{"java.lang.Object", "wait", 0, true}, {"shop.Mailbox", "take", 7, false}},
			Awaits: Lock{0xd0, "shop.Mailbox", 0},
		},
		{Name: "carrier", JavaID: 40, Status: Carrying, CPU: 1_000_000},
	}
	for _, dump := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
		if got := Parse(dump); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v,\nwant %+v", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add(deadlockHeading + "\n\"a\":\n (a B),\n held by \"c\"\nJava stack information\n\"a\":\n\tat X.y(")
	f.Fuzz(func(t *testing.T, text string) {
		for _, thread := range Parse(text) {
			for _, lock := range append(thread.Holds, thread.Awaits) {
				if lock.Frame < 0 || lock.Frame >= max(len(thread.Frames), 1) {
					t.Fatalf("a lock of frame %d of %d", lock.Frame, len(thread.Frames))
				}
			}
		}
		for _, threads := range parseDeadlocks(text) {
			if len(threads) == 0 {
				t.Fatal("a deadlock without threads")
			}
		}
	})
}

func TestPlantedDeadlocksAreFoundOnce(t *testing.T) {
	open := analysistest.Open(t, fixture.Stuck, fixture.Shop25)
	found, err := Deadlocks(t.Context(), open[0], protocol.Selection{})
	const sync = "java.util.concurrent.locks.ReentrantLock$NonfairSync"
	want := [][]Waiter{
		{{"transfer-out", "Stuck$Account", "transfer-in", "Stuck.transfer"}, {"transfer-in", "Stuck$Account", "transfer-out", "Stuck.transfer"}},
		{{"index-reader", sync, "index-writer", "Stuck.reindex"}, {"index-writer", sync, "index-reader", "Stuck.reindex"}},
	}
	if err != nil || !slices.EqualFunc(found, want, func(d Deadlock, threads []Waiter) bool { return slices.Equal(d.Threads, threads) && d.Last > d.First }) {
		t.Errorf("found %v, %v", found, err)
	}
	if found, err := Deadlocks(t.Context(), open[1], protocol.Selection{}); len(found) > 0 || err != nil {
		t.Errorf("Shop has no deadlock, but found %v, %v", found, err)
	}
}
