package cpu

import (
	"slices"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/ruletest"
	"github.com/jfrscope/jfrscope/internal/fixture"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func TestRules(t *testing.T) {
	ruletest.Run(t, Rules, slices.Concat(recordedCases, mistakeCases, monitorCases, hotCases, startUpCases, changeCases, lateStartCases))
}

var recordedCases = []ruletest.Case{
	{Fixture: fixture.ServiceRegex, Want: ruletest.Want{
		"known-mistake":      `warning: Emails.blocked compiles a regular expression.*Emails.blocked:15 calls String.matches.*static final Pattern[^\n]*$`,
		"hot-method":         `info: Emails.blocked .*part of known-mistake`,
		"allocation-hotspot": `info: Emails.blocked .*part of known-mistake`,
		"monitoring-cost":    "ruled-out",
		"slow-initialiser":   "ruled-out",
		"start-up":           "ruled-out",
		"sudden-change":      "ruled-out",
		// The recording began 12 s after the JVM, by delay=.
		"late-start-recompilation": "ruled-out: The recorder was set up",
	}},
	{Fixture: fixture.ServiceHealthy, Want: ruletest.Want{"known-mistake": "(ruled-out|cannot-tell)", "sudden-change": "ruled-out"}},
	{Fixture: fixture.ServicePool, Want: ruletest.Want{"known-mistake": "cannot-tell.*ran little code", "sudden-change": "ruled-out"}},
	{Fixture: fixture.Steady, Want: ruletest.Want{"sudden-change": "ruled-out"}},
	{Fixture: fixture.Shop25, Want: ruletest.Want{
		"hot-method":         `info: Shop.spin.*through Shop.priceBasket`,
		"allocation-hotspot": `info: Shop.renderInvoice`,
	}},
	{Fixture: fixture.FaultsHeap, Want: ruletest.Want{"allocation-hotspot": `warning: Faults.loadReport`}},
}

// run samples one stack every 20 ms, HotSpot's default, from one second to another.
func run(c *jfrwrite.Chunk, from, to int64, stack string) {
	for at := from * rule.Second; at < to*rule.Second; at += 20 * rule.Millisecond {
		c.Sample(at, "main", stack)
	}
}

// mix samples the stacks in turn, for ten seconds on one thread.
func mix(stacks ...string) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		c.Duration = 10 * time.Second
		for i := range 500 {
			c.Sample(int64(i)*20*rule.Millisecond, "main", stacks[i%len(stacks)])
		}
	}
}

const (
	work    = "app.Main.main;app.Work.handle"
	search  = ";java.util.ArrayList.contains"
	compile = ";java.util.regex.Pattern.compile"
)

