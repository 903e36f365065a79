package cpu

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/warmup"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// short names a method as "Cart.add". It is empty for none.
func short(place origin.Place) string { return rule.Quoted(place.Short()) }

// withLine names a place as "Cart.add:57". It is empty for none.
func withLine(place origin.Place) string { return rule.Quoted(place.String()) }

// noun completes "40% of…".
func (f *profile) noun() string {
	switch f.kind {
	case project.Allocation:
		return "all allocated bytes"
	case project.Time:
		return "the working threads' time"
	default:
		return "the CPU time"
	}
}

// amount words a cost: "about 9.3 s, in 880 samples, of the 10.1 s that working threads ran".
func (f *profile) amount(p *rule.Probe, c cost) string {
	switch f.kind {
	case project.Allocation:
		return rule.Say("about %s, or %s", units.Bytes(c.weight), units.Number(p.PerSecond(c.weight), protocol.BytesPerSecond))
	case project.Time:
		return rule.Say("about %s, in %s samples and waits", units.Duration(c.weight), units.Count(c.samples))
	default:
		return rule.Say("about %s, in %s, of the %s that working threads ran", units.Duration(c.weight), units.Plural(c.samples, "sample"), units.Duration(f.weight))
	}
}

// charge gives a finding its cost. Allocation costs no time that could be told from a stack.
func (f *profile) charge(p *rule.Probe, o rule.Outcome, c cost) rule.Outcome {
	share := 0.0
	if f.kind != project.Allocation {
		share = rule.Ratio(c.weight, threadWork.Of(p).total)
	}
	if f.kind == project.Time {
		return o.Costs(share, rule.Estimated)
	}
	what := map[project.Profile]string{project.CPU: "CPU time", project.Allocation: "allocation"}[f.kind]
	if f.share(c) > 0.99 {
		return o.CostsAs(share, "nearly all "+what)
	}
	return o.CostsAs(share, "about "+units.Percent(f.share(c))+" of "+what)
}

// at leads to a method in the profile that shows a stack like the given one. HotSpot's CPU profile has no native code.
func (f *profile) at(method origin.Place, native bool) protocol.Evidence {
	evidence := rule.CPUProfile
	switch {
	case f.kind == project.Allocation:
		evidence = rule.AllocProfile
	case f.kind == project.Time || native:
		evidence = protocol.Evidence{Label: "Time profile", Profile: "time"}
	}
	evidence.Method = method.Name()
	return evidence
}

// noteWarmUp says what was left out when a probe was narrowed from the selection's.
func noteWarmUp(o rule.Outcome, selected, judged *rule.Probe) rule.Outcome {
	if judged.Span.From == selected.Span.From {
		return o
	}
	return o.Because("The first %s, the JVM's warm-up, are left out.", units.Duration(warmup.Of(selected).Range.To-selected.Span.From))
}

// fewCPUSamples is the outcome of a rule that has too little to go on.
func fewCPUSamples(p *rule.Probe, f *profile) rule.Outcome {
	const event = "jdk.ExecutionSample"
	reason := rule.Say("It takes %s CPU samples, and there are %s.", units.Count(rule.FewSamples), units.Count(f.samples))
	period := p.Settings.Span(event, "period")
	if period > 0 && period <= 10*rule.Millisecond && p.Records(event) {
		return rule.CannotTell(reason + " The JVM ran little code: a longer recording, or one under load, would tell.")
	}
	return rule.CannotTell(reason, protocol.Need{Event: event, Setting: "period", Value: "10 ms"})
}
