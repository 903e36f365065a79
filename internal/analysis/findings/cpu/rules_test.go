package cpu

import (
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/ruletest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
)

func TestRules(t *testing.T) {
	ruletest.Run(t, Rules, []ruletest.Case{
		{Fixture: fixture.Shop25, Want: ruletest.Want{
			"hot-method":         `info: Shop.spin.*through Shop.priceBasket`,
			"allocation-hotspot": `info: Shop.renderInvoice`,
		}},
		{Fixture: fixture.Chunks, Want: ruletest.Want{"hot-method": "ruled-out"}},
		{Fixture: fixture.FaultsHeap, Want: ruletest.Want{"allocation-hotspot": `warning: Faults.loadReport`}},
		{Fixture: fixture.FaultsWaits, Want: ruletest.Want{"late-start-recompilation": "ruled-out"}},
		{Fixture: fixture.Late21, Want: ruletest.Want{"late-start-recompilation": `warning.*8324241.*retransform`}},
		{Fixture: fixture.Late25, Want: ruletest.Want{"late-start-recompilation": "ruled-out"}},
		{Name: "even allocation", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.ObjectAllocationOutsideTLAB", jfrwrite.EventThread, jfrwrite.StackTrace, "long allocationSize @DataAmount(BYTES)")
			for i := range 200 {
				c.Event("jdk.ObjectAllocationOutsideTLAB", i, c.Thread("main"), c.Stack("shop.Cart.add"+string(rune('a'+i%5))), rule.MiB)
			}
		}, Want: ruletest.Want{"allocation-hotspot": "ruled-out: No method"}},
		{Name: "late start without symptoms", Write: func(c *jfrwrite.Chunk) {
			started(c, time.Hour)
			c.DeclareEvent("jdk.ActiveRecording", "long recordingStart @Timestamp(TICKS)")
			c.Event("jdk.ActiveRecording", 0, 0)
			c.DeclareEvent("jdk.CompilerStatistics", "int compileCount")
			c.Event("jdk.CompilerStatistics", 0, 9000)
			c.Event("jdk.CompilerStatistics", 50*rule.Second, 9050)
			for i := range int64(100) {
				c.Sample(i*100*rule.Millisecond, "main", "A.main")
			}
		}, Want: ruletest.Want{"late-start-recompilation": "ruled-out: The JVM went on"}},
	})
}

func started(c *jfrwrite.Chunk, ago time.Duration) {
	c.DeclareEvent("jdk.JVMInformation", "String jvmName", "String jvmVersion", "long jvmStartTime @Timestamp(MILLISECONDS_SINCE_EPOCH)")
	c.Event("jdk.JVMInformation", 0, "OpenJDK", "OpenJDK 64-Bit Server VM (17.0.18+8) for linux-amd64 JRE (17.0.18+8)", c.Start.Add(-ago).UnixMilli())
}
