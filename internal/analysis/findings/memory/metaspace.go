package memory

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func metaspace(p *rule.Probe) rule.Outcome {
	const advice = "Look for class loaders that are never released, such as those of proxies, scripts or redeployments. If the classes are needed, raise -XX:MaxMetaspaceSize."
	sizes := p.Run(rule.Ask{Events: rule.JDK("MetaspaceSummary"), Where: `when = "After GC"`, Buckets: 4, Measures: rule.Measures(rule.Measure(protocol.OpMin, "metaspace.used"), rule.Measure(protocol.OpMax, "metaspace.used"))}).All()
	if failures := p.Run(rule.Ask{Events: rule.JDK("MetaspaceOOM"), GroupBy: rule.By("stackTrace.appFrame")}); failures.Total.Events > 0 {
		return rule.Found(protocol.Critical, p.Around(failures.Total.Span), "Metaspace ran out").
			Because("%s for class metadata failed.", units.Plural(failures.Total.Events, "request")).
			Because("The classes were being defined by %s.", rule.Method(failures.Top().Key(0))).
			Try(advice).See(rule.MemoryView, rule.EventsOf("MetaspaceOOM", ""))
	}
	if sizes.Events == 0 {
		return rule.CannotTell("Needs a collection with jdk.MetaspaceSummary.")
	}
	quarters := sizes.Buckets(0)
	growth := quarters[3] - quarters[0]
	if rising := quarters[0] < quarters[1] && quarters[1] < quarters[2] && quarters[2] < quarters[3]; !rising || growth < max(16*rule.MiB, quarters[0]/5) || p.Age(p.Span.From) < 10*rule.Minute {
		return rule.RuledOut("At most %s in use.", units.Bytes(sizes.Int(1)))
	}
	return rule.Found(protocol.Warning, protocol.Range{}, "Metaspace keeps growing").
		Because("It rose from %s to %s, in a JVM that had already run for %s.", units.Bytes(int64(quarters[0])), units.Bytes(int64(quarters[3])), units.Duration(p.Age(p.Span.From))).
		Try(advice).See(rule.MemoryView, rule.VMView)
}
