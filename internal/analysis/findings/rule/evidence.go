package rule

import (
	"math"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// Places to look.
var (
	MemoryView      = protocol.Evidence{Label: "Memory and GC", View: "memory"}
	LeaksView       = protocol.Evidence{Label: "Leaks", View: "leaks"}
	IOView          = protocol.Evidence{Label: "I/O", View: "io"}
	LocksView       = protocol.Evidence{Label: "Locks and threads", View: "locks"}
	ThreadsView     = protocol.Evidence{Label: "Threads", View: "threads", Section: "lanes"}
	ExceptionsView  = protocol.Evidence{Label: "Exceptions", View: "exceptions"}
	VMView          = protocol.Evidence{Label: "JIT and VM", View: "vm"}
	EnvironmentView = protocol.Evidence{Label: "Environment", View: "environment"}
	CPUProfile      = protocol.Evidence{Label: "CPU profile", Profile: "cpu"}
	AllocProfile    = protocol.Evidence{Label: "Allocation profile", Profile: "alloc"}
)

func EventsOf(event, sortBy string, groupBy ...string) protocol.Evidence {
	return protocol.Evidence{Label: "Events", Events: "jdk." + event, SortBy: sortBy, GroupBy: groupBy}
}

func FlameGraph(kind string) protocol.Evidence {
	return protocol.Evidence{Label: "Flame graph", Profile: kind}
}

func InSection(view protocol.Evidence, section string) protocol.Evidence {
	view.Section = section
	return view
}

func AtMethod(profile protocol.Evidence, v protocol.Value) protocol.Evidence {
	profile.Method, _, _ = strings.Cut(v.Text, "(")
	return profile
}

// Matching narrows a place to the events that match a filter.
func Matching(evidence protocol.Evidence, where string) protocol.Evidence {
	evidence.Where = where
	return evidence
}

// Level charts a quantity that lasts, such as a size, from buckets over the probe's span. A limit of zero is none.
func (p *Probe) Level(label string, unit protocol.Unit, buckets []float64, limit float64) *protocol.Chart {
	if !slices.ContainsFunc(buckets, func(v float64) bool { return !math.IsNaN(v) }) {
		return nil
	}
	return &protocol.Chart{Label: label, Unit: unit, Span: p.Span, Values: buckets, Limit: limit}
}

// Bars charts an amount in each bucket over the probe's span.
func (p *Probe) Bars(label string, unit protocol.Unit, buckets []float64) *protocol.Chart {
	chart := p.Level(label, unit, buckets, 0)
	if chart != nil {
		chart.Bars = true
	}
	return chart
}

// StackOf returns the stack of an event, such as a row's Longest.
func (p *Probe) StackOf(event protocol.EventRef) store.StackID {
	b, err := p.Rec.BatchOf(p.Ctx, event)
	if err == nil {
		err = b.Need(true)
	}
	if err != nil {
		p.Keep(err)
		return store.NoStack
	}
	return b.StackAt(event.Row)
}

// Stack is the small picture of a stack.
func (p *Probe) Stack(id store.StackID) []protocol.StackLine {
	code := p.Origin()
	var lines []protocol.StackLine
	for ; id != store.NoStack; id = p.Rec.Stacks.Node(id).Parent {
		method := p.Rec.Stacks.Node(id).Method
		if !code.IsGenerated(method) {
			place := code.Place(id)
			lines = append(lines, protocol.StackLine{Method: Quoted(place.Name()), Line: place.Line, Own: code.Owner(method).Kind == origin.Application})
		}
	}
	return Abridge(lines)
}

// Abridge cuts a stack, innermost frame first, down to the few lines that explain it: the innermost
// frame, the call that the application made, its frames nearest to that, and its outermost one.
func Abridge(lines []protocol.StackLine) []protocol.StackLine {
	const nearest, withoutOwn = 3, 5
	var own []int
	for i, line := range lines {
		if line.Own {
			own = append(own, i)
		}
	}
	if own == nil {
		return lines[:min(len(lines), withoutOwn)]
	}
	outermost := own[len(own)-1]
	kept := slices.Concat([]int{0, own[0] - 1, outermost}, own[:min(len(own), nearest)])
	var short []protocol.StackLine
	for i := 0; i <= outermost; i++ {
		gap := 0
		for !slices.Contains(kept, i+gap) {
			gap++
		}
		if gap > 1 {
			short = append(short, protocol.StackLine{Skipped: gap})
			i += gap
		}
		short = append(short, lines[i])
	}
	return short
}
