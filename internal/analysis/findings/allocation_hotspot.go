package findings

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func allocationHotspot(p *probe) outcome {
	sites := p.weighed("alloc", ask{GroupBy: by("stackTrace.appFrame"), Limit: 1})
	top, all := sites.top(), sites.total()
	if all.Events < fewSamples {
		return notRun(say("Needs %s allocation samples, and has %s.", units.Count(fewSamples), units.Count(all.Events)))
	}
	share := ratio(top.int(0), all.int(0))
	if perSecond := p.perSecond(all.int(0)); perSecond < mebibyte {
		return passed(say("The JVM allocated only %s.", units.Number(perSecond, protocol.BytesPerSecond)))
	} else if share < 0.25 || top.key(0).Kind == protocol.Missing {
		return passed("No method allocates a quarter of all bytes.")
	}
	paused, _, _ := p.pauseShare()
	costly := share >= 0.5 && paused >= 0.1 && p.span.Length() >= shortest
	o := found(grade(costly, false), protocol.Range{}, "%s allocates %s of all bytes", shortMethod(top.key(0)), units.Percent(share)).
		because("With the JDK's code that it calls, %s allocated about %s, or %s.", method(top.key(0)), units.Bytes(top.int(0)), units.Number(p.perSecond(top.int(0)), protocol.BytesPerSecond))
	if costly {
		o = o.because("GC pauses took %s of the time.", units.Percent(paused))
	}
	return o.try("If GC costs too much, start here: reuse buffers, and size collections up front.").see(atMethod(allocProfile, top.key(0)), memoryView)
}
