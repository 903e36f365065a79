package store

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// addRandomStack puts up to 40 frames of 50 methods on a stack that is there already.
func addRandomStack(tree *Stacks, random *rand.Rand) StackID {
	for len(tree.Methods) < 52 {
		tree.Methods = append(tree.Methods, Method{})
	}
	stack := StackID(random.IntN(tree.Len()) * random.IntN(2))
	for range random.IntN(40) {
		stack = tree.push(Node{Parent: stack, Method: MethodID(2 + random.IntN(50))})
	}
	return stack
}

func TestAFrameSearchFindsWhatAWalkDoes(t *testing.T) {
	var tree Stacks
	tree.init()
	random := rand.New(rand.NewPCG(5, 6))
	isWanted := func(frame StackID) bool { return tree.Node(frame).Method == 7 }
	search := tree.NewFrameSearch(isWanted)
	for range 3000 {
		stack := addRandomStack(&tree, random)
		want := slices.DeleteFunc(tree.AppendPath(nil, stack), func(frame StackID) bool { return !isWanted(frame) })
		var got []StackID
		for frame := search.Innermost(stack); frame != NoStack; frame = search.Outer(frame) {
			got = slices.Insert(got, 0, frame)
		}
		if !slices.Equal(got, want) || search.Any(stack) != (len(want) > 0) {
			t.Fatalf("stack %d has the frames %v, want %v", stack, got, want)
		}
	}
	if search.unmarked < StackID(tree.Len()/2) {
		t.Errorf("only %d of %d stacks were marked", search.unmarked, tree.Len())
	}
}

func TestARootMemoGivesWhatEachStackDecides(t *testing.T) {
	var tree Stacks
	tree.init()
	random := rand.New(rand.NewPCG(7, 8))
	outermost := func(path []StackID) (StackID, int) {
		if i := slices.IndexFunc(path, func(frame StackID) bool { return tree.Node(frame).Method < 7 }); i >= 0 {
			return path[i], i + 1
		}
		return NoStack, len(path)
	}
	var memo RootMemo[StackID]
	const stacks = 3000
	walks := 0
	for range stacks {
		stack := addRandomStack(&tree, random)
		want, _ := outermost(tree.AppendPath(nil, stack))
		got := memo.Of(&tree, stack, func(path []StackID) (StackID, int) {
			walks++
			return outermost(path)
		})
		if got != want {
			t.Fatalf("stack %d gives %d, want %d", stack, got, want)
		}
	}
	if walks > stacks*3/4 {
		t.Errorf("%d of %d stacks were walked", walks, stacks)
	}
}
