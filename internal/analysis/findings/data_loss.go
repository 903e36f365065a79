package findings

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func dataLoss(p *probe) outcome {
	if lacking := p.lacks(jdk("DataLoss")); lacking != "" {
		return notRun(lacking)
	}
	lost := p.run(ask{Events: jdk("DataLoss"), Measures: measures(measure(protocol.OpSum, "amount"))}).total()
	if lost.Events == 0 {
		return passed("The recorder dropped nothing.")
	}
	return found(protocol.Warning, p.around(lost.Span), "The recorder dropped %s of events", units.Bytes(lost.int(0))).
		because("Its buffers overflowed %s, so every count and total may be too low.", times(lost.Events)).
		try("Record fewer events, or give the recorder more room: raise memorysize in -XX:FlightRecorderOptions from its default of 10m.").see(eventsOf("DataLoss", ""))
}
