package findings

import (
	"github.com/jfrscope/jfrscope/internal/units"
)

func virtualThreadPinning(p *probe) outcome {
	if lacking := p.lacks(jdk("VirtualThreadPinned")); lacking != "" && p.jvm.Major > 0 && p.jvm.Major < 19 {
		return passed("This JDK has no virtual threads.")
	} else if lacking != "" {
		return notRun(lacking)
	}
	pins := p.run(ask{Events: jdk("VirtualThreadPinned"), GroupBy: by("stackTrace.appFrame", "pinnedReason"), Measures: measures(timeTaken, longestTime), Limit: 1})
	all, top := pins.total(), pins.top()
	if all.Events == 0 {
		return passed("No virtual thread blocked while pinned.")
	}
	advice := "Do not block inside synchronized: use a ReentrantLock there, or move to JDK 24 or later."
	if p.jvm.Major >= 24 {
		advice = "Do not block in a class initialiser, or below a native frame."
	}
	return found(grade(all.int(0) >= second || all.Events >= 3 && p.shareOfTime(all.int(0)) >= 0.01, false), p.around(all.Span), "Virtual threads blocked their carriers for %s", units.Duration(all.int(0))).
		because("They were pinned %s, for up to %s. A pinned carrier runs no other virtual thread.", times(all.Events), units.Duration(all.int(1))).
		because("%s of that time is in %s.", units.Share(top.int(0), all.int(0)), method(top.key(0))).
		because("The JVM's reason: %s.", name(top.key(1))).
		try(advice).see(inSection(locksView, "pinned-threads"), flameGraph("jdk.VirtualThreadPinned"))
}
