package findings

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func competingProcesses(p *probe) outcome {
	jvm, machine, lacking := p.cpuLoad()
	if lacking != "" {
		return notRun(lacking)
	}
	from, to := p.longestRun(len(jvm), func(i int) bool { return machine[i] >= busy && machine[i]-jvm[i] >= 0.3 })
	when := p.stretch(from, to, len(jvm))
	if !p.lasts(when) {
		return passed(say("Other processes used %s of the machine's CPU.", units.Percent(max(mean(machine)-mean(jvm), 0))))
	}
	own, all := mean(jvm[from:to]), mean(machine[from:to])
	return found(protocol.Warning, p.during(when), "Other processes used %s of a busy machine's CPU", units.Percent(all-own)).
		because("For %s the machine was %s busy, and the JVM had %s. Its pauses and waits are longer for that.", units.Duration(when.Length()), units.Percent(all), units.Percent(own)).
		try("Move the other work away, or reserve processors for the JVM.").see(eventsOf("CPULoad", ""), environmentView)
}
