package vm

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func codeCacheFull(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.CodeCacheFull", "jdk.CodeCacheStatistics") {
		return p.Lacks("jdk.CodeCacheFull", "jdk.CodeCacheStatistics")
	}
	now := p.Run(rule.Ask{Events: rule.JDK("CodeCacheFull")})
	ever := p.Run(rule.Ask{Events: rule.JDK("CodeCacheStatistics"), Keep: protocol.Latest, GroupBy: rule.By("codeBlobType"), Measures: rule.Measures(rule.Measure(protocol.OpLast, "fullCount"))}).Top()
	var o rule.Outcome
	switch {
	case now.Total.Events > 0:
		o = rule.Found(protocol.Critical, p.During(protocol.Range{From: now.Total.Span.From, To: p.Span.To}), "The code cache is full").
			Because("It ran out of room %s.", rule.Times(now.Total.Events))
	case ever.Int(0) > 0:
		o = rule.Found(protocol.Warning, protocol.Range{}, "The code cache has been full").
			Because("It has run out of room %s since the JVM started.", rule.Times(ever.Int(0)))
	default:
		return rule.RuledOut("It has not been full.")
	}
	return o.Because("While it is full the JIT compiles nothing, and new hot code stays in the interpreter.").
		Try("Raise -XX:ReservedCodeCacheSize.").See(rule.InSection(rule.VMView, "code-cache"))
}
