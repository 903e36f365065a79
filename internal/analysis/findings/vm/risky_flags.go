package vm

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// riskyOptions are matched by their start. A finding quotes this table and never the
// command line, which may hold secrets.
var riskyOptions = []struct {
	option, risk string
	fault        bool
}{
	{"-Xverify:none", "lets broken bytecode crash the JVM", true},
	{"-noverify", "lets broken bytecode crash the JVM", true},
	{"-XX:-BytecodeVerificationRemote", "lets broken bytecode crash the JVM", true},
	{"-agentlib:jdwp", "lets whoever reaches the debugger run any code", true},
	{"-Xrunjdwp", "lets whoever reaches the debugger run any code", true},
	{"-Dcom.sun.management.jmxremote.authenticate=false", "opens JMX to whoever reaches its port", true},
	{"-Xint", "turns the JIT off", true},
	{"-Xcomp", "compiles every method before it knows how it is used", true},
	{"-XX:-UseTLAB", "makes all threads contend for each allocation", true},
	{"-XX:+UseEpsilonGC", "never frees memory", false},
	{"-XX:TieredStopAtLevel=1", "turns the optimising compiler off", false},
	{"-XX:-TieredCompilation", "slows warm-up, and shrinks the code cache", false},
	{"-Xcheck:jni", "slows every native call", false},
}

func riskyFlags(p *rule.Probe) rule.Outcome {
	if p.Rec.Count(p.Selection.JVM, "jdk.JVMInformation") == 0 {
		return rule.CannotTell("Needs jdk.JVMInformation.")
	}
	arguments := " " + p.Latest("JVMInformation", "jvmArguments").Text
	if !strings.Contains(arguments, "jmxremote.port=") { // then JMX is only for the JVM's own user
		arguments = strings.ReplaceAll(arguments, "jmxremote.authenticate", "")
	}
	var o rule.Outcome
	var names []string
	fault := false
	for _, risky := range riskyOptions {
		if strings.Contains(arguments, " "+risky.option) {
			o, names, fault = o.Because("%s %s.", risky.option, risky.risk), append(names, risky.option), fault || risky.fault
		}
	}
	if heap, limit := p.Latest("GCHeapConfiguration", "maxSize").Int(), p.Latest("ContainerConfiguration", "memoryLimit").Int(); limit > 0 && heap >= limit {
		o = o.Because("The heap may grow to %s in a container of %s, so the kernel can kill the JVM before it fills.", units.Bytes(heap), units.Bytes(limit))
		names, fault = append(names, "-Xmx"), true
	}
	if names == nil {
		return rule.RuledOut("None of the known ones is set.")
	}
	return rule.Found(rule.Grade(fault, false), protocol.Range{}, "%s: %s", units.Plural(int64(len(names)), "risky JVM option"), strings.Join(names, ", ")).
		Because("%s", o.Detail).Try("In production, change what is not there on purpose.").See(rule.InSection(rule.EnvironmentView, "jvm-arguments"))
}
