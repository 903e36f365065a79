package store

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// threadTable numbers threads as chunks are added.
type threadTable struct {
	Threads
	slots  []protocol.ThreadID // an open hash table
	byName map[string]nameID
}

// identity keeps only what tells a thread from the others. Names are not
// unique, and virtual threads have no id in the operating system.
func (r threadRecord) identity() threadRecord {
	switch {
	case r.java != 0:
		return threadRecord{jvm: r.jvm, java: r.java}
	case r.os != 0:
		return threadRecord{jvm: r.jvm, os: r.os}
	default:
		return threadRecord{jvm: r.jvm, name: r.name}
	}
}

func (t *threadTable) slotOf(record threadRecord) *protocol.ThreadID {
	key := record.identity()
	hash := (uint64(key.java-key.os) + uint64(key.name) + uint64(key.jvm)<<48) * 0x9e3779b97f4a7c15
	slot := int(hash >> (64 - bits.TrailingZeros(uint(len(t.slots)))))
	for t.slots[slot] != protocol.NoThread && t.all[t.slots[slot]-1].identity() != key {
		slot = (slot + 1) & (len(t.slots) - 1)
	}
	return &t.slots[slot]
}

func (t *threadTable) reserve(more int) {
	t.all = slices.Grow(t.all, more)
	needed := 2*(len(t.all)+more) + 2
	if needed <= len(t.slots) {
		return
	}
	t.slots = make([]protocol.ThreadID, 1<<bits.Len(uint(needed)))
	for i, record := range t.all {
		*t.slotOf(record) = protocol.ThreadID(i + 1)
	}
}

func (t *threadTable) intern(name string) nameID {
	if name == "" || t.byName[name] != 0 {
		return t.byName[name]
	}
	if t.byName == nil {
		t.byName = map[string]nameID{}
	}
	t.names = append(t.names, name)
	t.byName[name] = nameID(len(t.names))
	return nameID(len(t.names))
}

// add numbers the threads that a chunk defines, and returns those that it gives a new name.
func (t *threadTable) add(jvm protocol.JVMID, threads []Thread) (renamed []threadName) {
	t.reserve(len(threads))
	for _, thread := range threads {
		record := threadRecord{java: thread.JavaID, os: thread.OSID, name: t.intern(thread.Name), jvm: jvm, virtual: thread.Virtual}
		id := t.slotOf(record)
		if *id == protocol.NoThread {
			t.all = append(t.all, record)
			*id = protocol.ThreadID(len(t.all))
		} else if record.name != 0 && record.name != t.all[*id-1].name {
			t.all[*id-1].renamed = true
			renamed = append(renamed, threadName{thread: *id, name: record.name})
		}
	}
	slices.SortStableFunc(renamed, func(a, b threadName) int { return cmp.Compare(a.thread, b.thread) })
	return slices.Clone(slices.CompactFunc(renamed, func(a, b threadName) bool { return a.thread == b.thread }))
}

func (t *threadTable) size() int64 {
	const record, slot, name = 24, 4, 100
	return int64(record*cap(t.all) + slot*len(t.slots) + name*len(t.names))
}
