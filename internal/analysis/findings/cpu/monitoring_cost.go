package cpu

import (
	"cmp"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/warmup"
	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/units"
)

const monitoringShare = 0.1

// A monitor is code that watches the application.
type monitor struct {
	name  string
	agent bool
}

// A watch is what a monitor was doing in one stack.
type watch struct {
	monitor
	method     origin.Place // its innermost frame
	readsBeans bool
	caller     origin.Place // in the application, if that called it
}

// watches lists the stacks of the CPU profile in which a monitor works.
var watches = rule.Shared(func(p *rule.Probe) (all []watchedStack) {
	code := p.Origin()
	monitors := p.Rec.Stacks.NewFrameSearch(func(frame store.StackID) bool {
		return isMonitor(code.Owner(p.Rec.Stacks.Node(frame).Method)) || readsBeans(code.Place(frame))
	})
	for _, w := range profileOf(p, project.CPU).stacks {
		if !monitors.Any(w.stack) {
			continue
		}
		if found := watchIn(p, w.stack); found.name != "" {
			all = append(all, watchedStack{found, w})
		}
	}
	return all
})

type watchedStack struct {
	watch
	weighted
}

func monitoringCost(selected *rule.Probe) rule.Outcome {
	p, _ := warmup.After(selected)
	f := profileOf(p, project.CPU)
	if f.samples < rule.FewSamples {
		return fewCPUSamples(p, f)
	}
	var monitors tally[monitor]
	var all cost
	for _, w := range watches.Of(p) {
		monitors.add(w.monitor, w.weighted)
		all.add(w.cost)
	}
	var cards []rule.Outcome
	for _, r := range monitors.ranked() {
		if f.share(r.cost) >= monitoringShare && r.samples >= leastSamples {
			cards = append(cards, noteWarmUp(monitorCard(p, f, r), selected, p))
		}
	}
	if len(cards) == 0 {
		return rule.RuledOut("Known agents and metrics libraries, and the readers of MBeans, took %s of the CPU time.", units.Percent(f.share(all)))
	}
	return rule.All(cards...)
}

func monitorCard(p *rule.Probe, f *profile, r row[monitor]) rule.Outcome {
	var methods, callers tally[origin.Place]
	var beans int64
	for _, w := range watches.Of(p) {
		if w.monitor != r.key {
			continue
		}
		methods.add(w.method, w.weighted)
		callers.add(w.caller, w.weighted)
		if w.readsBeans {
			beans += w.weight
		}
	}
	method, caller := methods.top(), callers.top()
	warning := rule.Ratio(r.weight, p.Recorded(p.Span)) >= leastThreads
	o := rule.Found(rule.Grade(warning, false), p.During(r.when.extent(p)), "%s takes %s of the CPU time", rule.Quoted(r.key.name), units.Percent(f.share(r.cost))).
		About(r.key.name).
		Because("With all that it calls, that is %s.", f.amount(p, r.cost)).
		Because("%s of it is in %s.", units.Share(method.weight, r.weight), short(method.key))
	switch {
	case !caller.key.IsZero():
		o = o.Because("%s of it is called from %s.", units.Share(caller.weight, r.weight), withLine(caller.key)).
			Try("Look each meter up once and keep it, and measure whole requests rather than each step of a loop. Sample fewer traces.")
	case beans > 0:
		o = o.Try("Scrape less often, and narrow the MBeans that it reads and the rules that it applies to those that you use.")
	case r.key.agent:
		o = o.Try("Sample fewer requests, and switch off the instrumentation that you do not use.")
	default:
		o = o.Try("Scrape or report less often, and drop the meters and the tags that nobody reads.")
	}
	if f.share(r.cost) >= 0.5 {
		o = o.Explains("cpu-saturation", "container-throttling")
	}
	return f.charge(p, o, r.cost).WithStack(p.Stack(method.heaviest)).See(f.at(method.key, false))
}

// watchIn tells a monitor's own work from the application's that it only wraps: what counts is the
// innermost code that is more than a helper, or else whoever reads MBeans.
func watchIn(p *rule.Probe, stack store.StackID) watch {
	code := p.Origin()
	var buffer [128]store.StackID
	var w watch
	var lastOwn, lastLibrary origin.Place
	libraryName := ""
	for _, id := range p.Rec.Stacks.AppendPath(buffer[:0], stack) {
		owner, place := code.Owner(p.Rec.Stacks.Node(id).Method), code.Place(id)
		switch {
		case readsBeans(place):
			if w.name == "" && !lastOwn.IsZero() {
				w = watch{monitor: monitor{name: "Reading MBeans in " + lastOwn.Short()}, method: place.AnyLine()}
			}
			if w.name == "" {
				w = watch{monitor: monitor{name: cmp.Or(libraryName, "A JMX client")}, method: cmp.Or(lastLibrary, place).AnyLine()}
			}
			w.readsBeans = true
			return w
		case isMonitor(owner):
			if w.name == "" || owner.Role == libraries.Agent && !w.agent {
				w = watch{monitor: monitor{name: owner.Name, agent: owner.Role == libraries.Agent}, caller: lastOwn}
			}
			w.method = place.AnyLine()
		case owner.Kind == origin.Application:
			w, lastOwn = watch{}, place
		case owner.Kind == origin.Library && !helps(owner.Role):
			w, lastLibrary, libraryName = watch{}, place, owner.Name
		}
	}
	return w
}

func isMonitor(owner origin.Owner) bool {
	return owner.Kind == origin.Library && (owner.Role == libraries.Agent || owner.Role == libraries.Metrics)
}

func helps(role libraries.Role) bool {
	return role == libraries.Utility || role == libraries.Serialisation || role == libraries.Logging || role == libraries.Client
}

func readsBeans(place origin.Place) bool {
	return place.Class == "com.sun.jmx.mbeanserver.JmxMBeanServer" &&
		(strings.HasPrefix(place.Method, "getAttribute") || strings.HasPrefix(place.Method, "query") || place.Method == "getMBeanInfo")
}
