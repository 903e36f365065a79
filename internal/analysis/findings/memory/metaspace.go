package memory

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

var metaspaceUsed = rule.Shared(func(p *rule.Probe) []rule.Reading {
	return p.Readings("MetaspaceSummary", `when = "After GC"`, "metaspace.used")
})

// metaspaceLimit is zero without one. The flag is then the largest number there is.
func metaspaceLimit(p *rule.Probe) int64 {
	limit := p.Flag("MaxMetaspaceSize").Int()
	if limit < 0 || limit > 1<<40 {
		return 0
	}
	return limit
}

func metaspace(p *rule.Probe) rule.Outcome {
	const advice = "Look for class loaders that are never released, such as those of proxies, scripts or redeployments. " +
		"If the classes are needed, raise -XX:MaxMetaspaceSize."
	used, limit := metaspaceUsed.Of(p), metaspaceLimit(p)
	chart := p.LevelOf("Metaspace", protocol.Bytes, used, limit)
	failures := p.Run(rule.Ask{Events: rule.JDK("MetaspaceOOM")}).Total
	if failures.Events > 0 {
		blame := p.Blame(p.StacksOf(rule.JDK("MetaspaceOOM"), ""))
		o := rule.Found(protocol.Critical, p.Around(failures.Span), "Metaspace ran out").
			Because("%s for class metadata failed with an OutOfMemoryError.", units.Plural(failures.Events, "request")).
			Because("The classes were being defined by %s.", blame.Site()).
			Ends("metaspace exhausted").WithChart(chart).Try(advice).See(rule.MemoryView, rule.EventsOf("MetaspaceOOM", ""))
		if blame.Weight > 0 {
			o.Title += " in " + blame.Method()
		}
		return p.Blaming(o, blame).PartOf("class-leak")
	}
	if used == nil {
		return rule.CannotTell("It takes a collection, with jdk.MetaspaceSummary.", protocol.Need{Event: "jdk.MetaspaceSummary"})
	}
	rise := rule.SteadyRise(used)
	switch {
	case rise.Growth() < max(16*rule.MiB, rise.From.Value/5):
		return rule.RuledOut("At most %s was in use, with no steady rise.", units.Bytes(rule.Highest(used)))
	case p.Age(rise.From.At) < 10*rule.Minute:
		return rule.CannotTell("It grows, but so it does in any JVM that is less than ten minutes old.")
	}
	o := rising(rule.Found(protocol.Warning, onward(p, rise), "Metaspace keeps growing"), "It", rise).
		Because("The JVM had already run for %s.", units.Duration(p.Age(rise.From.At)))
	return headingFor(o, rise, limit, "its limit").WithChart(chart).Try(advice).See(rule.MemoryView, rule.VMView).PartOf("class-leak")
}
