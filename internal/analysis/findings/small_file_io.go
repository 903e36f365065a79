package findings

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func smallFileIO(p *probe) outcome {
	events := jdk("FileRead", "FileWrite")
	if lacking := p.lacks(events); lacking != "" {
		return notRun(lacking)
	}
	// The JDK reads the headers in a jar a few bytes at a time, which nobody can change.
	file := p.run(ask{Events: events, Where: `bytesRead < 128 and bytesRead > 0 and path !~ ".jar" or bytesWritten < 128`, GroupBy: by("path"),
		Measures: measures(countOf("path != missing"), measure(protocol.OpMean, "bytesRead|bytesWritten"), timeTaken), Limit: 1}).top()
	if file.int(0) < 2000 || p.perSecond(file.int(0)) < 50 {
		if threshold := cmp.Or(p.threshold("FileRead"), p.threshold("FileWrite")); threshold != "" {
			return notRun(say("Calls under %s were not recorded. Set the threshold of jdk.FileRead and jdk.FileWrite to 0 ms.", threshold))
		}
		return passed("No file had thousands of calls for under 128 bytes.")
	}
	return found(grade(p.shareOfTime(file.int(2)) >= 0.01, false), p.around(file.Span), "%s moved only %s each", units.Plural(file.Events, "file call"), units.Bytes(file.int(1))).
		because("They were on %s, and took %s in all.", name(file.key(0)), units.Duration(file.int(2))).
		because("Most were in %s.", method(p.most(events, file.Where, "stackTrace.appFrame"))).
		try("Put a BufferedInputStream or BufferedOutputStream around the stream.").see(inSection(ioView, "file-io-by-site"), flameGraph("file"))
}
