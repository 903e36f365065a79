package findings

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func truncatedStacks(p *probe) outcome {
	samples := p.weighed("cpu", ask{Measures: measures(countOf("stackTrace.truncated = true"))}).total()
	share := ratio(samples.int(1), samples.Events)
	if samples.Events < fewSamples {
		return notRun(say("Needs %s CPU samples, and has %s.", units.Count(fewSamples), units.Count(samples.Events)))
	} else if share < 0.05 {
		return passed(say("%s of the CPU samples are truncated.", units.Percent(share)))
	}
	return found(grade(share >= 0.25, false), protocol.Range{}, "%s of the CPU samples have truncated stacks", units.Percent(share)).
		because("%s of %s lost their outer frames. Self times are right, but the totals of outer methods are too low.", units.Count(samples.int(1)), units.Plural(samples.Events, "stack")).
		try("Start the JVM with -XX:FlightRecorderOptions:stackdepth=512.").see(cpuProfile)
}
