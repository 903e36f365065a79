package rule

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// An Operation sums up the times that the VM stopped the application for one thing other than a collection.
type Operation struct {
	Name, Caller     string // Caller is the thread that asked most of the time, if that is known
	Count            int64
	Stopped, Longest protocol.Nanos
	Span             protocol.Range
	Pauses           []float64 // the longest in each bucket of a chart
	ByRecorder       bool
}

// collecting has the starts of the names of the operations that are collections, which have rules of their own.
var collecting = []string{"G1", "CGC_", "CMS_", "CollectFor", "GenCollect", "Parallel", "Serial", "Shenandoah", "Epsilon", "Z", "X"}

var operations = Shared(func(p *Probe) (all []Operation) {
	q := Ask{
		Events: JDK("ExecuteVMOperation"), Where: "safepoint = true", GroupBy: By("operation"),
		Measures: Measures(TimeTaken, LongestTime), Buckets: ChartBuckets,
	}
	groups := p.Run(q)
	for i := range groups.Rows {
		row := groups.Row(i)
		op := Operation{Name: Name(row.Key(0)), Count: row.Events, Stopped: row.Int(0), Longest: row.Int(1), Span: row.Span, Pauses: row.Buckets(1)}
		if slices.ContainsFunc(collecting, func(start string) bool { return strings.HasPrefix(op.Name, start) }) || !op.isNotable(p) {
			continue
		}
		caller := p.Run(Ask{Events: q.Events, Where: row.Where, GroupBy: By("caller"), Measures: Measures(TimeTaken), Limit: 1})
		op.Caller = Name(caller.Top().Key(0))
		// The first and last of the recorder's periodic events are made by whichever thread starts or stops it.
		op.ByRecorder = strings.HasPrefix(op.Name, "JFR") || strings.HasPrefix(op.Caller, "JFR ") ||
			op.Name == "GC_HeapInspection" && p.Has("jdk.ObjectCount") && op.Count <= 2*int64(len(p.Rec.Chunks))
		all = append(all, op)
	}
	return all
})

// Operations returns those that stopped the application for long, or often, the costliest first.
func (p *Probe) Operations() []Operation { return operations.Of(p.AllThreads()) }

// isNotable reports whether one pause was long, or all of them took a good part of the time.
func (op *Operation) isNotable(p *Probe) bool {
	return op.Longest >= LongPause || op.Count >= 3 && op.Stopped >= LongPause && p.ShareOfTime(op.Stopped) >= 0.03
}

// Found starts a finding about the operation. what names it, in the plural.
func (op *Operation) Found(p *Probe, severity protocol.Severity, what string) Outcome {
	o := Found(severity, p.Around(op.Span), "%s stopped the application for %s", what, units.Duration(op.Stopped)).About(op.Name)
	if op.Count == 1 {
		o = o.Because("It was one safepoint pause, for the VM operation %s.", op.Name)
	} else {
		o = o.Because("There were %s of up to %s, for the VM operation %s.", units.Plural(op.Count, "safepoint pause"), units.Duration(op.Longest), op.Name)
	}
	return o.Stops(p.ShareOfTime(op.Stopped)).WithChart(p.Bars("Pauses", protocol.Duration, op.Pauses)).See(InSection(VMView, "vm-operations"))
}
