package regressions

import (
	"context"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/profile"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// A quantity is a sort of cost.
type quantity struct {
	id   string // of its entries
	kind string // of the profile that it is read from
	noun string
	unit protocol.Unit

	// Two runs of one program differ by less than leastFactor. A warning takes warningFactor,
	// warningShare of the whole, and warningRate more in a second.
	leastFactor, warningFactor, warningShare, warningRate float64
	// worth is the share of working time that all of it is taken to cost, if it is not thread time itself.
	worth float64
	// counted says that its events are not estimates of a whole, so that they compare only under equal settings.
	counted bool
}

const oneThread = float64(rule.Second)

var (
	cpu = &quantity{
		id: "cpu", kind: "time", noun: "CPU time", unit: protocol.Duration,
		leastFactor: 1.25, warningFactor: 1.5, warningShare: 0.1, warningRate: 0.1 * oneThread,
	}
	waiting = &quantity{
		id: "waiting", kind: "time", noun: "waiting", unit: protocol.Duration,
		leastFactor: 1.5, warningFactor: 2, warningShare: 0.1, warningRate: 0.5 * oneThread,
	}
	allocation = &quantity{
		id: "allocation", kind: "alloc", noun: "allocation", unit: protocol.Bytes, worth: 0.1,
		leastFactor: 1.25, warningFactor: 1.5, warningShare: 0.25, warningRate: 20 * rule.MiB,
	}
	// Every other kind of profile is part of Time, but for leak candidates and unfreed memory, which findings weigh.
	otherQuantities = []*quantity{
		allocation,
		{
			id: "native-allocation", kind: "malloc", noun: "native allocation", unit: protocol.Bytes, worth: 0.05,
			leastFactor: 1.25, warningFactor: 2, warningShare: 0.25, warningRate: 20 * rule.MiB,
		},
		{
			id: "throwing", kind: "exceptions", noun: "exceptions", unit: protocol.Count, worth: 0.05, counted: true,
			leastFactor: 1.5, warningFactor: 3, warningShare: 0.25, warningRate: 50,
		},
		{
			id: "traced-time", kind: "trace", noun: "time in traced methods", unit: protocol.Duration, worth: 0.1, counted: true,
			leastFactor: 1.5, warningFactor: 2, warningShare: 0.25, warningRate: 0.2 * oneThread,
		},
		{
			id: "time-to-safepoint", kind: "safepoint", noun: "time to safepoints", unit: protocol.Duration, worth: 0.02, counted: true,
			leastFactor: 2, warningFactor: 3, warningShare: 0.25, warningRate: 0.05 * oneThread,
		},
	}
	// sampledEvents is what async-profiler writes in place of CPU samples, such as page faults.
	sampledEvents = &quantity{
		id: "sampled-events", kind: "cpu", noun: "sampled events", unit: protocol.Count, worth: 0.5, counted: true,
		leastFactor: 1.25, warningFactor: 1.5, warningShare: 0.1, warningRate: 5,
	}
)

func (q *quantity) isThreadTime() bool { return q.kind == "time" }

// A measure is a quantity by path. Waits have one for each sort of dependency.
type measure struct {
	*quantity
	// dependency has no target and no place: ports and paths change from run to run.
	dependency threadtime.Dependency
	rows       []*row
	byPath     map[pathID]*row
	total      tally
}

type row struct {
	path pathID
	tally
}

func (c *comparison) measureOf(q *quantity, d threadtime.Dependency) *measure {
	d = threadtime.Dependency{Kind: d.Kind, Library: d.Library, Role: d.Role}
	i := slices.IndexFunc(c.measures, func(m *measure) bool { return m.quantity == q && m.dependency == d })
	if i < 0 {
		i = len(c.measures)
		c.measures = append(c.measures, &measure{quantity: q, dependency: d, byPath: map[pathID]*row{}})
	}
	return c.measures[i]
}

func (m *measure) rowOf(id pathID) *row {
	if m.byPath[id] == nil {
		m.byPath[id] = &row{path: id}
		m.rows = append(m.rows, m.byPath[id])
	}
	return m.byPath[id]
}

// gather fills the measures that both sides have recorded.
func (c *comparison) gather(ctx context.Context) error {
	withWaits, err := c.compareSamplers(ctx)
	if err != nil {
		return err
	}
	compared := []*quantity{cpu}
	for _, q := range otherQuantities {
		if c.bothRecord(q) {
			compared = append(compared, q)
		}
	}
	if profile.SampledEvent(c.sides[now].Settings) != "" && c.bothRecord(sampledEvents) {
		compared = append(compared, sampledEvents)
	}
	for _, q := range compared {
		for which := range c.sides {
			if err := c.gatherSide(ctx, which, q); err != nil {
				return err
			}
		}
	}
	c.measures = slices.DeleteFunc(c.measures, func(m *measure) bool {
		return m.quantity == waiting && !withWaits || m.quantity == cpu && !c.bothSampleCPU()
	})
	for _, m := range c.measures {
		for _, r := range m.rows {
			m.total.add(&r.tally)
		}
	}
	if c.paths.coarse {
		c.note("There are too many different stacks to follow them all, so some count only for their innermost method.")
	}
	return nil
}

func (s *side) howRecorded(kind string) string {
	return profile.HowRecorded(s.Rec, s.Settings, s.Selection.JVM, kind)
}

// bothRecord reports whether a quantity can be compared, and says why not if only that hides its events.
func (c *comparison) bothRecord(q *quantity) bool {
	ours, theirs := c.sides[now].howRecorded(q.kind), c.sides[before].howRecorded(q.kind)
	switch {
	case !slices.ContainsFunc(c.sides[:], func(s *side) bool { return profile.EventTypes(s.Rec, q.kind, s.Selection.JVM) != nil }):
	case ours == "" || theirs == "" || q.kind == "trace" && !c.bothHave("jdk.MethodTrace"): // it is on, but with no methods, by default
		c.note("Cannot tell whether " + q.noun + " changed: only one side recorded that.")
	case q.counted && ours != theirs:
		c.note(rule.Say("Cannot tell whether %s changed: this side recorded %s, and the baseline %s.", q.noun, rule.Quoted(ours), rule.Quoted(theirs)))
	default:
		return true
	}
	return false
}

func (c *comparison) bothHave(eventType string) bool {
	return c.sides[now].Has(eventType) && c.sides[before].Has(eventType)
}

func (c *comparison) bothSampleCPU() bool {
	both := !slices.ContainsFunc(c.sides[:], func(s *side) bool {
		return profile.SampledEvent(s.Settings) != "" || s.howRecorded("cpu")+s.howRecorded("cputime")+s.howRecorded("wall") == ""
	})
	if !both {
		c.note("Cannot tell whether CPU time changed: it was not sampled on both sides.")
	}
	return both
}

// compareSamplers reports whether both sides would show a wait.
func (c *comparison) compareSamplers(ctx context.Context) (withWaits bool, err error) {
	var samplers [2]threadtime.Sampler
	var showsWaits [2]bool
	for i, s := range c.sides {
		summary, err := threadtime.Summarise(ctx, s.Rec, protocol.Selection{JVM: s.Selection.JVM, Range: s.stretches()[0]})
		if err != nil {
			return false, err
		}
		samplers[i] = summary.Sampler
		showsWaits[i] = summary.Sampler == threadtime.WallClock || s.howRecorded("socket") != "" || s.Has("jdk.NativeMethodSample")
	}
	if samplers[now] != samplers[before] && min(samplers[now], samplers[before]) != threadtime.NoSampler {
		c.note("The two sides were sampled in different ways, so their estimates of time compare only roughly.")
	}
	if ours, theirs := c.sides[now].JVM.Major, c.sides[before].JVM.Major; ours != theirs && min(ours, theirs) > 0 {
		c.note("The JDKs differ, and each one's sampler misses other stacks, so CPU time compares only roughly.")
	}
	if showsWaits[now] != showsWaits[before] {
		c.note("Cannot tell whether waiting changed: only one side recorded all kinds of wait.")
	}
	return showsWaits[now] == showsWaits[before], nil
}

func (c *comparison) gatherSide(ctx context.Context, which int, q *quantity) error {
	s := c.sides[which]
	restore, err := profile.Restorer(ctx, s.Rec, q.kind)
	if err != nil {
		return err
	}
	byActivity := map[*threadtime.Activity]*measure{}
	plain := c.measureOf(q, threadtime.Dependency{})
	_, err = profile.EachSummed(ctx, s.Rec, s.spec(q.kind), func(b *profile.Weighed) {
		for i, at := range b.Rows {
			m, e := plain, example{margin: float64(b.Weights[i])}
			if q.isThreadTime() {
				activity := b.Slice(at).Activity
				if activity.State.IsPause() { // addPauses and the findings have these
					continue
				}
				if activity.State.IsWait() {
					if byActivity[activity] == nil {
						byActivity[activity] = c.measureOf(waiting, activity.Dependency)
					}
					m, e.dependency = byActivity[activity], &activity.Dependency
				}
			}
			var restored bool
			e.stack, restored = restore(b.ThreadAt(at), b.StackAt(at))
			c.addEvent(which, &m.rowOf(c.paths.of(which, s, e.stack)).tally[which], b, at, e, restored)
		}
	})
	return err
}

// addEvent adds a row of a batch, whose weight is the example's margin.
func (c *comparison) addEvent(which int, to *sum, b *profile.Weighed, at int32, e example, restored bool) {
	s, serves := c.sides[which], c.basis.serves(which, b.ThreadAt(at))
	e.margin *= c.divisor(now, serves) / c.divisor(which, serves)
	first, last := s.bucketAt(b.Start[at]), s.bucketAt(b.Start[at]+b.Spread(at))
	to.spread(e.margin, b.Count(at), first, max(first, last))
	if serves {
		to.inRequests += e.margin
	}
	if restored {
		to.restored += e.margin
	}
	to.example.vote(e)
}

// threadTime returns what the working threads' time comes to on each side, but for
// waits for other threads, whose own time counts.
func (c *comparison) threadTime() (total tally) {
	for _, m := range c.measures {
		if m.isThreadTime() && m.dependency.Kind != threadtime.OtherThreads {
			total.add(&m.total)
		}
	}
	return total
}

func (c *comparison) isSparse() bool {
	time := c.threadTime()
	if min(time[now].events, time[before].events) >= rule.FewSamples {
		return false
	}
	c.note(rule.Say("With %s samples and waits of working threads here, and %s in the baseline, only a large change can show.",
		units.Count(time[now].events), units.Count(time[before].events)))
	return true
}

// exampleOf returns the heaviest of some rows' examples.
func exampleOf(rows []*row, which int) example {
	best := example{stack: store.NoStack}
	most := 0.0
	for _, r := range rows {
		if excess := r.tally[which].weight - r.tally[1-which].weight; excess > most {
			best, most = r.tally[which].example, excess
		}
	}
	return best
}
