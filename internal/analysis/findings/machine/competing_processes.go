package machine

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func competingProcesses(p *rule.Probe) rule.Outcome {
	load := loads.Of(p)
	if load.readings < fewestReadings {
		return tooFewReadings
	}
	jvm, machine := load.jvm, load.machine
	from, to := p.LongestRun(len(jvm), func(i int) bool { return machine[i] >= busy && machine[i]-jvm[i] >= 0.3 })
	when := p.Stretch(from, to, len(jvm))
	if !lasts(p, when) {
		return rule.RuledOut("Other processes used %s of the machine's CPU.", units.Percent(max(rule.Mean(machine)-rule.Mean(jvm), 0)))
	}
	own, all := rule.Mean(jvm[from:to]), rule.Mean(machine[from:to])
	return rule.Found(protocol.Warning, p.During(when), "Other processes used %s of a busy machine's CPU", units.Percent(all-own)).
		Because("For %s the machine was %s busy, and the JVM had %s. Its pauses and waits are longer for that.",
			units.Duration(when.Length()), units.Percent(all), units.Percent(own)).
		WithChart(p.Level("CPU of the machine", protocol.Fraction, machine, 0)).
		Try("Move the other work away, or reserve processors for the JVM.").
		See(rule.EventsOf("CPULoad", ""), rule.EnvironmentView)
}
