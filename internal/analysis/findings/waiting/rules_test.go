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
		{Fixture: fixture.Steady, Want: ruletest.Want{
			"lock-contention":        "ruled-out",
			"virtual-thread-pinning": "ruled-out",
			"slow-file-io":           "ruled-out",
		}},
		{Fixture: fixture.Shop25, Want: ruletest.Want{
			"lock-contention": `warning.*Shop\$Ledger, held mostly by ledger-audit.*Shop.serve`,
			"slow-socket-io":  "ruled-out",
			"deadlock":        "cannot-tell",
		}},
		{Fixture: fixture.Shop8, Want: ruletest.Want{"lock-contention": `warning.*Ledger.*ledger-audit`}},
		{Fixture: fixture.Shop21ZGC, Want: ruletest.Want{"lock-contention": `warning.*Ledger.*ledger-audit`}},
		{Fixture: fixture.Loom, Want: ruletest.Want{
			"virtual-thread-pinning": `warning.*Loom.pinned.*synchronized`,
			"thread-churn":           "ruled-out",
		}},
		{Fixture: fixture.Stuck, Want: ruletest.Want{
			"deadlock": `critical: 4 threads.*transfer-out waits in Stuck.transfer.*index-writer`,
		}},
		{Fixture: fixture.FaultsWaits, Want: ruletest.Want{
			"lock-contention": `warning.*a lock in Faults.reserve.*ReentrantLock`,
			"slow-socket-io":  `warning.*:25432.*6 reads.*Faults.queryStock`,
			"slow-file-io":    `warning.*3 calls on feed.*Faults.readAll`,
			"thread-churn":    `warning.*task-\*`,
		}},
		{Name: "write that sat out a pause", Write: func(c *jfrwrite.Chunk) {
			collect(c, 10*rule.Second, 1500*rule.Millisecond)
			c.DeclareEvent("jdk.FileWrite", jfrwrite.Duration, "String path")
			c.Event("jdk.FileWrite", 10*rule.Second-1, 1600*rule.Millisecond, "/logs/token=hunter2-planted-secret")
		}, Want: ruletest.Want{"slow-file-io": "info.*GC pauses account for 1.50 s"}},
		{Name: "writes that overlap on one thread", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.FileWrite", jfrwrite.Duration, jfrwrite.EventThread, "String path")
			for i := range int64(5) {
				c.Event("jdk.FileWrite", i*rule.Millisecond, 2*rule.Second, c.Thread("main"), "upload")
			}
		}, Want: ruletest.Want{"slow-file-io": "cannot-tell.*overlap"}},
		{Name: "thread dump without a deadlock", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.ThreadDump", "String result")
			c.Event("jdk.ThreadDump", rule.Second, "Full thread dump\n\n\"main\" #1 runnable\n")
		}, Want: ruletest.Want{"deadlock": "ruled-out"}},
	})
}

func collect(c *jfrwrite.Chunk, at, pause protocol.Nanos) {
	c.DeclareEvent("jdk.GarbageCollection", jfrwrite.Duration, "String name", "String cause", "long sumOfPauses @Timespan(TICKS)", "long longestPause @Timespan(TICKS)")
	c.DeclareEvent("jdk.GCPhasePause", jfrwrite.Duration)
	c.Event("jdk.GarbageCollection", at, pause, "G1New", "G1 Evacuation Pause", pause, pause)
	c.Event("jdk.GCPhasePause", at, pause)
}