var mistakeCases = []ruletest.Case{
	{Name: "a mistake of a sixth", Write: mix(work+compile, work, work, work, work, work), Want: ruletest.Want{"known-mistake": "info"}},
	{Name: "a large share of an idle JVM", Write: func(c *jfrwrite.Chunk) {
		for i := range int64(150) {
			c.Sample(i*400*rule.Millisecond, "main", work+compile)
		}
	}, Want: ruletest.Want{"known-mistake": "info"}},
	{Name: "a file read byte by byte, in native code", Write: func(c *jfrwrite.Chunk) {
		const request = "java.lang.Thread.run;org.eclipse.jetty.server.Server.handle;app.Shop.doGet;app.Work.handle"
		c.DeclareEvent("jdk.NativeMethodSample", "*java.lang.Thread sampledThread", jfrwrite.StackTrace)
		ruletest.Every(20*rule.Millisecond, func(i int64, at protocol.Nanos) {
			if i%10 == 0 {
				c.Sample(at, "server-1", request)
				return
			}
			c.Event("jdk.NativeMethodSample", at, c.Thread("server-1"), c.Stack(request+";java.io.FileInputStream.read;java.io.FileInputStream.read0"))
		})
	}, Want: ruletest.Want{"known-mistake": "warning: Work.handle reads or writes a file one byte at a time"}},
	{Name: "a mistake made once", Write: func(c *jfrwrite.Chunk) {
		run(c, 0, 2, work+compile)
		run(c, 2, 4, work)
	}, Want: ruletest.Want{"known-mistake": "ruled-out"}},
	{
		Name: "a mistake through a library", Write: mix(work + ";org.apache.commons.lang3.RegExUtils.replacePattern" + compile),
		Want: ruletest.Want{"known-mistake": `warning: Work.handle .*calls RegExUtils.replacePattern, which leads to Pattern.compile.*inside Commons Lang`},
	},
	{
		Name:  "a mistake in truncated stacks and in two methods",
		Write: mix(work+compile, "[truncated]"+compile, work+compile, "app.Main.main;app.Mail.check"+compile),
		Want:  ruletest.Want{"known-mistake": `warning: Work.handle .*100% of the CPU time.*Other callers: Mail.check \(25.0% of it\)`},
	},
	{Name: "a cheap allocation that draws samples", Write: func(c *jfrwrite.Chunk) {
		mix(work + ";java.lang.Long.valueOf")(c)
		c.DeclareEvent("jdk.ObjectAllocationOutsideTLAB", jfrwrite.EventThread, jfrwrite.StackTrace, "long allocationSize @DataAmount(BYTES)")
		c.Event("jdk.ObjectAllocationOutsideTLAB", 0, c.Thread("main"), c.Stack(work+";java.lang.Long.valueOf"), 1024)
	}, Want: ruletest.Want{"known-mistake": "ruled-out"}},
	{
		Name: "a search that the JIT inlined", Write: mix(append(slices.Repeat([]string{work}, 99), work+search)...),
		Want: ruletest.Want{"known-mistake": `warning: Work.handle searches a list.*99.0% of that was sampled at the line itself`},
	},
	{
		Name: "a hot line that calls much else", Write: mix(append(slices.Repeat([]string{work}, 48), work+search, work+";java.lang.Math.pow")...),
		Want: ruletest.Want{"known-mistake": "ruled-out"},
	},
	{Name: "a mistake that the sampler misses", Write: func(c *jfrwrite.Chunk) {
		mix(work)(c)
		allocate(c, work+compile, 5*rule.MiB)
	}, Want: ruletest.Want{"known-mistake": "info: Work.handle compiles.*allocated bytes"}},
	{Name: "a plain mistake in few samples", Write: func(c *jfrwrite.Chunk) {
		c.Duration = 5 * time.Second
		for i := range int64(50) {
			c.Sample(i*100*rule.Millisecond, "main", work+compile)
		}
	}, Want: ruletest.Want{"known-mistake": `(info|warning): Work.handle compiles`}},
	{Name: "boxing that only allocation shows", Write: func(c *jfrwrite.Chunk) {
		mix(work)(c)
		allocate(c, work+";java.lang.Long.valueOf", 30*rule.MiB)
	}, Want: ruletest.Want{"known-mistake": "warning: Work.handle boxes numbers.*allocated bytes"}},
}

// allocate writes ten samples a second, for ten seconds.
func allocate(c *jfrwrite.Chunk, stack string, each int64) {
	c.DeclareEvent("jdk.ObjectAllocationOutsideTLAB", jfrwrite.EventThread, jfrwrite.StackTrace, "long allocationSize @DataAmount(BYTES)")
	for i := range int64(100) {
		c.Event("jdk.ObjectAllocationOutsideTLAB", i*100*rule.Millisecond, c.Thread("worker"), c.Stack(stack), each)
	}
}

const (
	scrape   = "sun.net.httpserver.ServerImpl$Exchange.run;io.prometheus.jmx.JmxCollector.collect"
	readBean = ";com.sun.jmx.mbeanserver.JmxMBeanServer.getAttribute;app.Stats.getMean"
	timed    = ";io.micrometer.core.instrument.AbstractTimer.record"
)

var monitorCases = []ruletest.Case{
	{
		Name: "an exporter, with the beans that it reads", Write: mix(work, work, scrape, scrape+readBean),
		Want: ruletest.Want{"monitoring-cost": `warning: Prometheus JMX exporter takes 50.0% .*Scrape less often`},
	},
	{
		Name: "an unknown reader of beans", Write: mix(work, work, work, "net.unheard.Poller.poll"+readBean),
		Want: ruletest.Want{"monitoring-cost": `warning: net.unheard takes 25.0% `},
	},
	{
		Name: "the application's own reader of beans", Write: mix(work, "app.Main.main;app.Poller.poll"+readBean),
		Want: ruletest.Want{"monitoring-cost": `warning: Reading MBeans in Poller.poll takes 50.0% .*Scrape less often`},
	},
	{
		Name: "meters in a loop", Write: mix(work, work+timed),
		Want: ruletest.Want{"monitoring-cost": `warning: Micrometer takes 50.0% .*called from Work.handle:1`},
	},
	{Name: "a timer around the work", Write: mix(work + timed + ";app.Work.price"), Want: ruletest.Want{"monitoring-cost": "ruled-out"}},
}

