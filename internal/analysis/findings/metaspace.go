package findings

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func metaspace(p *probe) outcome {
	const advice = "Look for class loaders that are never released, such as those of proxies, scripts or redeployments. If the classes are needed, raise -XX:MaxMetaspaceSize."
	sizes := p.run(ask{Events: jdk("MetaspaceSummary"), Where: `when = "After GC"`, Buckets: 4, Measures: measures(measure(protocol.OpMin, "metaspace.used"), measure(protocol.OpMax, "metaspace.used"))}).total()
	if failures := p.run(ask{Events: jdk("MetaspaceOOM"), GroupBy: by("stackTrace.appFrame")}); failures.Total.Events > 0 {
		return found(protocol.Critical, p.around(failures.Total.Span), "Metaspace ran out").
			because("%s for class metadata failed.", units.Plural(failures.Total.Events, "request")).
			because("The classes were being defined by %s.", method(failures.top().key(0))).
			try(advice).see(memoryView, eventsOf("MetaspaceOOM", ""))
	}
	if sizes.Events == 0 {
		return notRun("Needs a collection with jdk.MetaspaceSummary.")
	}
	quarters := sizes.series(0)
	growth := quarters[3] - quarters[0]
	if rising := quarters[0] < quarters[1] && quarters[1] < quarters[2] && quarters[2] < quarters[3]; !rising || growth < max(16*mebibyte, quarters[0]/5) || p.age(p.span.From) < 10*minute {
		return passed(say("At most %s in use.", units.Bytes(sizes.int(1))))
	}
	return found(protocol.Warning, protocol.Range{}, "Metaspace keeps growing").
		because("It rose from %s to %s, in a JVM that had already run for %s.", units.Bytes(int64(quarters[0])), units.Bytes(int64(quarters[3])), units.Duration(p.age(p.span.From))).
		try(advice).see(memoryView, vmView)
}
