package gc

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
			"humongous-allocation": "ruled-out", "explicit-gc": "ruled-out", "code-cache-gc": "ruled-out", "metaspace-gc": "ruled-out",
			"periodic-gc": "ruled-out", "gc-failure": "ruled-out", "gc-starved": "ruled-out", "gc-pause-goal": "ruled-out", "gc-locker": "ruled-out",
		}},
		{Fixture: fixture.Shop21ZGC, Want: ruletest.Want{
			"allocation-stall": "ruled-out",
			"gc-pause":         "ruled-out",
			"gc-overhead":      "ruled-out",
		}},
		{Fixture: fixture.Stuck, Want: ruletest.Want{
			"explicit-gc": `warning: System.gc\(\) in Stuck.main caused 20.*Remove the call at Stuck.main:\d+`,
			"full-gc":     "ruled-out",
		}},
		{Fixture: fixture.FaultsHeap, Want: ruletest.Want{
			"gc-overhead":          `critical.*Raise -Xmx.*part of humongous-allocation`,
			"full-gc":              `critical.*falls behind`,
			"humongous-allocation": `critical.*Faults.loadReport`,
			"explicit-gc":          "ruled-out",
		}},
		{Fixture: fixture.FaultsPause, Want: ruletest.Want{"gc-pause": `(warning|critical).*Allocation Failure`}},
		{Fixture: fixture.FaultsStalls, Want: ruletest.Want{
			"allocation-stall": `(warning|critical).*ZGC`,
			"gc-pause":         "ruled-out",
		}},
		{Name: "long pause", Write: func(c *jfrwrite.Chunk) { collect(c, 10*rule.Second, 2500*rule.Millisecond) }, Want: ruletest.Want{
			"gc-pause":    "critical.*2.50 s",
			"gc-overhead": "critical.*25.0% of their worst 10.0 s.*2.50 s out of 10.0 s",
		}},
		{Name: "short pause", Write: func(c *jfrwrite.Chunk) { collect(c, 10*rule.Second, 290*rule.Millisecond) }, Want: ruletest.Want{
			"gc-pause":    "ruled-out",
			"gc-overhead": "ruled-out",
		}},
		{Fixture: fixture.MemoryShenandoah, Want: ruletest.Want{
			"full-gc": `critical: \d+ full collections.*falls behind`, "allocation-stall": `(warning|critical): Shenandoah ran out of room`,
		}},
		{Fixture: fixture.MemoryDirect, Want: ruletest.Want{"explicit-gc": `\w+: A lack of direct memory caused 3 .*MaxDirectMemorySize\. \[[^\[]*$`}},
		{Fixture: fixture.MemoryPeriodic, Want: ruletest.Want{
			"periodic-gc": `warning.*G1PeriodicGCInterval`, "full-gc": `warning.*not a lack of heap.*part of periodic-gc`,
		}},
		{Fixture: fixture.MemoryLeak, Want: ruletest.Want{"gc-failure": `(info|warning): \d+ collections found no room`}},
		{Fixture: fixture.MemoryHistogram, Want: ruletest.Want{"gc-overhead": `\w+: .*Class histograms.*Take those less often\. \[`}},
		{Name: "a small code cache", Write: repeated("SerialOld", "CodeCache GC Threshold", 400), Want: ruletest.Want{
			"code-cache-gc": `warning: The code cache set off 30 collections.*stopped 20.0%`,
			"gc-overhead":   `warning.*lack of heap\. Raise -XX:ReservedCodeCacheSize\. .*part of code-cache-gc`,
			"gc-pause":      `warning.*part of code-cache-gc`,
		}},
		{Name: "a low metaspace threshold", Write: repeated("ParallelOld", "Metadata GC Threshold", 100), Want: ruletest.Want{
			"metaspace-gc": `warning.*MetaspaceSize`,
		}},
		{Name: "jcmd GC.run", Write: repeated("G1Full", "Diagnostic Command", 100), Want: ruletest.Want{
			"explicit-gc": `warning: A tool caused 30`, "full-gc": "ruled-out",
		}},
		{Name: "JNI holds arrays", Write: repeated("G1New", "GCLocker Initiated GC", 5), Want: ruletest.Want{"gc-locker": `info.*30 of 30`}},
		{Name: "a goal out of reach", Write: func(c *jfrwrite.Chunk) {
			repeated("G1New", "G1 Evacuation Pause", 50)(c)
			c.DeclareEvent("jdk.UnsignedLongFlag", "String name", "long value")
			c.Event("jdk.UnsignedLongFlag", 0, "MaxGCPauseMillis", 10)
		}, Want: ruletest.Want{"gc-pause-goal": `info: G1 missed its pause goal of 10.0 ms in 30 of 30`}},
		{Name: "a collector without CPU", Write: collectorRan(50, 10), Want: ruletest.Want{"gc-starved": `warning.*little CPU`}},
		{Name: "a collector in the kernel", Write: collectorRan(100, 900), Want: ruletest.Want{"gc-starved": `warning.*in the kernel`}},
		{Name: "a busy collector", Write: collectorRan(900, 10), Want: ruletest.Want{"gc-starved": "ruled-out"}},
		{Name: "advice for JDK 8", Write: pausedOn("1.8.0_292-b10"), Want: ruletest.Want{"gc-pause": `warning[^Z]*$`}},
		{Name: "advice for JDK 11", Write: pausedOn("11.0.2+9"), Want: ruletest.Want{"gc-pause": `warning[^Z]*$`}},
		{Name: "advice for JDK 17", Write: pausedOn("17.0.2+9"), Want: ruletest.Want{"gc-pause": `warning.*UseZGC, `}},
		{Name: "advice for JDK 21", Write: pausedOn("21.0.2+9"), Want: ruletest.Want{"gc-pause": `warning.*UseZGC -XX:.ZGenerational`}},
		{Name: "huge objects are not the most bytes", Write: hugeAndSmall, Want: ruletest.Want{
			"humongous-allocation": `warning: Huge objects from Export.read .*up to 4.00 MiB`,
		}},
	})
}

