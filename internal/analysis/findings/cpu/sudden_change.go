package cpu

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/warmup"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// A signal is a quantity over time, in which a change is looked for.
type signal struct {
	name    string // begins a sentence
	series  []float64
	unit    protocol.Unit
	suffix  string
	floor   float64 // the least change that matters
	profile project.Profile
	waits   bool // only the profile's waits count
}

// fromTo words a change of level: "from 0.2 to 12 threads".
func (s *signal) fromTo(before, after float64) string {
	format := func(value float64) string {
		if s.unit == protocol.Count && value >= 0.05 && value < 10 {
			return strconv.FormatFloat(value, 'f', 1, 64)
		}
		return units.Number(math.Round(value), s.unit)
	}
	return "from " + format(before) + " to " + format(after) + s.suffix
}

// A change is a shift of a signal, in time.
type change struct {
	*signal
	shift
	when, earlier protocol.Range
}

func suddenChange(selected *rule.Probe) rule.Outcome {
	p, warm := warmup.After(selected)
	usable := usableBuckets(p)
	signals := signalsOf(p)
	switch {
	case len(signals) == 0:
		return fewCPUSamples(p, profileOf(p, project.CPU))
	case !warm:
		return rule.CannotTell("The JVM was still starting, so there is no steady state to compare with.")
	case len(usable) < 2*leastBuckets:
		return rule.CannotTell("It takes ten seconds, after any warm-up, to tell a change from ordinary ups and downs.")
	}
	var changes []change
	var names []string
	for _, s := range signals {
		names = append(names, s.name)
		c, found := changeIn(p, s, usable)
		if found {
			changes = append(changes, c)
		}
	}
	if len(changes) == 0 {
		return rule.RuledOut("None of these doubled or halved: %s.", strings.Join(names, ", "))
	}
	// A rise is more often the cause, and a fall what follows from it.
	first := changes[max(slices.IndexFunc(changes, func(c change) bool { return c.rises() }), 0)]
	return changeCard(p, first, changes)
}

// usableBuckets leaves out gaps between dumps, and the ends of the span, where waits are cut off.
func usableBuckets(p *rule.Probe) (usable []int) {
	n := seriesBuckets(p)
	for i := 1; i < n-1; i++ {
		bucket := p.Stretch(i, i+1, n)
		if rule.Ratio(p.Recorded(bucket), bucket.Length()) > 0.95 {
			usable = append(usable, i)
		}
	}
	return usable
}

func signalsOf(p *rule.Probe) (signals []*signal) {
	w, a := threadWork.Of(p), allocations.Of(p)
	if w.time.samples >= rule.FewSamples {
		signals = append(signals,
			&signal{name: "Waiting", series: w.waiting, unit: protocol.Count, suffix: " threads", floor: 1, profile: project.Time, waits: true},
			&signal{name: "CPU use", series: w.running, unit: protocol.Count, suffix: " running threads", floor: 0.3, profile: project.CPU})
	}
	requests := commonestOwnEvent(p)
	if requests != "" {
		signals = append(signals, &signal{
			name: "The rate of " + rule.Quoted(requests), series: rateOf(p, requests),
			unit: protocol.Count, suffix: " a second", floor: 10, profile: project.Time,
		})
	}
	if a.samples >= rule.FewSamples {
		signals = append(signals, &signal{name: "Allocation", series: a.perSecond, unit: protocol.BytesPerSecond, floor: 2 * leastAllocation, profile: project.Allocation})
	}
	return signals
}

// commonestOwnEvent returns the application's event type that stands for its throughput. A stock recording counts no requests.
func commonestOwnEvent(p *rule.Probe) (name string) {
	most := int64(rule.FewSamples)
	for _, t := range p.Rec.Info.Types {
		count := p.Rec.Count(p.Selection.JVM, t.Name)
		if t.Custom && t.HasDuration && count > most {
			name, most = t.Name, count
		}
	}
	return name
}

