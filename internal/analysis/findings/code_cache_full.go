package findings

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
)

func codeCacheFull(p *probe) outcome {
	if lacking := p.lacks(jdk("CodeCacheFull", "CodeCacheStatistics")); lacking != "" {
		return notRun(lacking)
	}
	now := p.run(ask{Events: jdk("CodeCacheFull")})
	ever := p.run(ask{Events: jdk("CodeCacheStatistics"), Keep: protocol.Latest, GroupBy: by("codeBlobType"), Measures: measures(measure(protocol.OpLast, "fullCount"))}).top()
	var o outcome
	switch {
	case now.Total.Events > 0:
		o = found(protocol.Critical, p.during(protocol.Range{From: now.Total.Span.From, To: p.span.To}), "The code cache is full").
			because("It ran out of room %s.", times(now.Total.Events))
	case ever.int(0) > 0:
		o = found(protocol.Warning, protocol.Range{}, "The code cache has been full").
			because("It has run out of room %s since the JVM started.", times(ever.int(0)))
	default:
		return passed("It has not been full.")
	}
	return o.because("While it is full the JIT compiles nothing, and new hot code stays in the interpreter.").
		try("Raise -XX:ReservedCodeCacheSize.").see(inSection(vmView, "code-cache"))
}
