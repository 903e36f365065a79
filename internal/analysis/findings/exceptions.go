package findings

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func exceptions(p *probe) outcome {
	// The counter is not throttled, as the events are.
	counter := p.run(ask{Events: jdk("ExceptionStatistics"), Buckets: p.bucketsOf(second), Measures: measures(
		protocol.Measure{Op: protocol.OpDifference, Path: "throwables", PerSecond: true}, measure(protocol.OpDifference, "throwables"))}).total()
	if counter.Span.Length() < shortest {
		return notRun("Needs jdk.ExceptionStatistics over two seconds.")
	}
	perSecond := counter.value(0).Float()
	if !(perSecond >= 100) {
		return passed(say("The JVM created %s.", rate(perSecond)))
	}
	o := found(grade(perSecond >= 1000 && counter.int(1) >= 10_000, false), protocol.Range{}, "The JVM created %s exceptions a second", units.Number(perSecond, protocol.Count)).
		because("That is %s in %s, and each fills in a stack trace.", units.Count(counter.int(1)), units.Duration(counter.Span.Length()))
	if p.rec.Count(p.selection.JVM, "jdk.JavaExceptionThrow") == 0 {
		return o.try("Record with jdk.JavaExceptionThrow#enabled=true to see where.").see(exceptionsView)
	}
	sites := p.weighed("exceptions", ask{GroupBy: by("thrownClass", "stackTrace.throwSite"), Limit: 1})
	return o.because("%s of the recorded ones are %s from %s.", units.Share(sites.top().Events, sites.Total.Events), name(sites.top().key(0)), method(sites.top().key(1))).
		try("Fix what fails. If it is expected, test for it instead of catching.").see(exceptionsView, flameGraph("exceptions"))
}