// rateOf counts how many events of a type ended in a second.
func rateOf(p *rule.Probe, eventType string) []float64 {
	series := make([]float64, seriesBuckets(p))
	each := float64(len(series)) * 1e9 / float64(p.Span.Length())
	p.Keep(p.Rec.Scan(p.Ctx, store.Scope{Selection: p.Selection, Types: []string{eventType}}, func(b *store.Batch) error {
		for _, row := range b.Rows {
			series[bucketAt(p, b.End(row), len(series))] += each
		}
		return nil
	}))
	return series
}

func changeIn(p *rule.Probe, s *signal, usable []int) (change, bool) {
	values := make([]float64, len(usable))
	for i, bucket := range usable {
		values[i] = s.series[bucket]
	}
	found, ok := findShift(values, s.floor)
	if !ok {
		return change{}, false
	}
	n := len(s.series)
	when := p.Stretch(usable[found.from], usable[found.to-1]+1, n)
	earlier := protocol.Range{From: p.Span.From, To: p.Stretch(0, usable[found.from-1], n).To}
	if found.step {
		when.To = p.Span.To
	}
	return change{signal: s, shift: found, when: when, earlier: earlier}, true
}

func (c change) words() string {
	var verb string
	switch {
	case c.rises() && c.step:
		verb = "rose"
	case c.rises():
		verb = "spiked"
	case c.step:
		verb = "fell"
	default:
		verb = "dipped"
	}
	return c.name + " " + verb + " " + c.fromTo(c.before, c.after)
}

func changeCard(p *rule.Probe, c change, all []change) rule.Outcome {
	d := differenceAt(p, c)
	warning := c.rises() && c.step && c.factor() >= 3 && c.profile != project.Allocation && d.mixChanged && d.sameEntry
	where := ""
	if d.explains {
		where = ", mostly in " + short(d.site)
	}
	o := rule.Found(rule.Grade(warning, false), c.when, "%s", c.words()+where).About(c.name)
	began := units.Duration(c.when.From - p.JVM.Span.From)
	if c.step {
		o = o.Because("It changed %s into the recording, and stayed so.", began)
	} else {
		o = o.Because("It changed %s into the recording, for %s.", began, units.Duration(c.when.Length()))
	}
	nearby := 2 * p.Span.Length() / int64(len(c.series))
	for _, other := range all {
		if other.signal != c.signal && max(other.when.From-c.when.From, c.when.From-other.when.From) <= nearby {
			o = o.Because("%s at the same time.", other.words())
		}
	}
	o = d.describe(p, c, o).WithChart(p.Level(c.name, c.unit, c.series, 0))
	if c.rises() && c.profile != project.Allocation {
		o = o.Costs((c.after-c.before)*rule.Ratio(c.when.Length(), threadWork.Of(p).total), rule.Estimated)
	}
	if c.rises() && madeMistakes.Of(p).blames(d.site) {
		o = o.PartOf("known-mistake")
	}
	if warning {
		o = o.ExplainsAbout(d.site.Name(), "hot-method", "allocation-hotspot")
	}
	if c.rises() && c.waits {
		o = o.PartOf(lastingWaits...).PartOf(passingWaits...)
	}
	return o.Try("Find out what happened then: a deployment, a job, other traffic or a slower dependency.").
		Try("To see all that differs, select this range and compare its profile with the rest of the recording.").
		See(profileOf(p, c.profile).at(d.site, false))
}

// The rules on waits that can end by themselves, and on those that cannot.
var (
	passingWaits = []string{
		"lock-contention", "slow-socket-io", "slow-file-io", "virtual-thread-pinning", "pool-exhausted", "round-trips", "long-waits",
		"workers-busy", "lone-task", "blocked-event-loop", "blocked-common-pool",
	}
	lastingWaits = []string{"deadlock", "stuck-threads"}
)
