package cpu

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/findings/warmup"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/units"
)

const (
	// A large share of next to nothing is no fault: a warning takes this much of one thread's time.
	leastThreads = 0.1
	// Allocating less than this in a second harms nobody.
	leastAllocation = 20 * rule.MiB
	// A mistake with a high share of its own can never have four times that.
	nearlyAll = 0.8
	// A share as large as this needs no more samples than its own.
	plainShare = 0.4
	// What is seen in fewer samples or moments, or for less time, may have happened once.
	leastSamples, leastMoments, leastLength = 20, 4, rule.Second
	mostMistakes                            = 5
)

// A madeMistake is a mistake, weighed in one profile.
type madeMistake struct {
	project.Mistake
	profile *profile
	cost
	occurrences []occurrence
	methods     tally[origin.Place] // the guilty ones, where the stack tells
	warning     bool
	allocated   float64 // its share of all allocated bytes
}

// A mistakeReport is what the search for mistakes came to.
type mistakeReport struct {
	judged   *rule.Probe
	starting bool
	checked  int
	made     []*madeMistake
}

var madeMistakes = rule.Shared(func(p *rule.Probe) mistakeReport {
	judged, warm := warmup.After(p)
	search := newMistakeSearch(judged, !warm)
	var profiles []searched
	for _, kind := range []project.Profile{project.CPU, project.Time, project.Allocation} {
		f := profileOf(judged, kind)
		profiles = append(profiles, searched{profile: f, found: search.in(f), reported: make([]bool, len(f.stacks))})
	}
	report := mistakeReport{judged: judged, starting: !warm, checked: len(search.Mistakes)}
	for i, mistake := range search.Mistakes {
		made := weighEverywhere(judged, mistake, i, profiles)
		if made == nil {
			continue
		}
		report.made = append(report.made, made)
		for _, s := range profiles {
			for _, o := range s.found[i] {
				s.reported[o.index] = true
			}
		}
	}
	return report
})

// searched is a profile, and the mistakes in it.
type searched struct {
	*profile
	found    [][]occurrence // by mistake
	reported []bool         // by stack: an earlier mistake has it
}

// weighEverywhere returns a mistake as it shows best in its profiles, or nil if it weighs enough in none.
func weighEverywhere(p *rule.Probe, mistake project.Mistake, index int, profiles []searched) (best *madeMistake) {
	heap := profiles[slices.IndexFunc(profiles, func(s searched) bool { return s.kind == project.Allocation })]
	var bytes cost
	for _, o := range heap.found[index] {
		bytes.add(heap.stacks[o.index].cost)
	}
	allocatesMuch := bytes.perSecond(p) >= leastAllocation
	// The JIT's line tables draw samples to a cheap allocation beside a hot loop, so what allocates must show there too.
	if slices.Contains(mistake.Profiles, project.Allocation) && heap.samples > 0 && !allocatesMuch {
		return nil
	}
	// HotSpot takes no samples of a thread that is inside the JVM, but does see what it allocates.
	showsInHeap := slices.Contains(mistake.Profiles, project.CPU) && allocatesMuch && 100*heap.share(bytes) >= 4*mistake.Percent
	for _, s := range profiles {
		if !slices.Contains(mistake.Profiles, s.kind) && (s.kind != project.Allocation || !showsInHeap) {
			continue
		}
		made := weighMistake(p, mistake, s, s.found[index])
		if made != nil && (best == nil || made.outweighs(best)) {
			made.allocated = heap.share(bytes)
			best = made
		}
	}
	return best
}

// weighMistake returns nil unless the stacks that no earlier mistake has reported weigh enough.
func weighMistake(p *rule.Probe, mistake project.Mistake, s searched, occurrences []occurrence) *madeMistake {
	f := s.profile
	m := &madeMistake{Mistake: mistake, profile: f, occurrences: occurrences}
	var unreported cost
	for _, o := range occurrences {
		w := f.stacks[o.index]
		m.cost.add(w.cost)
		if !s.reported[o.index] {
			unreported.add(w.cost)
		}
		if o.own {
			m.methods.add(o.site.AnyLine(), w)
		}
	}
	recurs := m.samples >= leastSamples && m.when.count() >= leastMoments && m.when.extent(p).Length() >= leastLength
	sure := f.samples >= rule.FewSamples || f.share(m.cost) >= plainShare
	if !sure || !recurs || 100*f.share(unreported) < mistake.Percent || 3*unreported.weight < m.weight {
		return nil
	}
	times := 100 * f.share(m.cost) / mistake.Percent
	m.warning = times >= 2 && m.perSecond(p) >= leastThreads*1e9
	if f.kind == project.Allocation {
		// Something has to allocate most, so the share alone shows no mistake.
		dominates := times >= 4 || f.share(m.cost) >= nearlyAll
		m.warning = times >= 2 && allocationPauses(p) >= costlyPauses || dominates && m.perSecond(p) >= 10*leastAllocation
		if !m.warning && !dominates {
			return nil
		}
	}
	m.warning = m.warning && len(m.methods.rows) > 0
	return m
}

// outweighs compares one mistake in two profiles. Time is the better measure only where waiting is much of the cost.
func (m *madeMistake) outweighs(earlier *madeMistake) bool {
	if m.warning != earlier.warning {
		return m.warning
	}
	return m.profile.kind == project.Time && m.weight > earlier.weight*3/2
}

func knownMistake(p *rule.Probe) rule.Outcome {
	report := madeMistakes.Of(p)
	var cards []rule.Outcome
	for _, m := range report.made {
		cards = append(cards, noteWarmUp(m.card(report.judged), p, report.judged))
	}
	slices.SortStableFunc(cards, func(a, b rule.Outcome) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Cost.Share, a.Cost.Share))
	})
	cpu := profileOf(report.judged, project.CPU)
	switch {
	case len(cards) > 0:
		return rule.All(cards[:min(len(cards), mostMistakes)]...)
	case cpu.samples < rule.FewSamples:
		return fewCPUSamples(p, cpu)
	case report.starting:
		return rule.CannotTell("The JVM was still starting, when much is done once that would be a mistake to repeat.")
	default:
		return rule.RuledOut("None of %s weighs enough in %s.", units.Plural(int64(report.checked), "known mistake"), units.Plural(cpu.samples, "CPU sample"))
	}
}

// blames reports whether a method makes one of the mistakes.
func (r mistakeReport) blames(method origin.Place) bool {
	return slices.ContainsFunc(r.made, func(m *madeMistake) bool { return 4*m.methods.of(method).weight >= m.weight })
}
