package vm

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// A knownOperation is a kind of VM operation, with the Java methods that ask for it.
type knownOperation struct {
	names        []string
	what, advice string
	methods      []string
}

var diagnosticCommands = []string{"com.sun.management.internal.DiagnosticCommandImpl.", "sun.management.DiagnosticCommandImpl."}

var knownOperations = []knownOperation{
	{
		[]string{"GC_HeapInspection"}, "Class histograms",
		"A histogram walks the whole heap. Take them far less often, or only by hand.", diagnosticCommands,
	},
	{
		[]string{"HeapDumper"}, "Heap dumps", "Take heap dumps only from an instance that serves no requests.",
		[]string{"com.sun.management.internal.HotSpotDiagnostic.dumpHeap", "sun.management.HotSpotDiagnostic.dumpHeap"},
	},
	{
		[]string{"ThreadDump", "PrintThreads", "GetAllStackTraces", "GetThreadListStackTraces", "FindDeadlocks"}, "Thread dumps",
		"Take them less often, for fewer threads, or without their locks.",
		append([]string{"java.lang.Thread.getAllStackTraces", "java.lang.Thread.getStackTrace", "sun.management.ThreadImpl."}, diagnosticCommands...),
	},
	{
		[]string{"RedefineClasses"}, "Redefinitions of classes", "An agent does that. Have it instrument classes as they load, or fewer of them.",
		[]string{"sun.instrument.InstrumentationImpl.re"},
	},
	{[]string{"RevokeBias", "BulkRevokeBias"}, "Revocations of biased locks", "Start the JVM with -XX:-UseBiasedLocking.", nil},
	{[]string{"Deoptimize", "DeoptimizeFrame"}, "Deoptimisations", "Look for classes that keep being loaded or redefined.", nil},
}

func longSafepoint(p *rule.Probe) rule.Outcome {
	events := rule.JDK("SafepointBegin", "ExecuteVMOperation")
	if !p.Records(events...) {
		return p.Lacks(events...)
	}
	var findings []rule.Outcome
	for _, op := range p.Operations() {
		findings = append(findings, costlyOperation(p, &op))
	}
	reaching := p.Run(rule.Ask{
		Events: events[:1], Where: "duration >= 10ms", Measures: rule.Measures(rule.TimeTaken, rule.LongestTime), Buckets: rule.ChartBuckets,
	}).All()
	if reaching.Int(1) >= rule.LongPause || reaching.Int(0) >= rule.Second && p.ShareOfTime(reaching.Int(0)) >= 0.1 {
		findings = append(findings, slowToStop(p, reaching))
	}
	if findings == nil {
		return rule.RuledOut("Apart from collections, none took %s, and no kind took 3%% of the time.", units.Duration(rule.LongPause))
	}
	return rule.All(findings...)
}

func costlyOperation(p *rule.Probe, op *rule.Operation) rule.Outcome {
	if op.ByRecorder {
		return op.Found(p, protocol.Info, op.Name).Try("The recorder asked for it: change its settings.").PartOfSame("recorder-pauses")
	}
	known := knownOperation{what: cmp.Or(op.Name, "A VM operation"), advice: "Such operations mostly come from monitoring tools and agents. Run them less often."}
	if i := slices.IndexFunc(knownOperations, func(k knownOperation) bool { return slices.Contains(k.names, op.Name) }); i >= 0 {
		known = knownOperations[i]
	}
	blame := p.Blame(p.SampledIf(p.Through(known.methods...), "native", "cpu", "alloc"))
	what := known.what
	switch {
	case blame.Weight > 0:
		what += " from " + blame.Method()
	case op.Caller != "" && op.Caller != "VM Thread":
		what += " for the thread “" + op.Caller + "”"
	}
	o := op.Found(p, rule.Grade(true, op.Longest >= 2*rule.Second), what).Because("The thread “%s” asked for that.", op.Caller)
	if op.Caller == "Attach Listener" {
		o = o.Because("It acts for a tool such as jcmd, jmap or jstack.")
	}
	if blame.Weight > 0 {
		o = o.Because("Samples show the call in %s.", blame.Site()).WithStack(p.Stack(blame.Stack))
	}
	if op.Name == "HeapDumper" && p.Run(rule.Ask{Events: rule.JDK("HeapDump"), Where: "onOutOfMemoryError = true"}).Total.Events > 0 {
		return o.Try("It was taken for an OutOfMemoryError: open it to see what filled the memory.").PartOf("heap-exhausted", "metaspace")
	}
	return o.Try(known.advice)
}

func slowToStop(p *rule.Probe, reaching rule.Row) rule.Outcome {
	all, longest := reaching.Int(0), reaching.Int(1)
	return rule.Found(rule.Grade(true, longest >= 2*rule.Second), p.Around(reaching.Span), "Threads took up to %s to stop for a safepoint", units.Duration(longest)).
		Because("The others stood still until the last one arrived, for %s in all. GC pause times leave this out.", units.Duration(all)).
		Stops(p.ShareOfTime(all)).WithChart(p.Bars("Time to stop", protocol.Duration, reaching.Buckets(1))).
		Try("Look for long loops, huge array copies, or a machine that is short of CPU or swaps.").Try("%s", loopAdvice(p)).
		See(rule.InSection(rule.VMView, "safepoints"), rule.ThreadsView).
		PartOf("safepoint-latency", "container-throttling").Needing(protocol.Need{Event: "jdk.SafepointLatency"})
}

// loopAdvice is empty where counted loops already poll, as they do under G1 and ZGC.
func loopAdvice(p *rule.Probe) string {
	if p.Flag("UseCountedLoopSafepoints") == protocol.BoolValue(true) {
		return ""
	}
	return "-XX:+UseCountedLoopSafepoints makes counted loops stop sooner."
}
