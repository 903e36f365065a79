package memory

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
			"heap-growth": `warning.*byte\[\] from Shop.serve\. Shop\$SessionCache.entries keeps.*Put a bound on Shop\$SessionCache.entries`,
			"metaspace":   "ruled-out",
		}},
		{Fixture: fixture.Stuck, Want: ruletest.Want{"heap-growth": `(info|warning)`}},
		{Fixture: fixture.FaultsHeap, Want: ruletest.Want{"heap-growth": "ruled-out"}},
		{Fixture: fixture.ShopRegressed, Want: ruletest.Want{"heap-growth": `warning.*path-to-gc-roots=true`}},
		{Fixture: fixture.FaultsCode, Want: ruletest.Want{"metaspace": `critical.*Faults.definePlugins`}},
		{Name: "metaspace grows", Write: metaspaceOf(time.Hour), Want: ruletest.Want{"metaspace": "warning: Metaspace keeps growing"}},
		{Name: "metaspace fills at start-up", Write: metaspaceOf(0), Want: ruletest.Want{"metaspace": "ruled-out"}},
	})
}

func metaspaceOf(age time.Duration) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		started(c, age)
		c.Declare("jdk.types.MetaspaceSizes", "long committed @DataAmount(BYTES)", "long used @DataAmount(BYTES)")
		c.DeclareEvent("jdk.MetaspaceSummary", "String when", "jdk.types.MetaspaceSizes metaspace")
		for i := range int64(12) {
			c.Event("jdk.MetaspaceSummary", i*5*rule.Second, "After GC", jfrwrite.List{0, (50 + 4*i) * rule.MiB})
		}
	}
}

func started(c *jfrwrite.Chunk, ago time.Duration) {
	c.DeclareEvent("jdk.JVMInformation", "String jvmName", "String jvmVersion", "long jvmStartTime @Timestamp(MILLISECONDS_SINCE_EPOCH)")
	c.Event("jdk.JVMInformation", 0, "OpenJDK", "OpenJDK 64-Bit Server VM (17.0.18+8) for linux-amd64 JRE (17.0.18+8)", c.Start.Add(-ago).UnixMilli())
}
