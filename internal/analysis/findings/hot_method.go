package findings

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// fewSamples support no finding.
const fewSamples = 100

func hotMethod(p *probe) outcome {
	methods := p.weighed("cpu", ask{GroupBy: by("stackTrace.topFrame"), Limit: 1})
	top, all := methods.top(), methods.total()
	if all.Events < fewSamples {
		return notRun(say("Needs %s CPU samples, and has %s.", units.Count(fewSamples), units.Count(all.Events)))
	}
	share := ratio(top.int(0), all.int(0))
	if share < 0.15 || top.key(0).Kind == protocol.Missing {
		return passed("No method has 15% of the CPU samples.")
	}
	o := found(protocol.Info, protocol.Range{}, "%s has %s of the CPU samples", shortMethod(top.key(0)), units.Percent(share)).
		because("%s was itself running in %s of %s.", method(top.key(0)), units.Count(top.int(0)), units.Plural(all.int(0), "sample"))
	callers := p.weighed("cpu", ask{GroupBy: by("stackTrace.topFrame", "stackTrace.appCaller")})
	for i := range callers.Rows {
		if caller := callers.row(i); caller.key(0) == top.key(0) {
			if caller.key(1) != top.key(0) {
				o = o.because("%s of those came through %s.", units.Share(caller.int(0), top.int(0)), method(caller.key(1)))
			}
			break
		}
	}
	return o.try("If CPU is short, start here: call it less often, or make it cheaper.").see(atMethod(cpuProfile, top.key(0)))
}
