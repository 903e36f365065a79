package application

import (
	"cmp"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func smallFileIO(p *rule.Probe) rule.Outcome {
	events := rule.JDK("FileRead", "FileWrite")
	if !p.Records(events...) {
		return p.Lacks(events...)
	}
	// The JDK reads the headers in a jar a few bytes at a time, which nobody can change.
	file := p.Run(rule.Ask{Events: events, Where: `bytesRead < 128 and bytesRead > 0 and path !~ ".jar" or bytesWritten < 128`, GroupBy: rule.By("path"),
		Measures: rule.Measures(rule.CountOf("path != missing"), rule.Measure(protocol.OpMean, "bytesRead|bytesWritten"), rule.TimeTaken), Limit: 1}).Top()
	if file.Int(0) < 2000 || p.PerSecond(file.Int(0)) < 50 {
		if threshold := cmp.Or(p.Threshold("jdk.FileRead"), p.Threshold("jdk.FileWrite")); threshold != "" {
			return rule.CannotTell(rule.Say("Calls under %s were not recorded. Set the threshold of jdk.FileRead and jdk.FileWrite to 0 ms.", threshold))
		}
		return rule.RuledOut("No file had thousands of calls for under 128 bytes.")
	}
	return rule.Found(rule.Grade(p.ShareOfTime(file.Int(2)) >= 0.01, false), p.Around(file.Span), "%s moved only %s each", units.Plural(file.Events, "file call"), units.Bytes(file.Int(1))).
		Because("They were on %s, and took %s in all.", rule.Name(file.Key(0)), units.Duration(file.Int(2))).
		Because("Most were in %s.", rule.Method(p.Most(events, file.Where, "stackTrace.appFrame"))).
		Try("Put a BufferedInputStream or BufferedOutputStream around the stream.").See(rule.InSection(rule.IOView, "file-io-by-site"), rule.FlameGraph("file"))
}
