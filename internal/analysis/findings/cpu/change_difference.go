package cpu

import (
	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A difference is the method whose cost changed most.
type difference struct {
	site          origin.Place
	before, after float64 // its weight in a second
	heaviest      store.StackID
	explains      bool // it is at least half of the change
	mixChanged    bool // more of the same work would leave its share as it was
	sameEntry     bool // its entry point was at work before too
}

func differenceAt(p *rule.Probe, c change) (d difference) {
	earlier, later := p.Within(c.earlier), p.Within(c.when)
	before, after := sitesOf(earlier, c.signal), sitesOf(later, c.signal)
	sign, larger := 1.0, &after
	if !c.rises() {
		sign, larger = -1, &before
	}
	most := 0.0
	for _, r := range larger.sites.rows {
		was, is := earlier.PerSecond(before.sites.of(r.key).weight), later.PerSecond(after.sites.of(r.key).weight)
		if sign*(is-was) > most && !r.key.IsZero() {
			most, d = sign*(is-was), difference{site: r.key, before: was, after: is, heaviest: r.heaviest}
		}
	}
	whole := sign * (later.PerSecond(after.total) - earlier.PerSecond(before.total))
	d.explains = whole > 0 && most >= whole/2
	d.mixChanged = sign*(after.shareOfWork(d.site)-before.shareOfWork(d.site)) >= 0.25
	entry, _ := p.Origin().Entry(d.heaviest)
	d.sameEntry = before.entries.of(entry).samples >= leastMoments
	return d
}

// siteWeights is a signal's profile by method.
type siteWeights struct {
	sites   tally[origin.Place]
	total   int64
	work    int64 // the total, with what the signal leaves out
	entries tally[origin.Entry]
}

func (s *siteWeights) shareOfWork(site origin.Place) float64 {
	return rule.Ratio(s.sites.of(site).weight, s.work)
}

func sitesOf(p *rule.Probe, s *signal) (weights siteWeights) {
	f := profileOf(p, s.profile)
	weights.work = f.weight
	sites := f.sitesOf(p)
	for i, w := range f.stacks {
		entry, _ := p.Origin().Entry(w.stack)
		weights.entries.add(entry, w)
		if !s.waits || w.state.IsWait() && w.state != threadtime.OtherThreads {
			weights.sites.add(sites.at(i).line.AnyLine(), w)
			weights.total += w.weight
		}
	}
	return weights
}

func (d difference) describe(p *rule.Probe, c change, o rule.Outcome) rule.Outcome {
	if d.site.IsZero() {
		return o
	}
	amount := signal{unit: protocol.BytesPerSecond}
	if c.profile != project.Allocation {
		amount = signal{unit: protocol.Count, suffix: " threads"}
		d.before, d.after = d.before/1e9, d.after/1e9
	}
	site := p.Origin().Site(d.heaviest)
	o = o.Because("The largest difference is in %s, %s.", short(d.site), amount.fromTo(d.before, d.after)).
		Because("Its costliest stack is where %s calls %s.", withLine(p.Origin().Place(site.Frame)), short(p.Origin().Place(site.Call)))
	if !d.mixChanged {
		o = o.Because("Its share of the work stayed much the same, so the load probably changed.")
	}
	return o.WithStack(p.Stack(d.heaviest))
}
