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

	marks  map[store.MethodID]mistakes.Marks // of the few methods that match any pattern
	search *store.FrameSearch                // for those
	// Of the present stack: such frames, root first, and their marks.
	frames []store.StackID
	marked []mistakes.Marks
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
	s := &mistakeSearch{Matcher: mistakes.NewMatcher(mistakes.All(p.Rec.Project.Mistakes)), p: p, code: p.Origin(), directOnly: directOnly}
	s.marks, s.search = map[store.MethodID]mistakes.Marks{}, p.Rec.Stacks.NewFrameSearch(s.mark)
	return s
}

// in lists the occurrences of each mistake in a profile.
func (s *mistakeSearch) in(f *profile) [][]occurrence {
	found := make([][]occurrence, len(s.Mistakes))
	for i, w := range f.stacks {
		for _, hit := range s.hits(w.stack) {
			mistake, frame := &s.Mistakes[hit.Mistake], s.frames[hit.Frame]
			if mistake.InLibrary && s.owner(frame).Kind != origin.Library {
				continue
			}
			b, once := s.blame(frame)
			if !once && (b.own && !b.indirect || !mistake.Direct && (!s.directOnly || b.own && b.through == "")) {
				found[hit.Mistake] = append(found[hit.Mistake], occurrence{blame: b, index: i, method: s.code.Place(frame).AnyLine()})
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
	s.frames, s.marked = s.frames[:0], s.marked[:0]
	for frame := s.search.Innermost(stack); frame != store.NoStack; frame = s.search.Outer(frame) {
		s.frames, s.marked = append(s.frames, frame), append(s.marked, s.marks[s.p.Rec.Stacks.Node(frame).Method])
	}
	if len(s.frames) == 0 {
		return nil
	}
	slices.Reverse(s.frames)
	slices.Reverse(s.marked)
	return s.Find(s.marked)
}

// mark notes which patterns a frame's method matches, and reports whether there are any.
func (s *mistakeSearch) mark(frame store.StackID) bool {
	marks := s.Marks(libraries.Default().Unshade(s.code.Place(frame).Name()))
	if len(marks) > 0 {
		s.marks[s.p.Rec.Stacks.Node(frame).Method] = marks
	}
	return len(marks) > 0
}

func (s *mistakeSearch) owner(frame store.StackID) origin.Owner {
	return s.code.Owner(s.p.Rec.Stacks.Node(frame).Method)
}

// blame looks at the callers of a frame. What a static initialiser does, it does once.
func (s *mistakeSearch) blame(frame store.StackID) (b blame, once bool) {
	stacks := &s.p.Rec.Stacks
	callee, library := frame, s.owner(frame).Name
	for caller := stacks.Node(frame).Parent; caller != store.NoStack; caller = stacks.Node(caller).Parent {
		method := stacks.Node(caller).Method
		if stacks.Methods[method].Name == staticInitialiser {
			return b, true
		}
		if b.own || s.code.IsGenerated(method) {
			continue
		}
		owner := s.owner(caller)
		switch {
		case stacks.Methods[method].Name == constructor && makesThrowable(s.code.Place(callee)): // the constructor of an exception
		case owner.Kind == origin.Application:
			b.site, b.call, b.own = s.code.Place(caller), s.code.Place(callee).AnyLine(), true
		case owner.Kind != origin.Library || passesLogOn(owner, s.owner(frame)):
		case owner.Name == library:
			b.indirect = true
		default:
			b.indirect, b.through = true, owner.Name
			if b.site.IsZero() {
				b.site, b.call = s.code.Place(caller), s.code.Place(callee).AnyLine()
			}
		}
		callee = caller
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
