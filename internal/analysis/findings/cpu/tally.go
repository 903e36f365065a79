package cpu

import (
	"cmp"
	"slices"

	"github.com/jfrscope/jfrscope/internal/analysis/store"
)

// A tally adds up stacks under some key, such as a method. Its zero value is empty.
type tally[K comparable] struct {
	rows  []row[K]
	index map[K]int
}

type row[K comparable] struct {
	key K
	cost
	heaviest       store.StackID
	heaviestWeight int64
}

func (t *tally[K]) add(key K, w weighted) {
	i := t.numberOf(key)
	t.rows[i].addStack(w)
}

// numberOf returns the place of a key's row, which it adds if need be.
func (t *tally[K]) numberOf(key K) int {
	i, known := t.index[key]
	if !known {
		if t.index == nil {
			t.index = map[K]int{}
		}
		i = len(t.rows)
		t.index[key] = i
		t.rows = append(t.rows, row[K]{key: key})
	}
	return i
}

func (r *row[K]) addStack(w weighted) {
	r.add(w.cost)
	if w.weight > r.heaviestWeight {
		r.heaviest, r.heaviestWeight = w.stack, w.weight
	}
}

// of returns a key's row, which is zero if there is none.
func (t *tally[K]) of(key K) row[K] {
	i, known := t.index[key]
	if !known {
		return row[K]{}
	}
	return t.rows[i]
}

// ranked lists the rows, the heaviest first. Of equal ones, the first to appear comes first.
func (t *tally[K]) ranked() []row[K] {
	return slices.SortedStableFunc(slices.Values(t.rows), func(a, b row[K]) int { return cmp.Compare(b.weight, a.weight) })
}

// top returns the heaviest row, which is zero if there is none.
func (t *tally[K]) top() (top row[K]) {
	for _, r := range t.rows {
		if r.weight > top.weight {
			top = r
		}
	}
	return top
}
