package waiting

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// distrustsIO explains that the durations of I/O calls cannot be right, or is empty. Some
// recordings have calls that all took the same seconds, on one thread at the same time.
func distrustsIO(p *rule.Probe) string {
	threads := p.Run(rule.Ask{
		Events: rule.JDK("FileRead", "FileWrite", "SocketRead", "SocketWrite"), Where: "duration >= 250ms and eventThread.javaThreadId > 0",
		GroupBy: rule.By("eventThread.javaThreadId"), Measures: rule.Measures(rule.TimeTaken),
	})
	for i := range threads.Rows {
		if thread := threads.Row(i); thread.Int(0) > 2*thread.Span.Length() {
			return "Slow calls of one thread overlap each other, so their recorded durations cannot be right."
		}
	}
	return ""
}

// unlessPaused takes the blame off a group of slow calls if the longest mostly sat out GC pauses.
func unlessPaused(p *rule.Probe, calls rule.Row, o rule.Outcome) rule.Outcome {
	b, err := p.Rec.BatchOf(p.Ctx, calls.Longest)
	p.Keep(err)
	if err != nil {
		return o
	}
	call := p.AllThreads().Within(protocol.Range{From: b.Start[calls.Longest.Row], To: b.End(calls.Longest.Row)})
	paused := call.Run(rule.Ask{Events: rule.JDK("GCPhasePause"), Measures: rule.Measures(rule.TimeTaken)}).All().Int(0)
	if 2*paused < call.Selection.Range.Length() {
		return o
	}
	o.Severity = protocol.Info
	return o.Because("GC pauses account for %s of the longest, so the cause may lie there.", units.Duration(paused))
}
