package findings

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func deadlock(p *probe) outcome {
	if p.rec.Count(p.selection.JVM, "jdk.ThreadDump") == 0 {
		return notRun("Needs jdk.ThreadDump.")
	}
	deadlocks, err := vitals.Deadlocks(p.ctx, p.rec, p.selection)
	p.keep(err)
	if len(deadlocks) == 0 {
		return passed("No thread dump up to the end of the range reports one.")
	}
	var waiters []vitals.Waiter
	for _, d := range deadlocks {
		waiters = append(waiters, d.Threads...)
	}
	o := found(protocol.Critical, protocol.Range{}, "%s are deadlocked", units.Plural(int64(len(waiters)), "thread"))
	for _, w := range waiters[:min(len(waiters), 6)] {
		o = o.because("%s waits in %s for the %s that %s holds.", quoted(w.Name), cmp.Or(quoted(w.Site), "unknown code"), cmp.Or(shortClass(protocol.TextValue(w.Lock)), "lock"), quoted(w.Holder))
	}
	return o.because("The first thread dump to show it is %s into the recording.", units.Duration(deadlocks[0].First)).
		try("Only a restart frees these threads. Take the locks in the same order everywhere, or use tryLock with a timeout.").
		see(inSection(locksView, "deadlocks"), eventsOf("ThreadDump", ""))
}
