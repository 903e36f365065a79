package memory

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
		{Fixture: fixture.Shop25, Want: ruletest.Want{
			"heap-growth": `warning: Shop\$SessionCache.entries keeps growing.*byte\[\] from Shop.serve:.*Put a bound on Shop\$SessionCache.entries`,
			"metaspace":   "ruled-out",
		}},
		{Fixture: fixture.Stuck, Want: ruletest.Want{"heap-growth": `(cannot-tell.*\ninfo|warning)`}},
		{Fixture: fixture.FaultsHeap, Want: ruletest.Want{
			"heap-growth": "cannot-tell.*full", "heap-exhausted": "critical: The heap of 200 MiB ran out",
		}},
		{Fixture: fixture.ShopRegressed, Want: ruletest.Want{
			"heap-growth": `cannot-tell: .*a heap leak cannot be ruled out.\ninfo.*from Shop.serve.*may all be garbage.*path-to-gc-roots=true`,
		}},
		{Fixture: fixture.FaultsCode, Want: ruletest.Want{"metaspace": `critical.*Faults.definePlugins`}},
		{Name: "metaspace grows", Write: metaspaceOf(time.Hour), Want: ruletest.Want{"metaspace": "warning: Metaspace keeps growing"}},
		{Name: "metaspace fills at start-up", Write: metaspaceOf(0), Want: ruletest.Want{"metaspace": "cannot-tell"}},
		{Fixture: fixture.ServiceHealthy, Want: ruletest.Want{
			"heap-growth": "ruled-out", "heap-exhausted": "ruled-out", "class-leak": "ruled-out", "finalizers": "ruled-out",
			"native-memory-growth": "ruled-out", "container-memory": "ruled-out", "native-leak": "cannot-tell",
		}},
		{Fixture: fixture.Steady, Want: ruletest.Want{"swapping": "ruled-out"}},
		{Fixture: fixture.MemoryLeak, Want: ruletest.Want{
			"heap-growth":    `critical: Memory\$Archive.invoices grew until the heap ran out.*from Memory.leak:`,
			"heap-exhausted": `critical.*part of heap-growth`,
		}},
		{Fixture: fixture.MemoryCache, Want: ruletest.Want{"heap-growth": "ruled-out", "heap-exhausted": "ruled-out"}},
		{Fixture: fixture.MemoryShenandoah, Want: ruletest.Want{"heap-exhausted": `critical.*too small[^\[]*\[heap exhausted\]$`}},
		{Fixture: fixture.MemoryDirect, Want: ruletest.Want{"direct-memory": `critical: Direct buffers reached their limit, probably in Memory.stage \| 3 `}},
		{Fixture: fixture.MemoryNative, Want: ruletest.Want{"native-memory-growth": `warning.*Memory.unpack.*tracking does not see it.*end\(\)`}},
		{Fixture: fixture.MemoryLoaders, Want: ruletest.Want{"class-leak": `warning: Class loaders.*made by Memory.*Memory\$PluginLoader`}},
		{Fixture: fixture.MemoryFinalizers, Want: ruletest.Want{"finalizers": `warning.*Memory\$Handle`, "heap-growth": `\w+: .*part of finalizers`}},
		{Name: "a heap that stays full", Write: heapOf(func(int64) int64 { return 96 }), Want: ruletest.Want{
			"heap-exhausted": `warning: The heap of 100 MiB stays 96.0% full.*4.00 MiB left`,
		}},
		{Name: "a heap that rises until it is nearly full", Write: heapOf(func(i int64) int64 { return 82 + i/4 }), Want: ruletest.Want{
			"heap-growth": "warning", "heap-exhausted": `warning.*part of heap-growth`,
		}},
		{Name: "a heap that fills and is emptied", Write: heapOf(func(i int64) int64 { return 60 + 4*(i%10) }), Want: ruletest.Want{"heap-exhausted": "ruled-out"}},
		{Name: "a JVM that died", Write: died, Want: ruletest.Want{"heap-exhausted": `critical.*probably died`}},
		{Name: "direct buffers grow", Write: directBuffersOf(func(i int64) int64 { return 100 + 10*i }), Want: ruletest.Want{
			"direct-memory":        `warning: Direct buffers grow by 2.00 MiB a second.*limit of 400 MiB in about (95|1 min 35).*No sample caught.*GC.heap_dump`,
			"native-memory-growth": "ruled-out.*explain",
		}},
		{Name: "Netty's buffers grow", Write: func(c *jfrwrite.Chunk) {
			directBuffersOf(func(i int64) int64 { return 100 + 10*i })(c)
			c.Sample(rule.Second, "main", "shop.Main.main;shop.Frames.encode;io.netty.buffer.AbstractByteBufAllocator.directBuffer")
		}, Want: ruletest.Want{"direct-memory": `warning.*probably in Frames.encode.*release\(\)`}},
		{Name: "direct buffers grow, and the calls are traced", Write: func(c *jfrwrite.Chunk) {
			directBuffersOf(func(i int64) int64 { return 100 + 10*i })(c)
			c.DeclareEvent("jdk.MethodTrace", jfrwrite.EventThread, jfrwrite.StackTrace, "*jdk.types.Method method")
			c.Event("jdk.MethodTrace", rule.Second, c.Thread("main"), c.Stack("shop.Main.main;shop.Frames.stage"), c.Method(allocateDirect))
		}, Want: ruletest.Want{"direct-memory": `warning.*probably in Frames.stage`}},
		{Name: "direct buffers grow once the load begins", Write: directBuffersOf(func(i int64) int64 { return 10 * max(i-5, 0) }), Want: ruletest.Want{
			"direct-memory": "warning: Direct buffers grow by 2.00 MiB a second",
		}},
		{Name: "class loaders that no collection has met", Write: uncollectedLoaders, Want: ruletest.Want{
			"class-leak": `cannot-tell.*a leak of class loaders cannot be ruled out.\ninfo.*59 more of shop.RuleLoader`,
		}},
		{Name: "direct buffers come and go", Write: directBuffersOf(func(i int64) int64 { return 100 + 50*(i%4) }), Want: ruletest.Want{
			"direct-memory": "ruled-out",
		}},
		{Name: "a full container", Write: container(500), Want: ruletest.Want{"container-memory": `critical: Memory reached 97.7%.*12.0 MiB left`}},
		{Name: "a roomy container", Write: container(300), Want: ruletest.Want{"container-memory": "ruled-out"}},
		{Name: "malloc without free", Write: mallocs(false), Want: ruletest.Want{"native-leak": `warning: Images.decode leaks.*At least 48.0 MiB`}},
		{Name: "malloc with free", Write: mallocs(true), Want: ruletest.Want{"native-leak": "ruled-out: 0 B"}},
		{Name: "swap fills", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.SwapSpace", "long totalSize @DataAmount(BYTES)", "long freeSize @DataAmount(BYTES)")
			c.Event("jdk.SwapSpace", 0, 2048*rule.MiB, 2000*rule.MiB)
			c.Event("jdk.SwapSpace", 50*rule.Second, 2048*rule.MiB, 1400*rule.MiB)
		}, Want: ruletest.Want{"swapping": "warning: The machine moved 600 MiB"}},
	})
}

