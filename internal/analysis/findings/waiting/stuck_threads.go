package waiting

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

var dumpOften = protocol.Need{Event: "jdk.ThreadDump", Setting: "period", Value: "10 s"}

// stuckFor is how long a wait must have lasted, and not ended, to count as stuck. In a short recording it is half of that.
const stuckFor = 10 * rule.Second

func stuckThreads(p *rule.Probe) rule.Outcome {
	w := workloadOf.Of(p)
	all, err := threadtime.StuckThreads(p.Ctx, p.Rec, p.Selection)
	p.Keep(err)
	least := min(stuckFor, max(p.JVM.Span.Length()/4, rule.Shortest))
	groups, behind := causesAmong(p, w, groupStuck(all, w, least))
	var found []rule.Outcome
	if silent := fellSilent(p, w, groups, least); silent.IsFound() {
		found = append(found, silent)
	}
	for i, group := range groups {
		o := stuckGroup(p, w, group)
		if i == 0 && len(behind) > 0 {
			o = o.Because("%s in %s probably wait for this.", units.Plural(int64(len(behind[0])), "other thread"), rule.Quoted(behind[0][0].Site.Short()))
		}
		found = append(found, o)
	}
	if len(found) > 0 {
		return each(found, rule.Outcome{})
	}
	switch {
	case w.Sampler == threadtime.WallClock:
		return rule.RuledOut("The wall clock sees every thread, so one that is stuck shows among the waits.")
	case w.Dumps == 0:
		return rule.CannotTell("A wait that never ends writes no event, and the recording has no thread dump.", dumpOften)
	case p.Span.To-w.LastDump > max(least, p.Span.Length()/4):
		return rule.CannotTell(rule.Say("The last thread dump is %s before the end.", units.Duration(p.Span.To-w.LastDump)), dumpOften)
	case w.Virtual:
		return rule.CannotTell("No platform thread is stuck, but thread dumps leave out virtual threads.")
	default:
		return rule.RuledOut("In the last thread dump, no working thread has been waiting for %s.", units.Duration(least))
	}
}

// groupStuck puts together the threads that are stuck on one object or at one place, the largest group first.
func groupStuck(all []threadtime.Stuck, w *workload, least protocol.Nanos) (groups [][]threadtime.Stuck) {
	for _, s := range all {
		// A sleep ends by itself, and so may a wait that is no longer than others like it that did end.
		usual := w.waits.byKey[s.Dependency]
		if s.Idle || s.State == threadtime.Sleep || s.Until-s.Since < least || usual != nil && s.Until-s.Since < 2*usual.longest {
			continue
		}
		at := slices.IndexFunc(groups, func(g []threadtime.Stuck) bool {
			return s.State.IsLock() && s.SameLock(&g[0]) || s.Site == g[0].Site && s.State == g[0].State && s.Holder == g[0].Holder
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], s)
	}
	slices.SortStableFunc(groups, func(a, b []threadtime.Stuck) int { return len(b) - len(a) })
	return groups
}

// causesAmong sets apart the groups that only wait for other threads, which are stuck themselves or still at work.
// A lock's holder gets no card of its own, as that of the threads behind it says what it does.
func causesAmong(p *rule.Probe, w *workload, groups [][]threadtime.Stuck) (causes, behind [][]threadtime.Stuck) {
	for _, group := range groups {
		isHolder := len(group) == 1 && slices.ContainsFunc(groups, func(g []threadtime.Stuck) bool { return len(g) > 1 && g[0].Holder == group[0].Thread })
		switch {
		case isHolder:
		case group[0].State != threadtime.OtherThreads, starvedPool(p, group) != nil:
			causes = append(causes, group)
		default:
			behind = append(behind, group)
		}
	}
	if len(causes) == 0 && w.series.Values[len(w.series.Values)-2] < 0.5 {
		return behind, nil
	}
	return causes, behind
}

// starvedPool returns the executor whose workers are all in a group that waits for other tasks, or nil.
func starvedPool(p *rule.Probe, group []threadtime.Stuck) *threadtime.ThreadPool {
	if group[0].State != threadtime.OtherThreads || isAwaited(group[0].Entry.Kind) {
		return nil
	}
	for _, pool := range executorsOf.Of(p) {
		if len(pool.Threads) == len(group) && slices.Contains(pool.Threads, group[0].Thread) {
			return pool
		}
	}
	return nil
}

