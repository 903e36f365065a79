package application

import (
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
	file := p.Run(rule.Ask{
		Events: events, Where: `bytesRead < 128 and bytesRead > 0 and path !~ ".jar" or bytesWritten < 128`, GroupBy: rule.By("path"), Limit: 1,
		Measures: rule.Measures(rule.CountOf("path != missing"), rule.Measure(protocol.OpMean, "bytesRead|bytesWritten"), rule.TimeTaken),
	}).Top()
	if file.Int(0) < 2000 || p.PerSecond(file.Int(0)) < 50 {
		return noSmallCalls(p, events)
	}
	blame, took := p.Blame(p.StacksOf(events, file.Where)), file.Int(2)
	severity := rule.Grade(p.ShareOfTime(took) >= 0.01, false)
	o := rule.Found(severity, p.Around(file.Span), "%s moved only %s each", units.Plural(file.Events, "file call"), units.Bytes(file.Int(1))).
		Because("They were on %s, and took %s in all.", rule.Name(file.Key(0)), units.Duration(took)).
		Because("Most were in %s.", blame.Site()).
		Costs(rule.Ratio(took, max(p.ThreadTime().Working, took)), rule.Estimated).
		Try("Put a BufferedInputStream or BufferedOutputStream around the stream.").
		See(rule.InSection(rule.IOView, "file-io-by-site"), rule.FlameGraph("file"))
	if blame.Weight > 0 {
		o.Title += ", in " + blame.Method()
	}
	return p.Blaming(o, blame)
}

func noSmallCalls(p *rule.Probe, events []string) rule.Outcome {
	var needs []protocol.Need
	for _, event := range events {
		if p.Threshold(event) != "" {
			needs = append(needs, protocol.Need{Event: event, Setting: "threshold", Value: "0 ms", OnRequest: true})
		}
		if units.Setting(p.Settings.Get(event, "throttle")) != "" {
			needs = append(needs, protocol.Need{Event: event, Setting: "throttle", Value: "off", OnRequest: true})
		}
	}
	if needs != nil {
		return rule.CannotTell("A threshold or a throttle left out short calls.", needs...)
	}
	return rule.RuledOut("No file had thousands of calls for under 128 bytes.")
}
