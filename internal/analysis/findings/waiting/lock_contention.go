package waiting

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/units"
)

func lockContention(p *rule.Probe) rule.Outcome {
	w := workloadOf.Of(p)
	if w.lacksAll(p, "jdk.JavaMonitorEnter", "jdk.ThreadPark") {
		return p.Lacks("jdk.JavaMonitorEnter", "jdk.ThreadPark")
	}
	var found []rule.Outcome
	for _, l := range locksOf.Of(p) {
		if size := w.loadOf(p, l.usage); l.convoys > 0 || size.threadsThen >= 0.2 && size.shareThen >= 0.05 {
			found = append(found, lockFinding(p, w, l, size))
		}
	}
	slices.SortStableFunc(found, func(a, b rule.Outcome) int { return cmp.Compare(b.Severity, a.Severity) })
	largest := w.largest(w.ofKind(threadtime.Monitor, threadtime.Lock))
	return each(found, rule.RuledOut("Threads waited %s for the most contended lock.%s", units.Duration(largest), under(p, "jdk.JavaMonitorEnter")))
}

func lockFinding(p *rule.Probe, w *workload, l *lock, size load) rule.Outcome {
	// A lone background thread that waits, such as a heartbeat, holds up nobody.
	matters := l.threadCount() >= 2 || l.kind().IsGiven()
	steady := l.time >= 2*rule.Second && size.threadsThen >= 0.5 && size.shareThen >= 0.2
	severity := rule.Grade(matters && (steady || l.worst.time >= 3*convoyLength), size.threadsThen >= 10 && l.time >= rule.Minute)
	where := l.spot()
	o := rule.Found(severity, size.when, "%s waited %s for %s", who(l.usage), units.Duration(l.time), lockName(l.name, where)).
		About(subject(l.name, l.usage))
	if l.holder.Mostly() {
		o.Title += ", held mostly by " + rule.Quoted(l.holder.Name)
	}
	o = o.Because("On average %s were waiting, %s.", threadsOnAverage(size.threadsThen), howLong(l.usage)).
		Because("Most waited in %s.", where.String())
	if l.name.Library != "" && where.own {
		o = o.Because("The lock is inside %s, reached through %s.", rule.Quoted(l.name.Library), rule.Quoted(where.call.Short()))
	}
	if l.convoys > 0 && l.worst.when.Length() < p.Span.Length()/2 {
		o = o.Because("They stood still together %s; at worst %s for %s.",
			rule.Times(l.convoys), units.Plural(l.worst.threads, "thread"), units.Duration(l.worst.when.Length()))
	}
	table, profile := "contention-by-class", "lock"
	if l.name.Kind == threadtime.Lock {
		table, profile = "lock-parks", "park"
	}
	o = w.withEvidence(p, withHolder(o, l), l.usage).WithChart(waitingChart(p, l.usage))
	return o.See(rule.ThreadsView, rule.InSection(rule.LocksView, table), rule.FlameGraph(profile))
}

func lockName(d threadtime.Dependency, where spot) string {
	switch {
	case d.Target == "" || d.Target == "Object":
		return "a lock" + where.in()
	case d.Kind == threadtime.Lock:
		return "the " + rule.Quoted(d.Target) + where.in()
	case !d.Place.IsZero() || d.Library != "":
		return "the lock on " + rule.Quoted(d.Target) + where.in()
	default:
		return "the lock on " + rule.Quoted(d.Target)
	}
}

func withHolder(o rule.Outcome, l *lock) rule.Outcome {
	holder := "Whoever held it was probably"
	if l.holder.Mostly() {
		holder = "Meanwhile " + rule.Quoted(l.holder.Name) + " was"
	}
	switch {
	case l.inside == nil:
		return o.Try("Hold the lock for less time, above all not across I/O or sleep, or split it so that threads need not share it.")
	case l.inside.state().IsWait():
		method := l.inside.spot().method()
		return o.Because("%s %s in %s, inside the lock.", holder, doing(l.inside), l.inside.spot().String()).
			Try("Move the wait in %s out of the lock: do the slow part first, and take the lock only to store its result.", method)
	default:
		return o.Because("%s %s in %s.", holder, doing(l.inside), l.inside.spot().String()).
			Try("Do less under the lock in %s, or split the lock so that threads need not share it.", l.inside.spot().method())
	}
}
