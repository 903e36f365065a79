package cpu

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func allocationHotspot(p *rule.Probe) rule.Outcome {
	sites := p.Weighed("alloc", rule.Ask{GroupBy: rule.By("stackTrace.appFrame"), Limit: 1})
	top, all := sites.Top(), sites.All()
	if all.Events < rule.FewSamples {
		return rule.CannotTell(rule.Say("Needs %s allocation samples, and has %s.", units.Count(rule.FewSamples), units.Count(all.Events)))
	}
	share := rule.Ratio(top.Int(0), all.Int(0))
	if perSecond := p.PerSecond(all.Int(0)); perSecond < rule.MiB {
		return rule.RuledOut("The JVM allocated only %s.", units.Number(perSecond, protocol.BytesPerSecond))
	} else if share < 0.25 || top.Key(0).Kind == protocol.Missing {
		return rule.RuledOut("No method allocates a quarter of all bytes.")
	}
	paused, _, _ := p.PauseShare()
	costly := share >= 0.5 && paused >= 0.1 && p.Span.Length() >= rule.Shortest
	o := rule.Found(rule.Grade(costly, false), protocol.Range{}, "%s allocates %s of all bytes", rule.ShortMethod(top.Key(0)), units.Percent(share)).
		Because("With the JDK's code that it calls, %s allocated about %s, or %s.", rule.Method(top.Key(0)), units.Bytes(top.Int(0)), units.Number(p.PerSecond(top.Int(0)), protocol.BytesPerSecond))
	if costly {
		o = o.Because("GC pauses took %s of the time.", units.Percent(paused))
	}
	return o.Try("If GC costs too much, start here: reuse buffers, and size collections up front.").See(rule.AtMethod(rule.AllocProfile, top.Key(0)), rule.MemoryView)
}
