package vm

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func codeCacheFull(p *rule.Probe) rule.Outcome {
	events := rule.JDK("CodeCacheFull", "CodeCacheStatistics")
	if !p.Records(events...) {
		return p.Lacks(events...)
	}
	now := p.Run(rule.Ask{Events: events[:1]}).Total
	ever := p.Run(rule.Ask{
		Events: events[1:], Keep: protocol.Latest, GroupBy: rule.By("codeBlobType"), Measures: rule.Measures(rule.Measure(protocol.OpLast, "fullCount")),
	}).Top().Int(0)
	size := p.Latest("CodeCacheConfiguration", "reservedSize").Int()
	cache := "The code cache"
	if size > 0 {
		cache += " of " + units.Bytes(size)
	}
	var o rule.Outcome
	switch {
	case now.Events > 0:
		o = rule.Found(protocol.Critical, p.During(protocol.Range{From: now.Span.From, To: p.Span.To}), "%s is full", cache).
			Because("It ran out of room %s.", rule.Times(now.Events))
	case ever > 0:
		o = rule.Found(protocol.Warning, protocol.Range{}, "%s has been full", cache).
			Because("It has run out of room %s since the JVM started.", rule.Times(ever))
	default:
		return rule.RuledOut("It has not been full.")
	}
	o = o.Because("While it is full the JIT compiles nothing, and new hot code stays in the interpreter.")
	samples := p.Run(rule.Ask{Events: rule.JDK("ExecutionSample"), Measures: rule.Measures(rule.CountOf("stackTrace.topFrameType = Interpreted"))}).All()
	if samples.Events >= rule.FewSamples {
		time, interpreted := p.ThreadTime(), rule.Ratio(samples.Int(0), samples.Events)
		o = o.CostsAs(interpreted*rule.Ratio(time.OnCPU(), time.Working), units.Percent(interpreted)+" of Java samples interpreted")
	}
	if size > 0 {
		o = o.Try("Start the JVM with -XX:ReservedCodeCacheSize=%s.", rule.LargerCodeCache(size))
	} else {
		o = o.Try("Raise -XX:ReservedCodeCacheSize.")
	}
	return o.See(rule.InSection(rule.VMView, "code-cache")).Explains("deoptimization-storm")
}
