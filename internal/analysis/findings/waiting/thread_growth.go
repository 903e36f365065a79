package waiting

import (
	"math"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// startedBy is "Cart.add:57, through OkHttp", or empty if it is not known.
func startedBy(p *rule.Probe, starter rule.Blame) string {
	if callee := p.Origin().Callee(starter.Stack); callee.Kind == origin.Library {
		return starter.Site() + "," + through(callee.Name)
	}
	return starter.Site()
}

func threadGrowth(p *rule.Probe) rule.Outcome {
	const fewestReadings, fewestThreads = 5, 40
	q := rule.Ask{Events: rule.JDK("JavaThreadStatistics"), Buckets: min(p.BucketsOf(rule.Second), chartBuckets)}
	q.Measures = rule.Measures(rule.Measure(protocol.OpMax, "activeCount"))
	series := p.Run(q).All().Buckets(0)
	counts := slices.DeleteFunc(slices.Clone(series), math.IsNaN)
	if n := len(counts); n > 1 && counts[n-1] < counts[n-2] {
		counts = counts[:n-1] // a JVM that shuts down ends its threads
	}
	if len(counts) < fewestReadings {
		return rule.CannotTell("The recording has too few counts of its threads to show a trend.",
			protocol.Need{Event: "jdk.JavaThreadStatistics", Setting: "period", Value: "1 s"})
	}
	first, last := counts[0], counts[len(counts)-1]
	third, twoThirds := counts[len(counts)/3], counts[len(counts)*2/3]
	// A pool that fills, or a program that starts, levels off.
	rise := last - first
	if rise < fewestThreads || rise < first/5 || twoThirds-third < rise/8 || last-twoThirds < rise/8 {
		return rule.RuledOut("There were %s at first and %s at the end, with no steady rise.", units.Plural(int64(first), "thread"), units.Count(int64(last)))
	}
	starts := p.Run(rule.Ask{Events: rule.JDK("ThreadStart"), GroupBy: rule.By("thread.pool"), Limit: 1}).Top()
	starter := p.Blame(p.StacksOf(rule.JDK("ThreadStart"), starts.Where))
	o := rule.Found(protocol.Warning, protocol.Range{}, "Threads keep growing, from %s to %s", units.Count(int64(first)), units.Count(int64(last)))
	if site := starter.Method(); site != "" {
		o.Title += ", started by " + site
	}
	o = p.Blaming(o, starter).
		Because("They start and never end, %s, and the count does not level off. Each takes native memory for its stack.", rule.Rate(p.PerSecond(int64(rise)))).
		Because("Most are named %s.", rule.Name(starts.Key(0))).
		Because("They are started by %s.", startedBy(p, starter)).
		Try("If that makes an executor, timer or client for each call, share one or shut it down. If the threads are stuck, bound their pool.").
		Ends("threads will run out").
		WithChart(p.Level("Threads", protocol.Count, series, 0)).
		See(rule.InSection(rule.LocksView, "thread-starts"), rule.EventsOf("ThreadStart", "", "thread.pool"))
	// Threads that pile up in a wait are that wait's symptom.
	if w := workloadOf.Of(p); w.series.Values[len(w.series.Values)-2] >= rise/2 {
		o = o.PartOf("stuck-threads", "pool-exhausted", "lock-contention", "slow-socket-io")
	}
	return o.Explains("thread-churn")
}
