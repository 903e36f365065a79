package findings

import (
	"cmp"
	"strings"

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
	blocked := ratio(lock.int(0), when.Or(p.span).Length())
	if lock.int(0) < second || blocked < 0.2 {
		return passed(say("Threads waited %s for the most contended lock.", units.Duration(lock.int(0))))
	}
	o := found(grade(blocked >= 0.5 && lock.int(0) >= 2*second, blocked >= 10 && lock.int(0) >= minute), when, "Threads waited %s for %s", units.Duration(lock.int(0)), what).
		because("There were %s, the longest %s; on average %s threads were waiting.", units.Plural(lock.Events, "wait"), units.Duration(lock.int(1)), units.Number(blocked, protocol.Count))
	if kind == "lock" {
		o = o.because("The monitor's class is %s.", name(lock.key(0))).because("Most waited in %s.", method(site))
		if holder := p.holderOf(lock.Where); holder != "" {
			o.Title += ", held mostly by " + holder
		}
	} else {
		o = o.because("The lock's class is %s.", strings.Split(name(lock.key(1)), "$")[0]).because("They waited in %s.", method(site))
	}
	return o.because("Waits under %s were not recorded.", p.threshold(event)).
		try("Hold the lock for less time, above all not across I/O or sleep, or split it so that threads need not share it.").
		see(inSection(locksView, table), threadsView, flameGraph(kind))
}

// holderOf names the thread that made others wait and hardly waited itself. In a
// queue the previous owner is mostly just the one who stood ahead.
func (p *probe) holderOf(where string) string {
	q := ask{Events: jdk("JavaMonitorEnter"), Where: where, GroupBy: by("eventThread"), Measures: measures(timeTaken)}
	waiters, waited := p.run(q), map[string]int64{}
	for i := range waiters.Rows {
		waited[waiters.row(i).key(0).Text] = waiters.row(i).int(0)
	}
	q.GroupBy = by("previousOwner")
	owners := p.run(q)
	for i := range owners.Rows {
		if owner := owners.row(i); owner.int(0) >= owners.total().int(0)/20 && owner.int(0) > 2*waited[owner.key(0).Text] && owner.key(0).Text != "" {
			return name(owner.key(0))
		}
	}
	return ""
}
