package cpu

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/warmup"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// costlyPauses is the share of time from which the collector's pauses make allocation a fault.
const costlyPauses = 0.1

func allocationHotspot(selected *rule.Probe) rule.Outcome {
	p, _ := warmup.After(selected)
	f := profileOf(p, project.Allocation)
	if f.samples < rule.FewSamples {
		return fewAllocationSamples(p, f)
	}
	hot := hottestSite(p, f)
	share, perSecond := f.share(hot.cost), p.PerSecond(f.weight)
	switch {
	case perSecond < rule.MiB:
		return rule.RuledOut("The JVM allocated only %s.", units.Number(perSecond, protocol.BytesPerSecond))
	case share < 0.25:
		return rule.RuledOut("No method allocates a quarter of all bytes, with the JDK's and the libraries' code that it calls.")
	}
	paused := allocationPauses(p)
	costly := share >= 0.5 && paused >= costlyPauses && p.Span.Length() >= rule.Shortest
	o := rule.Found(rule.Grade(costly, false), p.During(hot.when.extent(p)), "%s allocates %s of all bytes", short(hot.key), units.Percent(share)).
		About(hot.key.Name()).
		Because("With the JDK's and the libraries' code that it calls, %s allocated %s.", rule.Quoted(hot.key.Name()), f.amount(p, hot.cost))
	b := breakDown(p, f, hot.key)
	o = f.charge(p, b.describe(p, o, hot.weight), hot.cost)
	if madeMistakes.Of(selected).blames(hot.key) {
		o = o.PartOf("known-mistake")
	}
	if costly {
		o = o.Because("The collections that allocation set off stopped the JVM for %s of the time.", units.Percent(paused)).PartOf("gc-overhead")
		o.Cost.Share = paused * share
	}
	return noteWarmUp(o, selected, p).Try("If GC costs too much, start here: reuse buffers, and size collections up front.").
		See(f.at(hot.key, false), rule.MemoryView)
}

func fewAllocationSamples(p *rule.Probe, f *profile) rule.Outcome {
	const sampledSince = 16
	reason := rule.Say("It takes %s allocation samples, and there are %s.", units.Count(rule.FewSamples), units.Count(f.samples))
	switch {
	case p.Records(rule.JDK("ObjectAllocationSample", "ObjectAllocationInNewTLAB")...):
		return rule.CannotTell(reason)
	case p.JVM.Major > 0 && p.JVM.Major < sampledSince:
		return rule.CannotTell(reason, protocol.Need{Event: "jdk.ObjectAllocationInNewTLAB"}, protocol.Need{Event: "jdk.ObjectAllocationOutsideTLAB"})
	default:
		return rule.CannotTell(reason, protocol.Need{Event: "jdk.ObjectAllocationSample"})
	}
}

// allocationPauses returns the share of time in the pauses of the collections that allocation set off.
// Those that System.gc(), a tool or the code cache asked for would come with no allocation at all.
func allocationPauses(p *rule.Probe) float64 {
	var paused protocol.Nanos
	for _, c := range p.Collections() {
		if strings.Contains(c.Cause, "Allocation") || strings.HasPrefix(c.Cause, "G1 ") && c.Cause != "G1 Periodic Collection" || c.Cause == "Ergonomics" {
			paused += c.Paused
		}
	}
	return p.ShareOfTime(paused)
}
