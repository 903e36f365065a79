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
	} else if p.Recorded(p.Span) < rule.Shortest {
		return rule.CannotTell("Needs at least two seconds.")
	}
	share, worst, when := p.PauseShare()
	over := when.Length()
	if share >= 0.1 {
		when, over = protocol.Range{}, p.Recorded(p.Span)
	} else if worst >= 0.25 {
		share = worst
	} else {
		return rule.RuledOut("Pauses took %s of the time.", units.Percent(share))
	}
	o := rule.Found(rule.Grade(true, share >= 0.4), p.During(when), "GC pauses took %s of the time", units.Percent(share)).
		Because("The application stood still for %s out of %s.", units.Duration(int64(share*float64(over))), units.Duration(over))
	all := p.Collections()
	limit := p.Latest("GCHeapConfiguration", "maxSize").Int()
	crowded := tallyOf(all, func(c *javaheap.Collection) bool { return rule.Ratio(c.After.Int(), limit) >= 0.7 })
	if every := tallyOf(all, func(*javaheap.Collection) bool { return true }); 2*crowded.paused > every.paused {
		return o.Because("Most of that went to collections that left the heap of %s at least 70%% full.", units.Bytes(limit)).
			Try("The heap is too small for what lives in it. Raise -Xmx, or find out what it holds.").See(rule.MemoryView, rule.LeaksView)
	}
	return o.Try("Allocate less, or give the heap more room so that it is collected less often.").See(rule.MemoryView, rule.AllocProfile)
}
