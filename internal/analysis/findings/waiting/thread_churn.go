package waiting

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func threadChurn(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.ThreadStart", "jdk.JavaThreadStatistics") {
		return p.Lacks("jdk.ThreadStart", "jdk.JavaThreadStatistics")
	}
	starts := p.Run(rule.Ask{Events: rule.JDK("ThreadStart"), GroupBy: rule.By("thread.pool"), Limit: 1})
	counts := p.Run(rule.Ask{Events: rule.JDK("JavaThreadStatistics", "ThreadEnd"), Measures: rule.Measures(
		rule.Measure(protocol.OpDifference, "accumulatedCount"), rule.Measure(protocol.OpDifference, "activeCount"),
		rule.CountOf("eventType = jdk.ThreadEnd"))}).All()
	started := max(starts.Total.Events, counts.Int(0))
	ended := max(counts.Int(2), counts.Int(0)-counts.Int(1))
	// A pool that fills starts many threads too, but keeps them.
	if started < 200 || p.PerSecond(started) < 10 || 2*ended < started {
		return rule.RuledOut("%s started, and %s ended.", units.Plural(started, "thread"), units.Count(ended))
	}
	advice := "Run these tasks in a pool that keeps its threads."
	if p.JVM.Major >= 21 {
		advice = "Run these tasks in a pool that keeps its threads, or on virtual threads."
	}
	starter := p.Blame(p.StacksOf(rule.JDK("ThreadStart"), starts.Top().Where))
	o := rule.Found(protocol.Warning, p.During(starts.Total.Span), "%s started and soon ended", units.Plural(min(started, ended), "thread"))
	if site := starter.Method(); site != "" {
		o.Title += ", from " + site
	}
	return p.Blaming(o, starter).
		Because("That is %s.", rule.Rate(p.PerSecond(min(started, ended)))).
		Because("Most are named %s.", rule.Name(starts.Top().Key(0))).
		Because("They are started by %s.", startedBy(p, starter)).
		Try(advice).
		See(rule.InSection(rule.LocksView, "thread-starts"), rule.EventsOf("ThreadStart", "", "thread.pool"))
}
