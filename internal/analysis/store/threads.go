package store

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/jfrscope/jfrscope/internal/protocol"
)

// A Thread is one thread of one JVM.
type Thread struct {
	// Name is the first that the thread had: see Chunk.ThreadName. It is never
	// empty: an unnamed virtual thread is "virtual-" and its id.
	Name         string
	JavaID, OSID int64 // JavaID is zero for the VM's own threads
	JVM          protocol.JVMID
	Virtual      bool
}

const virtualPrefix = "virtual-"

// Threads lists the threads of a recording, in the order in which its chunks define them.
type Threads struct {
	all   []threadRecord // without NoThread
	names []string
}

// A threadRecord holds no pointer, as there can be millions.
type threadRecord struct {
	java, os int64
	name     nameID
	jvm      protocol.JVMID
	virtual  bool
	renamed  bool
}

// A nameID is one more than an index into Threads.names, or zero for a thread without a name.
type nameID uint32

// A threadName is the name of a thread in one chunk.
type threadName struct {
	thread protocol.ThreadID
	name   nameID
}

// Len is one more than the largest ThreadID.
func (t *Threads) Len() int { return len(t.all) + 1 }

// At describes a thread. NoThread is named "(no thread)".
func (t *Threads) At(id protocol.ThreadID) Thread {
	if id == protocol.NoThread || int(id) > len(t.all) {
		return Thread{Name: "(no thread)"}
	}
	record := &t.all[id-1]
	return Thread{Name: t.text(record, record.name), JavaID: record.java, OSID: record.os, JVM: record.jvm, Virtual: record.virtual}
}

// IDs returns a thread's ids without the cost of its name.
func (t *Threads) IDs(id protocol.ThreadID) (java, os int64) {
	if id == protocol.NoThread || int(id) > len(t.all) {
		return 0, 0
	}
	return t.all[id-1].java, t.all[id-1].os
}

// IsVirtual reports whether a thread is virtual, without the cost of its name.
func (t *Threads) IsVirtual(id protocol.ThreadID) bool {
	return id != protocol.NoThread && int(id) <= len(t.all) && t.all[id-1].virtual
}

// JVMOf returns a thread's JVM without the cost of its name.
func (t *Threads) JVMOf(id protocol.ThreadID) protocol.JVMID {
	if id == protocol.NoThread || int(id) > len(t.all) {
		return protocol.AllJVMs
	}
	return t.all[id-1].jvm
}

// IsUnnamedVirtual reports, more cheaply than At, whether a thread is one of those that come by the million.
func (t *Threads) IsUnnamedVirtual(id protocol.ThreadID) bool {
	return t.IsVirtual(id) && t.all[id-1].name == 0
}

// IsRenamed reports whether a thread has more than one name.
func (t *Threads) IsRenamed(id protocol.ThreadID) bool {
	return id != protocol.NoThread && int(id) <= len(t.all) && t.all[id-1].renamed
}

func (t *Threads) text(record *threadRecord, name nameID) string {
	switch {
	case name != 0:
		return t.names[name-1]
	case record.virtual:
		return virtualPrefix + strconv.FormatInt(record.java, 10)
	default:
		return "thread-" + strconv.FormatInt(cmp.Or(record.java, record.os), 10)
	}
}

// named marks, by ThreadID, the threads whose first name is one of names.
func (t *Threads) named(names map[string]bool) []bool {
	anyVirtual := false
	for name := range names {
		anyVirtual = anyVirtual || strings.HasPrefix(name, virtualPrefix)
	}
	marks := make([]bool, t.Len())
	for id := protocol.NoThread; int(id) < len(marks) && len(names) > 0; id++ {
		marks[id] = (anyVirtual || !t.IsUnnamedVirtual(id)) && names[t.At(id).Name]
	}
	return marks
}

// ThreadName returns the name that a thread has in this chunk. A JVM records a
// thread's name once in each chunk, so this is its name at the time of an event.
func (c *Chunk) ThreadName(id protocol.ThreadID) string {
	threads := &c.rec.threads
	i, renamed := slices.BinarySearchFunc(c.renamed, id, func(one threadName, id protocol.ThreadID) int {
		return cmp.Compare(one.thread, id)
	})
	if renamed {
		return threads.text(&threads.all[id-1], c.renamed[i].name)
	}
	return threads.At(id).Name
}

// RenamesThreads reports whether any thread has another name in this chunk than its first.
func (c *Chunk) RenamesThreads() bool { return len(c.renamed) > 0 }

// ThreadName returns the name that a thread had at the time of the batch's events.
func (b *Batch) ThreadName(id protocol.ThreadID) string { return b.Chunk.ThreadName(id) }

// ThreadName returns the name that a thread had at the time of the events.
func (e Events) ThreadName(id protocol.ThreadID) string { return e.parsed.chunk.ThreadName(id) }

// ThreadNameAt returns the name that a thread had at a moment.
func (r *Recording) ThreadNameAt(id protocol.ThreadID, at protocol.Nanos) string {
	thread := r.Threads.At(id)
	if !r.Threads.IsRenamed(id) {
		return thread.Name
	}
	begun := sort.Search(len(r.Chunks), func(i int) bool { return r.Chunks[i].start > at })
	for _, c := range slices.Backward(r.Chunks[:begun]) {
		if c.JVM == thread.JVM {
			return c.ThreadName(id)
		}
	}
	return thread.Name
}

// ThreadNames walks each thread with its first name, and then again with each that it had later.
func (r *Recording) ThreadNames() iter.Seq2[protocol.ThreadID, string] {
	return func(yield func(protocol.ThreadID, string) bool) {
		for id := protocol.ThreadID(1); int(id) < r.Threads.Len(); id++ {
			if !yield(id, r.Threads.At(id).Name) {
				return
			}
		}
		for _, c := range r.Chunks {
			for _, one := range c.renamed {
				if !yield(one.thread, r.Threads.names[one.name-1]) {
					return
				}
			}
		}
	}
}
