package findings

import (
	"cmp"
	"strings"

	"github.com/jfrscope/jfrscope/internal/units"
)

func slowFileIO(p *probe) outcome {
	events := jdk("FileRead", "FileWrite", "FileForce")
	if lacking := cmp.Or(p.lacks(events), p.distrustsIO()); lacking != "" {
		return notRun(lacking)
	}
	// A read with no path is of standard input or a child's output, and may rightly wait for ever.
	file := p.run(ask{Events: events, Where: `duration >= 250ms and (path != missing or eventType != jdk.FileRead)`, GroupBy: by("path"), Measures: measures(timeTaken, longestTime), Limit: 1}).top()
	if file.Events == 0 {
		return passed("No call took 250 ms.")
	}
	path := cmp.Or(name(file.key(0)), "the console or a pipe")
	o := found(grade(file.int(1) >= second || file.int(0) >= 2*second && p.shareOfTime(file.int(0)) >= 0.05, false), p.around(file.Span), "Threads waited %s for %s", units.Duration(file.int(0)), path[strings.LastIndexAny(path, `/\`)+1:]).
		because("%s on %s took 250 ms or more, the longest %s.", units.Plural(file.Events, "call"), path, units.Duration(file.int(1))).
		because("Most were in %s.", method(p.most(events, file.Where, "stackTrace.appFrame")))
	return p.unlessPaused(file, o).try("Check the disk, the mount or whatever is at the other end, and keep this I/O off the threads that serve requests.").see(inSection(ioView, "slowest-file-calls"), flameGraph("file"))
}
