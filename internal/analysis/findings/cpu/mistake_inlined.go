package cpu

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/project"
)

// withInlined adds to a mistake the samples that end at the line that makes it. Once the JIT has inlined a
// collection's loop, HotSpot credits the calling line, and only a few early samples still show the call.
func (s *mistakeSearch) withInlined(f *profile, mistake *project.Mistake, found []occurrence) []occurrence {
	const fewest = 3
	if f.kind == project.Allocation || !mistake.Direct || slices.Contains(mistake.Profiles, project.Allocation) {
		return found
	}
	var shown tally[origin.Place]
	examples := map[origin.Place]occurrence{}
	for _, o := range found {
		if o.own && o.site.Line > 0 && o.call == o.method && strings.HasPrefix(o.method.Class, "java.util.") {
			shown.add(o.site, f.stacks[o.index])
			examples[o.site] = o
		}
	}
	if len(examples) == 0 {
		return found
	}
	var calling tally[origin.Place]
	var atLine []occurrence
	sites := f.sitesOf(s.p)
	isExample := make([]bool, len(sites.all))
	for i := range sites.all {
		_, isExample[i] = examples[sites.all[i].line]
	}
	for i, w := range f.stacks {
		switch at := sites.at(i); {
		case !isExample[sites.ofStack[i]]:
		case !at.ends:
			calling.add(at.line, w)
		default:
			o := examples[at.line]
			o.index, o.inlined = i, true
			atLine = append(atLine, o)
		}
	}
	for _, o := range atLine {
		// The line must call little else.
		if seen := shown.of(o.site); seen.samples >= fewest && 4*seen.weight >= 3*calling.of(o.site).weight {
			found = append(found, o)
		}
	}
	return found
}

// inlinedWeight is the part of a mistake that is inferred.
func (m *madeMistake) inlinedWeight() (weight int64) {
	for _, o := range m.occurrences {
		if o.inlined {
			weight += m.profile.stacks[o.index].weight
		}
	}
	return weight
}
