package parser

import "math"

// Subset returns a finished chunk that holds only the events of the given
// types. Where stack traces take much room, it leaves out those that these events
// do not use. All other constants are carried over: it saves memory but hides nothing.
func (c *Chunk) Subset(types []*Type) []byte {
	s := c.NewSubsetter()
	for _, t := range c.meta.types {
		if t != c.meta.stacks {
			s.reachAll(t)
		}
	}
	for _, t := range types {
		s.Add(c.EventsOf(t))
	}
	return s.Bytes()
}

// What a parsed chunk needs for each event and constant, beside its bytes.
const eventIndexSize, constantIndexSize = 4, 32

// A Subsetter builds a chunk from some events of another, and the constants that they lead to.
type Subsetter struct {
	chunk   *Chunk
	events  []EventList // by Type.index
	used    [][]bool    // by Type.index and entry
	reached []poolEntry // in the order in which they were marked as used
	walked  int         // how many of reached have had their own keys followed
	size    int
	// allFrames says that whatever a stack trace can refer to is used, so none need be walked.
	allFrames bool
	// latest has the last key that was reached, by the place of its field. One event mostly has the thread of the one before.
	latest [16]struct {
		field *Field
		key   uint64
	}
}

type poolEntry struct {
	pool  *Pool
	index int
}

// NewSubsetter returns a Subsetter with no events yet.
func (c *Chunk) NewSubsetter() *Subsetter {
	return &Subsetter{chunk: c, events: make([]EventList, len(c.meta.types)), used: make([][]bool, len(c.meta.types))}
}

// Size estimates the memory that the subset's events and constants will take once it is parsed.
func (s *Subsetter) Size() int { return s.size }

// Add adds events of the Subsetter's chunk, in place of any of their type that were added before.
func (s *Subsetter) Add(events EventList) { s.AddWithin(events, math.MaxInt) }

// AddWithin is Add, unless that would take Size past limit. It reports whether it added the events.
func (s *Subsetter) AddWithin(events EventList, limit int) bool {
	if events.chunk != s.chunk || events.Len() == 0 {
		return true
	}
	size, reached := s.size, len(s.reached)
	s.size += events.bytes() + eventIndexSize*events.Len()
	for i := 0; i < events.Len() && s.size <= limit; i++ {
		event := events.At(i)
		s.walk(event.typ, s.chunk.data[:event.end], int(event.pos))
	}
	if limit == math.MaxInt {
		s.shortcutFrames()
	}
	s.walkReached(limit)
	if s.size <= limit {
		s.events[events.typ.index] = events
		return true
	}
	s.takeBack(size, reached)
	return false
}

// takeBack returns to an earlier size and number of constants.
func (s *Subsetter) takeBack(size, reached int) {
	for _, entry := range s.reached[reached:] {
		s.used[entry.pool.field.Type.index][entry.index] = false
	}
	clear(s.latest[:])
	s.size, s.reached, s.walked = size, s.reached[:reached], min(s.walked, reached)
}

// Pick returns some of the events, by their numbers in l. It panics unless 0 <= number < Len().
func (l EventList) Pick(numbers []int32) EventList {
	picked := EventList{chunk: l.chunk, typ: l.typ, offsets: make([]uint32, len(numbers))}
	for i, number := range numbers {
		picked.offsets[i] = l.offsets[number]
	}
	return picked
}

func (l EventList) bytes() (size int) {
	all := l.chunk.index[l.typ.index]
	if len(l.offsets) == len(all.offsets) {
		return all.bytes
	}
	for i := range l.offsets {
		size += l.Size(i)
	}
	return size
}

// walk marks the constants that a value refers to, and returns where it ends.
func (s *Subsetter) walk(t *Type, data []byte, pos int) int {
	if t.primitive == javaString && pos < len(data) && data[pos] == tagPooled {
		key, next := varint(data, pos+1)
		s.reach(s.chunk.meta.strings, key)
		return next
	}
	if t.primitive != composite {
		return skip(t.plan, data, pos)
	}
	for _, field := range t.Fields {
		if pos == bad || !field.Pooled && field.Type.broken {
			return bad
		}
		if field.varint {
			var key uint64
			key, pos = varint(data, pos)
			if latest := &s.latest[field.Index%len(s.latest)]; field.Pooled && (latest.key != key || latest.field != field) {
				latest.field, latest.key = field, key
				s.reach(field.Type, key)
			}
			continue
		}
		n := 1
		if field.Array {
			n, pos = count(data, pos)
		}
		for ; n > 0 && pos != bad && (field.Pooled || len(field.Type.plan) > 0); n-- {
			if field.Pooled {
				var key uint64
				key, pos = varint(data, pos)
				s.reach(field.Type, key)
			} else {
				pos = s.walk(field.Type, data, pos)
			}
		}
	}
	return pos
}

func (s *Subsetter) reach(t *Type, key uint64) {
	pool := s.chunk.Pool(t)
	index := pool.Find(int64(key))
	if index >= 0 {
		s.mark(pool, index)
	}
}

