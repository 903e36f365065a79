package memory

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/warmup"
	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

var (
	gcRoots         = protocol.Need{Setting: "path-to-gc-roots", Value: "true"}
	oldObjectStacks = protocol.Need{Event: "jdk.OldObjectSample", Setting: "stackTrace", Value: "true"}
)

func heapGrowth(p *rule.Probe) rule.Outcome {
	e, all := exhausted.Of(p), p.Collections()
	if e.vain != nil {
		// Once a leak has filled the heap, the floor is flat, or falls as requests fail.
		all = all[:1+slices.IndexFunc(all, func(c javaheap.Collection) bool { return c.Event == e.vain[0].Event })]
	}
	// What a JVM keeps as it starts would make the rise look steeper than it is.
	if start := warmup.Of(p); !start.Unfinished {
		all = slices.DeleteFunc(slices.Clone(all), func(c javaheap.Collection) bool { return c.End < start.Range.To })
	}
	floor := floorOf(all)
	rise := floor.Rise
	// Data that is loaded in a moment, and then crowds the heap for long, is no leak.
	loaded := rise.Span().Length() < 3*rule.Second || rise.Span().Length() < min(rule.Minute, e.span.Length()/3)
	if !floor.steady || loaded {
		return noGrowth(p, rise, e.vain != nil)
	}
	limit := p.HeapLimit()
	filled := e.vain != nil && e.span.From-rise.To.At < rise.Span().Length()/2 && 2*rise.To.Value > e.lowest
	s := suspectOf(p, rise.Span())
	lasting := p.Age(rise.From.At) >= 5*rule.Minute && rise.Span().Length() >= rule.Minute || 5*rise.Growth() >= limit && limit > 0
	// Without a collection of the old generation, or a path to a GC root, what looks alive may be garbage, as a full cache leaves.
	alive := floor.proven || s.isSteady() && s.field != ""
	leaks := filled || alive && (s.isSteady() || lasting) && rise.TimeTo(limit) < 48*rule.Hour
	o := rule.Found(rule.Grade(leaks, filled), onward(p, rise), growthTitle(&s, rise, filled)).WithChart(heapChart(p))
	if filled {
		rise.To = rule.Reading{At: e.vain[0].End, Value: e.vain[0].After.Int()}
		o = rising(o, "The heap after collections", rise).Because("Then collections could free next to nothing of its %s.", units.Bytes(limit))
		o = e.ending(o).Explains("heap-exhausted")
		o.Range = p.During(protocol.Range{From: rise.From.At, To: e.span.To})
	} else {
		o = headingFor(rising(o, "The heap after collections", rise), rise, limit, "its limit")
	}
	if s.isSteady() {
		o = s.describe(p, o)
	}
	if !alive && !filled {
		o = o.Because("The old generation was hardly collected, so this may be a leak, or may all be garbage.")
	}
	if !leaks && (!alive || rise.TimeTo(limit) < 48*rule.Hour) {
		o = o.MayBe("a heap leak")
	}
	return growthAdvice(o, &s, filled)
}

func noGrowth(p *rule.Probe, rise rule.Rise, exhausted bool) rule.Outcome {
	switch {
	case !p.Records("jdk.GCHeapSummary"):
		return p.Lacks("jdk.GCHeapSummary")
	case exhausted:
		return rule.CannotTell("The heap was full, which hides any leak. Record from the JVM's start.", gcRoots)
	case rise == rule.Rise{}:
		return rule.CannotTell("There are too few collections to show a trend. Record for longer.")
	default:
		return rule.RuledOut("Collections brought the heap down to %s, with no steady rise of 8 MiB and 10%% in %s.",
			units.Bytes(rise.To.Value), units.Duration(rise.Span().Length()))
	}
}

func growthTitle(s *suspect, rise rule.Rise, filled bool) string {
	subject := "The heap"
	switch {
	case s.isSteady() && s.field != "":
		subject = rule.ShortMethod(protocol.TextValue(s.field))
	case s.isSteady() && s.site.Weight > 0 && filled:
		return "Objects from " + s.site.Method() + " piled up until the heap ran out"
	case s.isSteady() && s.site.Weight > 0:
		return "The heap grows by " + rate(rise) + ", with objects from " + s.site.Method()
	case filled:
		return "The heap grew steadily until it ran out"
	}
	if filled {
		return subject + " grew until the heap ran out"
	}
	if s.field != "" && s.isSteady() {
		return subject + " keeps growing, and the heap by " + rate(rise)
	}
	return subject + " grows by " + rate(rise)
}

func growthAdvice(o rule.Outcome, s *suspect, filled bool) rule.Outcome {
	switch {
	case s.isSteady() && s.field != "":
		o = o.Try("Put a bound on %s, or remove what is no longer needed from it.", rule.ShortMethod(protocol.TextValue(s.field)))
	case s.searched:
		o = o.Try("See what keeps the objects alive: select one under Leaks for its path to the GC root.")
	case s.of == 0:
		o = o.Try("To see what leaks, record with settings=profile,path-to-gc-roots=true and dump while the JVM lives, "+
			"or use -XX:+HeapDumpOnOutOfMemoryError.").Needing(gcRoots, oldObjectStacks)
	default:
		o = o.Try("See what keeps the objects alive: a recording with settings=profile,path-to-gc-roots=true names the field.").
			Needing(gcRoots, oldObjectStacks)
	}
	if filled {
		o = o.Try("A larger heap only puts the end off, unless this is a cache that needs the room.")
	} else {
		o = o.Try("A cache that is still filling looks the same.")
	}
	if s.site.Weight > 0 {
		return o.See(rule.LeaksView, s.site.In("leak", "Flame graph"))
	}
	return o.See(rule.LeaksView, rule.MemoryView)
}
