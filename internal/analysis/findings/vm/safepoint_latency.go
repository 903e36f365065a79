package vm

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func safepointLatency(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.SafepointLatency") {
		return rule.CannotTell("The recording has no jdk.SafepointLatency.", protocol.Need{Event: "jdk.SafepointLatency", OnRequest: true})
	}
	worst := p.Run(rule.Ask{
		Events: rule.JDK("SafepointLatency"), Each: true, GroupBy: rule.By("eventThread"), Measures: rule.Measures(rule.LongestTime), Limit: 1,
	}).Top()
	if worst.Int(0) < rule.LongPause {
		return rule.RuledOut("Threads reached a safepoint poll within %s.", units.Duration(worst.Int(0)))
	}
	var stack rule.Stacks
	stack.Add(p.StackOf(worst.Longest), 1)
	blame := p.Blame(&stack)
	o := rule.Found(protocol.Warning, p.Around(worst.Span), "%s ran %s without a safepoint poll", cmp.Or(blame.Method(), "A thread"), units.Duration(worst.Int(0))).
		Because("A collection at that moment would have kept all threads waiting for %s.", cmp.Or(rule.Name(worst.Key(0)), "it")).
		Try("Split the long loop or array operation that ends before %s.", cmp.Or(blame.Site(), "the sample")).
		Try("A thread that gets no CPU looks the same.").Try("%s", loopAdvice(p)).
		See(rule.FlameGraph("safepoint"), rule.EventsOf("SafepointLatency", "duration"))
	return p.Blaming(o, blame)
}
