package mistakes

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/project"
)

// A Matcher finds mistakes in stacks.
type Matcher struct {
	Mistakes []project.Mistake

	exact     map[string]Marks // by method name
	wildcards []wildcard
	patterns  map[string]mark
	stacks    [][]chain      // by mistake
	unless    [][]chain      // by mistake
	endingIn  map[mark][]int // the mistakes that have a chain whose last frame is that one
}

// A mark numbers the pattern of one frame.
type mark int32

// Marks says which patterns a method matches. Most methods match none.
type Marks []mark

// A chain is the frames of a stack pattern, the outermost first.
type chain []mark

type wildcard struct {
	parts []string // what stands around the stars
	mark  mark
}

// NewMatcher prepares to look for the given mistakes.
func NewMatcher(mistakes []project.Mistake) *Matcher {
	m := &Matcher{Mistakes: mistakes, exact: map[string]Marks{}, patterns: map[string]mark{}, endingIn: map[mark][]int{}}
	for i, mistake := range mistakes {
		m.stacks = append(m.stacks, m.chains(mistake.Stacks))
		m.unless = append(m.unless, m.chains(mistake.Unless))
		for _, c := range m.stacks[i] {
			last := c[len(c)-1]
			m.endingIn[last] = append(m.endingIn[last], i)
		}
	}
	return m
}

func (m *Matcher) chains(patterns []project.StackPattern) []chain {
	chains := make([]chain, len(patterns))
	for i, pattern := range patterns {
		for _, frame := range pattern.Frames() {
			chains[i] = append(chains[i], m.markOf(frame))
		}
	}
	return chains
}

func (m *Matcher) markOf(frame string) mark {
	id, known := m.patterns[frame]
	if known {
		return id
	}
	id = mark(len(m.patterns))
	m.patterns[frame] = id
	if strings.Contains(frame, "*") {
		m.wildcards = append(m.wildcards, wildcard{parts: strings.Split(frame, "*"), mark: id})
	} else {
		m.exact[frame] = Marks{id}
	}
	return id
}

// Marks looks up a method, such as "java.util.HashMap.put". Keep the answer for each method.
func (m *Matcher) Marks(method string) Marks {
	marks := m.exact[method]
	for _, w := range m.wildcards {
		if w.matches(method) {
			marks = append(slices.Clip(marks), w.mark)
		}
	}
	return marks
}

func (w wildcard) matches(name string) bool {
	rest, found := strings.CutPrefix(name, w.parts[0])
	if found {
		rest, found = strings.CutSuffix(rest, w.parts[len(w.parts)-1])
	}
	for i := 1; found && i < len(w.parts)-1; i++ {
		_, rest, found = strings.Cut(rest, w.parts[i])
	}
	return found
}

// A Hit is a mistake in a stack.
type Hit struct {
	Mistake int // in Matcher.Mistakes
	Frame   int // the outermost frame at which one of its patterns begins
}

// Find returns the mistakes in a stack, in their order. The stack is given as the marks of each frame, the outermost first.
func (m *Matcher) Find(stack []Marks) []Hit {
	var candidates []int
	for _, marks := range stack {
		for _, id := range marks {
			candidates = append(candidates, m.endingIn[id]...)
		}
	}
	slices.Sort(candidates)
	var hits []Hit
	for _, mistake := range slices.Compact(candidates) {
		frame := outermost(m.stacks[mistake], stack)
		if frame < len(stack) && outermost(m.unless[mistake], stack) == len(stack) {
			hits = append(hits, Hit{Mistake: mistake, Frame: frame})
		}
	}
	return hits
}

// outermost returns the first frame at which one of the chains begins, or the stack's length.
func outermost(chains []chain, stack []Marks) int {
	first := len(stack)
	for _, c := range chains {
		first = min(first, c.begin(stack))
	}
	return first
}

func (c chain) begin(stack []Marks) int {
	begin, matched := 0, 0
	for i, marks := range stack {
		if !slices.Contains(marks, c[matched]) {
			continue
		}
		if matched == 0 {
			begin = i
		}
		matched++
		if matched == len(c) {
			return begin
		}
	}
	return len(stack)
}
