package profile

import "sync"

// A scratch lends long lists for the time of one question. Made anew for each
// range that the user drags, they would cost a collection of garbage every time.
type scratch[T any] struct{ pool sync.Pool }

// borrow returns zeros.
func (s *scratch[T]) borrow(length int) []T {
	spare, _ := s.pool.Get().(*[]T)
	if spare == nil || cap(*spare) < length {
		return make([]T, length)
	}
	list := (*spare)[:length]
	clear(list)
	return list
}

func (s *scratch[T]) giveBack(list []T) { s.pool.Put(&list) }

var (
	numberLists scratch[int32]
	weightLists scratch[float32]
	voteLists   scratch[kindVote]
	nodeLists   scratch[nodeID]
)