func metaspaceOf(age time.Duration) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		ruletest.JVM(c, "17.0.18+8", age, "")
		c.Declare("jdk.types.MetaspaceSizes", "long committed @DataAmount(BYTES)", "long used @DataAmount(BYTES)")
		c.DeclareEvent("jdk.MetaspaceSummary", "String when", "jdk.types.MetaspaceSizes metaspace")
		for i := range int64(12) {
			c.Event("jdk.MetaspaceSummary", i*5*rule.Second, "After GC", jfrwrite.List{0, (50 + 4*i) * rule.MiB})
		}
	}
}

func uncollectedLoaders(c *jfrwrite.Chunk) {
	c.DeclareEvent("jdk.ClassLoadingStatistics", "long loadedClassCount", "long unloadedClassCount")
	ruletest.Every(rule.Second, func(i int64, at protocol.Nanos) { c.Event("jdk.ClassLoadingStatistics", at, 2000+20*i, 0) })
	c.Declare("jdk.types.ClassLoader", "*java.lang.Class type", "String name")
	c.Constant("jdk.types.ClassLoader", 1, c.Class("shop.RuleLoader"), "rules")
	c.DeclareEvent("jdk.ClassLoaderStatistics", "*jdk.types.ClassLoader classLoader", "long classLoaderData")
	for i := range int64(60) {
		c.Event("jdk.ClassLoaderStatistics", 59*rule.Second, 1, i)
	}
	c.Event("jdk.ClassLoaderStatistics", 0, 1, 0)
}

