package vm

import (
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/ruletest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestRules(t *testing.T) {
	ruletest.Run(t, Rules, []ruletest.Case{
		{Fixture: fixture.Steady, Want: ruletest.Want{
			"code-cache-full": "ruled-out",
			"long-safepoint":  "ruled-out",
			"risky-flags":     "ruled-out",
		}},
		{Fixture: fixture.Shop8, Want: ruletest.Want{"deoptimization-storm": "cannot-tell"}},
		{Fixture: fixture.ShopSampling, Want: ruletest.Want{"safepoint-latency": "ruled-out"}},
		{Fixture: fixture.FaultsCode, Want: ruletest.Want{
			"long-safepoint":    `(warning|critical): Threads took.*UseCountedLoopSafepoints`,
			"safepoint-latency": `warning.*spinner`,
			"risky-flags":       `warning.*-Xverify:none`,
		}},
		{Fixture: fixture.FaultsCodeCache, Want: ruletest.Want{"code-cache-full": "critical"}},
		{Name: "slow to stop though loops poll", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.SafepointBegin", jfrwrite.Duration)
			c.DeclareEvent("jdk.BooleanFlag", "String name", "boolean value")
			c.Event("jdk.SafepointBegin", rule.Second, rule.Second)
			c.Event("jdk.BooleanFlag", 0, "UseCountedLoopSafepoints", true)
		}, Want: ruletest.Want{"long-safepoint": `warning.*swaps\. \[`}},
		{Name: "deoptimised over and over", Write: deoptimized(1), Want: ruletest.Want{"deoptimization-storm": "warning: Cart.total was deoptimised 1,000 times"}},
		{Name: "deoptimised here and there", Write: deoptimized(100), Want: ruletest.Want{"deoptimization-storm": "ruled-out"}},
		{Name: "long thread dump", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.ExecuteVMOperation", jfrwrite.Duration, "String operation", "boolean safepoint", "*java.lang.Thread caller")
			c.Event("jdk.ExecuteVMOperation", rule.Second, 5*rule.Second, "G1CollectFull", true, 0)
			c.Event("jdk.ExecuteVMOperation", 9*rule.Second, rule.Second, "ThreadDump", true, c.Thread("monitor"))
		}, Want: ruletest.Want{"long-safepoint": "warning: Thread dumps for the thread “monitor”"}},
		{Fixture: fixture.SteadyAgain, Want: ruletest.Want{"crash": "ruled-out", "jdk-release": "ruled-out"}},
		{Fixture: fixture.Killed, Want: ruletest.Want{"crash": "cannot-tell.*breaks off"}},
		{Fixture: fixture.MemoryHistogram, Want: ruletest.Want{"long-safepoint": `warning: Class histograms from Memory.countObjects.*GC_HeapInspection`}},
		{Name: "ZGC's pauses", Write: operations("ZMarkEnd", 500), Want: ruletest.Want{"long-safepoint": "ruled-out"}},
		{Name: "many short pauses", Write: operations("RevokeBias", 50), Want: ruletest.Want{"long-safepoint": `warning.*UseBiasedLocking.*stopped 5.00%`}},
		{Name: "a fatal error", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.Shutdown", jfrwrite.StackTrace, "String reason")
			c.Event("jdk.Shutdown", 59*rule.Second, c.Stack("shop.Images.decode"), "VM Error")
		}, Want: ruletest.Want{"crash": "critical: The JVM crashed in Images.decode"}},
		{Name: "one thread for a large heap", Write: func(c *jfrwrite.Chunk) {
			ruletest.JVM(c, "21.0.2+7", time.Hour, "-XX:+UseSerialGC")
			c.DeclareEvent("jdk.GCHeapConfiguration", "long maxSize @DataAmount(BYTES)")
			c.DeclareEvent("jdk.CPUInformation", "int hwThreads")
			c.Event("jdk.GCHeapConfiguration", 0, int64(8<<30))
			c.Event("jdk.CPUInformation", 0, 8)
		}, Want: ruletest.Want{"risky-flags": `info.*collects a heap of 8.00 GiB with one of 8 processors`}},
		{Name: "an old release with odd options", Write: func(c *jfrwrite.Chunk) {
			ruletest.JVM(c, "19.0.2+7", time.Hour, "-Xmx1g -XX:+UseTLAB -Xmx2g -Dkey=a -Dkey=b -XX:+UseTLAB -Dcom.sun.management.jmxremote.ssl=false")
		}, Want: ruletest.Want{"jdk-release": "info: JDK 19", "risky-flags": `info: 1 risky JVM option: -Xmx \| -Xmx is given twice`}},
	})
}

func deoptimized(lines int) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.Deoptimization", "*jdk.types.Method method", "int lineNumber", "String reason")
		for i := range 1000 {
			c.Event("jdk.Deoptimization", int64(i)*10*rule.Millisecond, c.Method("shop.Cart.total"), 1+i%lines, "unstable_if")
		}
	}
}

// operations writes one each second.
func operations(name string, milliseconds int64) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.ExecuteVMOperation", jfrwrite.Duration, "String operation", "boolean safepoint")
		ruletest.Every(rule.Second, func(_ int64, at protocol.Nanos) {
			c.Event("jdk.ExecuteVMOperation", at, milliseconds*rule.Millisecond, name, true)
		})
	}
}
