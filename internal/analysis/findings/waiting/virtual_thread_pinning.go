package waiting

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/units"
)

func virtualThreadPinning(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.VirtualThreadPinned") && p.JVM.Major > 0 && p.JVM.Major < 19 {
		return rule.RuledOut("This JDK has no virtual threads.")
	} else if !p.Records("jdk.VirtualThreadPinned") {
		return p.Lacks("jdk.VirtualThreadPinned")
	}
	pins := p.Run(rule.Ask{Events: rule.JDK("VirtualThreadPinned"), GroupBy: rule.By("stackTrace.appFrame", "pinnedReason"), Measures: rule.Measures(rule.TimeTaken, rule.LongestTime), Limit: 1})
	all, top := pins.All(), pins.Top()
	if all.Events == 0 {
		return rule.RuledOut("No virtual thread blocked while pinned.")
	}
	advice := "Do not block inside synchronized: use a ReentrantLock there, or move to JDK 24 or later."
	if p.JVM.Major >= 24 {
		advice = "Do not block in a class initialiser, or below a native frame."
	}
	return rule.Found(rule.Grade(all.Int(0) >= rule.Second || all.Events >= 3 && p.ShareOfTime(all.Int(0)) >= 0.01, false), p.Around(all.Span), "Virtual threads blocked their carriers for %s", units.Duration(all.Int(0))).
		Because("They were pinned %s, for up to %s. A pinned carrier runs no other virtual thread.", rule.Times(all.Events), units.Duration(all.Int(1))).
		Because("%s of that time is in %s.", units.Share(top.Int(0), all.Int(0)), rule.Method(top.Key(0))).
		Because("The JVM's reason: %s.", rule.Name(top.Key(1))).
		Try(advice).See(rule.InSection(rule.LocksView, "pinned-threads"), rule.FlameGraph("jdk.VirtualThreadPinned"))
}
