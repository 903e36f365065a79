package rule

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jfrscope/jfrscope/internal/analysis/javaheap"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// Amounts that thresholds are written in.
const (
	Millisecond = protocol.Nanos(time.Millisecond)
	Second      = protocol.Nanos(time.Second)
	Minute      = protocol.Nanos(time.Minute)
	Hour        = protocol.Nanos(time.Hour)
	MiB         = 1 << 20

	// Shortest is the least time of which a rate or a share says much.
	Shortest = 2 * Second
	// FewSamples support no finding.
	FewSamples = 100
	// LongPause is somewhat above G1's default goal of 200 ms.
	LongPause = 300 * Millisecond
)

// A Probe is how one rule looks at one JVM. It keeps its first error, and then
// answers as if nothing was recorded, so that rules need not check.
type Probe struct {
	Ctx       context.Context //nolint:containedctx // a probe lives only within one question
	Rec       *store.Recording
	Selection protocol.Selection // as much as the rule's scope follows
	JVM       protocol.JVM
	Span      protocol.Range // the JVM's part of the selection's range
	Settings  store.Settings

	runner *Runner
	err    *error // shared with the probes that are made from this one
}

func (r *Runner) newProbe(ctx context.Context, selection protocol.Selection) *Probe {
	p := &Probe{Ctx: ctx, Rec: r.rec, Selection: selection, JVM: r.rec.Info.JVMs[selection.JVM-1], runner: r, err: new(error)}
	p = p.Within(selection.Range)
	p.Settings = settings.Of(p.AllThreads())
	return p
}

var settings = Shared(func(p *Probe) store.Settings {
	all, err := p.Rec.Settings(p.Ctx, p.Selection)
	p.Keep(err)
	return all
})

// Keep notes an error. The rule then cannot tell, whatever it returns.
func (p *Probe) Keep(err error) { *p.err = cmp.Or(*p.err, err) }

// Within returns a probe of another range. The zero Range is the whole recording.
func (p *Probe) Within(r protocol.Range) *Probe {
	other := *p
	from, to := r.Bounds()
	other.Selection.Range = r
	other.Span.From = max(from, p.JVM.Span.From)
	other.Span.To = max(min(to, p.JVM.Span.To), other.Span.From+1)
	return &other
}

// AllThreads returns a probe of the same range that is not narrowed to the selected threads.
func (p *Probe) AllThreads() *Probe {
	other := *p
	other.Selection = Range.Narrow(p.Selection)
	return &other
}

// A Fact is something that several rules need. It is worked out once for each selection.
type Fact[T any] struct{ find func(*Probe) T }

type factKey struct {
	fact    any
	within  protocol.Range
	threads bool
}

type knownFact struct {
	value any
	err   error
}

// Shared declares a fact, as a variable of a package.
func Shared[T any](find func(*Probe) T) *Fact[T] { return &Fact[T]{find} }

// Of returns the fact, which is read-only. If working it out failed, so does each rule that asks.
func (f *Fact[T]) Of(p *Probe) T {
	key := factKey{f, p.Selection.Range, p.Selection.HasThreads()}
	known, ok := p.runner.facts[key]
	if !ok {
		own := *p
		own.err = &known.err
		known.value = f.find(&own)
		p.runner.facts[key] = known
	}
	p.Keep(known.err)
	value, _ := known.value.(T)
	return value
}

var collections = Shared(func(p *Probe) []javaheap.Collection {
	all, err := javaheap.Collections(p.Ctx, p.Rec, p.Selection)
	p.Keep(err)
	return all
})

// Collections returns the garbage collections in the range, by their start.
func (p *Probe) Collections() []javaheap.Collection { return collections.Of(p.AllThreads()) }

var heapLimit = Shared(func(p *Probe) int64 {
	limit := p.Latest("GCHeapConfiguration", "maxSize")
	if !limit.IsNumber() && p.JVM.Collector != "ZGC" { // ZGC reserves far more addresses than it may use
		limit = p.Latest("GCHeapSummary", "heapSpace.reservedSize")
	}
	return max(limit.Int(), 0)
})

// HeapLimit returns -Xmx, or zero if that is unknown.
func (p *Probe) HeapLimit() int64 { return heapLimit.Of(p.AllThreads()) }

// Processors returns how many the JVM may use, or zero if that is unknown.
func (p *Probe) Processors() int64 {
	return cmp.Or(max(p.Latest("ContainerConfiguration", "effectiveCpuCount").Int(), 0), p.Latest("CPUInformation", "hwThreads").Int())
}

// Has reports whether the JVM wrote an event of one of the types, at any time.
func (p *Probe) Has(types ...string) bool { return p.Rec.Count(p.Selection.JVM, types...) > 0 }

// Records reports whether one of the types was being recorded. A type that is enabled and has no events is: nothing happened.
func (p *Probe) Records(types ...string) bool {
	return p.Has(types...) || slices.ContainsFunc(types, func(name string) bool { return p.Settings.Get(name, "enabled") == "true" })
}

// Lacks is the outcome of a rule whose event types were not recorded.
func (p *Probe) Lacks(types ...string) Outcome {
	var needs []protocol.Need
	for _, name := range types {
		needs = append(needs, protocol.Need{Event: name})
	}
	return CannotTell("The recording has no "+strings.Join(types, " or ")+".", needs...)
}

// Threshold says which events of a type the recorder left out, such as "20 ms", or is empty.
func (p *Probe) Threshold(eventType string) string {
	return units.Setting(p.Settings.Get(eventType, "threshold"))
}

// Age returns how long the JVM had run at a moment, or zero if that is unknown.
func (p *Probe) Age(at protocol.Nanos) protocol.Nanos {
	if p.JVM.Started == 0 {
		return 0
	}
	return p.Rec.Info.Start + at - p.JVM.Started
}

// Recorded returns the length of a range, without the gaps between dumps. It is never zero.
func (p *Probe) Recorded(r protocol.Range) protocol.Nanos {
	return max(p.Rec.Recorded(p.Selection.JVM, r), 1)
}

// PerSecond divides by the recorded time.
func (p *Probe) PerSecond(count int64) float64 {
	return float64(count) * 1e9 / float64(p.Recorded(p.Span))
}

// ShareOfTime divides by the recorded time.
func (p *Probe) ShareOfTime(time protocol.Nanos) float64 { return Ratio(time, p.Recorded(p.Span)) }

var threadTime = Shared(func(p *Probe) threadtime.Summary {
	sum, err := threadtime.Summarise(p.Ctx, p.Rec, p.Selection)
	p.Keep(err)
	return sum
})

// ThreadTime adds up what the selected threads did.
func (p *Probe) ThreadTime() threadtime.Summary { return threadTime.Of(p) }

// ShareOfWork returns the share of the working time that threads lost in a way which their samples and waits do not show.
func (p *Probe) ShareOfWork(lost protocol.Nanos) float64 {
	return Ratio(lost, lost+p.ThreadTime().Working)
}

// Ratio is zero if there is no whole.
func Ratio(part, whole int64) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
