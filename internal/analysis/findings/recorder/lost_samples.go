package recorder

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func lostSamples(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.CPUTimeSample") {
		return rule.CannotTell("Only jdk.CPUTimeSample reports its losses.", protocol.Need{Event: "jdk.CPUTimeSample", OnRequest: true})
	}
	samples := p.Run(rule.Ask{Events: rule.JDK("CPUTimeSample", "CPUTimeSamplesLost"), Measures: rule.Measures(
		rule.CountOf("eventType = jdk.CPUTimeSample"), rule.CountOf("failed = true"), rule.Measure(protocol.OpSum, "lostSamples"))}).All()
	all, missed := samples.Int(0)+samples.Int(2), samples.Int(1)+samples.Int(2)
	if all < rule.FewSamples || rule.Ratio(missed, all) < 0.1 {
		return rule.RuledOut("%s of %s were lost or have no stack.", units.Count(missed), units.Plural(all, "sample"))
	}
	return rule.Found(rule.Grade(rule.Ratio(missed, all) >= 0.25, false), protocol.Range{}, "%s of the CPU-time samples are missing", units.Share(missed, all)).
		Because("Of %s, %s were lost and %s have no stack, so the CPU-time profile may be skewed.", units.Plural(all, "sample"), units.Count(samples.Int(2)), units.Count(samples.Int(1))).
		Try("Sample less often: give jdk.CPUTimeSample#throttle a longer period.").
		See(rule.FlameGraph("cputime"), rule.EventsOf("CPUTimeSamplesLost", "lostSamples")).Remark()
}
