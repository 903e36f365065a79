package waiting

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func poolExhausted(p *rule.Probe) rule.Outcome {
	w := workloadOf.Of(p)
	if w.lacksAll(p, "jdk.ThreadPark", "jdk.JavaMonitorWait") {
		return p.Lacks("jdk.ThreadPark", "jdk.JavaMonitorWait")
	}
	pools := w.ofKind(threadtime.Pool)
	var found []rule.Outcome
	for _, d := range pools {
		u := w.waits.byKey[d]
		if l := w.loadOf(p, u); u.time >= rule.Second && l.shareThen >= 0.1 && l.threadsThen >= 0.2 {
			found = append(found, poolFinding(p, w, d, l))
		}
	}
	if len(found) == 0 && w.Virtual && w.Sampler != threadtime.WallClock {
		return rule.CannotTell("Virtual threads did some of the work, and the JVM does not record their parks.")
	}
	return each(found, rule.RuledOut("Threads waited %s for a pool.%s", units.Duration(w.largest(pools)), under(p, "jdk.ThreadPark")))
}

func poolFinding(p *rule.Probe, w *workload, d threadtime.Dependency, l load) rule.Outcome {
	u := w.waits.byKey[d]
	where, thing := u.spot(), lent(p, d, u)
	severity := rule.Grade(u.time >= 2*rule.Second && l.shareThen >= 0.2 && l.threadsThen >= 0.5, l.share >= 0.5 && l.threads >= 5)
	o := rule.Found(severity, l.when, "%s spend %s of their time waiting for %s%s", who(u), units.Percent(u.asShown(l.shareThen)), thing, where.in()).
		About(subject(d, u)).
		Because("%s is exhausted: on average %s waited, %s.", poolOf(d.Library), threadsOnAverage(l.threadsThen), howLong(u)).
		Because("Most waited in %s.", where.String())
	holders := holdersOf(p.Within(l.when.Or(p.Selection.Range)).AllThreads(), d)
	held := rule.Ratio(holders.time, p.Recorded(l.when.Or(p.Span)))
	switch {
	case held >= 0.2:
		// Calls near the threshold are recorded only now and then, and no sample sees a sleep or a park.
		atLeast := ""
		if holders.samples == 0 && holders.calls > 0 && holders.meanCall() < 3*shortCall {
			atLeast = "at least "
		}
		o = o.Because("Meanwhile %s at a time were %s in %s. They probably hold what the others wait for.",
			atLeast+threadsOnAverage(held), doing(holders), strings.TrimSuffix(holders.spot().String()+", for "+aCall(holders), ", for ")).
			Try("%s", poolAdvice(d, holders))
	case u.calls > 0 && !u.isSlow():
		o = o.Because("The waits are short, so what it lends probably comes back, after work too brief to be recorded.").
			Try("The pool is too small for this load: raise its limit if what is behind it has room, or take from it less often.")
	default:
		o = o.Because("No thread was seen at work with one, so they are probably taken and never given back.").
			Try("Look for a path that does not close or release what it took, above all after an exception: use try-with-resources or finally.")
	}
	if held >= 0.2 && holders.state().IsWait() {
		o = o.Explains("slow-socket-io", "round-trips", "slow-file-io", "long-waits")
	}
	return w.withEvidence(p, o, u).WithChart(waitingChart(p, u)).See(rule.ThreadsView).Explains("workers-busy")
}

func poolAdvice(pool threadtime.Dependency, holders *usage) string {
	method := holders.spot().method()
	if holders.state().IsRemote() && holders.dependency().Library == pool.Library && pool.Library != "" {
		return rule.Say("The pool is too small for the calls of %s: raise its limit, for each host too, if the other side has room.", method)
	}
	return rule.Say("Hold nothing from the pool across the slow part of %s, or make that faster. A larger pool only helps if what is behind it has room.", method)
}

// lent names what a pool lends.
func lent(p *rule.Probe, d threadtime.Dependency, u *usage) string {
	where := u.spot()
	names := where.call.Name() + where.site.Short()
	lendsConnections := slices.ContainsFunc(p.Rec.Stacks.Frames(u.examples[where]), func(f protocol.Frame) bool {
		return strings.Contains(f.Class, "ConnPool") || strings.Contains(f.Class, "ConnectionPool")
	})
	switch {
	case lendsConnections, strings.Contains(names, "Connection"), strings.Contains(names, "DataSource"),
		d.Role == libraries.Client, d.Role == libraries.Database:
		return "a connection"
	case strings.Contains(names, "Semaphore"):
		return "a semaphore's permit"
	case d.Role == libraries.ConnectionPool:
		return "a pooled connection or object"
	default:
		return "a pool"
	}
}

func poolOf(library string) string {
	if library == "" {
		return "The pool"
	}
	return "The pool of " + rule.Quoted(library)
}

func howLong(u *usage) string {
	if u.calls == 0 {
		return "and none was seen to get through"
	}
	return "for up to " + units.Duration(u.longest)
}

// holdersOf returns the largest thing that threads did after their wait for a pool, within the same task.
// If they did next to nothing, it returns the largest wait of any other work.
func holdersOf(p *rule.Probe, pool threadtime.Dependency) *usage {
	type work struct {
		method     origin.Place
		dependency threadtime.Dependency
	}
	var after, elsewhere grouping[work]
	var thread protocol.ThreadID
	var entry origin.Entry
	walk(p, func(s *threadtime.Slice) {
		switch {
		case s.Dependency == pool:
			thread, entry = s.Thread, s.Entry
		case s.Idle && (s.BetweenTasks || s.Entry != entry):
			thread = protocol.NoThread
		case s.State == threadtime.OtherThreads && s.Thread != thread, s.State.IsPause():
		case s.Thread == thread && s.Entry == entry:
			after.at(p, work{s.Site.AnyLine(), s.Dependency}).add(s)
		case !s.Idle && s.Own && s.State.IsWait() && s.Entry.Kind.IsGiven():
			elsewhere.at(p, work{s.Site.AnyLine(), s.Dependency}).add(s)
		}
	})
	best := newUsage(p)
	for _, g := range []*grouping[work]{&after, &elsewhere} {
		keys := g.largestFirst()
		if len(keys) > 0 && g.byKey[keys[0]].time > 2*best.time {
			best = g.byKey[keys[0]]
		}
	}
	return best
}