func spreadOver(caller string) (stacks []string) {
	for method := 'a'; method < 'k'; method++ {
		stacks = append(stacks, caller+";app.Rules."+string(method))
	}
	return stacks
}

const underFilter = "app.Main.main;app.AuthFilter.doFilter;org.apache.catalina.core.ApplicationFilterChain.doFilter"

// requestsOf has a worker compute for some time in each half second, and be idle for the rest.
func requestsOf(length protocol.Nanos) func(*jfrwrite.Chunk) {
	const worker = "java.lang.Thread.run;java.util.concurrent.ThreadPoolExecutor.runWorker;"
	return func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.ThreadPark", jfrwrite.Duration, jfrwrite.EventThread, jfrwrite.StackTrace)
		idle := c.Stack(worker + "java.util.concurrent.ThreadPoolExecutor.getTask;java.util.concurrent.locks.LockSupport.park")
		ruletest.Every(500*rule.Millisecond, func(_ int64, start protocol.Nanos) {
			for at := start + 10*rule.Millisecond; at < start+length; at += 20 * rule.Millisecond {
				c.Sample(at, "worker-1", worker+"org.eclipse.jetty.server.Server.handle;app.Shop.doGet;app.Work.price")
			}
			c.Event("jdk.ThreadPark", start+length, 500*rule.Millisecond-length, c.Thread("worker-1"), idle)
		})
	}
}

var hotCases = []ruletest.Case{
	{Name: "a method that makes requests slow", Write: requestsOf(200 * rule.Millisecond), Want: ruletest.Want{
		"hot-method": `warning: Work.price .*makes requests slow: at least 1\d\d under Shop.doGet took 200 ms`,
	}},
	{Name: "a method that is all of quick requests", Write: requestsOf(40 * rule.Millisecond), Want: ruletest.Want{"hot-method": `info: Work.price`}},
	{Name: "CPU samples beside a wall clock", Write: func(c *jfrwrite.Chunk) {
		c.DeclareEvent("profiler.Log")
		c.DeclareEvent("profiler.WallClockSample", "*java.lang.Thread sampledThread", jfrwrite.StackTrace, "*jdk.types.ThreadState state")
		runnable, onCPU := c.Named("jdk.types.ThreadState", "STATE_RUNNABLE"), c.Named("jdk.types.ThreadState", "STATE_DEFAULT")
		ruletest.Every(50*rule.Millisecond, func(i int64, at protocol.Nanos) {
			c.Event("profiler.WallClockSample", at, c.Thread("main"), c.Stack([]string{work, "app.Main.main"}[i%2]), runnable)
			c.Event("jdk.ExecutionSample", at+1, c.Thread("main"), c.Stack([]string{work, work, work, "app.Main.main"}[i%4]), onCPU)
		})
	}, Want: ruletest.Want{"hot-method": `info: Work.handle takes 75.0%`}},
	{
		Name: "time spread under one caller", Write: mix(slices.Concat(spreadOver(work+";app.Work.price"), spreadOver("app.Main.main")[:6])...),
		Want: ruletest.Want{"hot-method": `info: Work.price takes 6[23].*spread over 10 methods`},
	},
	{
		Name:  "a filter above the framework's work",
		Write: mix(slices.Concat(spreadOver("app.Main.main"), slices.Repeat([]string{underFilter}, 4))...),
		Want:  ruletest.Want{"hot-method": "ruled-out"},
	},
	{Name: "time spread evenly", Write: mix(spreadOver("app.Main.main")...), Want: ruletest.Want{"hot-method": "ruled-out"}},
	{Name: "time in native code", Write: func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.NativeMethodSample", "*java.lang.Thread sampledThread", jfrwrite.StackTrace)
		for i := range int64(800) {
			if i%8 == 0 {
				c.Sample(i*20*rule.Millisecond, "main", "app.Main.main;app.Work.sum")
			} else {
				c.Event("jdk.NativeMethodSample", i*20*rule.Millisecond, c.Thread("main"), c.Stack(work+";java.util.zip.Deflater.deflateBytesBytes"))
			}
		}
	}, Want: ruletest.Want{"hot-method": `info: Work.handle takes 8.*in native code`}},
	{Name: "even allocation", Write: func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.ObjectAllocationOutsideTLAB", jfrwrite.EventThread, jfrwrite.StackTrace, "long allocationSize @DataAmount(BYTES)")
		for i := range 200 {
			c.Event("jdk.ObjectAllocationOutsideTLAB", i, c.Thread("main"), c.Stack("shop.Cart.add"+string(rune('a'+i%5))), rule.MiB)
		}
	}, Want: ruletest.Want{"allocation-hotspot": "ruled-out: No method"}},
}

