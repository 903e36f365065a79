package findings

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func containerThrottling(p *probe) outcome {
	periods := p.run(ask{Events: jdk("ContainerCPUThrottling"), Measures: measures(
		measure(protocol.OpDifference, "cpuElapsedSlices"), measure(protocol.OpDifference, "cpuThrottledSlices"), measure(protocol.OpDifference, "cpuThrottledTime"))}).total()
	quota, period := p.latest("ContainerConfiguration", "cpuQuota"), p.latest("ContainerConfiguration", "cpuSlicePeriod")
	share := ratio(periods.int(1), periods.int(0))
	switch {
	case quota.IsNumber() && quota.Int() <= 0:
		return passed("The JVM has no CPU quota.")
	case periods.int(0) < 20:
		return notRun("Needs two readings of jdk.ContainerCPUThrottling, which JDK 17 and later take in a container.")
	case share < 0.1:
		return passed(say("Throttled in %s of the scheduler's periods.", units.Percent(share)))
	}
	o := found(grade(true, share >= 0.5), protocol.Range{}, "The container was throttled in %s of its CPU periods", units.Percent(share)).
		because("Between the readings, the kernel held the JVM back in %s of %s, for %s summed over processors.", units.Count(periods.int(1)), units.Plural(periods.int(0), "period"), units.Duration(periods.int(2)))
	if period.Int() > 0 {
		o = o.because("Its quota is %s of CPU time in each %s.", units.Duration(quota.Int()), units.Duration(period.Int()))
	}
	return o.try("Raise or remove the CPU limit, or use fewer threads: many of them spend a period's quota at its start, and then all wait.").
		see(cpuProfile, eventsOf("ContainerCPUThrottling", ""))
}
