package application

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/rerecord"
	"github.com/jfrscope/jfrscope/internal/units"
)

func exceptions(p *rule.Probe) rule.Outcome {
	// The counter is not throttled, as the events are.
	created := rule.Measure(protocol.OpDifference, "throwables")
	rate := created
	rate.PerSecond = true
	q := rule.Ask{Events: rule.JDK("ExceptionStatistics"), Buckets: min(p.BucketsOf(2*rule.Second), rule.ChartBuckets), Measures: rule.Measures(rate, created)}
	counter := p.Run(q).All()
	if counter.Span.Length() < rule.Shortest {
		return rule.CannotTell("It takes readings of jdk.ExceptionStatistics over two seconds.", protocol.Need{Event: "jdk.ExceptionStatistics"})
	}
	perSecond, count, when := counter.Value(0).Float(), counter.Int(1), protocol.Range{}
	storm := func(perSecond float64, count int64) bool { return perSecond >= 1000 && count >= 10_000 }
	if burst := p.Burst(counter.Buckets(1)); !burst.IsAll() && storm(float64(count)*1e9/float64(burst.Length()), count) {
		perSecond, when = float64(count)*1e9/float64(burst.Length()), burst
	}
	if !(perSecond >= 100) {
		return rule.RuledOut("The JVM created %s.", rule.Rate(perSecond))
	}
	o := rule.Found(rule.Grade(storm(perSecond, count), false), when, "The JVM created %s exceptions a second", units.Number(perSecond, protocol.Count)).
		Because("That is %s in %s, and each fills in a stack trace.", units.Count(count), units.Duration(when.Or(counter.Span).Length())).
		WithChart(p.Bars("Exceptions", protocol.PerSecond, counter.Buckets(0))).See(rule.ExceptionsView)
	if !p.Has("jdk.JavaExceptionThrow") {
		return unrecordedSites(p, o)
	}
	classes := p.Weighed("exceptions", rule.Ask{GroupBy: rule.By("thrownClass"), Limit: 1})
	class := classes.Top().Key(0)
	blame := p.Blame(p.StacksOf(rule.JDK("JavaExceptionThrow"), classes.Top().Where))
	if blame.Weight > 0 && 2*blame.Weight >= classes.Total.Events {
		o.Title += ", mostly under " + blame.Method()
	}
	return p.Blaming(o, blame).
		Because("%s of the recorded ones are %s.", units.Share(classes.Top().Events, classes.Total.Events), rule.Name(class)).
		Because("Most of those come from %s.", blame.Site()).
		Try("Fix what fails. If it is expected, test for it instead of catching.").See(rule.FlameGraph("exceptions")).PartOfSame("known-mistake")
}

// unrecordedSites goes by the samples that caught a throwable being made.
func unrecordedSites(p *rule.Probe, o rule.Outcome) rule.Outcome {
	need := protocol.Need{Event: "jdk.JavaExceptionThrow"}
	blame := p.Blame(p.SampledIf(p.Through("java.lang.Throwable.<init>"), "cpu", "alloc"))
	if blame.Weight >= 5 && 2*blame.Weight > blame.Total {
		o.Title += ", probably under " + blame.Method()
		o = p.Blaming(o, blame).Because("Most samples that caught one being made are under %s.", blame.Site()).PartOfSame("known-mistake")
	}
	o = o.Try("Fix what fails. If it is expected, test for it instead of catching.").Needing(need)
	if rerecord.For(p.JVM, need).Command == "" {
		return o
	}
	return o.Try("The recording does not have each one. %s", strings.ReplaceAll(rerecord.Advice(p.JVM, need), "`", ""))
}
