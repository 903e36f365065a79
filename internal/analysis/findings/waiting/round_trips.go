package waiting

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	// A call that takes less than this is a plain round trip.
	shortCall = 10 * rule.Millisecond
	manyTrips = 5 // for one request
)

func roundTrips(p *rule.Probe) rule.Outcome {
	w := workloadOf.Of(p)
	if !w.seesNativeCode(p) {
		return p.Lacks("jdk.NativeMethodSample")
	}
	var found []rule.Outcome
	for _, d := range w.ofKind(threadtime.SocketRead) {
		u := w.waits.byKey[d]
		if l := w.loadOf(p, u); isChatty(p, u, l) && !w.callsItself(u) {
			found = append(found, chattyPeer(p, w, d, l))
		}
	}
	return each(found, rule.RuledOut("Short calls to no service kept half a thread waiting, and took half of the working time."))
}

// isChatty reports whether much time goes to calls that are too short for an event, or nearly, or that come many to a request.
func isChatty(p *rule.Probe, u *usage, l load) bool {
	const fewestSamples = 30
	if u.isSlow() || u.state() != threadtime.SocketRead || u.time < 2*rule.Second || l.shareThen < 0.5 || l.threadsThen < 0.5 {
		return false
	}
	short := 2*u.recorded < u.time && u.samples >= fewestSamples && u.meanCall() < 5*shortCall || 2*u.recorded >= u.time && u.meanCall() < shortCall
	return short || tripsPerTask(p, u) >= manyTrips
}

// tripsOf is a lower bound: the recorded calls, and as many of the threshold's length as fit into the rest.
func tripsOf(p *rule.Probe, u *usage) int64 {
	return u.calls + (u.time-u.recorded)/max(p.Settings.Span("jdk.SocketRead", "threshold"), rule.Millisecond)
}

// tripsPerTask is zero if the tasks cannot be counted.
func tripsPerTask(p *rule.Probe, u *usage) int64 {
	tasks := tasksOf(p, u.spot().entry)
	if tasks == 0 {
		return 0
	}
	return tripsOf(p, u) / tasks
}

func chattyPeer(p *rule.Probe, w *workload, d threadtime.Dependency, l load) rule.Outcome {
	u := w.waits.byKey[d]
	where := u.spot()
	trips, perTask := tripsOf(p, u), tripsPerTask(p, u)
	many := perTask >= manyTrips
	title := "%s waits for short round trips to %s"
	if many {
		title = "%s makes many short round trips to %s"
	}
	o := rule.Found(rule.Grade(many || l.shareThen >= 0.75 && (l.threadsThen >= 1.5 || tasksOf(p, where.entry) == 0), false), l.when,
		title, where.method(), the(d)).
		About(subject(d, u)).
		Because("%s spend %s of their time on them: on average %s were %s, most in %s.",
			who(u), units.Percent(u.asShown(l.shareThen)), threadsOnAverage(l.threadsThen), "in a socket read"+through(d.Library), where.String()).
		Because("There were at least %s, of at most %s on average.", units.Count(trips), units.Duration(u.time/max(trips, 1)))
	if many {
		o = o.Because("That is probably %s or more for each %s.", units.Count(perTask), where.entry.Kind.String())
	}
	switch {
	case many && d.Role == libraries.Database:
		o = o.Try("This is how a query for each row of another looks (N+1): fetch them with one join or IN list, and batch the writes.")
	case many:
		o = o.Try("Ask for many things in one call, pipeline the calls, or cache the answers.")
	default:
		o = o.Because("The recording does not show whether they come one at a time or many in a row.").
			Try("If %s is called in a loop, ask for many things in one call. If not, cache the answers or make the call itself faster.", where.method())
	}
	return w.withCauses(p, w.withEvidence(p, o, u), u)
}

// tasksOf counts the requests or tasks of an entry point, or returns zero if they cannot be told apart.
func tasksOf(p *rule.Probe, entry origin.Entry) int64 {
	var whole, all int64
	p.Keep(threadtime.Calls(p.Ctx, p.Rec, p.Selection, func(call threadtime.Call) {
		if call.Entry == entry {
			all++
			if call.Whole {
				whole++
			}
		}
	}))
	if 2*whole < all {
		return 0
	}
	return all
}
