package waiting

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/threaddump"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func deadlock(p *rule.Probe) rule.Outcome {
	if !p.Has("jdk.ThreadDump") {
		return rule.CannotTell("Only a thread dump shows a deadlock, and the recording has none.", dumpOften)
	}
	deadlocks, err := threaddump.Deadlocks(p.Ctx, p.Rec, p.Selection)
	p.Keep(err)
	if len(deadlocks) > 0 {
		return deadlockFinding(deadlocks)
	}
	switch w := workloadOf.Of(p); {
	case w.Virtual:
		return rule.CannotTell("No platform threads are deadlocked, but thread dumps leave out virtual threads.")
	case p.Span.To-w.LastDump > max(stuckFor, p.Span.Length()/4):
		return rule.CannotTell(rule.Say("None had formed by the last thread dump, %s before the end.", units.Duration(p.Span.To-w.LastDump)), dumpOften)
	default:
		return rule.RuledOut("No thread dump up to the end of the range reports one.")
	}
}

func deadlockFinding(deadlocks []threaddump.Deadlock) rule.Outcome {
	const mostNamed = 4
	var waiters []threaddump.Waiter
	for _, d := range deadlocks {
		waiters = append(waiters, d.Threads...)
	}
	count, site := units.Plural(int64(len(waiters)), "thread"), rule.ShortMethod(protocol.TextValue(waiters[0].Site))
	o := rule.Found(protocol.Critical, protocol.Range{}, "%s are deadlocked in %s", count, cmp.Or(site, "unknown code")).About(waiters[0].Site)
	for _, w := range waiters[:min(len(waiters), mostNamed)] {
		site, lock := rule.ShortMethod(protocol.TextValue(w.Site)), rule.ShortClass(protocol.TextValue(w.Lock))
		o = o.Because("%s waits in %s for the %s that %s holds.", rule.Quoted(w.Name), cmp.Or(site, "unknown code"), cmp.Or(lock, "lock"), rule.Quoted(w.Holder))
	}
	return o.Because("The first thread dump to show it is %s into the recording.", units.Duration(deadlocks[0].First)).
		Try("Only a restart frees these threads. Take the locks in the same order everywhere, or use tryLock with a timeout.").
		Ends("%s deadlocked", count).
		See(rule.InSection(rule.LocksView, "deadlocks"), rule.EventsOf("ThreadDump", "")).
		Explains("stuck-threads", "lock-contention", "workers-busy")
}
