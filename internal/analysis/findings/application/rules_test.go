package application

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
			"errors":     "ruled-out",
			"exceptions": "ruled-out",
		}},
		{Fixture: fixture.Shop25, Want: ruletest.Want{"small-file-io": "cannot-tell.*threshold"}},
		{Fixture: fixture.ShopSampling, Want: ruletest.Want{"small-file-io": "ruled-out"}},
		{Fixture: fixture.Stuck, Want: ruletest.Want{
			"errors": `warning: AssertionError was created 20 times.*Stuck.audit`,
		}},
		{Fixture: fixture.FaultsWaits, Want: ruletest.Want{
			"small-file-io": `(info|warning): 6,000 file calls moved only 8 B.*audit.log.*Faults.writeAudit`,
		}},
		{Fixture: fixture.Late21, Want: ruletest.Want{"exceptions": `info`}},
		{Name: "many exceptions", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.ExceptionStatistics", "long throwables")
			c.Event("jdk.ExceptionStatistics", 0, 7_000_000)
			c.Event("jdk.ExceptionStatistics", 50*rule.Second, 7_100_000)
		}, Want: ruletest.Want{"exceptions": "warning.*2,000 exceptions a second"}},
	})
}
