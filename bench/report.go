package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// samples holds one figure per run.
type samples []float64

func (s samples) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// spread writes the median, and the lowest and highest in brackets.
func (s samples) spread(unit string, scale float64) string {
	number := func(n float64) string {
		n /= scale
		if n < 20 {
			return fmt.Sprintf("%.1f", n)
		}
		return fmt.Sprintf("%.0f", n)
	}
	text := number(s.median()) + " " + unit
	if low, high := number(slices.Min(s)), number(slices.Max(s)); low != high {
		text += " (" + low + "–" + high + ")"
	}
	return text
}

const megabyte = 1e6

func (s samples) millis() string    { return s.spread("ms", 1) }
func (s samples) megabytes() string { return s.spread("MB", megabyte) }

func (s samples) seconds() string            { return s.spread("s", 1000) }
func (s samples) megabytesPerSecond() string { return s.spread("MB/s", megabyte) }

// rates returns bytes a second.
func rates(size int64, millis samples) (perSecond samples) {
	for _, took := range millis {
		perSecond = append(perSecond, float64(size)*1000/took)
	}
	return perSecond
}

// series holds samples by name, and remembers the order in which the names came.
type series struct {
	names []string
	of    map[string]samples
}

func (s *series) add(name string, figures ...float64) {
	if s.of == nil {
		s.of = map[string]samples{}
	}
	if _, known := s.of[name]; !known {
		s.names = append(s.names, name)
	}
	s.of[name] = append(s.of[name], figures...)
}

// total sums the medians.
func (s *series) total() (sum float64) {
	for _, figures := range s.of {
		sum += figures.median()
	}
	return sum
}

// largest returns the name with the largest median.
func (s *series) largest() string {
	return slices.MaxFunc(s.names, func(a, b string) int { return cmp.Compare(s.of[a].median(), s.of[b].median()) })
}

// A contender is the runs of one program on one recording.
type contender struct{ millis, bytes samples }

func (c *contender) add(millis, bytes float64) {
	c.millis, c.bytes = append(c.millis, millis), append(c.bytes, bytes)
}

type row struct {
	what, recording           string
	ours, peer, ratio, memory string
	target                    string // empty if the row only informs
	holds                     bool
}

func fasterThan(name string, ours, peer contender, times float64) row {
	ratio := peer.millis.median() / ours.millis.median()
	return row{
		what: "Against " + name, ours: ours.millis.millis(), peer: peer.millis.millis(), ratio: fmt.Sprintf("%.2f×", ratio),
		memory: ours.bytes.megabytes() + " against " + peer.bytes.megabytes(), target: fmt.Sprintf("%g× faster", times), holds: ratio >= times,
	}
}

// against is fasterThan for a peer that may not have run.
func against(what, name string, ours, peer contender, times float64) row {
	if peer.millis == nil {
		return row{what: what, ours: ours.millis.millis(), memory: ours.bytes.megabytes()}
	}
	r := fasterThan(name, ours, peer, times)
	r.what = what + ", against " + name
	return r
}

func growth(what string, large, small samples, text func(samples) string, most float64) row {
	ratio := large.median() / small.median()
	return row{
		what: what, ours: text(large) + " against " + text(small), ratio: fmt.Sprintf("%.2f×", ratio),
		target: fmt.Sprintf("%g× at most", most), holds: ratio <= most,
	}
}

func withinSeconds(what string, millis, seconds float64) row {
	return row{what: what, ours: samples{millis}.seconds(), target: fmt.Sprintf("%g s", seconds), holds: millis <= 1000*seconds}
}

func within(what string, millis samples, limit float64) row {
	return row{what: what, ours: millis.millis(), target: fmt.Sprintf("%g ms", limit), holds: millis.median() <= limit}
}

// longestTask takes zero for a run with no task over 50 ms: the browser reports no shorter one.
func longestTask(during string, millis samples) row {
	r := within("Longest main-thread task "+during, millis, 50)
	if slices.Min(millis) == 0 {
		r.ours = "none over 50 ms"
		if long := slices.DeleteFunc(slices.Clone(millis), func(ms float64) bool { return ms == 0 }); len(long) > 0 {
			r.ours = fmt.Sprintf("%s in %d of %d runs", long.millis(), len(long), len(millis))
		}
	}
	return r
}

// table writes Markdown, without the columns that no row fills.
func table(rows []row) string {
	lines := [][]string{{"Recording", "What", "jfrscope", "Peer", "Ratio", "Peak memory", "Target", "Holds"}, slices.Repeat([]string{"---"}, 8)}
	for _, r := range rows {
		verdict := ""
		if r.target != "" {
			verdict = map[bool]string{true: "yes", false: "**no**"}[r.holds]
		}
		lines = append(lines, []string{r.recording, r.what, r.ours, r.peer, r.ratio, r.memory, r.target, verdict})
	}
	var text strings.Builder
	for _, line := range lines {
		for column, cell := range line {
			if slices.ContainsFunc(lines[2:], func(other []string) bool { return other[column] != "" }) {
				fmt.Fprintf(&text, "| %s ", strings.NewReplacer("|", `\|`, "\n", " ").Replace(cell))
			}
		}
		text.WriteString("|\n")
	}
	return text.String()
}