func collectedTo(c *jfrwrite.Chunk, name, cause string, at protocol.Nanos, mebibytes int64) {
	c.DeclareEvent("jdk.GCHeapSummary", "int gcId", "String when", "long heapUsed @DataAmount(BYTES)")
	c.Event("jdk.GCHeapSummary", at, ruletest.Collection(c, name, cause, at, 10*rule.Millisecond), "After GC", mebibytes*rule.MiB)
}

func limitHeap(c *jfrwrite.Chunk) {
	c.DeclareEvent("jdk.GCHeapConfiguration", "long maxSize @DataAmount(BYTES)")
	c.Event("jdk.GCHeapConfiguration", 0, 100*rule.MiB)
}

// heapOf writes a young collection each second, in a heap of 100 MiB.
func heapOf(mebibytes func(second int64) int64) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		limitHeap(c)
		ruletest.Every(rule.Second, func(i int64, at protocol.Nanos) { collectedTo(c, "G1New", "G1 Evacuation Pause", at, mebibytes(i)) })
	}
}

func died(c *jfrwrite.Chunk) {
	c.State = 1
	limitHeap(c)
	collectedTo(c, "G1Full", "G1 Compaction Pause", 59*rule.Second, 98)
}

func residentSize(c *jfrwrite.Chunk, at protocol.Nanos, mebibytes int64) {
	c.DeclareEvent("jdk.ResidentSetSize", "long size @DataAmount(BYTES)")
	c.Event("jdk.ResidentSetSize", at, mebibytes*rule.MiB)
}

func directBuffersOf(mebibytes func(i int64) int64) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.DirectBufferStatistics", "long maxCapacity @DataAmount(BYTES)", "long totalCapacity @DataAmount(BYTES)")
		ruletest.Every(5*rule.Second, func(i int64, at protocol.Nanos) {
			c.Event("jdk.DirectBufferStatistics", at, 400*rule.MiB, mebibytes(i)*rule.MiB)
			residentSize(c, at, 100+mebibytes(i))
			collectedTo(c, "G1New", "G1 Evacuation Pause", at, 20)
		})
	}
}

func container(used int64) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.ContainerConfiguration", "long memoryLimit @DataAmount(BYTES)")
		c.Event("jdk.ContainerConfiguration", 0, 512*rule.MiB)
		residentSize(c, rule.Second, used)
	}
}

// mallocs writes a block each second in decode, and one in scale that reuses one address and whose free comes first in the file.
func mallocs(freed bool) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		c.DeclareEvent("profiler.Malloc", jfrwrite.EventThread, jfrwrite.StackTrace, "long address", "long size @DataAmount(BYTES)")
		c.DeclareEvent("profiler.Free", "long address")
		ruletest.Every(rule.Second, func(i int64, at protocol.Nanos) {
			c.Event("profiler.Free", at+20, 7)
			c.Event("profiler.Malloc", at+10, c.Thread("main"), c.Stack("shop.Images.scale"), 7, 9*rule.MiB)
			c.Event("profiler.Malloc", at+10, c.Thread("main"), c.Stack("shop.Images.decode"), 100+i, rule.MiB)
			if freed {
				c.Event("profiler.Free", at+30, 100+i)
			}
		})
	}
}
