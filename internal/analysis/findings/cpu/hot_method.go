package cpu

import (
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/warmup"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

// Shares of the CPU time.
const (
	hotShare    = 0.15 // of one method, with the libraries that it calls
	clearShare  = 0.3  // from which no caller explains it better
	spreadShare = 0.4  // of a method with all the application's methods under it
)

func hotMethod(selected *rule.Probe) rule.Outcome {
	p, _ := warmup.After(selected)
	f := profileOf(p, project.CPU)
	if f.samples < rule.FewSamples {
		return fewCPUSamples(p, f)
	}
	hot := hottestSite(p, f)
	var o rule.Outcome
	if f.share(hot.cost) < clearShare {
		o = spreadCard(p, f)
	}
	switch {
	case o.IsFound():
	case f.share(hot.cost) >= hotShare:
		o = siteCard(p, f, hot)
	default:
		return rule.RuledOut("No method has %s of the CPU time, with the JDK's and the libraries' code that it calls.", units.Percent(hotShare))
	}
	if madeMistakes.Of(selected).blames(hot.key) {
		o = o.PartOf("known-mistake")
	}
	o = noteWarmUp(o, selected, p)
	if o.Severity > protocol.Info {
		return o.Try("Make it cheaper, keep its results, or do that work outside the request.")
	}
	return o.Try("If CPU is short, start here: call it less often, keep its results, or make it cheaper.")
}

func hottestSite(p *rule.Probe, f *profile) row[origin.Place] {
	sites := f.sitesOf(p)
	var methods tally[origin.Place]
	rowOf := make([]int, len(sites.all))
	for i, s := range sites.all {
		rowOf[i] = methods.numberOf(s.line.AnyLine())
	}
	for i, w := range f.stacks {
		if !sites.at(i).line.IsZero() {
			methods.rows[rowOf[sites.ofStack[i]]].addStack(w)
		}
	}
	return methods.top()
}

// A breakdown says where in a method its cost lies, and who calls it.
type breakdown struct {
	calls   tally[call]
	callers tally[origin.Place]
	native  int64
}

func breakDown(p *rule.Probe, f *profile, method origin.Place) (b breakdown) {
	code, sites := p.Origin(), f.sitesOf(p)
	for i, w := range f.stacks {
		if sites.at(i).line.AnyLine() != method {
			continue
		}
		b.calls.add(sites.at(i).call, w)
		b.callers.add(callerOf(p, code.Site(w.stack).Frame), w)
		if w.state == threadtime.Native {
			b.native += w.weight
		}
	}
	return b
}

// callerOf returns the nearest other method of the application below a frame.
func callerOf(p *rule.Probe, frame store.StackID) origin.Place {
	code := p.Origin()
	method := code.Place(frame).AnyLine()
	for {
		site := code.Site(p.Rec.Stacks.Node(frame).Parent)
		if !site.Own {
			return origin.Place{}
		}
		frame = site.Frame
		if code.Place(frame).AnyLine() != method {
			return code.Place(frame).AnyLine()
		}
	}
}

// describe adds the costliest line and the main caller to a card.
func (b *breakdown) describe(p *rule.Probe, o rule.Outcome, whole int64) rule.Outcome {
	top, caller := b.calls.top(), b.callers.top()
	switch {
	case !top.key.callee.IsZero():
		o = o.Because("%s of that is where %s calls %s.", units.Share(top.weight, whole), withLine(top.key.line), short(top.key.callee))
	case top.key.line.Line > 0:
		o = o.Because("%s of that is at %s.", units.Share(top.weight, whole), withLine(top.key.line))
	}
	if !origin.IsAnonymous(caller.key.Method) {
		o = o.Because("%s came through %s.", units.Share(caller.weight, whole), short(caller.key))
	}
	return o.WithStack(p.Stack(top.heaviest))
}

func siteCard(p *rule.Probe, f *profile, hot row[origin.Place]) rule.Outcome {
	b := breakDown(p, f, hot.key)
	o := hotCard(p, f, hot).Because("With the JDK's and the libraries' code that it calls, %s ran for %s.", rule.Quoted(hot.key.Name()), f.amount(p, hot.cost))
	o = b.describe(p, o, hot.weight)
	// A profiler's own samples have native code in the CPU profile.
	hidden := p.ThreadTime().Sampler == threadtime.HotSpot
	native := hidden && 2*b.native > hot.weight
	if hidden && 10*b.native > hot.weight {
		o = o.Because("%s of its time is in native code, which HotSpot's CPU profile does not show.", units.Share(b.native, hot.weight))
	}
	if watchIn(p, hot.heaviest).name != "" {
		o = o.PartOf("monitoring-cost")
	}
	return o.See(f.at(hot.key, native))
}

func hotCard(p *rule.Probe, f *profile, hot row[origin.Place]) rule.Outcome {
	o := rule.Found(protocol.Info, p.During(hot.when.extent(p)), "%s takes %s of the CPU time", short(hot.key), units.Percent(f.share(hot.cost)))
	if f.share(hot.cost) >= 0.5 {
		o = slowingRequests(p, o, hot).Explains("cpu-saturation")
	}
	return f.charge(p, o.About(hot.key.Name()), hot.cost)
}

// slowingRequests makes a fault of a method that is most of the work of slow requests, even with processors to spare.
func slowingRequests(p *rule.Probe, o rule.Outcome, hot row[origin.Place]) rule.Outcome {
	const slowRequest, fewestRequests = 100 * rule.Millisecond, 5
	entry, _ := p.Origin().Entry(hot.heaviest)
	if entry.Kind != origin.Request {
		return o
	}
	var all, whole, slow protocol.Nanos
	var slowCount int64
	p.Keep(threadtime.Calls(p.Ctx, p.Rec, p.Selection, func(call threadtime.Call) {
		if call.Entry != entry {
			return
		}
		all += call.To - call.From
		if call.Whole {
			whole += call.To - call.From
		}
		if call.Whole && call.To-call.From >= slowRequest {
			slow += call.To - call.From
			slowCount++
		}
	}))
	if slowCount < fewestRequests || 2*slow < whole || 2*hot.weight < all {
		return o
	}
	o.Severity = protocol.Warning
	return o.Because("It probably makes requests slow: at least %s under %s took %s on average.", units.Count(slowCount), short(entry.Place), units.Duration(slow/slowCount))
}

// spreadCard names the innermost method under which much of the time is spread. An entry point says nothing, as all is under those.
func spreadCard(p *rule.Probe, f *profile) rule.Outcome {
	own := ownMethods{p: p, code: p.Origin(), numbers: map[origin.Place]int32{}}
	var totals []row[int32] // by number
	var depths []int64
	own.eachPath(f, func(methods []int32, index int) {
		for len(totals) < len(own.places) {
			totals, depths = append(totals, row[int32]{key: int32(len(totals))}), append(depths, 0)
		}
		c := f.stacks[index].cost
		for depth := 1; depth < len(methods); depth++ {
			totals[methods[depth]].add(c)
			depths[methods[depth]] += int64(depth) * c.samples
		}
	})
	var best row[int32]
	for _, r := range totals {
		deeper := best.samples == 0 || rule.Ratio(depths[r.key], r.samples) > rule.Ratio(depths[best.key], best.samples)
		if f.share(r.cost) >= spreadShare && deeper {
			best = r
		}
	}
	if best.samples == 0 {
		return rule.Outcome{}
	}
	hot := row[origin.Place]{key: own.places[best.key], cost: best.cost}
	var below tally[origin.Place]
	sites := f.sitesOf(p)
	own.eachPath(f, func(methods []int32, index int) {
		if slices.Contains(methods, best.key) {
			below.add(sites.at(index).line.AnyLine(), f.stacks[index])
		}
	})
	top := below.top()
	return hotCard(p, f, hot).Because("With all that it calls, %s ran for %s.", rule.Quoted(hot.key.Name()), f.amount(p, hot.cost)).
		Because("That is spread over %s, of which %s has the most, %s.", units.Plural(int64(len(below.rows)), "method"), short(top.key), units.Share(top.weight, hot.weight)).
		WithStack(p.Stack(top.heaviest)).See(f.at(hot.key, false))
}