func stuckGroup(p *rule.Probe, w *workload, group []threadtime.Stuck) rule.Outcome {
	u, when := newUsage(p), protocol.Range{From: group[0].Since, To: group[0].Until}
	for _, s := range group {
		when.From = min(when.From, s.Since)
		from, to := max(s.Since, p.Span.From), min(s.Until, p.Span.To)
		u.add(&threadtime.Slice{Activity: &s.Activity, Stack: s.Stack, From: from, To: to, Weight: to - from, Thread: s.Thread, Evidence: threadtime.Unfinished})
	}
	first, where := group[0], u.spot()
	count := "The thread " + rule.Quoted(p.Rec.Threads.At(first.Thread).Name) + " is"
	if len(group) > 1 {
		count = units.Plural(int64(len(group)), "thread") + " are"
	}
	if pool := starvedPool(p, group); pool != nil {
		count = "All " + units.Count(int64(len(group))) + " workers of " + rule.Quoted(pool.Name) + " are"
	}
	// One thread of the application's own may be meant to wait there for ever.
	fault := len(group) > 1 || first.Entry.Kind.IsGiven() || first.State.IsLock() || first.State == threadtime.Pool
	o := rule.Found(rule.Grade(fault, fault && len(group) > 1), p.During(when), "%s stuck%s", count, where.in()).
		About(where.site.Name()).
		Because("%s for %s, to the end of the recording, in %s.", capitalised(doing(u)), atLeast(p, when), where.String()).
		Because("%s", stuckEvidence(first))
	o = w.withEvidence(p, withStuckCause(p, o, first), u).See(protocol.Evidence{Label: "Stuck threads", View: "threads", Section: "stuck"})
	if fault && len(group) > 1 {
		o = o.Ends("%s stuck", units.Plural(int64(len(group)), "thread"))
	}
	if first.State == threadtime.Pool {
		return o.PartOf("pool-exhausted")
	}
	return o.Explains(causesOf(first.State)...).Explains("workers-busy")
}

func capitalised(text string) string { return string(text[0]-'a'+'A') + text[1:] }

func atLeast(p *rule.Probe, when protocol.Range) string {
	if when.From <= p.JVM.Span.From {
		return "at least " + units.Duration(when.Length())
	}
	return units.Duration(when.Length())
}

func stuckEvidence(s threadtime.Stuck) string {
	switch {
	case s.Dumps > 1 && s.Still:
		return units.Plural(int64(s.Dumps), "thread dump") + " show the same stack, and no CPU time was used between them."
	case s.Dumps > 0:
		return "The last thread dump shows it, and nothing else was recorded of it since."
	case s.Still:
		return "Every sample since shows the same call, and no CPU time was used."
	default:
		return "Every sample since shows the same call, and none like it was seen to end, so it is probably one call."
	}
}

func withStuckCause(p *rule.Probe, o rule.Outcome, s threadtime.Stuck) rule.Outcome {
	code := p.Origin()
	switch {
	case s.Holder != protocol.NoThread:
		holder, site := rule.Quoted(p.Rec.Threads.At(s.Holder).Name), code.Site(s.Holding)
		o.Title += ", behind " + holder
		return o.Because("That thread took the lock in %s, and is in %s.", rule.Quoted(s.HeldIn.Short()), rule.Quoted(code.Place(site.Frame).String())).
			Because("There it called %s.", rule.Quoted(code.Place(site.Call).Short())).
			Try("Find out why %s does not return, and move what can block out of the lock.", rule.Quoted(s.HeldIn.Short()))
	case s.State == threadtime.Lock:
		return o.Try("The dump does not say who holds this lock; jcmd PID Thread.print -l does. Look for a path that skips unlock: it belongs in finally.")
	case s.State == threadtime.OtherThreads:
		return o.Try("If what they wait for is queued on their own pool, it can never start: give it another pool, or chain the tasks.")
	case s.State.IsRemote():
		return o.Try("The other side does not answer, and the call has no timeout: set one, and look at that service.")
	default:
		return o.Try("Find out what should have woken them, and give the wait a timeout.")
	}
}
