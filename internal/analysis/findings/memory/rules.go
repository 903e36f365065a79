// Package memory has the rules on memory that leaks or runs out, in the heap and outside it.
package memory

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// Rules is the family. Among findings of equal cost, the earlier rule's comes first.
var Rules = []rule.Rule{
	{ID: "finalizers", Title: "Finalizers", Scope: rule.Range, Check: finalizers},
	{ID: "class-leak", Title: "Leaking classes and class loaders", Scope: rule.Range, Check: classLeak},
	{ID: "heap-growth", Title: "Heap growth", Scope: rule.Range, Check: heapGrowth},
	{ID: "heap-exhausted", Title: "A full heap", Scope: rule.Range, Check: heapExhausted},
	{ID: "metaspace", Title: "Metaspace", Scope: rule.Range, Check: metaspace},
	{ID: "direct-memory", Title: "Direct buffers", Scope: rule.Range, Check: directMemory},
	{ID: "native-leak", Title: "Native memory that is never freed", Scope: rule.Range, Check: nativeLeak},
	{ID: "native-memory-growth", Title: "Growth of resident memory", Scope: rule.Range, Check: residentGrowth},
	{ID: "container-memory", Title: "The container's memory limit", Scope: rule.Range, Check: containerMemory},
	{ID: "swapping", Title: "Swapping", Scope: rule.Range, Check: swapping},
}

// soon is how near the end must be for a leak to rank above all that merely costs time.
const soon = rule.Hour

// rate words a rise per second, minute or hour, whichever suits how long it was seen for.
func rate(rise rule.Rise) string {
	switch length := rise.Span().Length(); {
	case length >= 30*rule.Minute:
		return units.Bytes(int64(3600*rise.PerSecond())) + " an hour"
	case length >= rule.Minute:
		return units.Bytes(int64(60*rise.PerSecond())) + " a minute"
	default:
		return units.Bytes(int64(rise.PerSecond())) + " a second"
	}
}

// onward is the time from the start of a rise, which has not ended.
func onward(p *rule.Probe, rise rule.Rise) protocol.Range {
	return p.During(protocol.Range{From: rise.From.At, To: p.Span.To})
}

// rising says how a size rose.
func rising(o rule.Outcome, what string, rise rule.Rise) rule.Outcome {
	return o.Because("%s rose from %s to %s in %s.", what, units.Bytes(rise.From.Value), units.Bytes(rise.To.Value), units.Duration(rise.Span().Length()))
}

// headingFor says when a rise reaches a limit, if there is one, and ranks the finding by that.
func headingFor(o rule.Outcome, rise rule.Rise, limit int64, whose string) rule.Outcome {
	if limit <= rise.To.Value || o.Severity == protocol.Info {
		return o
	}
	left := rise.TimeTo(limit)
	o = o.Because("At that rate it reaches %s of %s in about %s.", whose, units.Bytes(limit), units.Duration(left))
	if left > soon {
		return o.CostsAs(0, "runs out in about "+units.Duration(left))
	}
	return o.Ends("runs out in about %s", units.Duration(left))
}

// traces are the profiles in which a rare call may have been caught.
var traces = []string{"leak", "alloc", "native", "cpu"}
