package store

// A FrameSearch finds the frames of certain methods in stacks. It walks each stack until that
// has cost as much as one pass over the whole tree would, and then marks the stacks that have any.
type FrameSearch struct {
	tree     *Stacks
	matches  func(StackID) bool
	byMethod []verdict
	walked   int      // frames
	hasAny   []uint64 // a bit for each StackID
	unmarked StackID  // the first that has no bit yet
}

type verdict uint8

const (
	untested verdict = iota
	other
	wanted
)

// NewFrameSearch calls matches for one frame of each method, given as the stack that ends in it.
func (s *Stacks) NewFrameSearch(matches func(frame StackID) bool) *FrameSearch {
	return &FrameSearch{tree: s, matches: matches, hasAny: []uint64{0}, unmarked: 1}
}

// Any reports whether a stack has such a frame.
func (f *FrameSearch) Any(stack StackID) bool { return f.Innermost(stack) != NoStack }

// Innermost returns the stack up to its innermost such frame, or NoStack.
func (f *FrameSearch) Innermost(stack StackID) StackID {
	if len(f.byMethod) < len(f.tree.Methods) {
		f.byMethod = append(f.byMethod, make([]verdict, len(f.tree.Methods)-len(f.byMethod))...)
	}
	for stack >= f.unmarked && f.walked > len(f.tree.Nodes)/4 {
		f.markMore()
	}
	if stack < f.unmarked && f.hasAny[stack/64]>>(stack%64)&1 == 0 {
		return NoStack
	}
	for nodes := f.tree.Nodes; stack != NoStack; stack = nodes[stack].Parent {
		f.walked++
		if known := f.byMethod[nodes[stack].Method]; known == wanted || known == untested && f.test(stack) == wanted {
			break
		}
	}
	return stack
}

// Outer returns the next such frame among the callers of one, or NoStack.
func (f *FrameSearch) Outer(frame StackID) StackID { return f.Innermost(f.tree.Nodes[frame].Parent) }

func (f *FrameSearch) test(frame StackID) verdict {
	result := other
	if f.matches(frame) {
		result = wanted
	}
	f.byMethod[f.tree.Nodes[frame].Method] = result
	return result
}

func (f *FrameSearch) markMore() {
	nodes := f.tree.Nodes[:min(len(f.tree.Nodes), int(f.unmarked)+blockRows)]
	f.hasAny = append(f.hasAny, make([]uint64, len(nodes)/64+1-len(f.hasAny))...)
	byMethod, hasAny := f.byMethod, f.hasAny
	for id := f.unmarked; int(id) < len(nodes); id++ {
		parent, known := nodes[id].Parent, byMethod[nodes[id].Method]
		if known == untested {
			known = f.test(id)
		}
		if known == wanted || hasAny[parent/64]>>(parent%64)&1 != 0 {
			hasAny[id/64] |= 1 << (id % 64)
		}
	}
	f.unmarked = StackID(len(nodes))
}
