package machine

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func containerThrottling(p *rule.Probe) rule.Outcome {
	periods := p.Run(rule.Ask{Events: rule.JDK("ContainerCPUThrottling"), Measures: rule.Measures(
		rule.Measure(protocol.OpDifference, "cpuElapsedSlices"), rule.Measure(protocol.OpDifference, "cpuThrottledSlices"), rule.Measure(protocol.OpDifference, "cpuThrottledTime"))}).All()
	quota, period := p.Latest("ContainerConfiguration", "cpuQuota"), p.Latest("ContainerConfiguration", "cpuSlicePeriod")
	share := rule.Ratio(periods.Int(1), periods.Int(0))
	switch {
	case quota.IsNumber() && quota.Int() <= 0:
		return rule.RuledOut("The JVM has no CPU quota.")
	case periods.Int(0) < 20:
		return rule.CannotTell("Needs two readings of jdk.ContainerCPUThrottling, which JDK 17 and later take in a container.")
	case share < 0.1:
		return rule.RuledOut("Throttled in %s of the scheduler's periods.", units.Percent(share))
	}
	o := rule.Found(rule.Grade(true, share >= 0.5), protocol.Range{}, "The container was throttled in %s of its CPU periods", units.Percent(share)).
		Because("Between the readings, the kernel held the JVM back in %s of %s, for %s summed over processors.", units.Count(periods.Int(1)), units.Plural(periods.Int(0), "period"), units.Duration(periods.Int(2)))
	if period.Int() > 0 {
		o = o.Because("Its quota is %s of CPU time in each %s.", units.Duration(quota.Int()), units.Duration(period.Int()))
	}
	return o.Try("Raise or remove the CPU limit, or use fewer threads: many of them spend a period's quota at its start, and then all wait.").
		See(rule.CPUProfile, rule.EventsOf("ContainerCPUThrottling", ""))
}
