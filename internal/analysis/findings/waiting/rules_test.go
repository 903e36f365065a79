package waiting

import (
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/ruletest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestRules(t *testing.T) {
	ruletest.Run(t, Rules, []ruletest.Case{
		{Fixture: fixture.ServiceHealthy, Want: ruletest.Want{
			"pool-exhausted": "ruled-out", "lock-contention": "ruled-out", "virtual-thread-pinning": "ruled-out",
			"blocked-event-loop": "ruled-out", "blocked-common-pool": "ruled-out", "round-trips": "ruled-out|info",
			"slow-file-io": "ruled-out", "long-waits": "ruled-out", "workers-busy": "ruled-out", "lone-task": "ruled-out",
			"thread-growth": "ruled-out", "thread-churn": "ruled-out",
			"deadlock": "cannot-tell.*thread dump", "stuck-threads": "cannot-tell.*thread dump",
		}},
		{Fixture: fixture.ServicePool, Want: ruletest.Want{
			"pool-exhausted": `critical: Requests spend .* waiting for a connection.*HikariCP.*PaymentClient.authorize.*CheckoutServlet.doGet`,
			"slow-socket-io": `.*PaymentClient.authorize.*part of pool-exhausted|ruled-out`,
		}},
		{Fixture: fixture.ServiceNPlus1, Want: ruletest.Want{
			"round-trips":    `warning: OrderRepository.loadLines makes many short round trips to the database.*N\+1`,
			"slow-socket-io": "ruled-out",
		}},
		{Fixture: fixture.WaitsIdle, Want: ruletest.Want{
			"round-trips": "ruled-out", "slow-socket-io": "ruled-out", "long-waits": "ruled-out", "workers-busy": "ruled-out",
		}},
		{Fixture: fixture.WaitsStuck, Want: ruletest.Want{
			"stuck-threads": `(?s)warning: .*3 threads fell silent.*rates entered a call in Waits.refreshRates`,
			"round-trips":   "ruled-out", // one read that never ends has the samples of many short ones
		}},
		{Fixture: fixture.WaitsDumped, Want: ruletest.Want{
			"stuck-threads": `critical: 3 threads are stuck in Waits.quote, behind rates.*took the lock in Waits.refreshRates`,
			"deadlock":      "ruled-out",
		}},
		{Name: "only the main thread of ", Fixture: fixture.WaitsDumped, Selection: protocol.Selection{ThreadNames: []string{"main"}},
			Want: ruletest.Want{"stuck-threads": "ruled-out"}},
		{Fixture: fixture.WaitsLoop, Want: ruletest.Want{
			"blocked-event-loop": `critical: Waits.findAccount blocks an event loop.*HTTP-Dispatcher.*12\d ms a call`,
			"long-waits":         `warning.*part of blocked-event-loop`,
		}},
		{Fixture: fixture.WaitsRetries, Want: ruletest.Want{
			"long-waits":         `warning: Requests spend .* sleeping in Waits.retryLedger.*under Waits.answer.*30\d ms a call`,
			"workers-busy":       `warning: All 3 workers.*Waits.retryLedger.*part of long-waits`,
			"blocked-event-loop": "ruled-out",
		}},
		{Fixture: fixture.WaitsCommon, Want: ruletest.Want{"blocked-common-pool": `warning: Waits.fetchPrice blocks the common`}},
		{Fixture: fixture.WaitsLone, Want: ruletest.Want{"lone-task": `warning: Waits.indexShard runs alone.*4 workers.*Waits.indexAll`}},
		{Fixture: fixture.WaitsGrowth, Want: ruletest.Want{"thread-growth": `warning: Threads keep growing.*Waits.openSession`}},
		{Fixture: fixture.WaitsPinned, Want: ruletest.Want{"virtual-thread-pinning": `warning.*Waits.awaitTurn.*Object.wait`}},
		{Fixture: fixture.Shop25, Want: ruletest.Want{
			"lock-contention": `warning.*Shop\$Ledger, held mostly by ledger-audit.*Shop.serve`,
		}},
		{Fixture: fixture.Shop8, Want: ruletest.Want{"lock-contention": `warning.*Ledger.*ledger-audit`}},
		{Fixture: fixture.Shop21ZGC, Want: ruletest.Want{"lock-contention": `warning.*Ledger.*ledger-audit`}},
		{Fixture: fixture.Loom, Want: ruletest.Want{
			"virtual-thread-pinning": `warning.*Loom.pinned.*synchronized`,
			"pool-exhausted":         "cannot-tell.*Virtual threads",
			"thread-churn":           "ruled-out",
		}},
		{Fixture: fixture.Stuck, Want: ruletest.Want{
			"deadlock": `critical: 4 threads.*transfer-out waits in Stuck.transfer.*index-writer`,
		}},
		{Fixture: fixture.FaultsWaits, Want: ruletest.Want{
			"lock-contention": `warning.*the ReentrantLock in Faults.reserve`,
			"slow-socket-io":  `warning.*:25432 in Faults.queryStock.*Recorded calls: 6,`,
			"slow-file-io":    `warning.*feed in Faults.readAll.*Recorded calls: 3,`,
			"thread-churn":    `warning.*task-\*`,
		}},
		{Name: "workers that take turns at a selector", Write: func(c *jfrwrite.Chunk) {
			c.Event(declareWait(c, "jdk.ThreadPark"), 0, rule.Minute-1, c.Thread("server-1"), c.Stack(inServer+"Threads.idleJobPoll;"+park))
			c.Event(declareWait(c, "jdk.SocketRead"), 0, 50*rule.Second, c.Thread("server-2"), c.Stack(inRequest+socketRead))
			c.DeclareEvent("jdk.NativeMethodSample", jfrwrite.EventThread, jfrwrite.StackTrace)
			c.Event("jdk.NativeMethodSample", 55*rule.Second, c.Thread("server-2"), c.Stack(inServer+"Loop.produce;sun.nio.ch.SelectorImpl.select"))
		}, Want: ruletest.Want{"blocked-event-loop": "ruled-out"}},
		{Name: "two threads that call a quick service", Write: func(c *jfrwrite.Chunk) { callService(c, 2) },
			Want: ruletest.Want{"slow-socket-io": "info.*Carrier.quote.*called by Rates.of, under Shop.doGet"}},
		{Name: "twelve threads that call a quick service", Write: func(c *jfrwrite.Chunk) { callService(c, 12) },
			Want: ruletest.Want{"slow-socket-io": "warning.*Carrier.quote"}},
		{Name: "quick queries that cannot be counted for each request", Write: func(c *jfrwrite.Chunk) {
			declareWait(c, "jdk.SocketRead")
			c.DeclareEvent("jdk.NativeMethodSample", jfrwrite.EventThread, jfrwrite.StackTrace)
			query := c.Stack(inRequest + "org.postgresql.jdbc.PgPreparedStatement.executeQuery;" + socketRead)
			c.Event("jdk.NativeMethodSample", 0, c.Thread("server-1"), query)
			ruletest.Every(8*rule.Millisecond, func(_ int64, at protocol.Nanos) {
				c.Event("jdk.SocketRead", at, 7*rule.Millisecond, c.Thread("server-1"), query)
			})
		}, Want: ruletest.Want{"round-trips": `\w+: Carrier.quote waits for short round trips to the database[^+]*$`}},
		{Name: "permits that are held too briefly to be seen", Write: func(c *jfrwrite.Chunk) {
			declareWait(c, "jdk.ThreadPark")
			ruletest.Every(40*rule.Millisecond, func(_ int64, at protocol.Nanos) {
				c.Event("jdk.ThreadPark", at, 35*rule.Millisecond, c.Thread("server-1"), c.Stack(inRequest+"java.util.concurrent.Semaphore.acquire;"+park))
			})
		}, Want: ruletest.Want{"pool-exhausted": `warning.*permit.*probably comes back.*too small for this load`}},
		{Name: "a request that waits for a library's future", Write: func(c *jfrwrite.Chunk) {
			future := "com.google.common.util.concurrent.AbstractFuture.get;"
			c.Event(declareWait(c, "jdk.ThreadPark"), 0, 50*rule.Second, c.Thread("server-1"), c.Stack(inRequest+future+park))
		}, Want: ruletest.Want{"long-waits": "ruled-out"}},
		{Name: "requests that wait for a cache's loader", Write: func(c *jfrwrite.Chunk) {
			cache := inRequest + "com.google.common.cache.LocalCache.get;"
			c.Event(declareWait(c, "jdk.SocketRead"), 0, 20*rule.Second, c.Thread("server-0"), c.Stack(cache+"com.example.Loader.load;"+socketRead))
			declareWait(c, "jdk.ThreadPark")
			for _, thread := range []string{"server-1", "server-2", "server-3"} {
				c.Event("jdk.ThreadPark", 0, 20*rule.Second, c.Thread(thread), c.Stack(cache+park))
			}
		}, Want: ruletest.Want{"slow-socket-io": "warning.*waiting for the cache.*loads the entry.*Loader.load"}},
		{Fixture: fixture.WaitsStarved, Want: ruletest.Want{
			"stuck-threads": `critical: All 2 workers of pool-1-thread-\* are stuck in Waits.assemble.*3 other threads in Waits.request[^\n]*$`,
		}},
		{Name: "write that sat out a pause", Write: func(c *jfrwrite.Chunk) {
			collect(c, 10*rule.Second, 1500*rule.Millisecond)
			c.DeclareEvent("jdk.FileWrite", jfrwrite.Duration, jfrwrite.EventThread, "String path")
			c.Event("jdk.FileWrite", 10*rule.Second-1, 1600*rule.Millisecond, c.Thread("main"), "/logs/token=hunter2-planted-secret")
		}, Want: ruletest.Want{"slow-file-io": "ruled-out"}},
		{Name: "short writes for a third of a thread's time", Write: func(c *jfrwrite.Chunk) {
			declareWait(c, "jdk.FileWrite")
			ruletest.Every(90*rule.Millisecond, func(_ int64, at protocol.Nanos) {
				c.Event("jdk.FileWrite", at, 30*rule.Millisecond, c.Thread("server-1"), c.Stack(inRequest+"java.io.FileOutputStream.write"))
			})
		}, Want: ruletest.Want{"slow-file-io": "info.*Carrier.quote"}},
		{Name: "writes that overlap on one thread", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.FileWrite", jfrwrite.Duration, jfrwrite.EventThread, "String path")
			for i := range int64(5) {
				c.Event("jdk.FileWrite", i*rule.Millisecond, 2*rule.Second, c.Thread("main"), "upload")
			}
		}, Want: ruletest.Want{"slow-file-io": "cannot-tell.*overlap"}},
		{Name: "early thread dump without a deadlock", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.ThreadDump", "String result")
			c.Event("jdk.ThreadDump", rule.Second, "Full thread dump\n\n\"main\" #1 runnable\n")
		}, Want: ruletest.Want{"deadlock": "cannot-tell.*59.0 s before the end"}},
	})
}

