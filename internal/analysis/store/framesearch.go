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
	for stack >= f.unmarked && f.walked > f.tree.Len()/4 {
		f.markMore()
	}
	if stack < f.unmarked && f.hasAny[stack/64]>>(stack%64)&1 == 0 {
		return NoStack
	}
	for stack != NoStack {
		node := f.tree.at(stack)
		f.walked++
		if known := f.byMethod[node.Method]; known == wanted || known == untested && f.test(stack) == wanted {
			break
		}
		stack = node.Parent
	}
	return stack
}

// Outer returns the next such frame among the callers of one, or NoStack.
func (f *FrameSearch) Outer(frame StackID) StackID { return f.Innermost(f.tree.Node(frame).Parent) }

func (f *FrameSearch) test(frame StackID) verdict {
	result := other
	if f.matches(frame) {
		result = wanted
	}
	f.byMethod[f.tree.Node(frame).Method] = result
	return result
}

func (f *FrameSearch) markMore() {
	nodes := f.tree.NodesFrom(f.unmarked)
	f.hasAny = append(f.hasAny, make([]uint64, (int(f.unmarked)+len(nodes))/64+1-len(f.hasAny))...)
	byMethod, hasAny := f.byMethod, f.hasAny
	for i := range nodes {
		id, parent, known := f.unmarked+StackID(i), nodes[i].Parent, byMethod[nodes[i].Method]
		if known == untested {
			known = f.test(id)
		}
		if known == wanted || hasAny[parent/64]>>(parent%64)&1 != 0 {
			hasAny[id/64] |= 1 << (id % 64)
		}
	}
	f.unmarked += StackID(len(nodes))
}
