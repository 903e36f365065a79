package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/jfrscope/jfrscope/internal/pace"
)

// memos holds what other packages work out from a recording. They count towards
// the cache's budget, and are dropped only between questions: one that vanished
// in the midst of a question would be worked out again for each batch.
type memos struct {
	byKey     map[any]*memo
	addresses map[uintptr]bool // of their values, so that none is measured as a part of another
	working   map[any]*work
	used      int64
	questions int   // that are running
	round     int64 // counts the times that the last running question ended
}

type memo struct {
	value   any
	size    int64
	round   int64 // of its latest use
	changes bool  // its users fill it, so its size is taken again after each use
}

// work is a memo that some question is working out.
type work struct{ steps int }

// memoShare: memos may take this fraction of the budget, and more only while they are in use.
const memoShare = 2

// Remember returns what compute returned when it was last asked for under key,
// unless that has been dropped to keep within the budget.
// An error is not remembered. Questions that want one key at the same
// time share the work. Use a private type as the key, and do not change the value.
func Remember[T any](ctx context.Context, r *Recording, key any, compute func(context.Context) (T, error)) (value T, err error) {
	if err := r.memos.awaitOthers(ctx, key); err != nil {
		return value, err
	}
	known := r.memos.find(key)
	if known != nil {
		return known.value.(T), nil
	}
	// Both maps are replaced by ForgetMemos, which leaves a stale result out.
	mine, byKey, working := new(work), r.memos.byKey, r.memos.working
	working[key] = mine
	defer delete(working, key)
	value, err = compute(pace.Watch(ctx, func() { mine.steps++ }))
	if err == nil && r.memos.working[key] == mine && byKey[key] == nil {
		r.memos.add(key, &memo{value: value})
		r.memos.measure(byKey[key])
	}
	return value, err
}

// Memo is Remember for a value that its users go on filling, such as a table of
// names. It may be dropped between any two questions, and no answer may depend on
// how far it is filled.
func Memo[T any](r *Recording, key any, create func() T) T {
	known := r.memos.find(key)
	if known == nil {
		known = &memo{value: create(), changes: true}
		r.memos.add(key, known)
	}
	return known.value.(T)
}

// ForgetMemos drops all memos. Call it when something changes that they depend on.
func (r *Recording) ForgetMemos() {
	r.memos.byKey, r.memos.working, r.memos.used = map[any]*memo{}, map[any]*work{}, 0
	r.memos.addresses = map[uintptr]bool{}
}

func (m *memos) add(key any, one *memo) {
	one.round = m.round
	m.byKey[key], m.addresses[addressOf(one.value)] = one, true
}

func (m *memos) find(key any) *memo {
	known := m.byKey[key]
	if known != nil {
		known.round = m.round
	}
	return known
}

// awaitOthers gives way for as long as another question makes headway with key.
func (m *memos) awaitOthers(ctx context.Context, key any) error {
	const patience = 8
	for idle := 0; m.working[key] != nil && idle < patience; idle++ {
		other := m.working[key]
		before := other.steps
		if err := pace.GiveWay(ctx); err != nil {
			return err
		}
		if other.steps != before {
			idle = 0
		}
	}
	return nil
}

func (m *memos) measure(one *memo) {
	size := sizeOf(one.value, m.addresses)
	m.used, one.size = m.used+size-one.size, size
}

// BeginQuestion keeps all memos until end is called.
func (s Slots) BeginQuestion() (end func()) {
	open := slices.DeleteFunc(s[:], func(r *Recording) bool { return r == nil })
	for _, r := range open {
		r.memos.questions++
	}
	return func() {
		for _, r := range open {
			r.memos.questions--
			if r.memos.questions == 0 {
				r.memos.trim(r.cache.budget / memoShare)
				r.cache.makeRoom(0, "")
			}
		}
	}
}

// trim drops the least recently used memos, but none that the latest questions
// used: a view asks the same things again as the user scrolls.
func (m *memos) trim(limit int64) {
	for _, one := range m.byKey {
		if one.changes && one.round == m.round {
			m.measure(one)
		}
	}
	if m.used > limit {
		oldestFirst := func(a, b any) int { return cmp.Compare(m.byKey[a].round, m.byKey[b].round) }
		for _, key := range slices.SortedFunc(maps.Keys(m.byKey), oldestFirst) {
			if m.used <= limit || m.byKey[key].round == m.round {
				break
			}
			m.used -= m.byKey[key].size
			delete(m.addresses, addressOf(m.byKey[key].value))
			delete(m.byKey, key)
		}
	}
	m.round++
}
