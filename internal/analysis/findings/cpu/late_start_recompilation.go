package cpu

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// The fix for JDK-8324241 is in this release, and may be in updates of older ones.
const keepsCompiledCode = 23

// lateStartRecompilation goes by symptoms: a start by jcmd leaves no event of the retransformation.
func lateStartRecompilation(p *rule.Probe) rule.Outcome {
	began := p.Run(rule.Ask{Events: rule.JDK("ActiveRecording"), Keep: protocol.Latest, Measures: rule.Measures(rule.Measure(protocol.OpMin, "recordingStart"))}).All().Value(0)
	switch {
	case p.JVM.Major >= keepsCompiledCode:
		return rule.RuledOut("This JDK keeps its compiled code when the recorder starts.")
	case p.JVM.Started == 0 || began.Kind == protocol.Missing:
		return rule.CannotTell("Needs jdk.JVMInformation and jdk.ActiveRecording.")
	case p.Age(began.Int()) < 10*rule.Second:
		return rule.RuledOut("The recorder started with the JVM.")
	case p.Span.From > began.Int()+rule.Minute:
		return rule.RuledOut("The recorder had started well before.")
	}
	early := p.Within(protocol.Range{From: p.Span.From, To: min(p.Span.To, p.Span.From+2*rule.Minute)})
	samples := early.Run(rule.Ask{Events: rule.JDK("ExecutionSample"), Buckets: early.BucketsOf(2 * rule.Second), Measures: rule.Measures(rule.CountOf(""), rule.CountOf("stackTrace.topFrameType = Interpreted"))}).All()
	var all, interpreted float64
	buckets := 0
	for i, n := range samples.Buckets(0) {
		if n >= 10 && samples.Buckets(1)[i] < 0.15*n {
			break
		}
		all, interpreted, buckets = all+n, interpreted+samples.Buckets(1)[i], i+1
	}
	counters := early.Run(rule.Ask{Events: rule.JDK("CompilerStatistics", "ClassLoadingStatistics"), Measures: rule.Measures(
		rule.Measure(protocol.OpFirst, "compileCount"), rule.Measure(protocol.OpDifference, "compileCount"), rule.Measure(protocol.OpDifference, "loadedClassCount"))}).All()
	before, compiled, loaded := counters.Int(0), counters.Int(1), counters.Int(2)
	switch {
	case samples.Events < 50 || before == 0:
		return rule.CannotTell("Needs 50 CPU samples and jdk.CompilerStatistics.")
	// Code that is new, and not thrown away, comes with new classes.
	case all < 50 || interpreted < 0.25*all || compiled < max(300, before/20, 3*loaded):
		return rule.RuledOut("The JVM went on running compiled code.")
	}
	return rule.Found(protocol.Warning, early.Stretch(0, buckets, len(samples.Buckets(0))), "Starting the recorder threw away the compiled code").
		Because("The JVM had run for %s when the recording began, yet %s of the next samples are in the interpreter, and the JIT compiled %s.", units.Duration(p.Age(began.Int())), units.Percent(interpreted/all), units.Plural(compiled, "method")).
		Because("This is JDK-8324241: CPU use and the profile of this stretch are the recorder's doing, not the application's normal state.").
		Try("Judge the application by what comes after. To avoid it, start a recording once at start-up (-XX:StartFlightRecording), or load an agent that asks for the retransform capability.").
		See(rule.CPUProfile, rule.VMView)
}
