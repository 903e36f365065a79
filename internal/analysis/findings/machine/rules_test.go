package machine

import (
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/ruletest"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
)

func TestRules(t *testing.T) {
	ruletest.Run(t, Rules, []ruletest.Case{
		{Name: "busy JVM", Write: load(0.95, 0.99, 20), Want: ruletest.Want{
			"cpu-saturation":      "warning.*95.0%",
			"competing-processes": "ruled-out",
		}},
		{Name: "busy neighbours", Write: load(0.2, 0.99, 20), Want: ruletest.Want{
			"cpu-saturation":      "ruled-out",
			"competing-processes": "warning.*79.0%",
		}},
		{Name: "busy JVM that is read every ten seconds", Write: func(c *jfrwrite.Chunk) {
			c.DeclareEvent("jdk.CPULoad", "float jvmUser @Percentage", "float jvmSystem @Percentage", "float machineTotal @Percentage")
			for i := range int64(6) {
				c.Event("jdk.CPULoad", i*10*rule.Second, 0.95, 0.0, 0.99)
			}
		}, Want: ruletest.Want{"cpu-saturation": "warning.*95.0%"}},
		{Name: "spike of CPU", Write: load(0.95, 0.99, 4), Want: ruletest.Want{"cpu-saturation": "ruled-out"}},
		{Name: "throttled", Write: throttled(300), Want: ruletest.Want{"container-throttling": "critical.*60.0%.*300 of 500"}},
		{Name: "hardly throttled", Write: throttled(20), Want: ruletest.Want{"container-throttling": "ruled-out"}},
		{Name: "a full cpuset on a large host", Write: func(c *jfrwrite.Chunk) {
			load(0.12, 0.2, 60)(c)
			c.DeclareEvent("jdk.CPUInformation", "int hwThreads")
			c.DeclareEvent("jdk.ContainerConfiguration", "long effectiveCpuCount")
			c.Event("jdk.CPUInformation", 0, 16)
			c.Event("jdk.ContainerConfiguration", 0, 2)
		}, Want: ruletest.Want{"cpu-saturation": "warning: The JVM used 96.0% of its 2 processors"}},
	})
}

func load(jvm, machine float64, seconds int64) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.CPULoad", "float jvmUser @Percentage", "float jvmSystem @Percentage", "float machineTotal @Percentage")
		for i := range int64(60) {
			if i < seconds {
				c.Event("jdk.CPULoad", i*rule.Second, jvm/2, jvm/2, machine)
			} else {
				c.Event("jdk.CPULoad", i*rule.Second, 0.1, 0.0, 0.1)
			}
		}
	}
}

func throttled(periods int) func(*jfrwrite.Chunk) {
	return func(c *jfrwrite.Chunk) {
		c.DeclareEvent("jdk.ContainerCPUThrottling", "long cpuElapsedSlices", "long cpuThrottledSlices", "long cpuThrottledTime @Timespan(NANOSECONDS)")
		c.Event("jdk.ContainerCPUThrottling", 0, 10_000, 9000, rule.Minute)
		c.Event("jdk.ContainerCPUThrottling", 50*rule.Second, 10_500, 9000+periods, rule.Minute+rule.Second)
	}
}
