package cpu

import (
	"slices"
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/analysis/libraries"
	"github.com/jfrscope/jfrscope/internal/analysis/mistakes"
	"github.com/jfrscope/jfrscope/internal/analysis/origin"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/pace"
)

// A mistakeSearch finds mistakes in the stacks of one recording, and who made them.
type mistakeSearch struct {
	*mistakes.Matcher
	p    *rule.Probe
	code *origin.Code
	// directOnly leaves out what libraries do, which is too much like a mistake while a framework starts.
	directOnly bool

	marks []mistakes.Marks // by MethodID
	known []bool           // the same
	path  store.Path
	// Of the few frames of the path that match any pattern: their marks, and their places in it.
	marked   []mistakes.Marks
	markedAt []int
}

// A blame is who made a mistake, and how.
type blame struct {
	site     origin.Place // the application's frame, or else the nearest caller that is not the runtime's
	call     origin.Place // what it called
	own      bool
	indirect bool   // a library's frame stands between the application and the mistake
	through  string // that library, unless the mistake is one with it
}

// An occurrence is a mistake in one stack of a profile.
type occurrence struct {
	blame
	index   int // in profile.stacks
	method  origin.Place
	inlined bool // the stack ends at the line, and does not show the call
}

func newMistakeSearch(p *rule.Probe, directOnly bool) *mistakeSearch {
	return &mistakeSearch{Matcher: mistakes.NewMatcher(mistakes.All(p.Rec.Project.Mistakes)), p: p, code: p.Origin(), directOnly: directOnly}
}

// in lists the occurrences of each mistake in a profile.
func (s *mistakeSearch) in(f *profile) [][]occurrence {
	found := make([][]occurrence, len(s.Mistakes))
	for i, w := range f.stacks {
		for _, hit := range s.hits(w.stack) {
			mistake := &s.Mistakes[hit.Mistake]
			if mistake.InLibrary && s.owner(hit.Frame).Kind != origin.Library {
				continue
			}
			b, once := s.blame(hit.Frame)
			if !once && (b.own && !b.indirect || !mistake.Direct && (!s.directOnly || b.own && b.through == "")) {
				found[hit.Mistake] = append(found[hit.Mistake], occurrence{blame: b, index: i, method: s.code.Place(s.path.IDs[hit.Frame]).AnyLine()})
			}
		}
		if i%stepEvery == 0 {
			s.p.Keep(pace.Step(s.p.Ctx))
		}
	}
	for i := range found {
		found[i] = s.withInlined(f, &s.Mistakes[i], found[i])
	}
	return found
}

// stepEvery is how many stacks are walked before giving way.
const stepEvery = 2048

func (s *mistakeSearch) hits(stack store.StackID) []mistakes.Hit {
	shared := s.path.MoveTo(&s.p.Rec.Stacks, stack)
	kept, _ := slices.BinarySearch(s.markedAt, shared)
	s.marked, s.markedAt = s.marked[:kept], s.markedAt[:kept]
	for frame := shared; frame < len(s.path.IDs); frame++ {
		if marks := s.marksOf(s.path.IDs[frame]); len(marks) > 0 {
			s.marked, s.markedAt = append(s.marked, marks), append(s.markedAt, frame)
		}
	}
	hits := s.Find(s.marked)
	for i := range hits {
		hits[i].Frame = s.markedAt[hits[i].Frame]
	}
	return hits
}

func (s *mistakeSearch) marksOf(id store.StackID) mistakes.Marks {
	stacks := &s.p.Rec.Stacks
	method := stacks.Nodes[id].Method
	if int(method) >= len(s.known) {
		s.marks = append(s.marks, make([]mistakes.Marks, len(stacks.Methods)-len(s.marks))...)
		s.known = append(s.known, make([]bool, len(stacks.Methods)-len(s.known))...)
	}
	if !s.known[method] {
		name := s.code.Place(id).Name()
		s.marks[method], s.known[method] = s.Marks(libraries.Default().Unshade(name)), true
	}
	return s.marks[method]
}

func (s *mistakeSearch) owner(frame int) origin.Owner {
	return s.code.Owner(s.p.Rec.Stacks.Nodes[s.path.IDs[frame]].Method)
}

// blame looks at the callers of a frame of the present path. What a static initialiser does, it does once.
func (s *mistakeSearch) blame(frame int) (b blame, once bool) {
	stacks := &s.p.Rec.Stacks
	callee, library := s.path.IDs[frame], s.owner(frame).Name
	for i := frame - 1; i >= 0; i-- {
		method := stacks.Nodes[s.path.IDs[i]].Method
		if stacks.Methods[method].Name == staticInitialiser {
			return b, true
		}
		if b.own || s.code.IsGenerated(method) {
			continue
		}
		owner := s.owner(i)
		switch {
		case stacks.Methods[method].Name == constructor && makesThrowable(s.code.Place(callee)): // the constructor of an exception
		case owner.Kind == origin.Application:
			b.site, b.call, b.own = s.code.Place(s.path.IDs[i]), s.code.Place(callee).AnyLine(), true
		case owner.Kind != origin.Library || passesLogOn(owner, s.owner(frame)):
		case owner.Name == library:
			b.indirect = true
		default:
			b.indirect, b.through = true, owner.Name
			if b.site.IsZero() {
				b.site, b.call = s.code.Place(s.path.IDs[i]), s.code.Place(callee).AnyLine()
			}
		}
		callee = s.path.IDs[i]
	}
	return b, false
}

const constructor, staticInitialiser = "<init>", "<clinit>"

func makesThrowable(place origin.Place) bool {
	return place.Method == constructor && (strings.HasSuffix(place.Class, "Exception") || strings.HasSuffix(place.Class, "Error"))
}

// passesLogOn reports whether a caller is only a facade of the logging library that it calls, as SLF4J is.
func passesLogOn(caller, callee origin.Owner) bool {
	return caller.Role == libraries.Logging && callee.Role == libraries.Logging
}
