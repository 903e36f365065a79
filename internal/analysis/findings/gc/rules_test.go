package gc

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
		{Fixture: fixture.Steady, Want: ruletest.Want{"humongous-allocation": "ruled-out"}},
		{Fixture: fixture.Shop21ZGC, Want: ruletest.Want{
			"allocation-stall": "ruled-out",
			"gc-pause":         "ruled-out",
			"gc-overhead":      "ruled-out",
		}},
		{Fixture: fixture.Stuck, Want: ruletest.Want{
			"explicit-gc": `warning: System.gc\(\) caused 20.*Stuck.main.*Remove the call\. `,
			"full-gc":     "ruled-out",
		}},
		{Fixture: fixture.FaultsHeap, Want: ruletest.Want{
			"gc-overhead":          `critical.*Raise -Xmx`,
			"full-gc":              `critical.*falls behind`,
			"humongous-allocation": `warning.*Faults.loadReport`,
			"explicit-gc":          "ruled-out",
		}},
		{Fixture: fixture.FaultsPause, Want: ruletest.Want{"gc-pause": `(warning|critical).*Allocation Failure`}},
		{Fixture: fixture.FaultsStalls, Want: ruletest.Want{
			"allocation-stall": `(warning|critical).*ZGC`,
			"gc-pause":         "ruled-out",
		}},
		{Name: "long pause", Write: func(c *jfrwrite.Chunk) { collect(c, 10*rule.Second, 2500*rule.Millisecond) }, Want: ruletest.Want{
			"gc-pause":    "critical.*2.50 s",
			"gc-overhead": "warning.*25.0%.*2.50 s out of 10.0 s",
		}},
		{Name: "short pause", Write: func(c *jfrwrite.Chunk) { collect(c, 10*rule.Second, 290*rule.Millisecond) }, Want: ruletest.Want{
			"gc-pause":    "ruled-out",
			"gc-overhead": "ruled-out",
		}},
	})
}

func collect(c *jfrwrite.Chunk, at, pause protocol.Nanos) {
	c.DeclareEvent("jdk.GarbageCollection", jfrwrite.Duration, "String name", "String cause", "long sumOfPauses @Timespan(TICKS)", "long longestPause @Timespan(TICKS)")
	c.DeclareEvent("jdk.GCPhasePause", jfrwrite.Duration)
	c.Event("jdk.GarbageCollection", at, pause, "G1New", "G1 Evacuation Pause", pause, pause)
	c.Event("jdk.GCPhasePause", at, pause)
}
