package waiting

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/units"
)

var fileEvents = rule.JDK("FileRead", "FileWrite", "FileForce")

func slowFileIO(p *rule.Probe) rule.Outcome {
	w := workloadOf.Of(p)
	if w.lacksAll(p, fileEvents...) {
		return p.Lacks(fileEvents...)
	}
	if overlapsItself(p) {
		return rule.CannotTell(overlapping)
	}
	files := w.ofKind(threadtime.File)
	var found []rule.Outcome
	for _, d := range files {
		u := w.waits.byKey[d]
		l := w.loadOf(p, u)
		large := u.time >= 2*rule.Second && l.shareThen >= 0.4
		dominant := large && l.threadsThen >= 0.5
		if large && l.threadsThen >= 0.25 || u.longest >= 250*rule.Millisecond {
			found = append(found, slowFile(p, w, u, l, dominant || u.longest >= rule.Second && l.shareThen >= 0.1))
		}
	}
	if len(found) == 0 && w.mayMissCalls(p, "jdk.FileWrite") {
		return throttled
	}
	return each(found, rule.RuledOut("No recorded call took 250 ms, and no method spent more than %s in file I/O.", units.Duration(w.largest(files))))
}

func slowFile(p *rule.Probe, w *workload, u *usage, l load, fault bool) rule.Outcome {
	where, d := u.spot(), u.dependency()
	o := rule.Found(rule.Grade(fault, false), l.when, "%s waited %s for %s%s", who(u), units.Duration(u.time), the(d), where.in()).
		About(subject(d, u)).
		Because("That is %s of the working time while it lasted, most of it in %s.", units.Percent(u.asShown(l.shareThen)), where.String()).
		Because("It calls %s.", rule.Quoted(where.call.Short())).
		Because("The file is %s.", rule.Quoted(d.Target))
	if u.calls > 0 {
		o = o.Because("Recorded calls: %s, of %s on average and %s at most.", units.Count(u.calls), units.Duration(u.meanCall()), units.Duration(u.longest))
	}
	if u.isSlow() {
		o = o.Try("Check the disk, the mount or whatever is at the other end, and keep this I/O off the threads that serve requests.")
	} else {
		o = o.Try("The calls are short and many: buffer them, keep what was read, and force to disk once for a batch, not for each record.")
	}
	o = w.withEvidence(p, o, u).See(rule.InSection(rule.IOView, "slowest-file-calls"))
	return w.withCauses(p, o, u)
}
