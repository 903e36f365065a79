package store

import "slices"

// A Path is the frames of one stack, root first, each as the stack that ends in it. Stacks that follow
// each other mostly share their outer frames, so what is worked out for each frame need be redone only for the rest.
type Path struct {
	IDs  []StackID
	rest []StackID
}

// MoveTo makes the path that of another stack, and returns how many frames stay as they were.
func (p *Path) MoveTo(tree *Stacks, stack StackID) (shared int) {
	// A node's id is larger than its parent's, so the larger of two is never their common caller.
	shared, rest := len(p.IDs), p.rest[:0]
	for {
		for shared > 0 && p.IDs[shared-1] > stack {
			shared--
		}
		if stack == NoStack || shared > 0 && p.IDs[shared-1] == stack {
			break
		}
		rest, stack = append(rest, stack), tree.Node(stack).Parent
	}
	slices.Reverse(rest)
	p.IDs, p.rest = append(p.IDs[:shared], rest...), rest
	return shared
}

// AppendPath appends the frames of a stack, root first, each as the stack that ends in it.
func (s *Stacks) AppendPath(path []StackID, stack StackID) []StackID {
	start := len(path)
	for ; stack != NoStack; stack = s.at(stack).Parent {
		path = append(path, stack)
	}
	slices.Reverse(path[start:])
	return path
}