// loadClasses counts the classes each second: so many more in each of the first, and from then on the last number.
func loadClasses(c *jfrwrite.Chunk, more ...int64) {
	c.DeclareEvent("jdk.ClassLoadingStatistics", "long loadedClassCount", "long unloadedClassCount")
	var loaded int64
	for second := range 60 {
		loaded += more[min(second, len(more)-1)]
		c.Event("jdk.ClassLoadingStatistics", int64(second)*rule.Second, loaded, 0)
	}
}

// startSlowly starts a JVM that compiles patterns and loads classes for ten seconds, and then works for five.
func startSlowly(c *jfrwrite.Chunk) {
	started(c, time.Second)
	loadClasses(c, 1500, 900, 2000, 100, 0, 0, 700, 1200, 300, 800, 400, 0)
	run(c, 0, 5, work+compile)
	run(c, 5, 10, work+";java.lang.ClassLoader.loadClass")
	run(c, 11, 16, work)
}

var startUpCases = []ruletest.Case{
	{Name: "a slow start", Write: startSlowly, Want: ruletest.Want{
		"start-up":      `info: The JVM was warming up until 11.2 s.*7,900 classes.*about 50.0% went into loading.*ArchiveClassesAtExit`,
		"known-mistake": "ruled-out",
		"hot-method":    `info: Work.handle takes 100%.*warm-up, are left out`,
	}},
	{
		Name: "after a slow start", Write: startSlowly, Selection: protocol.Selection{Range: protocol.Range{From: 11 * rule.Second, To: rule.Minute}},
		Want: ruletest.Want{"start-up": "ruled-out"},
	},
	{Name: "a script engine that keeps making classes", Write: func(c *jfrwrite.Chunk) {
		started(c, time.Second)
		loadClasses(c, 1500, 400)
		run(c, 0, 10, work+";groovy.lang.GroovyShell.parse")
	}, Want: ruletest.Want{"start-up": "ruled-out", "known-mistake": "warning: Work.handle compiles a script"}},
	{Name: "a slow static initialiser", Write: func(c *jfrwrite.Chunk) {
		run(c, 0, 4, work+";app.Tables.<clinit>;app.Tables.fill"+compile)
	}, Want: ruletest.Want{
		"slow-initialiser": `warning: The static initialiser of Tables ran for about (3.9|4.0)`,
		"hot-method":       "info.*part of slow-initialiser",
		"known-mistake":    "ruled-out",
	}},
}

func TestWarmUpExcusesAnAlarm(t *testing.T) {
	saturated := func(seconds int64) rule.Rule {
		return rule.Rule{ID: "cpu-saturation", Scope: rule.Range, Check: func(*rule.Probe) rule.Outcome {
			return rule.Found(protocol.Warning, protocol.Range{To: seconds * rule.Second}, "Busy").Because("Busy.").Try("Wait.").See(rule.CPUProfile)
		}}
	}
	rec := ruletest.Case{Write: startSlowly}.Open(t)
	for seconds, want := range map[int64]string{9: `info: Busy \| Busy. This falls in .*part of start-up`, 40: "warning"} {
		list := ruletest.Judge(t, rec, protocol.Selection{}, append(slices.Clone(Rules), saturated(seconds)))
		ruletest.Expect(t, list, ruletest.Want{"cpu-saturation": want})
	}
}

func TestAMistakeTakesTheCollectionsThatItCauses(t *testing.T) {
	rec := ruletest.Case{Write: func(c *jfrwrite.Chunk) {
		mix(work + compile)(c)
		allocate(c, work+compile, 30*rule.MiB)
	}}.Open(t)
	for subject, want := range map[string]string{"app.Work.handle": "warning.*part of known-mistake", "app.Other.copy": `warning[^\[]*$`} {
		overhead := rule.Rule{ID: "gc-overhead", Scope: rule.Range, Check: func(*rule.Probe) rule.Outcome {
			return rule.Found(protocol.Warning, protocol.Range{}, "Pauses").About(subject).Because("Long.").Try("Allocate less.").See(rule.MemoryView)
		}}
		ruletest.Expect(t, ruletest.Judge(t, rec, protocol.Selection{}, append(slices.Clone(Rules), overhead)), ruletest.Want{"gc-overhead": want})
	}
}

