package recorder

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func dataLoss(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.DataLoss") {
		return p.Lacks("jdk.DataLoss")
	}
	lost := p.Run(rule.Ask{Events: rule.JDK("DataLoss"), Measures: rule.Measures(rule.Measure(protocol.OpSum, "amount"))}).All()
	if lost.Events == 0 {
		return rule.RuledOut("The recorder dropped nothing.")
	}
	return rule.Found(protocol.Warning, p.Around(lost.Span), "The recorder dropped %s of events", units.Bytes(lost.Int(0))).
		Because("Its buffers overflowed %s, so every count and total may be too low.", rule.Times(lost.Events)).
		Try("Record fewer events, or give the recorder more room: raise memorysize in -XX:FlightRecorderOptions from its default of 10m.").
		See(rule.EventsOf("DataLoss", "")).Remark()
}
