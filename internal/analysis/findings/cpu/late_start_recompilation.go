package cpu

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// The fix for JDK-8324241 is in this release, and may be in updates of older ones.
const keepsCompiledCode = 23

// lateStartRecompilation goes by symptoms: a start by jcmd leaves no event of the retransformation.
func lateStartRecompilation(p *rule.Probe) rule.Outcome {
	first := rule.Measures(rule.Measure(protocol.OpMin, "recordingStart"))
	began := p.Run(rule.Ask{Events: rule.JDK("ActiveRecording"), Keep: protocol.Latest, Measures: first}).All().Value(0)
	switch {
	case p.JVM.Major >= keepsCompiledCode:
		return rule.RuledOut("This JDK keeps its compiled code when the recorder starts.")
	case p.JVM.Started == 0 || began.Kind == protocol.Missing:
		return rule.CannotTell("The recording does not say when the JVM and the recorder started.",
			protocol.Need{Event: "jdk.JVMInformation"}, protocol.Need{Event: "jdk.ActiveRecording"})
	// With delay=, the recorder is still set up as the JVM starts.
	case p.Age(began.Int()) < 10*rule.Second || strings.Contains(p.Latest("JVMInformation", "jvmArguments").Text, "-XX:StartFlightRecording"):
		return rule.RuledOut("The recorder was set up when the JVM started.")
	case p.Span.From > began.Int()+rule.Minute:
		return rule.RuledOut("The recorder had started well before.")
	}
	early := p.Within(protocol.Range{From: p.Span.From, To: min(p.Span.To, p.Span.From+2*rule.Minute)})
	cold := coldStretchOf(early)
	counters := early.Run(rule.Ask{Events: rule.JDK("CompilerStatistics", "ClassLoadingStatistics"), Measures: rule.Measures(
		rule.Measure(protocol.OpFirst, "compileCount"), rule.Measure(protocol.OpDifference, "compileCount"),
		rule.Measure(protocol.OpDifference, "loadedClassCount"))}).All()
	before, compiled, loaded := counters.Int(0), counters.Int(1), counters.Int(2)
	switch {
	case before == 0:
		return p.Lacks("jdk.CompilerStatistics")
	case cold.allSamples < fewColdSamples:
		return rule.CannotTell(rule.Say("It takes %s CPU samples, and there are %s.", units.Count(fewColdSamples), units.Count(cold.allSamples)))
	// Code that is new, and not thrown away, comes with new classes.
	case cold.samples < fewColdSamples || cold.interpreted < 0.25*cold.samples || compiled < max(300, before/20, 3*loaded):
		return rule.RuledOut("The JVM went on running compiled code.")
	case wasIdle(p.Within(protocol.Range{})):
		return rule.RuledOut("The JVM had done little work before the recording, so this code was being compiled for the first time.")
	}
	return rule.Found(protocol.Warning, cold.when, "Starting the recorder probably threw away the compiled code").
		Because("The JVM had run for %s when the recording began, yet %s of the next samples are in the interpreter, and the JIT compiled %s.",
			units.Duration(p.Age(began.Int())), units.Percent(cold.interpreted/cold.samples), units.Plural(compiled, "method")).
		Because("That is how JDK-8324241 shows: CPU use and the profile of this stretch are the recorder's doing, not the application's normal state.").
		Try("Judge the application by what comes after.").
		Try("To avoid it, start a recording once at start-up (-XX:StartFlightRecording), or load an agent that asks for the retransform capability.").
		Explains("sudden-change").See(rule.CPUProfile, rule.VMView)
}

const fewColdSamples = 50

// A coldStretch lasts from the start of a probe until few samples are in the interpreter.
type coldStretch struct {
	when                 protocol.Range
	samples, interpreted float64
	allSamples           int64 // in the probe
}

func coldStretchOf(p *rule.Probe) coldStretch {
	counts := p.Run(rule.Ask{Events: rule.JDK("ExecutionSample"), Buckets: p.BucketsOf(2 * rule.Second),
		Measures: rule.Measures(rule.CountOf(""), rule.CountOf("stackTrace.topFrameType = Interpreted"))}).All()
	cold := coldStretch{allSamples: counts.Events}
	all, interpreted := counts.Buckets(0), counts.Buckets(1)
	for i, n := range all {
		if n >= 10 && interpreted[i] < 0.15*n {
			break
		}
		cold.samples += n
		cold.interpreted += interpreted[i]
		cold.when = p.Stretch(0, i+1, len(all))
	}
	return cold
}

// wasIdle reports whether all that the JVM had done before the recording is less than it then did in ten seconds.
// Work is told by allocation: by the threads' counters and, as threads end, also by the number of collections.
func wasIdle(p *rule.Probe) bool {
	threads := p.Run(rule.Ask{Events: rule.JDK("ThreadAllocationStatistics"), GroupBy: rule.By("thread.javaThreadId"), Measures: rule.Measures(
		rule.Measure(protocol.OpFirst, "allocated"), rule.Measure(protocol.OpLast, "allocated"))})
	var before, since int64
	for i := range threads.Rows {
		thread := threads.Row(i)
		if thread.Span.From > p.Span.From+rule.Second {
			since += thread.Int(1)
		} else {
			before, since = before+thread.Int(0), since+thread.Int(1)-thread.Int(0)
		}
	}
	// The counters miss the threads that began and ended within a chunk.
	since = max(since, allocations.Of(p).weight)
	const seconds = 10
	collections := p.Collections()
	if len(collections) > 0 && float64(collections[0].ID) > seconds*p.PerSecond(int64(len(collections))) && collections[0].ID > 20 {
		return false
	}
	return before > 0 && float64(before) < seconds*p.PerSecond(since)
}