func collect(c *jfrwrite.Chunk, at, pause protocol.Nanos) {
	ruletest.Collection(c, "G1New", "G1 Evacuation Pause", at, pause)
}

// repeated writes a collection every two seconds.
func repeated(name, cause string, milliseconds int64) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		ruletest.Every(2*rule.Second, func(_ int64, at protocol.Nanos) {
			ruletest.Collection(c, name, cause, at, milliseconds*rule.Millisecond)
		})
	}
}

// collectorRan writes pauses of half a second, with milliseconds of CPU time.
func collectorRan(user, system int64) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		const span = " @Timespan(MILLISECONDS)"
		c.DeclareEvent("jdk.GCCPUTime", "long userTime"+span, "long systemTime"+span, "long realTime"+span)
		ruletest.Every(10*rule.Second, func(_ int64, at protocol.Nanos) { c.Event("jdk.GCCPUTime", at, user, system, 500) })
	}
}

func pausedOn(version string) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		ruletest.JVM(c, version, time.Hour, "")
		collect(c, rule.Second, rule.Second)
	}
}

func hugeAndSmall(c *jfrwrite.Chunk) {
	repeated("G1New", "G1 Humongous Allocation", 50)(c)
	const event = "jdk.ObjectAllocationOutsideTLAB"
	c.DeclareEvent(event, jfrwrite.EventThread, jfrwrite.StackTrace, "long allocationSize @DataAmount(BYTES)")
	c.Event(event, rule.Second, c.Thread("main"), c.Stack("shop.Export.read"), 4*rule.MiB)
	for i := range 200 {
		c.Event(event, i, c.Thread("main"), c.Stack("shop.Cart.add"), 100_000)
	}
}
