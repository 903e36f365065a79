package waiting

import (
	"cmp"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/units"
)

func slowFileIO(p *rule.Probe) rule.Outcome {
	events := rule.JDK("FileRead", "FileWrite", "FileForce")
	if !p.Records(events...) {
		return p.Lacks(events...)
	}
	if lacking := distrustsIO(p); lacking != "" {
		return rule.CannotTell(lacking)
	}
	// A read with no path is of standard input or a child's output, and may rightly wait for ever.
	file := p.Run(rule.Ask{Events: events, Where: `duration >= 250ms and (path != missing or eventType != jdk.FileRead)`, GroupBy: rule.By("path"), Measures: rule.Measures(rule.TimeTaken, rule.LongestTime), Limit: 1}).Top()
	if file.Events == 0 {
		return rule.RuledOut("No call took 250 ms.")
	}
	path := cmp.Or(rule.Name(file.Key(0)), "the console or a pipe")
	o := rule.Found(rule.Grade(file.Int(1) >= rule.Second || file.Int(0) >= 2*rule.Second && p.ShareOfTime(file.Int(0)) >= 0.05, false), p.Around(file.Span), "Threads waited %s for %s", units.Duration(file.Int(0)), path[strings.LastIndexAny(path, `/\`)+1:]).
		Because("%s on %s took 250 ms or more, the longest %s.", units.Plural(file.Events, "call"), path, units.Duration(file.Int(1))).
		Because("Most were in %s.", rule.Method(p.Most(events, file.Where, "stackTrace.appFrame")))
	return unlessPaused(p, file, o).Try("Check the disk, the mount or whatever is at the other end, and keep this I/O off the threads that serve requests.").See(rule.InSection(rule.IOView, "slowest-file-calls"), rule.FlameGraph("file"))
}
