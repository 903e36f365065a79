package vm

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/secret"
	"github.com/jfrscope/jfrscope/internal/units"
)

// A risk is an option, and what it does.
type risk struct {
	option, effect string
	fault          bool
}

// riskyOptions are matched by their start. A finding quotes this table and never the
// command line, which may hold secrets.
var riskyOptions = []risk{
	{"-Xverify:none", "lets broken bytecode crash the JVM", true},
	{"-noverify", "lets broken bytecode crash the JVM", true},
	{"-XX:-BytecodeVerificationRemote", "lets broken bytecode crash the JVM", true},
	{"-agentlib:jdwp", "lets whoever reaches the debugger run any code", true},
	{"-Xrunjdwp", "lets whoever reaches the debugger run any code", true},
	{"-Xint", "turns the JIT off", true},
	{"-Xcomp", "compiles every method before it knows how it is used", true},
	{"-XX:-UseTLAB", "makes all threads contend for each allocation", true},
	{"-XX:+UseEpsilonGC", "never frees memory", false},
	{"-XX:TieredStopAtLevel=1", "turns the optimising compiler off", false},
	{"-XX:-TieredCompilation", "slows warm-up, and shrinks the code cache", false},
	{"-Xcheck:jni", "slows every native call", false},
	{"-XX:+CMSIncrementalMode", "slows CMS on more than two processors", false},
}

// remoteJMX matter only with a port: without one, JMX is for the JVM's own user.
var remoteJMX = []risk{
	{"-Dcom.sun.management.jmxremote.authenticate=false", "opens JMX to whoever reaches its port", true},
	{"-Dcom.sun.management.jmxremote.ssl=false", "sends JMX's passwords and data in the clear", false},
}

func riskyFlags(p *rule.Probe) rule.Outcome {
	if !p.Has("jdk.JVMInformation") {
		return p.Lacks("jdk.JVMInformation")
	}
	arguments := strings.Fields(p.Latest("JVMInformation", "jvmArguments").Text)
	if slices.Equal(arguments, []string{secret.Removed}) {
		return rule.CannotTell("The JVM's arguments were removed from this copy of the recording.")
	}
	given := func(start string) bool {
		return slices.ContainsFunc(arguments, func(argument string) bool { return strings.HasPrefix(argument, start) })
	}
	risks := slices.Clone(riskyOptions)
	if given("-Dcom.sun.management.jmxremote.port=") {
		risks = append(risks, remoteJMX...)
	}
	risks = slices.DeleteFunc(risks, func(r risk) bool { return !given(r.option) })
	risks = slices.Concat(risks, riskySizes(p, given), contradictions(arguments))
	if len(risks) == 0 {
		return rule.RuledOut("None of the known ones is set.")
	}
	const mostNamed = 4
	slices.SortStableFunc(risks, func(a, b risk) int { return int(rule.Grade(b.fault, false)) - int(rule.Grade(a.fault, false)) })
	var names []string
	for _, r := range risks[:min(len(risks), mostNamed)] {
		names = append(names, r.option)
	}
	o := rule.Found(rule.Grade(risks[0].fault, false), protocol.Range{}, "%s: %s", units.Plural(int64(len(risks)), "risky JVM option"), strings.Join(names, ", "))
	for _, r := range risks[:len(names)] {
		o = o.Because("%s %s.", r.option, r.effect)
	}
	return o.Try("In production, change what is not there on purpose.").See(rule.InSection(rule.EnvironmentView, "jvm-arguments")).Remark()
}

// riskySizes are the options that do not suit the machine.
func riskySizes(p *rule.Probe, given func(string) bool) (risks []risk) {
	const gibibyte = 1 << 30
	heap := p.Latest("GCHeapConfiguration", "maxSize").Int()
	container, machine := p.Latest("ContainerConfiguration", "memoryLimit").Int(), p.Latest("PhysicalMemory", "totalSize").Int()
	switch {
	case container > 0 && heap >= container:
		effect := "lets the heap grow to %s in a container of %s, so the kernel can kill the JVM before it fills"
		risks = append(risks, risk{"-Xmx", rule.Say(effect, units.Bytes(heap), units.Bytes(container)), true})
	case machine > 0 && heap > machine:
		risks = append(risks, risk{"-Xmx", rule.Say("lets the heap grow to %s on a machine of %s", units.Bytes(heap), units.Bytes(machine)), true})
	}
	if p.Latest("GCHeapConfiguration", "usesCompressedOops") == protocol.BoolValue(false) && p.JVM.Collector != "ZGC" {
		if given("-XX:-UseCompressedOops") && heap < 32*gibibyte {
			risks = append(risks, risk{"-XX:-UseCompressedOops", "doubles the size of every reference", false})
		} else if heap >= 32*gibibyte && heap < 48*gibibyte {
			risks = append(risks, risk{"-Xmx", "is too large for compressed references, so the heap may hold less than one of 31 GiB", false})
		}
	}
	threads, processors := p.Latest("GCConfiguration", "parallelGCThreads").Int(), p.Processors()
	if given("-XX:+UseSerialGC") && processors > 1 && heap >= 2*gibibyte {
		effect := rule.Say("collects a heap of %s with one of %s", units.Bytes(heap), units.Plural(processors, "processor"))
		risks = append(risks, risk{"-XX:+UseSerialGC", effect, false})
	}
	if given("-XX:ParallelGCThreads=") && processors > 0 && threads > processors {
		effect := rule.Say("starts %s for %s", units.Plural(threads, "thread"), units.Plural(processors, "processor"))
		risks = append(risks, risk{"-XX:ParallelGCThreads", effect, false})
	}
	return risks
}

// contradictions are the options that are given twice with different values. It names only the JVM's own, which are no secrets.
func contradictions(arguments []string) (risks []risk) {
	seen := map[string]string{}
	for _, argument := range arguments {
		name := optionName(argument)
		before, twice := seen[name]
		known := slices.ContainsFunc(risks, func(r risk) bool { return r.option == name })
		if name != "" && twice && !strings.EqualFold(before, argument) && !known {
			risks = append(risks, risk{name, "is given twice with different values, of which the last counts", false})
		}
		seen[name] = argument
	}
	return risks
}

// repeatable are the starts of the options that add up.
var repeatable = []string{"StartFlightRecording", "FlightRecorderOptions", "CompileCommand", "CompileOnly", "OnError", "OnOutOfMemoryError"}

// optionName is "-Xmx" for "-Xmx1g", "-XX:UseTLAB" for "-XX:+UseTLAB", and "" for what is not such an option.
func optionName(argument string) string {
	for _, size := range []string{"-Xmx", "-Xms", "-Xmn", "-Xss"} {
		if strings.HasPrefix(argument, size) {
			return size
		}
	}
	flag, isFlag := strings.CutPrefix(argument, "-XX:")
	flag, _, _ = strings.Cut(strings.TrimLeft(flag, "+-"), "=")
	if !isFlag || slices.ContainsFunc(repeatable, func(start string) bool { return strings.HasPrefix(flag, start) }) {
		return ""
	}
	return "-XX:" + rule.Quoted(flag)
}
