package application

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
			"errors":     "ruled-out",
			"exceptions": "ruled-out",
		}},
		{Fixture: fixture.Shop25, Want: ruletest.Want{"small-file-io": "cannot-tell.*threshold"}},
		{Fixture: fixture.ShopSampling, Want: ruletest.Want{"small-file-io": "cannot-tell.*throttle"}},
		{Name: "one small write", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.FileWrite", jfrwrite.Duration, "String path", "long bytesWritten")
			c.Event("jdk.FileWrite", 0, 10, "audit.log", 8)
		}, Want: ruletest.Want{"small-file-io": "ruled-out"}},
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
		{Fixture: fixture.SteadyAgain, Want: ruletest.Want{"process-starts": "ruled-out", "weak-certificates": "cannot-tell"}},
		{Fixture: fixture.MemoryLeak, Want: ruletest.Want{"errors": "cannot-tell.*OutOfMemoryError"}},
		{Fixture: fixture.MemoryDirect, Want: ruletest.Want{"errors": "cannot-tell.*OutOfMemoryError"}},
		{Fixture: fixture.MemoryOverflow, Want: ruletest.Want{"errors": "cannot-tell.*stack overflow.*Memory.recurse"}},
		{Name: "an OutOfMemoryError as an exception", Write: func(c *jfrwrite.Chunk) {
			for _, event := range rule.JDK("JavaErrorThrow", "JavaExceptionThrow") {
				c.DeclareEvent(event, jfrwrite.StackTrace, "*java.lang.Class thrownClass")
			}
			c.Event("jdk.JavaErrorThrow", 0, c.Stack("shop.Cart.add"), c.Class("java.lang.NoClassDefFoundError"))
			c.Event("jdk.JavaExceptionThrow", rule.Second, c.Stack("shop.Cart.add"), c.Class("java.lang.OutOfMemoryError"))
		}, Want: ruletest.Want{"errors": "warning: OutOfMemoryError was created once.*Cart.add"}},
		{Name: "a process for each request", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.ProcessStart", jfrwrite.StackTrace, "String command")
			ruletest.Every(100*rule.Millisecond, func(_ int64, at protocol.Nanos) {
				c.Event("jdk.ProcessStart", at, c.Stack("shop.Images.scale"), "convert "+fixture.Secrets[0])
			})
		}, Want: ruletest.Want{"process-starts": "warning: Images.scale starts many processes.*600, or 10"}},
		{Name: "a short key", Write: certificate(1024, 365), Want: ruletest.Want{"weak-certificates": "warning.* 1 weak.*CN=shop has a key of only 1,024 bits"}},
		{Name: "a week left", Write: certificate(2048, 7), Want: ruletest.Want{"weak-certificates": "warning.*less than 30 days"}},
		{Name: "a sound certificate", Write: certificate(2048, 365), Want: ruletest.Want{"weak-certificates": "ruled-out"}},
	})
}

// certificate writes one, and a root that is signed with SHA-1.
func certificate(bits, days int) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.X509Certificate", "String subject", "String issuer", "String algorithm", "String keyType", "int keyLength",
			"long validUntil @Timestamp(MILLISECONDS_SINCE_EPOCH)")
		until := c.Start.AddDate(0, 0, days).UnixMilli()
		c.Event("jdk.X509Certificate", 0, "CN=root", "CN=root", "SHA1withRSA", "RSA", 2048, until)
		c.Event("jdk.X509Certificate", 0, "CN=shop", "CN=root", "SHA256withRSA", "RSA", bits, until)
	}
}
