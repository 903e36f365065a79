package gc

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func gcPause(p *rule.Probe) rule.Outcome {
	if !p.Records(collectionEvent) {
		return p.Lacks(collectionEvent)
	}
	all := tallyOf(p, every)
	worst := all.longest
	if all.count == 0 {
		return rule.RuledOut("There was no collection.")
	}
	if worst.LongestPause < rule.LongPause {
		return rule.RuledOut("The longest took %s.", units.Duration(worst.LongestPause))
	}
	long := tallyOf(p, func(c *javaheap.Collection) bool { return c.LongestPause >= rule.LongPause })
	severity := rule.Grade(true, worst.LongestPause >= 2*rule.Second)
	o := long.found(p, severity, "A GC pause stopped the application for %s", units.Duration(worst.LongestPause)).
		Because("The collection was %s.", rule.Quoted(worst.Name)).
		Because("Its cause was %s.", rule.Quoted(worst.Cause)).
		Because("%s of %s had a pause of %s or more.", units.Count(long.count), units.Plural(all.count, "collection"), units.Duration(rule.LongPause)).
		See(rule.InSection(rule.MemoryView, "gc-pause-phases"), rule.EventsOf("GarbageCollection", "longestPause"))
	o.Range = p.Around(protocol.Range{From: worst.Start, To: worst.End})
	o, followed := followingCause(o, worst.Trigger())
	if followed {
		return o
	}
	advice := shorterPauses(p.JVM, worst.IsYoung())
	if worst.IsFull() {
		o = o.PartOf("full-gc")
		if isConcurrent(p.JVM.Collector) {
			advice = "This collector needs no full collection while the heap has room to spare."
		}
	}
	phase := longestPhase(p, &worst)
	return o.PartOf("gc-starved").Explains("gc-pause-goal").
		Because("Its longest part, %s, took %s.", rule.Name(phase.Key(0)), units.Duration(phase.Int(0))).
		Try("Pauses grow with the data that lives, and with a lack of CPU.").Try(advice)
}

func longestPhase(p *rule.Probe, c *javaheap.Collection) rule.Row {
	during := p.Within(protocol.Range{From: c.Start, To: c.End + 1})
	return during.Run(rule.Ask{Events: rule.JDK("GCPhasePauseLevel1"), GroupBy: rule.By("name"), Measures: rule.Measures(rule.LongestTime), Limit: 1}).Top()
}

// shorterPauses advises only what the JVM has.
func shorterPauses(jvm protocol.JVM, young bool) string {
	switch {
	case jvm.Collector == "ZGC" || jvm.Collector == "Shenandoah":
		return "This collector's pauses do little work, so look for a lack of CPU, or swapping."
	case jvm.Collector == "G1" && (jvm.Major == 21 || jvm.Major == 22):
		return "Lower -XX:MaxGCPauseMillis, or use -XX:+UseZGC -XX:+ZGenerational, whose pauses are short at any size."
	case jvm.Collector == "G1" && jvm.Major >= 15:
		return "Lower -XX:MaxGCPauseMillis, or use -XX:+UseZGC, whose pauses are short at any size."
	case jvm.Collector == "G1":
		return "Lower -XX:MaxGCPauseMillis, which makes young collections smaller."
	case young:
		return "Make the young generation smaller with -Xmn, or use -XX:+UseG1GC, which sizes it to meet a pause goal."
	default:
		return "Use -XX:+UseG1GC, which collects the old generation a part at a time."
	}
}

// pauseGoal judges only a goal that is tighter than what gcPause looks for.
func pauseGoal(p *rule.Probe) rule.Outcome {
	if !p.Records(collectionEvent) || p.JVM.Collector == "" {
		return p.Lacks(collectionEvent)
	}
	if p.JVM.Collector != "G1" {
		return rule.RuledOut("Only G1 works towards a pause goal.")
	}
	goal := p.Flag("MaxGCPauseMillis").Int() * rule.Millisecond
	if goal <= 0 {
		return rule.CannotTell("The recording does not have the flag MaxGCPauseMillis.", protocol.Need{Event: "jdk.UnsignedLongFlag"})
	}
	all := tallyOf(p, triggered(javaheap.ByHeap))
	late := tallyOf(p, func(c *javaheap.Collection) bool {
		return c.Trigger() == javaheap.ByHeap && c.LongestPause > goal+goal/4
	})
	if late.count < 5 || 5*late.count < all.count {
		return rule.RuledOut("%s of %s took clearly longer than %s.", units.Count(late.count), units.Plural(all.count, "collection"), units.Duration(goal))
	}
	return late.found(p, protocol.Info, "G1 missed its pause goal of %s in %s of %s", units.Duration(goal), units.Count(late.count), units.Plural(all.count, "collection")).
		Because(late.standstill()).
		Try("Remove any -Xmn or -XX:NewRatio, which keep G1 from sizing the young generation. If the goal is out of reach, raise -XX:MaxGCPauseMillis.").
		See(rule.InSection(rule.MemoryView, "gc-pause-phases")).PartOf("heap-exhausted")
}
