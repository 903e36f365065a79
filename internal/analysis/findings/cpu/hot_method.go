package cpu

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func hotMethod(p *rule.Probe) rule.Outcome {
	methods := p.Weighed("cpu", rule.Ask{GroupBy: rule.By("stackTrace.topFrame"), Limit: 1})
	top, all := methods.Top(), methods.All()
	if all.Events < rule.FewSamples {
		return rule.CannotTell(rule.Say("Needs %s CPU samples, and has %s.", units.Count(rule.FewSamples), units.Count(all.Events)))
	}
	share := rule.Ratio(top.Int(0), all.Int(0))
	if share < 0.15 || top.Key(0).Kind == protocol.Missing {
		return rule.RuledOut("No method has 15% of the CPU samples.")
	}
	o := rule.Found(protocol.Info, protocol.Range{}, "%s has %s of the CPU samples", rule.ShortMethod(top.Key(0)), units.Percent(share)).
		Because("%s was itself running in %s of %s.", rule.Method(top.Key(0)), units.Count(top.Int(0)), units.Plural(all.Int(0), "sample"))
	callers := p.Weighed("cpu", rule.Ask{GroupBy: rule.By("stackTrace.topFrame", "stackTrace.appCaller")})
	for i := range callers.Rows {
		if caller := callers.Row(i); caller.Key(0) == top.Key(0) {
			if caller.Key(1) != top.Key(0) {
				o = o.Because("%s of those came through %s.", units.Share(caller.Int(0), top.Int(0)), rule.Method(caller.Key(1)))
			}
			break
		}
	}
	return o.Try("If CPU is short, start here: call it less often, or make it cheaper.").See(rule.AtMethod(rule.CPUProfile, top.Key(0)))
}
