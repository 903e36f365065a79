package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func gcOverhead(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.GCPhasePause") {
		return p.Lacks("jdk.GCPhasePause")
	}
	if p.Recorded(p.Span) < rule.Shortest {
		return rule.CannotTell("Less than two seconds are too short to judge.")
	}
	overall, share, when := p.PauseShare()
	over := when.Length()
	period := "their worst " + units.Duration(over)
	if overall >= 0.1 {
		share, when, over = overall, protocol.Range{}, p.Recorded(p.Span)
		period = "the time"
	} else if share < 0.25 {
		return rule.RuledOut("Pauses took %s of the time.", units.Percent(overall))
	}
	worst := p.Within(when.Or(p.Selection.Range))
	t := tallyOf(worst, every)
	o := rule.Found(rule.Grade(true, share >= 0.4), p.During(when), "GC pauses took %s of %s", units.Percent(share), period).
		Because("The application stood still for %s out of %s.", units.Duration(int64(share*float64(over))), units.Duration(over)).
		Stops(overall).WithChart(p.PeaksOf("Pauses", protocol.Duration, tallyOf(p, every).pauses)).
		See(rule.InSection(rule.MemoryView, "gc-causes"))
	o, followed := followingCause(o, t.trigger())
	if followed {
		return o
	}
	o = o.Explains("gc-pause", "full-gc", "gc-pause-goal", "gc-failure")
	limit := p.HeapLimit()
	crowded := tallyOf(worst, func(c *javaheap.Collection) bool { return rule.Ratio(c.After.Int(), limit) >= 0.7 })
	if 2*crowded.paused > t.paused {
		return o.Because("Most of that went to collections that left the heap of %s at least 70%% full.", units.Bytes(limit)).
			Try("The heap is too small for what lives in it. Raise -Xmx, or find out what it holds.").See(rule.LeaksView)
	}
	return blamingAllocation(worst, o)
}

// blamingAllocation names the code that makes the collector work.
func blamingAllocation(p *rule.Probe, o rule.Outcome) rule.Outcome {
	blame := p.Blame(p.Weights("alloc"))
	if blame.Weight == 0 || 4*blame.Weight < blame.Total {
		return o.Try("Allocate less, or give the heap more room so that it is collected less often.").See(rule.AllocProfile)
	}
	o.Title += ", with " + blame.Method() + " allocating most"
	return p.Blaming(o, blame).
		Because("%s allocates %s of the bytes, of %s in all.", blame.Site(), rule.Roughly(blame.Weight, blame.Total),
			units.Number(p.PerSecond(blame.Total), protocol.BytesPerSecond)).
		Try("Allocate less in %s, or give the heap more room so that it is collected less often.", blame.Method()).
		See(blame.In("alloc", "Allocation profile")).ExplainsSame("allocation-hotspot")
}
