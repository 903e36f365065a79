package memory

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func finalizers(p *rule.Probe) rule.Outcome {
	if !p.Records("jdk.FinalizerStatistics") || !p.Has("jdk.FinalizerStatistics") && endsUnfinished(p) {
		return p.Lacks("jdk.FinalizerStatistics")
	}
	// The JVM counts them at the end of each chunk.
	top := p.Run(rule.Ask{
		Events: rule.JDK("FinalizerStatistics"), Keep: protocol.Latest, GroupBy: rule.By("finalizableClass"), Limit: 1,
		Measures: rule.Measures(rule.Measure(protocol.OpLast, "objects"), rule.Measure(protocol.OpLast, "totalFinalizersRun")),
	}).Top()
	class, waiting, run := top.Key(0), top.Int(0), top.Int(1)
	if waiting < 10_000 {
		return rule.RuledOut("At most %s of one class had a finalizer yet to run.", units.Plural(waiting, "object"))
	}
	// Finalizers that keep up leave only the objects made since the last collection or two.
	behind := run > 0 && waiting > run && floorOf(p.Collections()).steady
	o := rule.Found(rule.Grade(behind, false), protocol.Range{}, "%s of %s have yet to be finalized", units.Plural(waiting, "object"), rule.ShortClass(class)).
		About(rule.Name(class)).
		Because("The finalizer of %s has run %s since the JVM started.", rule.Name(class), rule.Times(run)).
		Because("One thread runs all finalizers, and an object stays on the heap until its own has run.").
		Try("Replace finalize() with close() and try-with-resources, or with a Cleaner.").See(rule.EventsOf("FinalizerStatistics", "objects"))
	if !behind {
		return o
	}
	return o.Because("The heap after collections rises, so that thread probably cannot keep up.").WithChart(heapChart(p)).
		Explains("heap-growth", "heap-exhausted")
}
