package recorder

import (
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/ruletest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
)

func TestRules(t *testing.T) {
	ruletest.Run(t, Rules, []ruletest.Case{
		{Fixture: fixture.Steady, Want: ruletest.Want{"data-loss": "ruled-out"}},
		{Fixture: fixture.Shop25, Want: ruletest.Want{
			"secrets":          `info.*DB_PASSWORD.*shop.api.token`,
			"truncated-stacks": "ruled-out",
		}},
		{Fixture: fixture.ShopSampling, Want: ruletest.Want{"lost-samples": "(ruled-out|info)"}},
		{Fixture: fixture.Chunks, Want: ruletest.Want{"truncated-stacks": `(info|warning).*stackdepth`}},
		{Fixture: fixture.FaultsCode, Want: ruletest.Want{"truncated-stacks": `(info|warning)`}},
		{Fixture: fixture.Late21, Want: ruletest.Want{"secrets": "ruled-out"}},
		{Name: "stacks cut at the default", Write: cutAt(64), Want: ruletest.Want{"truncated-stacks": "warning.*stackdepth=512"}},
		{Name: "stacks cut at a raised depth", Write: cutAt(512), Want: ruletest.Want{"truncated-stacks": "warning.*stackdepth=2048"}},
		{Name: "stacks cut at the limit", Write: cutAt(2048), Want: ruletest.Want{"truncated-stacks": "warning.*inverted graph"}},
		{Name: "lost events", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.DataLoss", "long amount @DataAmount(BYTES)", "long total @DataAmount(BYTES)")
			c.Event("jdk.DataLoss", rule.Second, 1024, 1024)
			c.Event("jdk.DataLoss", 2*rule.Second, 2048, 3072)
		}, Want: ruletest.Want{"data-loss": "warning.*3.00 KiB"}},
		{Name: "lost samples", Write: sampled(100), Want: ruletest.Want{"lost-samples": "warning: 33.3%"}},
		{Name: "few lost samples", Write: sampled(2), Want: ruletest.Want{"lost-samples": "ruled-out"}},
	})
}

func cutAt(depth int) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		for i := range int64(rule.FewSamples) {
			c.Sample(i, "main", "[truncated]"+strings.Repeat(";A.descend", depth))
		}
	}
}

func sampled(lost int) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.CPUTimeSample", "boolean failed")
		c.DeclareEvent("jdk.CPUTimeSamplesLost", "int lostSamples")
		for i := range 200 {
			c.Event("jdk.CPUTimeSample", i, false)
		}
		c.Event("jdk.CPUTimeSamplesLost", rule.Second, lost)
	}
}
