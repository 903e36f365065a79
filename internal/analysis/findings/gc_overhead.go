package findings

import (
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// pauseShare returns the share of time that GC pauses took, overall and in the worst ten seconds.
func (p *probe) pauseShare() (overall, worst float64, when protocol.Range) {
	pauses := p.run(ask{Events: jdk("GCPhasePause"), Buckets: p.bucketsOf(10 * second), Measures: measures(protocol.Measure{Op: protocol.OpSum, Path: "duration", PerSecond: true}, timeTaken)}).total()
	worst, when = p.peak(pauses.series(0))
	return p.shareOfTime(pauses.int(1)), worst, when
}

func gcOverhead(p *probe) outcome {
	if lacking := p.lacks(jdk("GCPhasePause")); lacking != "" {
		return notRun(lacking)
	} else if p.recorded(p.span) < shortest {
		return notRun("Needs at least two seconds.")
	}
	share, worst, when := p.pauseShare()
	over := when.Length()
	if share >= 0.1 {
		when, over = protocol.Range{}, p.recorded(p.span)
	} else if worst >= 0.25 {
		share = worst
	} else {
		return passed(say("Pauses took %s of the time.", units.Percent(share)))
	}
	o := found(grade(true, share >= 0.4), p.during(when), "GC pauses took %s of the time", units.Percent(share)).
		because("The application stood still for %s out of %s.", units.Duration(int64(share*float64(over))), units.Duration(over))
	all, _ := p.collections()
	limit := p.latest("GCHeapConfiguration", "maxSize").Int()
	crowded := tallyOf(all, func(c *vitals.Collection) bool { return ratio(c.After.Int(), limit) >= 0.7 })
	if every := tallyOf(all, func(*vitals.Collection) bool { return true }); 2*crowded.paused > every.paused {
		return o.because("Most of that went to collections that left the heap of %s at least 70%% full.", units.Bytes(limit)).
			try("The heap is too small for what lives in it. Raise -Xmx, or find out what it holds.").see(memoryView, leaksView)
	}
	return o.try("Allocate less, or give the heap more room so that it is collected less often.").see(memoryView, allocProfile)
}
