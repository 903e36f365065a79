// Package store keeps an open recording, and hands out its events chunk by chunk.
//
// A chunk keeps a small summary while it is open. All else is a cache under one budget,
// and is rebuilt from the file when it is missed:
//
//   - its slim chunk, a copy without the few event types that make up its bulk;
//   - the smaller types that the slim chunk has no room for, compressed;
//   - the whole chunk, while a question needs the fields of a bulk type;
//   - columns of times, threads, stacks and numbers, per event type.
//
// Threads are numbered as the recording is read. Methods, stacks and labels are
// numbered as questions come across them, so no answer may depend on those numbers.
// A Recording is not safe for concurrent use; see package pace.
package store

import (
	"errors"
	"io"
	"time"

	"github.com/jfrscope/jfrscope/internal/project"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/parser"
)

// A File is the plain bytes of a recording, out of any wrapper.
type File struct {
	Name string
	Size int64
	Data io.ReaderAt
}

// A Recording is one or more files, read as one. Its chunks and threads never change.
type Recording struct {
	Info    protocol.Recording
	Chunks  []*Chunk // in the order of time
	Threads Threads
	Project project.Project // change it with SetProject
	// Cut is the range that a saved copy was cut to, or else the zero Range. It stands
	// for all of time in a question, so that the copy shows what that range showed.
	Cut protocol.Range

	*common
	memos  memos
	counts map[jvmType]int64
}

// common is what the partial recordings of a load share with the whole one.
type common struct {
	Stacks Stacks
	Labels Labels

	start        int64 // Unix nanoseconds of moment zero
	threads      threadTable
	parser       parser.Parser
	cache        cache
	latest       *Recording
	isLarge      bool // its columns would not fit the budget
	unpacked     unpacked
	reader       readAhead    // of the file that a chunk was last read from
	loadBuffer   slot[[]byte] // what the load read chunks into, for the first that is read again
	widened      widened
	largestChunk int64
	parts        int64 // in all chunks
	builders     int   // questions that are building columns, and so hold on to a chunk
}

// uncached returns the memory that counts towards the budget beside the cache's own.
func (c *common) uncached() int64 {
	const partSize = 240 // a typeData, and its places in its chunk
	size := c.Stacks.size() + c.threads.size() + partSize*c.parts + int64(cap(c.reader.ahead))
	if c.latest != nil {
		size += c.latest.memos.used
	}
	return size
}

// SetProject sets what the team has told the tool, and forgets all that was worked out without it.
func (r *Recording) SetProject(p project.Project) {
	if !p.Equal(r.Project) {
		r.Project = p
		r.ForgetMemos()
	}
}

// Type describes the event type with the given modern or recorded name, or returns nil.
func (r *Recording) Type(name string) *protocol.EventType {
	for i := range r.Info.Types {
		if t := &r.Info.Types[i]; t.Name == name || t.Recorded == name {
			return t
		}
	}
	return nil
}

// Count returns how many events of the named types a JVM wrote, or all JVMs did.
func (r *Recording) Count(jvm protocol.JVMID, types ...string) (count int64) {
	for _, name := range types {
		count += r.countOf(jvmType{jvm, name})
	}
	return count
}

type jvmType struct {
	jvm  protocol.JVMID
	name string
}

// countOf keeps its sums: each table and rule asks for several, and there can be thousands of chunks.
func (r *Recording) countOf(key jvmType) int64 {
	count, known := r.counts[key]
	if known {
		return count
	}
	for _, c := range r.Chunks {
		if c.BelongsTo(key.jvm) {
			count += int64(c.Count(key.name))
		}
	}
	r.counts[key] = count
	return count
}

// seam is the longest time between chunks that is no gap: a profiler's chunk may end
// with its last event, a little before the next one starts.
const seam = protocol.Nanos(time.Second)

// Recorded returns how much of a range a JVM recorded, or any JVM did. It is what a
// rate divides by: dumps that were taken apart leave gaps, in which nothing counts.
func (r *Recording) Recorded(jvm protocol.JVMID, within protocol.Range) (length protocol.Nanos) {
	reached := r.Info.SpanOf(jvm).From
	for _, c := range r.Chunks {
		if !c.BelongsTo(jvm) {
			continue
		}
		if c.Span.From > reached+seam {
			reached = c.Span.From
		}
		length, reached = length+within.Clip(reached, c.Span.To), max(reached, c.Span.To)
	}
	return length
}

// OneJVM narrows a selection to a single JVM, the one with most events unless
// it names one. Heaps, collections and findings of several JVMs are never summed.
func (r *Recording) OneJVM(selection protocol.Selection) protocol.Selection {
	if selection.JVM == protocol.AllJVMs {
		selection.JVM = r.Info.MainJVM()
	}
	return selection
}

// Slots holds the recordings that are open.
type Slots [2]*Recording

// Get returns the recording in a slot.
func (s Slots) Get(slot protocol.Slot) (*Recording, error) {
	switch {
	case int(slot) < len(s) && s[slot] != nil:
		return s[slot], nil
	case slot == protocol.Baseline:
		return nil, errors.New("no baseline is open: add a recording to compare with")
	default:
		return nil, errors.New("no recording is open")
	}
}
