package waiting

import (
	"cmp"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threads"
	"github.com/jfrscope/jfrscope/internal/analysis/vitals"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

const notTheRecorder = `eventThread !~ "JFR "`

func lockContention(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.JavaMonitorEnter", "jdk.ThreadPark") {
		return p.Lacks("jdk.JavaMonitorEnter", "jdk.ThreadPark")
	}
	// A monitor is told by its class. All ReentrantLocks share one, so they are told by their site.
	waits := rule.Measures(rule.TimeTaken, rule.LongestTime)
	lock := p.Run(rule.Ask{Events: rule.JDK("JavaMonitorEnter"), Where: notTheRecorder, GroupBy: rule.By("monitorClass"), Measures: waits, Limit: 1, Buckets: rule.Fine}).Top()
	parks := p.Run(rule.Ask{Events: rule.JDK("ThreadPark"), Where: vitals.LockParks, GroupBy: rule.By("stackTrace.appFrame", "parkedClass"), Measures: waits, Limit: 1, Buckets: rule.Fine}).Top()
	event, kind, table, what, site := "JavaMonitorEnter", "lock", "contention-by-class", cmp.Or(rule.ShortClass(lock.Key(0)), "a monitor"), parks.Key(0)
	if parks.Int(0) > lock.Int(0) {
		lock, event, kind, table, what = parks, "ThreadPark", "park", "lock-parks", "a lock in "+cmp.Or(rule.ShortMethod(site), "unknown code")
	} else {
		site = p.Run(rule.Ask{Events: rule.JDK(event), Where: lock.Where, GroupBy: rule.By("stackTrace.appFrame"), Measures: waits, Limit: 1}).Top().Key(0)
	}
	when := p.Burst(lock.Buckets(0))
	blocked := rule.Ratio(lock.Int(0), p.Recorded(when.Or(p.Span)))
	if lock.Int(0) < rule.Second || blocked < 0.2 {
		return rule.RuledOut("Threads waited %s for the most contended lock.", units.Duration(lock.Int(0)))
	}
	o := rule.Found(rule.Grade(blocked >= 0.5 && lock.Int(0) >= 2*rule.Second, blocked >= 10 && lock.Int(0) >= rule.Minute), when, "Threads waited %s for %s", units.Duration(lock.Int(0)), what).
		Because("There were %s, the longest %s; on average %s threads were waiting.", units.Plural(lock.Events, "wait"), units.Duration(lock.Int(1)), units.Number(blocked, protocol.Count))
	if kind == "lock" {
		o = o.Because("The monitor's class is %s.", rule.Name(lock.Key(0))).Because("Most waited in %s.", rule.Method(site))
		if holder := holderOf(p, lock.Key(0).Text); holder != "" {
			o.Title += ", held mostly by " + holder
		}
	} else {
		o = o.Because("The lock's class is %s.", strings.Split(rule.Name(lock.Key(1)), "$")[0]).Because("They waited in %s.", rule.Method(site))
	}
	return o.Because("Waits under %s were not recorded.", p.Threshold("jdk."+event)).
		Try("Hold the lock for less time, above all not across I/O or sleep, or split it so that threads need not share it.").
		See(rule.InSection(rule.LocksView, table), rule.ThreadsView, rule.FlameGraph(kind))
}

// holderOf names the thread that held a class of monitor for most of the waiting, as the Threads view infers it.
func holderOf(p *rule.Probe, class string) string {
	convoy, err := threads.Contention(p.Ctx, store.Slots{p.Rec}, protocol.Contention{Selection: p.Selection})
	p.Keep(err)
	if convoy.Monitor != class || !convoy.Holder.Mostly() {
		return ""
	}
	return rule.Quoted(convoy.Holder.Name)
}
