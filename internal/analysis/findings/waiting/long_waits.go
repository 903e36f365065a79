package waiting

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/units"
)

// longWaits judges the waits that no other rule does.
func longWaits(p *rule.Probe) rule.Outcome {
	w := workloadOf.Of(p)
	if w.lacksAll(p, "jdk.ThreadSleep", "jdk.ThreadPark", "jdk.JavaMonitorWait") {
		return p.Lacks("jdk.ThreadSleep", "jdk.ThreadPark", "jdk.JavaMonitorWait")
	}
	waits := w.ofKind(threadtime.Sleep, threadtime.QueueFull, threadtime.QueueEmpty, threadtime.Wait, threadtime.NativeWait, threadtime.Select)
	var found []rule.Outcome
	for _, d := range waits {
		u := w.waits.byKey[d]
		l := w.loadOf(p, u)
		asked := u.kind().IsGiven() || d.Kind == threadtime.QueueFull
		if asked && u.time >= 2*rule.Second && l.shareThen >= 0.3 && l.threadsThen >= 0.5 {
			found = append(found, longWait(p, w, d, l))
		}
	}
	return each(found, rule.RuledOut("The largest such wait inside a request or task took %s in all.", units.Duration(w.largest(waits))))
}

// isAwaited reports whether someone waits for such work to end. A task may well be meant to take its time.
func isAwaited(kind origin.EntryKind) bool { return kind == origin.Request || kind == origin.Listener }

func longWait(p *rule.Probe, w *workload, d threadtime.Dependency, l load) rule.Outcome {
	u := w.waits.byKey[d]
	where := u.spot()
	awaited := isAwaited(u.kind())
	o := rule.Found(rule.Grade(awaited && u.isSlow() || d.Kind == threadtime.QueueFull && (awaited || u.threadCount() >= 2), false), l.when,
		"%s spend %s of their time %s%s", who(u), units.Percent(u.asShown(l.shareThen)), u.state().String(), where.in()).
		About(subject(d, u)).
		Because("On average %s were %s, most in %s.", threadsOnAverage(l.threadsThen), "doing so"+through(d.Library), where.String()).
		Because("It takes %s.", aCall(u))
	switch d.Kind {
	case threadtime.Sleep:
		o = o.Try("If it retries or polls, find out why the first attempt fails, or wait for a signal. A thread that sleeps serves nobody.")
	case threadtime.QueueFull:
		o = withConsumer(p, o, u).Try("The queue's consumer is too slow: make it faster or add consumers. A longer queue only puts it off.")
	default:
		o = o.Try("Find out what it waits for, and give the wait a timeout.")
	}
	return w.withCauses(p, w.withEvidence(p, o, u).WithChart(waitingChart(p, u)), u)
}

// withConsumer names the largest work of the threads that do not wait for a full queue.
func withConsumer(p *rule.Probe, o rule.Outcome, producers *usage) rule.Outcome {
	var others grouping[origin.Place]
	walk(p.AllThreads(), func(s *threadtime.Slice) {
		if producers.threads.of(s.Thread) == 0 && !s.Site.IsZero() && (!s.Idle || s.Own && s.State == threadtime.Sleep && s.Entry.Kind != origin.Main) {
			others.at(p, s.Site.AnyLine()).add(s)
		}
	})
	sites := others.largestFirst()
	if len(sites) == 0 || p.ShareOfTime(others.byKey[sites[0]].time) < 0.3 {
		return o
	}
	consumer := others.byKey[sites[0]]
	return o.Because("Its consumer is probably the thread that was %s in %s.", doing(consumer), consumer.spot().String())
}
