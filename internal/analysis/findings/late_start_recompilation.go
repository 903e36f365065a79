package findings

import (
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// The fix for JDK-8324241 is in this release, and may be in updates of older ones.
const keepsCompiledCode = 23

// lateStartRecompilation goes by symptoms: a start by jcmd leaves no event of the retransformation.
func lateStartRecompilation(p *probe) outcome {
	began := p.run(ask{Events: jdk("ActiveRecording"), Keep: protocol.Latest, Measures: measures(measure(protocol.OpMin, "recordingStart"))}).total().value(0)
	switch {
	case p.jvm.Major >= keepsCompiledCode:
		return passed("This JDK keeps its compiled code when the recorder starts.")
	case p.jvm.Started == 0 || began.Kind == protocol.Missing:
		return notRun("Needs jdk.JVMInformation and jdk.ActiveRecording.")
	case p.age(began.Int()) < 10*second:
		return passed("The recorder started with the JVM.")
	case p.span.From > began.Int()+minute:
		return passed("The recorder had started well before.")
	}
	early := *p
	early.span.To = min(p.span.To, p.span.From+2*minute)
	early.selection.Range = early.span
	samples := early.run(ask{Events: jdk("ExecutionSample"), Buckets: early.bucketsOf(2 * second), Measures: measures(countOf(""), countOf("stackTrace.topFrameType = Interpreted"))}).total()
	var all, interpreted float64
	buckets := 0
	for i, n := range samples.series(0) {
		if n >= 10 && samples.series(1)[i] < 0.15*n {
			break
		}
		all, interpreted, buckets = all+n, interpreted+samples.series(1)[i], i+1
	}
	counters := early.run(ask{Events: jdk("CompilerStatistics", "ClassLoadingStatistics"), Measures: measures(
		measure(protocol.OpFirst, "compileCount"), measure(protocol.OpDifference, "compileCount"), measure(protocol.OpDifference, "loadedClassCount"))}).total()
	p.keep(early.err)
	before, compiled, loaded := counters.int(0), counters.int(1), counters.int(2)
	switch {
	case samples.Events < 50 || before == 0:
		return notRun("Needs 50 CPU samples and jdk.CompilerStatistics.")
	// Code that is new, and not thrown away, comes with new classes.
	case all < 50 || interpreted < 0.25*all || compiled < max(300, before/20, 3*loaded):
		return passed("The JVM went on running compiled code.")
	}
	return found(protocol.Warning, early.stretch(0, buckets, len(samples.series(0))), "Starting the recorder threw away the compiled code").
		because("The JVM had run for %s when the recording began, yet %s of the next samples are in the interpreter, and the JIT compiled %s.", units.Duration(p.age(began.Int())), units.Percent(interpreted/all), units.Plural(compiled, "method")).
		because("This is JDK-8324241: CPU use and the profile of this stretch are the recorder's doing, not the application's normal state.").
		try("Judge the application by what comes after. To avoid it, start a recording once at start-up (-XX:StartFlightRecording), or load an agent that asks for the retransform capability.").
		see(cpuProfile, vmView)
}
