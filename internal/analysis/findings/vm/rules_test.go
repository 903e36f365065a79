package vm

import (
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/ruletest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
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
		}, Want: ruletest.Want{"long-safepoint": `warning.*swaps\.$`}},
		{Name: "deoptimised over and over", Write: deoptimized(1), Want: ruletest.Want{"deoptimization-storm": "warning: Cart.total was deoptimised 1,000 times"}},
		{Name: "deoptimised here and there", Write: deoptimized(100), Want: ruletest.Want{"deoptimization-storm": "ruled-out"}},
		{Name: "long thread dump", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.ExecuteVMOperation", jfrwrite.Duration, "String operation", "boolean safepoint", "*java.lang.Thread caller")
			c.Event("jdk.ExecuteVMOperation", rule.Second, 5*rule.Second, "G1CollectFull", true, 0)
			c.Event("jdk.ExecuteVMOperation", 9*rule.Second, rule.Second, "ThreadDump", true, c.Thread("monitor"))
		}, Want: ruletest.Want{"long-safepoint": "warning: ThreadDump.*monitor"}},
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
