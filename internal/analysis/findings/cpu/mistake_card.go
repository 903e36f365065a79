package cpu

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/analysis/threadtime"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/units"
)

func (m *madeMistake) card(p *rule.Probe) rule.Outcome {
	f := m.profile
	guilty := m.methods.top().key
	var blames tally[blame]
	var costliest tally[origin.Place]
	for _, o := range m.occurrences {
		if guilty.IsZero() || o.own && o.site.AnyLine() == guilty {
			blames.add(o.blame, f.stacks[o.index])
			costliest.add(o.method, f.stacks[o.index])
		}
	}
	top := blames.top()
	b := top.key
	entry, _ := p.Origin().Entry(top.heaviest)

	o := rule.Found(rule.Grade(m.warning, false), p.During(m.when.extent(p)), "%s %s", cmp.Or(short(b.site), "A library"), rule.Quoted(m.Title)).
		About(m.ID+" in "+cmp.Or(b.site.Name(), "a library")).
		Because("That takes %s of %s: %s.", units.Percent(f.share(m.cost)), f.noun(), f.amount(p, m.cost))
	o = describeCall(o, b, costliest.top().key, entry).Because("%s", m.Why).Because("Other callers: %s.", m.otherCallers())
	if inlined := m.inlinedWeight(); 10*inlined > m.weight {
		o = o.Because("%s of that was sampled at the line itself, where the JIT probably inlined the call.", units.Share(inlined, m.weight))
	}
	if b.through != "" && b.own {
		o = o.Try("The work is done inside %s, so look for a way to call that less often, or to keep what it prepares.", rule.Quoted(b.through))
	}
	o = o.Try("%s", m.Fix).WithStack(p.Stack(m.frameOf(p, top.heaviest, costliest.top().key)))
	o = o.See(f.at(cmp.Or(b.site, costliest.top().key), 2*m.weightIn(threadtime.Native) > m.weight))
	return m.tie(p, f.charge(p, o, m.cost))
}

func describeCall(o rule.Outcome, b blame, costliest origin.Place, entry origin.Entry) rule.Outcome {
	under := ""
	if !entry.Place.IsZero() && entry.Kind != origin.Truncated && entry.Place != b.site.AnyLine() {
		under = ", under " + short(entry.Place)
	}
	switch {
	case b.site.IsZero():
		return o.Because("It is spent in %s, and the stacks show no caller in the application.", short(costliest))
	case b.call == costliest:
		return o.Because("%s calls %s.", withLine(b.site), short(b.call)+under)
	default:
		return o.Because("%s calls %s, which leads to %s.", withLine(b.site), short(b.call), short(costliest)+under)
	}
}

// frameOf cuts a stack off above the costly method, if it has that, so that the card's picture ends there.
func (m *madeMistake) frameOf(p *rule.Probe, stack store.StackID, method origin.Place) store.StackID {
	for _, id := range p.Rec.Stacks.AppendPath(nil, stack) {
		if p.Origin().Place(id).AnyLine() == method {
			return id
		}
	}
	return stack
}

func (m *madeMistake) otherCallers() string {
	var names []string
	for i, r := range m.methods.ranked() {
		if i > 0 && i <= 2 && 10*r.weight >= m.weight {
			names = append(names, rule.Say("%s (%s of it)", short(r.key), units.Share(r.weight, m.weight)))
		}
	}
	return strings.Join(names, " and ")
}

func (m *madeMistake) weightIn(states ...threadtime.State) (weight int64) {
	for _, o := range m.occurrences {
		w := m.profile.stacks[o.index]
		if slices.Contains(states, w.state) {
			weight += w.weight
		}
	}
	return weight
}

// tie puts under a mistake the symptoms of which it is the larger part.
func (m *madeMistake) tie(p *rule.Probe, o rule.Outcome) rule.Outcome {
	causesMost := func(states ...threadtime.State) bool {
		var all int64
		for _, w := range threadWork.Of(p).time.stacks {
			if slices.Contains(states, w.state) {
				all += w.weight
			}
		}
		return m.profile.kind != project.Allocation && 2*m.weightIn(states...) > all
	}
	if causesMost(threadtime.Running, threadtime.Native) {
		o = o.Explains("cpu-saturation", "container-throttling")
	}
	if m.allocated >= 0.5 {
		o = o.ExplainsAbout(rule.Quoted(m.methods.top().key.Name()), "gc-overhead", "allocation-stall", "humongous-allocation")
	}
	if causesMost(threadtime.Monitor, threadtime.Lock) {
		o = o.Explains("lock-contention")
	}
	if causesMost(threadtime.File) {
		o = o.Explains("slow-file-io", "small-file-io")
	}
	if slices.ContainsFunc(m.Stacks, func(s project.StackPattern) bool { return s == "java.lang.Throwable.<init>" }) {
		o = o.Explains("exceptions")
	}
	return o
}
