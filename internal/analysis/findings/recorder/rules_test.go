package recorder

import (
	"strings"
	"testing"
	"time"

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
		{Fixture: fixture.SteadyAgain, Want: ruletest.Want{"recorder-pauses": "ruled-out", "event-flood": "ruled-out"}},
		{Fixture: fixture.MemoryRecorder, Want: ruletest.Want{"recorder-pauses": `warning: The recorder's counts of objects.*jdk.ObjectCount`}},
		{Fixture: fixture.MemoryHistogram, Want: ruletest.Want{"recorder-pauses": "ruled-out"}},
		{Name: "async-profiler at its limit", Write: profiled("8"), Want: ruletest.Want{"truncated-stacks": `warning: 100%.*-j 32`}},
		{Name: "async-profiler within its limit", Write: profiled("2048"), Want: ruletest.Want{"truncated-stacks": "ruled-out"}},
		{Name: "async-profiler with an unknown limit", Write: profiled(""), Want: ruletest.Want{"truncated-stacks": "cannot-tell"}},
		{Name: "a flood", Write: func(c *jfrwrite.Chunk) {
			profiled("")(c)
			c.Duration = 2 * time.Second
			c.DeclareEvent("shop.Step", jfrwrite.StackTrace)
			for i := range 44_000 {
				c.Event("shop.Step", i, 0)
			}
		}, Want: ruletest.Want{"event-flood": "info: The recorder wrote 22,000 events of shop.Step a second"}},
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

// profiled writes stacks of eight frames, with async-profiler's settings.
func profiled(limit string) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		recording := c.DeclareEvent("jdk.ActiveRecording")
		c.DeclareEvent("jdk.ActiveSetting", "long id", "String name", "String value")
		c.Event("jdk.ActiveSetting", 0, recording.ID, "event", "cpu")
		c.Event("jdk.ActiveSetting", 0, recording.ID, "jstackdepth", limit)
		for i := range int64(rule.FewSamples) {
			c.Sample(i, "main", "A.main"+strings.Repeat(";A.descend", 7))
		}
	}
}