// Parts of stacks, from the root.
const (
	inServer   = "java.lang.Thread.run;org.eclipse.jetty.server."
	inRequest  = inServer + "Server.handle;com.example.Shop.doGet;com.example.Rates.of;com.example.Carrier.quote;"
	park       = "java.util.concurrent.locks.LockSupport.park"
	socketRead = "java.net.SocketInputStream.read"
)

func declareWait(c *jfrwrite.Chunk, event string) string {
	c.DeclareEvent(event, jfrwrite.Duration, jfrwrite.EventThread, jfrwrite.StackTrace)
	return event
}

// callService has some threads spend ten seconds in calls of 40 ms.
func callService(c *jfrwrite.Chunk, threads int) {
	declareWait(c, "jdk.SocketRead")
	for i := range threads {
		for at := protocol.Nanos(0); at < 10*rule.Second; at += 41 * rule.Millisecond {
			c.Event("jdk.SocketRead", at, 40*rule.Millisecond, c.Thread(string(rune('a'+i))), c.Stack(inRequest+socketRead))
		}
	}
}

func collect(c *jfrwrite.Chunk, at, pause protocol.Nanos) {
	c.DeclareEvent("jdk.GarbageCollection", jfrwrite.Duration, "String name", "String cause", "long sumOfPauses @Timespan(TICKS)", "long longestPause @Timespan(TICKS)")
	c.DeclareEvent("jdk.GCPhasePause", jfrwrite.Duration)
	c.Event("jdk.GarbageCollection", at, pause, "G1New", "G1 Evacuation Pause", pause, pause)
	c.Event("jdk.GCPhasePause", at, pause)
}
