package findings

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func threadChurn(p *probe) outcome {
	if lacking := p.lacks(jdk("ThreadStart", "JavaThreadStatistics")); lacking != "" {
		return notRun(lacking)
	}
	starts := p.run(ask{Events: jdk("ThreadStart"), GroupBy: by("thread.pool"), Limit: 1})
	counts := p.run(ask{Events: jdk("JavaThreadStatistics", "ThreadEnd"), Measures: measures(
		measure(protocol.OpDifference, "accumulatedCount"), measure(protocol.OpDifference, "activeCount"), countOf("eventType = jdk.ThreadEnd"))}).total()
	started := max(starts.Total.Events, counts.int(0))
	ended := max(counts.int(2), counts.int(0)-counts.int(1))
	// A pool that fills starts many threads too, but keeps them.
	if started < 200 || p.perSecond(started) < 10 || 2*ended < started {
		return passed(say("%s started, and %s ended.", units.Plural(started, "thread"), units.Count(ended)))
	}
	return found(protocol.Warning, p.during(starts.Total.Span), "%s started and soon ended", units.Plural(min(started, ended), "thread")).
		because("That is %s.", rate(p.perSecond(min(started, ended)))).
		because("Most are named %s.", name(starts.top().key(0))).
		because("They are started by %s.", method(p.most(jdk("ThreadStart"), starts.top().Where, "stackTrace.appFrame"))).
		try("Run these tasks in a pool that keeps its threads, or on virtual threads.").see(inSection(locksView, "thread-starts"), eventsOf("ThreadStart", "", "thread.pool"))
}
