package findings

import (
	"cmp"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threads"
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

const notTheRecorder = `eventThread !~ "JFR "`

func lockContention(p *probe) outcome {
	if lacking := p.lacks(jdk("JavaMonitorEnter", "ThreadPark")); lacking != "" {
		return notRun(lacking)
	}
	// A monitor is told by its class. All ReentrantLocks share one, so they are told by their site.
	waits := measures(timeTaken, longestTime)
	lock := p.run(ask{Events: jdk("JavaMonitorEnter"), Where: notTheRecorder, GroupBy: by("monitorClass"), Measures: waits, Limit: 1, Buckets: fine}).top()
	parks := p.run(ask{Events: jdk("ThreadPark"), Where: vitals.LockParks, GroupBy: by("stackTrace.appFrame", "parkedClass"), Measures: waits, Limit: 1, Buckets: fine}).top()
	event, kind, table, what, site := "JavaMonitorEnter", "lock", "contention-by-class", cmp.Or(shortClass(lock.key(0)), "a monitor"), parks.key(0)
	if parks.int(0) > lock.int(0) {
		lock, event, kind, table, what = parks, "ThreadPark", "park", "lock-parks", "a lock in "+cmp.Or(shortMethod(site), "unknown code")
	} else {
		site = p.run(ask{Events: jdk(event), Where: lock.Where, GroupBy: by("stackTrace.appFrame"), Measures: waits, Limit: 1}).top().key(0)
	}
	when := p.burst(lock.series(0))
	blocked := ratio(lock.int(0), p.recorded(when.Or(p.span)))
	if lock.int(0) < second || blocked < 0.2 {
		return passed(say("Threads waited %s for the most contended lock.", units.Duration(lock.int(0))))
	}
	o := found(grade(blocked >= 0.5 && lock.int(0) >= 2*second, blocked >= 10 && lock.int(0) >= minute), when, "Threads waited %s for %s", units.Duration(lock.int(0)), what).
		because("There were %s, the longest %s; on average %s threads were waiting.", units.Plural(lock.Events, "wait"), units.Duration(lock.int(1)), units.Number(blocked, protocol.Count))
	if kind == "lock" {
		o = o.because("The monitor's class is %s.", name(lock.key(0))).because("Most waited in %s.", method(site))
		if holder := p.holderOf(lock.key(0).Text); holder != "" {
			o.Title += ", held mostly by " + holder
		}
	} else {
		o = o.because("The lock's class is %s.", strings.Split(name(lock.key(1)), "$")[0]).because("They waited in %s.", method(site))
	}
	return o.because("Waits under %s were not recorded.", p.threshold(event)).
		try("Hold the lock for less time, above all not across I/O or sleep, or split it so that threads need not share it.").
		see(inSection(locksView, table), threadsView, flameGraph(kind))
}

// holderOf names the thread that held a class of monitor for most of the waiting, as the Threads view infers it.
func (p *probe) holderOf(class string) string {
	convoy, err := threads.Contention(p.ctx, store.Slots{p.rec}, protocol.Contention{Selection: p.selection})
	p.keep(err)
	if convoy.Monitor != class || !convoy.Holder.Mostly() {
		return ""
	}
	return quoted(convoy.Holder.Name)
}
