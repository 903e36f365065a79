package waiting

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// From this JDK on, a monitor no longer holds a virtual thread's carrier.
const unpinnedMonitors = 24

func virtualThreadPinning(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.VirtualThreadPinned") {
		if p.JVM.Major > 0 && p.JVM.Major < 19 {
			return rule.RuledOut("This JDK has no virtual threads.")
		}
		return p.Lacks("jdk.VirtualThreadPinned")
	}
	pins := p.Run(rule.Ask{
		Events: rule.JDK("VirtualThreadPinned"), GroupBy: rule.By("pinnedReason"),
		Measures: rule.Measures(rule.TimeTaken, rule.LongestTime), Limit: 1,
	})
	unreported := waitsOnMonitors(p)
	switch all := pins.All(); {
	case unreported.time > 2*all.Int(0) && unreported.time >= rule.Second:
		return pinnedByMonitors(p, unreported)
	case all.Events > 0:
		return pinnedAsReported(p, all, pins.Top())
	case p.JVM.Major < unpinnedMonitors && workloadOf.Of(p).Virtual && !p.Records("jdk.JavaMonitorWait"):
		return p.Lacks("jdk.JavaMonitorWait")
	default:
		return rule.RuledOut("No virtual thread blocked while pinned.%s", under(p, "jdk.VirtualThreadPinned"))
	}
}

// waitsOnMonitors adds up what older JDKs write no event of pinning for: virtual threads in Object.wait, or at the door of synchronized.
func waitsOnMonitors(p *rule.Probe) *usage {
	u := newUsage(p)
	if p.JVM.Major >= unpinnedMonitors || !workloadOf.Of(p).Virtual {
		return u
	}
	inWait := map[store.StackID]bool{}
	walkOnly(p, threadtime.Only{Thread: p.Rec.Threads.IsVirtual}, func(s *threadtime.Slice) {
		if s.Evidence != threadtime.Measured {
			return
		}
		waits, known := inWait[s.Stack]
		if !known {
			waits = p.Rec.Stacks.Methods[p.Rec.Stacks.Node(s.Stack).Method].Class == "java/lang/Object"
			inWait[s.Stack] = waits
		}
		if waits || s.State == threadtime.Monitor {
			u.add(s)
		}
	})
	return u
}

func pinnedByMonitors(p *rule.Probe, u *usage) rule.Outcome {
	w, where := workloadOf.Of(p), u.spot()
	l := w.loadOf(p, u)
	how, fix := "waits to enter synchronized", "Use a ReentrantLock there"
	if u.state() != threadtime.Monitor {
		how, fix = "is in Object.wait", "Use a ReentrantLock and a Condition there"
	}
	o := rule.Found(protocol.Warning, l.when, "Virtual threads pinned their carriers for %s%s", units.Duration(u.time), where.in()).
		About(where.site.Name()).
		Because("Before JDK 24, a virtual thread keeps its carrier while it %s, and the JVM writes no event of pinning for that.", how).
		Because("On average %s were held, most in %s.", threadsOnAverage(l.threadsThen), where.String()).
		Try("%s, or move to JDK 24 or later.", fix)
	return w.withEvidence(p, o, u).WithChart(waitingChart(p, u)).Explains("long-waits", "thread-growth", "thread-churn", "lock-contention")
}

func pinnedAsReported(p *rule.Probe, all, top rule.Row) rule.Outcome {
	advice := "Do not block inside synchronized: use a ReentrantLock there, or move to JDK 24 or later."
	if p.JVM.Major >= unpinnedMonitors {
		advice = "Do not block in a class initialiser, or below a native frame."
	}
	pinned := all.Int(0)
	fault := pinned >= rule.Second || all.Events >= 3 && p.ShareOfTime(pinned) >= 0.01
	o := rule.Found(rule.Grade(fault, false), p.Around(all.Span), "Virtual threads pinned their carriers for %s", units.Duration(pinned))
	blame := p.Blame(p.Weights("jdk.VirtualThreadPinned"))
	if site := blame.Method(); site != "" {
		o.Title += " in " + site
	}
	// While the carriers are held, the other virtual threads cannot run, so all their time is at stake.
	carriers := float64(max(p.Latest("CPUInformation", "hwThreads").Int(), 1))
	share := min(p.ShareOfTime(pinned)/carriers, 1)
	o = p.Blaming(o, blame).
		Because("They blocked while pinned %s, for up to %s. A pinned carrier runs no other virtual thread.", rule.Times(all.Events), units.Duration(all.Int(1))).
		Because("Most of that time is in %s.", blame.Site()).
		Because("The JVM's reason: %s.", rule.Name(top.Key(0))).
		Try(advice).
		CostsAs(share, "about "+units.Percent(share)+" of the carriers' time").
		See(rule.InSection(rule.LocksView, "pinned-threads"), rule.FlameGraph("jdk.VirtualThreadPinned"))
	if share >= 0.3 {
		return o.Explains("long-waits", "slow-socket-io", "lock-contention")
	}
	return o
}
