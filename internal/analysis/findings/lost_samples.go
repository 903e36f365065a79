package findings

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func lostSamples(p *probe) outcome {
	if p.lacks(jdk("CPUTimeSample")) != "" {
		return notRun("Needs jdk.CPUTimeSample, of JDK 25 and later: other samplers do not report losses.")
	}
	samples := p.run(ask{Events: jdk("CPUTimeSample", "CPUTimeSamplesLost"), Measures: measures(
		countOf("eventType = jdk.CPUTimeSample"), countOf("failed = true"), measure(protocol.OpSum, "lostSamples"))}).total()
	all, missed := samples.int(0)+samples.int(2), samples.int(1)+samples.int(2)
	if all < fewSamples || ratio(missed, all) < 0.1 {
		return passed(say("%s of %s were lost or have no stack.", units.Count(missed), units.Plural(all, "sample")))
	}
	return found(grade(ratio(missed, all) >= 0.25, false), protocol.Range{}, "%s of the CPU-time samples are missing", units.Share(missed, all)).
		because("Of %s, %s were lost and %s have no stack, so the CPU-time profile may be skewed.", units.Plural(all, "sample"), units.Count(samples.int(2)), units.Count(samples.int(1))).
		try("Sample less often: give jdk.CPUTimeSample#throttle a longer period.").see(flameGraph("cputime"), eventsOf("CPUTimeSamplesLost", "lostSamples"))
}