// light samples a fifth of a thread for the whole minute.
func light(c *jfrwrite.Chunk) {
	for at := int64(0); at < rule.Minute; at += 100 * rule.Millisecond {
		c.Sample(at, "light", work)
	}
}

var changeCases = []ruletest.Case{
	{Name: "a step to other work", Write: func(c *jfrwrite.Chunk) {
		light(c)
		run(c, 40, 60, work+";app.Work.rebuild")
	}, Want: ruletest.Want{"sudden-change": `warning: CPU use rose from 0.2 to 1.2 running threads, mostly in Work.rebuild \| It changed 40.0 s into`, "hot-method": "info.*part of sudden-change"}},
	{Name: "a step in load", Write: func(c *jfrwrite.Chunk) {
		light(c)
		run(c, 40, 60, work)
	}, Want: ruletest.Want{"sudden-change": `info: CPU use rose.*the load probably changed`}},
	{Name: "a spike", Write: func(c *jfrwrite.Chunk) {
		light(c)
		run(c, 20, 26, work+";app.Work.rebuild")
	}, Want: ruletest.Want{"sudden-change": `info: CPU use spiked.* 20.0 s into the recording, for 6.00 s`}},
	{Name: "a job that comes and goes", Write: func(c *jfrwrite.Chunk) {
		light(c)
		for second := int64(5); second < 60; second += 10 {
			run(c, second, second+3, work+";app.Work.rebuild")
		}
	}, Want: ruletest.Want{"sudden-change": "ruled-out"}},
	{Name: "throughput that falls", Write: func(c *jfrwrite.Chunk) {
		c.DeclareEvent("app.Order", jfrwrite.Duration)
		for i := range int64(3000) {
			if i < 1500 || i%5 == 0 {
				c.Event("app.Order", i*20*rule.Millisecond, rule.Millisecond)
			}
		}
	}, Want: ruletest.Want{"sudden-change": `info: The rate of app.Order fell from 50(.0)? to 10(.0)? a second \| It changed 30.0 s`}},
}

// startLate begins to record a JVM that is an hour old. It then runs in the interpreter, compiles, and allocates 6 GiB.
func startLate(allocatedBefore int64) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		started(c, time.Hour)
		c.DeclareEvent("jdk.ActiveRecording", "long recordingStart @Timestamp(TICKS)")
		c.Event("jdk.ActiveRecording", 0, 0)
		c.DeclareEvent("jdk.CompilerStatistics", "int compileCount")
		c.Event("jdk.CompilerStatistics", 0, 2000)
		c.Event("jdk.CompilerStatistics", 50*rule.Second, 6000)
		c.DeclareEvent("jdk.ThreadAllocationStatistics", "long allocated", "*java.lang.Thread thread")
		c.Event("jdk.ThreadAllocationStatistics", 0, allocatedBefore, c.Thread("main"))
		c.Event("jdk.ThreadAllocationStatistics", 59*rule.Second, allocatedBefore+6<<30, c.Thread("main"))
		run(c, 0, 4, work)
	}
}

var lateStartCases = []ruletest.Case{
	{Fixture: fixture.FaultsWaits, Want: ruletest.Want{"late-start-recompilation": "ruled-out"}},
	{Fixture: fixture.Late21, Want: ruletest.Want{"late-start-recompilation": `warning.*8324241.*retransform`}},
	{Fixture: fixture.Late25, Want: ruletest.Want{"late-start-recompilation": "ruled-out"}},
	{Name: "late start on a busy JVM", Write: startLate(50 << 30), Want: ruletest.Want{"late-start-recompilation": "warning"}},
	{Name: "late start on an idle JVM", Write: startLate(50 << 20), Want: ruletest.Want{"late-start-recompilation": "ruled-out: The JVM had done little"}},
	{Name: "late start on an idle JVM whose workers come and go", Write: func(c *jfrwrite.Chunk) {
		startLate(2 << 30)(c)
		allocate(c, work, 500*rule.MiB)
	}, Want: ruletest.Want{"late-start-recompilation": "ruled-out: The JVM had done little"}},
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
}

func started(c *jfrwrite.Chunk, ago time.Duration) {
	c.DeclareEvent("jdk.JVMInformation", "String jvmName", "String jvmVersion", "long jvmStartTime @Timestamp(MILLISECONDS_SINCE_EPOCH)")
	c.Event("jdk.JVMInformation", 0, "OpenJDK", "OpenJDK 64-Bit Server VM (17.0.18+8) for linux-amd64 JRE (17.0.18+8)", c.Start.Add(-ago).UnixMilli())
}
