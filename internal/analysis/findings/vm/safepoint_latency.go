package vm

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func safepointLatency(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.SafepointLatency") {
		return rule.CannotTell("Needs jdk.SafepointLatency, of JDK 25 and later.")
	}
	worst := p.Run(rule.Ask{Events: rule.JDK("SafepointLatency"), Each: true, GroupBy: rule.By("stackTrace.appFrame", "eventThread"), Measures: rule.Measures(rule.LongestTime), Limit: 1}).Top()
	if worst.Int(0) < rule.LongPause {
		return rule.RuledOut("Threads reached a safepoint poll within %s.", units.Duration(worst.Int(0)))
	}
	return rule.Found(protocol.Warning, p.Around(worst.Span), "%s ran %s without a safepoint poll", cmp.Or(rule.ShortMethod(worst.Key(0)), "A thread"), units.Duration(worst.Int(0))).
		Because("A collection at that moment would have kept all threads waiting for %s.", cmp.Or(rule.Name(worst.Key(1)), "it")).
		Try("Split the long loop or array operation there. A thread that gets no CPU looks the same."+loopAdvice(p)).
		See(rule.FlameGraph("safepoint"), rule.EventsOf("SafepointLatency", "duration"))
}