func (s *Subsetter) reachAll(t *Type) {
	pool := s.chunk.Pool(t)
	for index := range pool.Len() {
		s.mark(pool, index)
	}
}

func (s *Subsetter) mark(pool *Pool, index int) {
	used := &s.used[pool.field.Type.index]
	if *used == nil {
		*used = make([]bool, pool.Len())
	}
	if !(*used)[index] {
		entry := pool.entries[index]
		(*used)[index] = true
		s.reached = append(s.reached, poolEntry{pool, index})
		s.size += int(entry.end-entry.start) + constantIndexSize
	}
}

func (s *Subsetter) walkReached(limit int) {
	for ; s.walked < len(s.reached) && s.size <= limit; s.walked++ {
		next := s.reached[s.walked]
		t, entry := next.pool.field.Type, next.pool.entries[next.index]
		if t != s.chunk.meta.stacks || !s.allFrames {
			s.walk(t, s.chunk.data[:entry.end], int(entry.start))
		}
	}
}

// shortcutFrames takes all methods if there are so many frames to walk that they would name most.
func (s *Subsetter) shortcutFrames() {
	const manyFrameBytes = 128 << 10
	frameBytes := 0
	for _, next := range s.reached[s.walked:] {
		if next.pool.field.Type == s.chunk.meta.stacks {
			entry := next.pool.entries[next.index]
			frameBytes += int(entry.end - entry.start)
		}
	}
	if frameBytes > manyFrameBytes && !s.allFrames {
		s.allFrames = true
		s.reachAllUnder(s.chunk.meta.stacks)
	}
}

func (s *Subsetter) reachAllUnder(t *Type) {
	if t.primitive == javaString {
		s.reachAll(s.chunk.meta.strings)
	}
	for _, field := range t.Fields {
		if field.Pooled {
			s.reachAll(field.Type)
		} else if !field.Type.broken {
			s.reachAllUnder(field.Type)
		}
	}
}

// Bytes returns the subset as a finished chunk, with its list of types at the end.
func (s *Subsetter) Bytes() []byte {
	out, checkpoint := s.encode(len(s.chunk.metaRecord))
	finishHeader(out, len(out)+len(s.chunk.metaRecord), checkpoint, len(out))
	return append(out, s.chunk.metaRecord...)
}

// TakePart returns the subset without its list of types, which is often many times
// larger, and empties the Subsetter. Only [Chunk.ParsePart] can read the result.
func (s *Subsetter) TakePart() []byte {
	out, _ := s.encode(0)
	s.takeBack(0, 0)
	clear(s.events)
	s.allFrames = false
	return out
}

// ParsePart indexes what [Subsetter.TakePart] returned for c, or for a chunk that c is a
// subset of. The result keeps data, which must not change while it is in use.
func (c *Chunk) ParsePart(data []byte) *Chunk {
	part := &Chunk{Header: c.Header, data: data, clock: c.clock, meta: c.meta, metaRecord: c.metaRecord}
	part.size, part.checkpoint = int64(len(data)), 0
	part.readConstants(part.scan())
	return part
}

// encode writes the header, the events and the constants, and leaves room for more.
func (s *Subsetter) encode(room int) (out []byte, checkpoint int) {
	c := s.chunk
	s.walkReached(math.MaxInt)
	out = append(make([]byte, 0, headerSize+s.size+checkpointOverhead+room), c.data[:headerSize]...)
	for _, events := range s.events {
		out = events.appendRecords(out)
	}
	return s.appendCheckpoint(out), len(out)
}

// appendRecords copies events that follow each other in one go.
func (l EventList) appendRecords(out []byte) []byte {
	if l.Len() == 0 {
		return out
	}
	data := l.chunk.data
	var from, to uint32
	for _, offset := range l.offsets {
		if offset != to {
			out, from = append(out, data[from:to]...), offset
		}
		size, _ := varint(data, int(offset))
		to = offset + uint32(size)
	}
	return append(out, data[from:to]...)
}

func (s *Subsetter) appendCheckpoint(out []byte) []byte {
	start, pools := len(out), 0
	out = beginCheckpoint(out)
	for i, used := range s.used {
		if used == nil {
			continue
		}
		poolStart, kept := len(out), 0
		out = append(appendVarint(out, uint64(s.chunk.meta.types[i].ID)), make([]byte, paddedSize)...)
		first := len(out)
		for index := range used {
			if used[index] {
				entry := s.chunk.pools[i].entries[index]
				out = append(appendVarint(out, entry.key), s.chunk.data[entry.start:entry.end]...)
				kept++
			}
		}
		if kept == 0 {
			out = out[:poolStart] // the JDK refuses an empty pool
			continue
		}
		putPadded(out[first-paddedSize:], kept)
		pools++
	}
	endCheckpoint(out[start:], len(out)-start, pools)
	return out
}
