package store

// A RootMemo keeps values that only the outer frames of a stack decide, for all stacks that have those frames.
// Its zero value is empty.
type RootMemo[T any] struct {
	values []T
	// Both hold one more than an index into values.
	byDecider  map[StackID]int32
	byLandmark []int32
	path       []StackID
}

// One frame in so many is a landmark: the walk from a leaf soon meets one.
const landmarkEvery = 8

// Of returns the value for a stack. If it has none, decide gets the stack's frames, root
// first, and also returns how many of them decide the value: all, if a callee could change it.
func (m *RootMemo[T]) Of(tree *Stacks, stack StackID, decide func(path []StackID) (T, int)) T {
	for id := stack; id != NoStack; id = tree.Node(id).Parent {
		if at := int(id / landmarkEvery); id%landmarkEvery == 0 && at < len(m.byLandmark) && m.byLandmark[at] != 0 {
			return m.values[m.byLandmark[at]-1]
		}
	}
	m.path = tree.AppendPath(m.path[:0], stack)
	value, deciding := decide(m.path)
	if deciding+landmarkEvery <= len(m.path) {
		m.keep(value, m.path[deciding-1:])
	}
	return value
}

func (m *RootMemo[T]) keep(value T, fromDecider []StackID) {
	if m.byDecider == nil {
		m.byDecider = map[StackID]int32{}
	}
	number := m.byDecider[fromDecider[0]]
	if number == 0 {
		m.values = append(m.values, value)
		number = int32(len(m.values))
		m.byDecider[fromDecider[0]] = number
	}
	landmarks := 1 + int(fromDecider[len(fromDecider)-1]/landmarkEvery)
	m.byLandmark = append(m.byLandmark, make([]int32, max(landmarks-len(m.byLandmark), 0))...)
	for _, id := range fromDecider {
		if id%landmarkEvery == 0 {
			m.byLandmark[id/landmarkEvery] = number
		}
	}
}
