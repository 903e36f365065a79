package findings

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func safepointLatency(p *probe) outcome {
	if p.lacks(jdk("SafepointLatency")) != "" {
		return notRun("Needs jdk.SafepointLatency, of JDK 25 and later.")
	}
	worst := p.run(ask{Events: jdk("SafepointLatency"), Each: true, GroupBy: by("stackTrace.appFrame", "eventThread"), Measures: measures(longestTime), Limit: 1}).top()
	if worst.int(0) < longPause {
		return passed(say("Threads reached a safepoint poll within %s.", units.Duration(worst.int(0))))
	}
	return found(protocol.Warning, p.around(worst.Span), "%s ran %s without a safepoint poll", cmp.Or(shortMethod(worst.key(0)), "A thread"), units.Duration(worst.int(0))).
		because("A collection at that moment would have kept all threads waiting for %s.", cmp.Or(name(worst.key(1)), "it")).
		try("Split the long loop or array operation there. A thread that gets no CPU looks the same."+p.loopAdvice()).
		see(flameGraph("safepoint"), eventsOf("SafepointLatency", "duration"))
}
