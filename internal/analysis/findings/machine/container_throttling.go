package machine

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func containerThrottling(p *rule.Probe) rule.Outcome {
	counted := func(event, path string) int64 {
		return p.Run(rule.Ask{Events: rule.JDK(event), Measures: rule.Measures(rule.Measure(protocol.OpDifference, path))}).All().Int(0)
	}
	const event = "ContainerCPUThrottling"
	periods, throttled, held := counted(event, "cpuElapsedSlices"), counted(event, "cpuThrottledSlices"), counted(event, "cpuThrottledTime")
	quota, period := p.Latest("ContainerConfiguration", "cpuQuota"), p.Latest("ContainerConfiguration", "cpuSlicePeriod")
	share := rule.Ratio(throttled, periods)
	switch {
	case quota.IsNumber() && quota.Int() <= 0, !p.Has("jdk.ContainerConfiguration") && p.Records("jdk.ContainerConfiguration"):
		return rule.RuledOut("The JVM saw no CPU quota.")
	case periods < 20:
		return rule.CannotTell("It takes two readings of jdk.ContainerCPUThrottling.", protocol.Need{Event: "jdk." + event, Setting: "period", Value: "5 s"})
	case share < 0.1:
		return rule.RuledOut("It was throttled in %s of the scheduler's periods.", units.Percent(share))
	}
	o := rule.Found(rule.Grade(true, share >= 0.5), protocol.Range{}, "The container was throttled in %s of its CPU periods", units.Percent(share)).
		Because("Between the readings, the kernel held the JVM back in %s of %s, for %s summed over processors.",
			units.Count(throttled), units.Plural(periods, "period"), units.Duration(held))
	if period.Int() > 0 {
		o = o.Because("Its quota is %s of CPU time in each %s.", units.Duration(quota.Int()), units.Duration(period.Int()))
	}
	if ran := counted("ContainerCPUUsage", "cpuTime"); ran > 0 {
		time := p.ThreadTime()
		o = o.Costs(rule.Ratio(held, held+ran+time.Waiting()), rule.Estimated)
	}
	return o.Try("Raise or remove the CPU limit, or use fewer threads: many of them spend a period's quota at its start, and then all wait.").
		See(rule.CPUProfile, rule.EventsOf(event, "")).Explains("cpu-saturation")
}
