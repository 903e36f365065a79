package application

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func exceptions(p *rule.Probe) rule.Outcome {
	// The counter is not throttled, as the events are.
	counter := p.Run(rule.Ask{Events: rule.JDK("ExceptionStatistics"), Buckets: p.BucketsOf(rule.Second), Measures: rule.Measures(
		protocol.Measure{Op: protocol.OpDifference, Path: "throwables", PerSecond: true}, rule.Measure(protocol.OpDifference, "throwables"))}).All()
	if counter.Span.Length() < rule.Shortest {
		return rule.CannotTell("Needs jdk.ExceptionStatistics over two seconds.")
	}
	perSecond := counter.Value(0).Float()
	if !(perSecond >= 100) {
		return rule.RuledOut("The JVM created %s.", rule.Rate(perSecond))
	}
	o := rule.Found(rule.Grade(perSecond >= 1000 && counter.Int(1) >= 10_000, false), protocol.Range{}, "The JVM created %s exceptions a second", units.Number(perSecond, protocol.Count)).
		Because("That is %s in %s, and each fills in a stack trace.", units.Count(counter.Int(1)), units.Duration(counter.Span.Length()))
	if p.Rec.Count(p.Selection.JVM, "jdk.JavaExceptionThrow") == 0 {
		return o.Try("Record with jdk.JavaExceptionThrow#enabled=true to see where.").See(rule.ExceptionsView)
	}
	sites := p.Weighed("exceptions", rule.Ask{GroupBy: rule.By("thrownClass", "stackTrace.throwSite"), Limit: 1})
	return o.Because("%s of the recorded ones are %s from %s.", units.Share(sites.Top().Events, sites.Total.Events), rule.Name(sites.Top().Key(0)), rule.Method(sites.Top().Key(1))).
		Try("Fix what fails. If it is expected, test for it instead of catching.").See(rule.ExceptionsView, rule.FlameGraph("exceptions"))
}
