package waiting

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func deadlock(p *rule.Probe) rule.Outcome {
	if p.Rec.Count(p.Selection.JVM, "jdk.ThreadDump") == 0 {
		return rule.CannotTell("Needs jdk.ThreadDump.")
	}
	deadlocks, err := vitals.Deadlocks(p.Ctx, p.Rec, p.Selection)
	p.Keep(err)
	if len(deadlocks) == 0 {
		return rule.RuledOut("No thread dump up to the end of the range reports one.")
	}
	var waiters []vitals.Waiter
	for _, d := range deadlocks {
		waiters = append(waiters, d.Threads...)
	}
	o := rule.Found(protocol.Critical, protocol.Range{}, "%s are deadlocked", units.Plural(int64(len(waiters)), "thread"))
	for _, w := range waiters[:min(len(waiters), 6)] {
		o = o.Because("%s waits in %s for the %s that %s holds.", rule.Quoted(w.Name), cmp.Or(rule.Quoted(w.Site), "unknown code"), cmp.Or(rule.ShortClass(protocol.TextValue(w.Lock)), "lock"), rule.Quoted(w.Holder))
	}
	return o.Because("The first thread dump to show it is %s into the recording.", units.Duration(deadlocks[0].First)).
		Try("Only a restart frees these threads. Take the locks in the same order everywhere, or use tryLock with a timeout.").
		See(rule.InSection(rule.LocksView, "deadlocks"), rule.EventsOf("ThreadDump", ""))
}
