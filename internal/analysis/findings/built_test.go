package findings

import (
	"strings"
	"testing"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

type (
	chunk = *jfrwrite.Chunk
	wants = map[string]string
)

// built has the cases that no small workload provokes at will. Each chunk lasts a minute.
var built = []struct {
	name  string
	write func(chunk)
	want  wants
}{
	{"nothing recorded", func(c chunk) { c.Sample(1, "main", "A.main") }, wants{"gc-pause": "not run", "lock-contention": "not run", "deadlock": "not run", "data-loss": "not run"}},
	{"long pause", func(c chunk) { collect(c, 10*second, 2500*millisecond) }, wants{"gc-pause": "critical.*2.50 s", "gc-overhead": "warning.*25.0%.*2.50 s out of 10.0 s"}},
	{"short pause", func(c chunk) { collect(c, 10*second, 290*millisecond) }, wants{"gc-pause": "passed", "gc-overhead": "passed"}},
	{"busy JVM", load(0.95, 0.99, 20), wants{"cpu-saturation": "warning.*95.0%", "competing-processes": "passed"}},
	{"busy neighbours", load(0.2, 0.99, 20), wants{"cpu-saturation": "passed", "competing-processes": "warning.*79.0%"}},
	{"busy JVM that is read every ten seconds", func(c chunk) {
		c.DeclareEvent("jdk.CPULoad", "float jvmUser @Percentage", "float jvmSystem @Percentage", "float machineTotal @Percentage")
		for i := range int64(6) {
			c.Event("jdk.CPULoad", i*10*second, 0.95, 0.0, 0.99)
		}
	}, wants{"cpu-saturation": "warning.*95.0%"}},
	{"stacks cut at the default", cutAt(64), wants{"truncated-stacks": "warning.*stackdepth=512"}},
	{"stacks cut at a raised depth", cutAt(512), wants{"truncated-stacks": "warning.*stackdepth=2048"}},
	{"stacks cut at the limit", cutAt(2048), wants{"truncated-stacks": "warning.*inverted graph"}},
	{"slow to stop though loops poll", func(c chunk) {
		c.DeclareEvent("jdk.SafepointBegin", jfrwrite.Duration)
		c.DeclareEvent("jdk.BooleanFlag", "String name", "boolean value")
		c.Event("jdk.SafepointBegin", second, second)
		c.Event("jdk.BooleanFlag", 0, "UseCountedLoopSafepoints", true)
	}, wants{"long-safepoint": `warning.*swaps\.$`}},
	{"spike of CPU", load(0.95, 0.99, 4), wants{"cpu-saturation": "passed"}},
	{"throttled", throttled(300), wants{"container-throttling": "critical.*60.0%.*300 of 500"}},
	{"hardly throttled", throttled(20), wants{"container-throttling": "passed"}},
	{"deoptimised over and over", deoptimized(1), wants{"deoptimization-storm": "warning: Cart.total was deoptimised 1,000 times"}},
	{"deoptimised here and there", deoptimized(100), wants{"deoptimization-storm": "passed"}},
	{"many exceptions", func(c chunk) {
		c.DeclareEvent("jdk.ExceptionStatistics", "long throwables")
		c.Event("jdk.ExceptionStatistics", 0, 7_000_000)
		c.Event("jdk.ExceptionStatistics", 50*second, 7_100_000)
	}, wants{"exceptions": "warning.*2,000 exceptions a second"}},
	{"lost events", func(c chunk) {
		c.DeclareEvent("jdk.DataLoss", "long amount @DataAmount(BYTES)", "long total @DataAmount(BYTES)")
		c.Event("jdk.DataLoss", second, 1024, 1024)
		c.Event("jdk.DataLoss", 2*second, 2048, 3072)
	}, wants{"data-loss": "warning.*3.00 KiB"}},
	{"lost samples", sampled(100), wants{"lost-samples": "warning: 33.3%"}},
	{"few lost samples", sampled(2), wants{"lost-samples": "passed"}},
	{"even allocation", func(c chunk) {
		c.DeclareEvent("jdk.ObjectAllocationOutsideTLAB", jfrwrite.EventThread, jfrwrite.StackTrace, "long allocationSize @DataAmount(BYTES)")
		for i := range 200 {
			c.Event("jdk.ObjectAllocationOutsideTLAB", i, c.Thread("main"), c.Stack("shop.Cart.add"+string(rune('a'+i%5))), mebibyte)
		}
	}, wants{"allocation-hotspot": "passed: No method"}},
	{"write that sat out a pause", func(c chunk) {
		collect(c, 10*second, 1500*millisecond)
		c.DeclareEvent("jdk.FileWrite", jfrwrite.Duration, "String path")
		c.Event("jdk.FileWrite", 10*second-1, 1600*millisecond, "/logs/token=hunter2-planted-secret")
	}, wants{"slow-file-io": "info.*GC pauses account for 1.50 s"}},
	{"writes that overlap on one thread", func(c chunk) {
		c.DeclareEvent("jdk.FileWrite", jfrwrite.Duration, jfrwrite.EventThread, "String path")
		for i := range int64(5) {
			c.Event("jdk.FileWrite", i*millisecond, 2*second, c.Thread("main"), "upload")
		}
	}, wants{"slow-file-io": "not run.*overlap"}},
	{"thread dump without a deadlock", func(c chunk) {
		c.DeclareEvent("jdk.ThreadDump", "String result")
		c.Event("jdk.ThreadDump", second, "Full thread dump\n\n\"main\" #1 runnable\n")
	}, wants{"deadlock": "passed"}},
	{"long thread dump", func(c chunk) {
		c.DeclareEvent("jdk.ExecuteVMOperation", jfrwrite.Duration, "String operation", "boolean safepoint", "*java.lang.Thread caller")
		c.Event("jdk.ExecuteVMOperation", second, 5*second, "G1CollectFull", true, 0)
		c.Event("jdk.ExecuteVMOperation", 9*second, second, "ThreadDump", true, c.Thread("monitor"))
	}, wants{"long-safepoint": "warning: ThreadDump.*monitor"}},
	{"metaspace grows", metaspaceOf(time.Hour), wants{"metaspace": "warning: Metaspace keeps growing"}},
	{"metaspace fills at start-up", metaspaceOf(0), wants{"metaspace": "passed"}},
	{"late start without symptoms", func(c chunk) {
		started(c, time.Hour)
		c.DeclareEvent("jdk.ActiveRecording", "long recordingStart @Timestamp(TICKS)")
		c.Event("jdk.ActiveRecording", 0, 0)
		c.DeclareEvent("jdk.CompilerStatistics", "int compileCount")
		c.Event("jdk.CompilerStatistics", 0, 9000)
		c.Event("jdk.CompilerStatistics", 50*second, 9050)
		for i := range int64(100) {
			c.Sample(i*100*millisecond, "main", "A.main")
		}
	}, wants{"late-start-recompilation": "passed: The JVM went on"}},
}

func collect(c chunk, at, pause protocol.Nanos) {
	c.DeclareEvent("jdk.GarbageCollection", jfrwrite.Duration, "String name", "String cause", "long sumOfPauses @Timespan(TICKS)", "long longestPause @Timespan(TICKS)")
	c.DeclareEvent("jdk.GCPhasePause", jfrwrite.Duration)
	c.Event("jdk.GarbageCollection", at, pause, "G1New", "G1 Evacuation Pause", pause, pause)
	c.Event("jdk.GCPhasePause", at, pause)
}

func load(jvm, machine float64, seconds int64) func(chunk) {
	return func(c chunk) {
		c.DeclareEvent("jdk.CPULoad", "float jvmUser @Percentage", "float jvmSystem @Percentage", "float machineTotal @Percentage")
		for i := range int64(60) {
			if i < seconds {
				c.Event("jdk.CPULoad", i*second, jvm/2, jvm/2, machine)
			} else {
				c.Event("jdk.CPULoad", i*second, 0.1, 0.0, 0.1)
			}
		}
	}
}

func cutAt(depth int) func(chunk) {
	return func(c chunk) {
		for i := range int64(fewSamples) {
			c.Sample(i, "main", "[truncated]"+strings.Repeat(";A.descend", depth))
		}
	}
}

func throttled(periods int) func(chunk) {
	return func(c chunk) {
		c.DeclareEvent("jdk.ContainerCPUThrottling", "long cpuElapsedSlices", "long cpuThrottledSlices", "long cpuThrottledTime @Timespan(NANOSECONDS)")
		c.Event("jdk.ContainerCPUThrottling", 0, 10_000, 9000, minute)
		c.Event("jdk.ContainerCPUThrottling", 50*second, 10_500, 9000+periods, minute+second)
	}
}

func deoptimized(lines int) func(chunk) {
	return func(c chunk) {
		c.DeclareEvent("jdk.Deoptimization", "*jdk.types.Method method", "int lineNumber", "String reason")
		for i := range 1000 {
			c.Event("jdk.Deoptimization", int64(i)*10*millisecond, c.Method("shop.Cart.total"), 1+i%lines, "unstable_if")
		}
	}
}

func sampled(lost int) func(chunk) {
	return func(c chunk) {
		c.DeclareEvent("jdk.CPUTimeSample", "boolean failed")
		c.DeclareEvent("jdk.CPUTimeSamplesLost", "int lostSamples")
		for i := range 200 {
			c.Event("jdk.CPUTimeSample", i, false)
		}
		c.Event("jdk.CPUTimeSamplesLost", second, lost)
	}
}

func started(c chunk, ago time.Duration) {
	c.DeclareEvent("jdk.JVMInformation", "String jvmName", "String jvmVersion", "long jvmStartTime @Timestamp(MILLISECONDS_SINCE_EPOCH)")
	c.Event("jdk.JVMInformation", 0, "OpenJDK", "OpenJDK 64-Bit Server VM (17.0.18+8) for linux-amd64 JRE (17.0.18+8)", c.Start.Add(-ago).UnixMilli())
}

func metaspaceOf(age time.Duration) func(chunk) {
	return func(c chunk) {
		started(c, age)
		c.Declare("jdk.types.MetaspaceSizes", "long committed @DataAmount(BYTES)", "long used @DataAmount(BYTES)")
		c.DeclareEvent("jdk.MetaspaceSummary", "String when", "jdk.types.MetaspaceSizes metaspace")
		for i := range int64(12) {
			c.Event("jdk.MetaspaceSummary", i*5*second, "After GC", jfrwrite.List{0, (50 + 4*i) * mebibyte})
		}
	}
}

func TestBuiltCases(t *testing.T) {
	for _, test := range built {
		t.Run(test.name, func(t *testing.T) {
			c := jfrwrite.New()
			c.Duration = time.Minute
			c.DeclareJava()
			test.write(c)
			expect(t, verdicts(t, analysistest.OpenBytes(t, store.Options{}, c.Bytes()), protocol.Range{}), test.want)
		})
	}
}

func TestTheGapBetweenTwoDumpsIsNeitherCalmNorBusy(t *testing.T) {
	var dumps [][]byte
	for _, after := range []time.Duration{0, time.Hour} {
		c := jfrwrite.New()
		c.Start, c.StartTicks = c.Start.Add(after), int64(after)
		collect(c, int64(after)+second, 2*second)
		c.DeclareEvent("jdk.CPULoad", "float jvmUser @Percentage", "float jvmSystem @Percentage", "float machineTotal @Percentage")
		for i := range int64(4) {
			c.Event("jdk.CPULoad", int64(after)+i*second, 0.95, 0.0, 0.99)
		}
		dumps = append(dumps, c.Bytes())
	}
	expect(t, verdicts(t, analysistest.OpenBytes(t, store.Options{}, dumps...), protocol.Range{}),
		wants{"gc-overhead": "warning.*20.0%.*4.00 s out of 20.0 s", "cpu-saturation": "(passed|warning.* for [0-9.]+ s )"})
}
