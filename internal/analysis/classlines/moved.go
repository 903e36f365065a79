package classlines

import (
	"cmp"
	"slices"
)

// A baseline is often of an earlier version, in which the same code had other line numbers. Its source is not at
// hand, so lines are matched by what they do: a call that a method makes at just one line on each side is an anchor.
//
// Samples miss calls, so two calls of one method may pass for a single one that has moved. An edit moves all
// that follows it, so an anchor counts only if the next or the last one has moved just as far.

type anchor struct {
	method      string
	line, shift int // in the baseline, and what to add to it
}

type anchors []anchor // by line

type callSite struct{ method, callee string }

func anchorsBetween(before, now *tally) anchors {
	return agreeing(before.callSites(), now.callSites())
}

// callSites returns the lines at which each method was seen to make each call.
func (t *tally) callSites() map[callSite][]int {
	sites := map[callSite][]int{}
	for number, l := range t.lines {
		for callee, c := range l.calls {
			site := callSite{t.signature(c.from), t.signature(callee)}
			sites[site] = append(sites[site], number)
		}
	}
	return sites
}

func agreeing(before, now map[callSite][]int) (kept anchors) {
	var all anchors
	for site, lines := range before {
		if len(lines) == 1 && len(now[site]) == 1 {
			all = append(all, anchor{site.method, lines[0], now[site][0] - lines[0]})
		}
	}
	slices.SortFunc(all, func(a, b anchor) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.shift, b.shift), cmp.Compare(a.method, b.method))
	})
	all = slices.CompactFunc(all, func(a, b anchor) bool { return a.line == b.line && a.shift == b.shift })
	for i, a := range all {
		if a.shift == 0 || i > 0 && all[i-1].shift == a.shift || i+1 < len(all) && all[i+1].shift == a.shift {
			kept = append(kept, a)
		}
	}
	return kept
}

func (all anchors) anyMoved() bool {
	return slices.ContainsFunc(all, func(a anchor) bool { return a.shift != 0 })
}

// renumber moves a line as far as the nearest anchor of its method, or else of the file.
func (all anchors) renumber(method string, line int) int {
	const otherMethod = 1 << 24
	distance := func(a anchor) int {
		lines := max(a.line-line, line-a.line)
		if a.method != method {
			return otherMethod + lines
		}
		return lines
	}
	nearest := slices.MinFunc(all, func(a, b anchor) int { return cmp.Compare(distance(a), distance(b)) })
	return max(line+nearest.shift, 1)
}
