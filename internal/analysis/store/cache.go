package store

import "container/list"

// Groups of cache entries. Columns are grouped by their event type's name.
const (
	wholeChunks   = " whole"
	slimChunks    = " slim"
	rollupDetails = " details"
)

// entryOverhead is the memory that the cache needs to keep track of one entry.
const entryOverhead = 128

// cache holds what can be rebuilt from the file, within a budget of bytes.
type cache struct {
	budget, used, inWholes      int64
	uncached                    func() int64 // memory that counts towards the budget, but cannot be dropped
	wholes, columns, slimChunks list.List    // of *entry, most recently used first
}

type entry struct {
	size  int64
	group string
	drop  func()
}

func (c *cache) listOf(group string) *list.List {
	switch group {
	case wholeChunks:
		return &c.wholes
	case slimChunks:
		return &c.slimChunks
	default:
		return &c.columns
	}
}

func (c *cache) remove(element *list.Element) {
	e := element.Value.(*entry)
	c.listOf(e.group).Remove(element)
	c.account(e, -1)
	e.drop()
}

func (c *cache) account(e *entry, sign int64) {
	c.used += sign * e.size
	if e.group == wholeChunks {
		c.inWholes += sign * e.size
	}
}

// makeRoom evicts entries until size more bytes fit, and reports whether to keep them.
//
// Whole chunks go first and never take more than a third, being large and quick to
// read again. The latest stays, over the budget if need be. Slim chunks, which every
// view needs, never go. No column evicts one of its own type: a scan too large
// for the cache would push out each chunk just before the next scan came to it.
func (c *cache) makeRoom(size int64, group string) bool {
	for c.used+c.uncached()+size > c.budget || group == wholeChunks && c.inWholes+size > c.budget/3 {
		switch oldest := c.columns.Back(); {
		case c.wholes.Len() > 1 || c.wholes.Len() == 1 && group == wholeChunks:
			c.remove(c.wholes.Back())
		case group == wholeChunks, c.hasRoom(size):
			return true
		case oldest == nil || oldest.Value.(*entry).group == group:
			return false
		default:
			c.remove(oldest)
		}
	}
	return true
}

// hasRoom reports whether size more bytes fit with no loss but that of whole chunks.
func (c *cache) hasRoom(size int64) bool { return c.used-c.inWholes+c.uncached()+size <= c.budget }

// A slot holds a value for as long as the cache has room for it.
type slot[T any] struct {
	value   T
	element *list.Element
}

func (s *slot[T]) get(c *cache) (T, bool) {
	if s.element != nil {
		c.listOf(s.element.Value.(*entry).group).MoveToFront(s.element)
	}
	return s.value, s.element != nil
}

func (s *slot[T]) isKept() bool { return s.element != nil }

func (s *slot[T]) drop(c *cache) {
	if s.element != nil {
		c.remove(s.element)
	}
}

func (s *slot[T]) put(c *cache, value T, size int64, group string) {
	s.drop(c)
	if c.makeRoom(size, group) {
		e := &entry{size: size, group: group, drop: func() { *s = slot[T]{} }}
		c.account(e, 1)
		s.value, s.element = value, c.listOf(group).PushFront(e)
	}
}

// slots has a slot for each key.
type slots[K comparable, T any] map[K]*slot[T]

func (s *slots[K, T]) at(key K) *slot[T] {
	if *s == nil {
		*s = slots[K, T]{}
	}
	if (*s)[key] == nil {
		(*s)[key] = new(slot[T])
	}
	return (*s)[key]
}
